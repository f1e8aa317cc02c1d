// ld's command line, in the order in which GCC gives it.
#include "driver/link.h"

#include "common/base/output.h"
#include "driver/plan.h"
#include "driver/programs.h"

// The kernel allows a few megabytes at most, and an @FILE given to cc may hold more.
enum { LONGEST_COMMAND = 128 * KIB };

static LinkKind link_kind(void) {
  if (request.is_shared)
    return LINK_SHARED;
  if (request.is_static_pie)
    return LINK_STATIC_PIE;
  return request.is_static ? LINK_STATIC : request.is_fixed ? LINK_FIXED : LINK_PIE;
}

static void add_words(StringVector *words, const char *spaced) {
  for (char *rest = text_to_string(text_of(spaced)); rest;)
    vector_push(words, strsep(&rest, " "));
}

static void add_kind_options(StringVector *words, LinkKind kind) {
  static const char *const kind_options[] = {
      [LINK_PIE] = "--eh-frame-hdr -dynamic-linker " DYNAMIC_LINKER " -pie",
      [LINK_FIXED] = "--eh-frame-hdr -dynamic-linker " DYNAMIC_LINKER,
      [LINK_STATIC] = "-static",
      [LINK_STATIC_PIE] = "--eh-frame-hdr -static -pie --no-dynamic-linker -z text",
      [LINK_SHARED] = "--eh-frame-hdr -shared",
  };
  if (*request.sysroot)
    vector_push(words, format_string("--sysroot=%s", request.sysroot));
  add_words(words, "-m elf_x86_64 --hash-style=gnu --as-needed");
  add_words(words, request.is_relocatable ? "-r" : "--build-id");
  if (!request.is_relocatable)
    add_words(words, kind_options[kind]);
  if (request.is_static && (kind == LINK_SHARED || request.is_relocatable))
    add_words(words, "-static");
}

static void add_folders(StringVector *words, const StringVector *folders) {
  vector_each (folder, folders)
    vector_push(words, format_string("-L%s", *folder));
}

static void add_libraries(StringVector *words, const Runtime *runtime) {
  vector_each (word, &runtime->libraries) {
    bool is_libc = string_equal(*word, "-lc");
    if (is_libc && request.uses_threads)
      vector_push(words, "-lpthread");
    if (!is_libc || !request.omits_libc)
      vector_push(words, *word);
  }
}

static StringVector through_response_file(const StringVector *words) {
  const char *path = make_temporary_file(".rsp");
  Output output = output_open(path, OUTPUT_PRECIOUS);
  vector_each (word, words) {
    put_char(&output.buffer, '"');
    for (const char *cursor = *word; *cursor; cursor++) {
      put_string(&output.buffer, *cursor == '"' || *cursor == '\\' ? "\\" : "");
      put_char(&output.buffer, *cursor);
    }
    put_string(&output.buffer, "\"\n");
  }
  output_close(&output);
  StringVector reference = {0};
  vector_push(&reference, format_string("@%s", path));
  return reference;
}

StringVector link_options(const StringVector *inputs) {
  LinkKind kind = link_kind();
  bool has_start_files = !request.omits_start_files && !request.is_relocatable;
  Runtime runtime = find_runtime(kind, request.has_static_libgcc, library_folders());

  StringVector words = {0};
  add_kind_options(&words, kind);
  if (has_start_files)
    push_all(&words, &runtime.start_files);
  add_folders(&words, &request.library_folders);
  add_folders(&words, library_folders());
  push_all(&words, &request.words[STAGE_LD]);
  push_all(&words, inputs);
  if (!request.omits_libraries && !request.is_relocatable)
    add_libraries(&words, &runtime);
  if (has_start_files)
    push_all(&words, &runtime.end_files);

  size_t length = 0;
  vector_each (word, &words)
    length += strlen(*word) + 1;
  return length > LONGEST_COMMAND ? through_response_file(&words) : words;
}
