// objdump -l and -S.
#include "objdump/source.h"

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "common/inspect/demangle.h"
#include "common/inspect/listing.h"
#include "objdump/names.h"
#include "objdump/options.h"

#include <sys/stat.h>

typedef struct {
  Vector(Text) lines; // None if it was not found.
  uint32_t last_shown, highest_shown;
} SourceFile;

static NameTable paths;
static Vector(SourceFile) files; // By a path's number.
static SourcePosition last;

void start_source_listing(void) {
  last = (SourcePosition){0};
  vector_each (file, &files)
    file->last_shown = file->highest_shown = 0;
}

// ---- Files ----

static bool try_path(const char *path, const Object *object, SourceFile *file) {
  Text text;
  struct stat source, binary;
  if (!is_ordinary_file(path) || !read_file(path, &text))
    return false;
  if (!object->archive_path && is_ordinary_file(object->name) && stat(path, &source) == 0 &&
      stat(object->name, &binary) == 0 && source.st_mtime > binary.st_mtime)
    complain("Warning: source file %s is more recent than object file", path);
  for (const char *line = text.bytes, *end = line + text.length; line < end;) {
    Text own = {line, strcspn(line, "\r\n")};
    vector_push(&file->lines, own);
    line += own.length + (line[own.length] == '\r' && line[own.length + 1] == '\n' ? 2 : 1);
  }
  return true;
}

static SourceFile *find_file(const char *path, const Object *object) {
  uint32_t number = name_table_find(&paths, text_of(path));
  if (number != NO_NAME)
    return &files.items[number];
  name_table_intern(&paths, text_of(text_to_string(text_of(path))));
  vector_push(&files, (SourceFile){0});
  SourceFile *file = &vector_last(&files);
  bool is_found = try_path(path, object, file);
  vector_each (folder, &command.source_folders)
    is_found = is_found || try_path(format_string("%s/%s", *folder, base_name(path)), object, file);
  return file;
}

static const char *with_prefix(const char *path) {
  static Buffer joined;
  if (!command.source_prefix || !path || path[0] != '/')
    return path;
  for (long level = 0; level < command.stripped_levels && strchr(path + 1, '/'); level++)
    path = strchr(path + 1, '/');
  joined.length = 0;
  put_string(&joined, command.source_prefix);
  while (text_ends_with(buffer_text(&joined), TEXT("/")))
    joined.length--;
  put_bytes(&joined, path, strlen(path) + 1);
  return joined.bytes;
}

// ---- Printing ----

// A line comes with those just before it that have not been shown yet.
static void put_source(Buffer *out, SourceFile *file, uint32_t line) {
  enum { CONTEXT_LINES = 5 };
  if (line == file->last_shown)
    return;
  uint64_t first_unseen = (uint64_t)file->highest_shown + 1;
  uint32_t first = MIN(line, MAX(line - MIN(line, CONTEXT_LINES), first_unseen));
  if (command.file_start_context && !file->highest_shown)
    first = 1;
  for (uint32_t i = first; i <= MIN(line, file->lines.count); i++) {
    put_string(out, command.source_comment ? command.source_comment : "");
    put_text(out, file->lines.items[i - 1]);
    put_char(out, '\n');
  }
  file->last_shown = line;
  file->highest_shown = MAX(file->highest_shown, line);
}

static void put_function(Buffer *out, const char *name) {
  size_t start = out->length;
  put_bare_name(out, &(Symbol){.name = name});
  bool is_demangled =
      demangles_names && !text_equal(text_after(buffer_text(out), start), text_of(name));
  put_string(out, is_demangled ? ":\n" : "():\n");
}

static void put_place(Buffer *out, const char *path, uint32_t line) {
  put_visible(out, path ? path : "???");
  put_char(out, ':');
  put_unsigned(out, line);
}

static void put_callers(Buffer *out, SourceMap *sources, const DwarfDefinition *function) {
  for (; function && function->caller; function = function->caller) {
    put_string(out, "inlined by ");
    put_place(out, source_path(sources, function->called), function->called.line);
    put_string(out, " (");
    put_visible(out, function->caller->name ? function->caller->name : "");
    put_string(out, ")\n");
  }
}

static void put_position(Buffer *out, SourcePosition now) {
  if (now.function && now.function[0] && now.function != last.function) {
    if (!last.function || !string_equal(now.function, last.function)) {
      put_function(out, now.function);
      last.line = 0;
    }
    last.function = now.function;
  }
  if (now.line && (now.line != last.line || now.discriminator != last.discriminator)) {
    put_place(out, now.path, now.line);
    if (now.discriminator)
      put_format(out, " (discriminator %u)", now.discriminator);
    put_char(out, '\n');
    last.line = now.line;
  }
  last.discriminator = now.discriminator;
}

void put_source_lines(const Dump *dump, Buffer *out, const ListedInstruction *instruction) {
  SourcePosition now = source_position(dump->sources, instruction->section,
                                       instruction->address - command.listing.address_shift);
  now.path = with_prefix(now.path);
  if (command.line_numbers)
    put_position(out, now);
  if (command.line_numbers && command.inlines)
    put_callers(out, dump->sources, now.definition);
  if (command.source && now.path && now.line)
    put_source(out, find_file(now.path, dump->object), now.line);
}
