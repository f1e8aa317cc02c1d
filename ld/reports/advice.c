// Works out why a symbol is undefined, and says what to do about it. This runs only for a link that
// has failed, so it can afford to read every symbol, and every library on the search path.
#include "common/base/input.h"
#include "common/base/paths.h"
#include "ld/input/libraries.h"
#include "ld/input/search.h"
#include "ld/reports/reports.h"
#include "libelf-lite/archive.h"

#include <dirent.h>
#include <stdlib.h>

// Later symbols usually have the same cause as the first few.
enum { MOST_ADVISED = 12 };

typedef struct {
  Symbol *symbol;
  const char *name; // As it is in the object, without a version.
  const char *advice;
} Case;

typedef Vector(Case) Cases;

// ---- Causes in the files of the link ----

// The "f" of "f(int)"; empty for a C name.
static Text plain_function_name(const char *name) {
  const char *readable = string_starts_with(name, "_Z") ? demangled(name) : NULL;
  const char *open = readable ? strchr(readable, '(') : NULL;
  return open ? text_between(readable, open) : TEXT("");
}

static const char *find_static_definition(const Link *link, const Case *unknown) {
  vector_each (next, &link->objects) {
    const ElfSymbols *symbols = &(*next)->elf_symbols;
    for (uint32_t i = 1; i < symbols->first_global; i++)
      if (ELF64_ST_TYPE(symbols->items[i].st_info) != STT_FILE &&
          string_equal(elf_symbol_name(symbols, i), unknown->name))
        return format_string("is defined static in %s: remove `static' to let other files use it",
                             file_name(*next));
  }
  return NULL;
}

// `plain` is the plain name of the undefined function if that is C++, and `name` is a defined one.
static const char *compare_languages(const Case *unknown, Text plain, const char *name,
                                     const InputFile *file) {
  Text wanted = plain.length ? plain : text_of(unknown->name);
  if (text_equal(wanted, text_of(name)))
    return format_string("is a C function in %s, but is used from C++: declare it extern \"C\"",
                         file_name(file));
  // Demangling is slow, and a mangled name holds the last part of the plain one as it is.
  const char *colon = memrchr(wanted.bytes, ':', wanted.length);
  Text last_part = colon ? text_between(colon + 1, wanted.bytes + wanted.length) : wanted;
  if (!memmem(name, strlen(name), last_part.bytes, last_part.length) ||
      !text_equal(plain_function_name(name), wanted))
    return NULL;
  if (plain.length)
    return format_string("is defined with other parameters in %s, as `%s'", file_name(file),
                         demangled(name));
  return format_string("was compiled as C++ in %s, as `%s': declare it extern \"C\"",
                       file_name(file), demangled(name));
}

// Looks through the names that the link does define. Near spellings go to `suggestion`.
static const char *compare_definitions(const Link *link, const Case *unknown,
                                       Suggestion *suggestion) {
  Text plain = plain_function_name(unknown->name);
  const FileVector *lists[] = {&link->objects, &link->libraries};
  for (size_t list = 0; list < COUNT_OF(lists); list++) {
    vector_each (file, lists[list]) {
      const ElfSymbols *symbols = &(*file)->elf_symbols;
      for (uint32_t i = symbols->first_global; i < symbols->count; i++) {
        const char *name = elf_symbol_name(symbols, i);
        if (symbols->items[i].st_shndx == SHN_UNDEF || string_equal(name, unknown->name))
          continue;
        const char *advice = compare_languages(unknown, plain, name, *file);
        if (advice)
          return advice;
        if (!plain.length)
          suggestion_consider(suggestion, text_of(name));
      }
    }
  }
  return NULL;
}

static bool library_defines(const InputFile *library, const char *name) {
  return find_in_library(library, text_of(name), elf_gnu_hash(text_of(name)), NULL);
}

static const char *find_in_known_libraries(const Link *link, const Case *unknown) {
  vector_each (file, &link->known_libraries) {
    if (!library_defines(*file, unknown->name))
      continue;
    if (unknown->symbol->has_version)
      return format_string("is in %s, but not with that version", (*file)->path);
    if (unknown->symbol->visibility != STV_DEFAULT)
      return format_string("is declared hidden, so the definition in %s cannot be used",
                           (*file)->path);
  }
  return NULL;
}

// ---- Libraries that are not in the link ----

static bool contents_define(Text contents, const char *path, const char *name) {
  Archive archive;
  if (is_archive(contents) && !archive_open(&archive, contents)) {
    for (Text names = archive.index_names; names.length;)
      if (string_equal(archive_take_index_name(&names).bytes, name))
        return true;
    return false;
  }
  const InputFile *library = is_elf(contents) ? open_library(path, path, contents) : NULL;
  return library && !library->error && library_defines(library, name);
}

static void try_contents(Cases *cases, Text contents, const char *path, Text library) {
  vector_each (unknown, cases)
    if (!unknown->advice && contents_define(contents, path, unknown->name))
      unknown->advice = format_string(
          "is in lib%.*s: add -l%.*s%s", TEXT_ARGUMENTS(library), TEXT_ARGUMENTS(library),
          text_equal(library, TEXT("stdc++")) ? ", or link with g++" : "");
}

// A script such as libm.so stands for the files whose paths it gives.
static void try_library(Link *link, Cases *cases, const char *path, Text library) {
  Text contents;
  if (!map_file(path, &contents))
    return;
  if (is_elf(contents) || is_archive(contents)) {
    try_contents(cases, contents, path, library);
    return;
  }
  char *rest = text_to_string(contents);
  for (const char *word; (word = strsep(&rest, " \t\r\n(),"));) {
    FoundFile file;
    if (string_starts_with(base_name(word), "lib") && strchr(word, '.') &&
        find_file(link, word, &file))
      try_contents(cases, file.contents, file.path, library);
  }
}

static bool has_open_case(const Cases *cases) {
  vector_each (unknown, cases)
    if (!unknown->advice)
      return true;
  return false;
}

// The sanitizers' libraries define many of libc's names in order to watch them.
static int is_library_name(const struct dirent *entry) {
  Text name = text_of(entry->d_name);
  return text_starts_with(name, TEXT("lib")) && !strstr(name.bytes, "san.") &&
         (text_ends_with(name, TEXT(".so")) || text_ends_with(name, TEXT(".a")));
}

static void try_folder(Link *link, Cases *cases, const char *folder) {
  struct dirent **entries;
  int count = scandir(folder, &entries, is_library_name, alphasort);
  for (int i = 0; i < count && has_open_case(cases); i++) {
    const char *name = entries[i]->d_name;
    try_library(link, cases, format_string("%s/%s", folder, name),
                text_between(name + 3, strrchr(name, '.')));
  }
}

static void try_usual_libraries(Link *link, Cases *cases) {
  static const char *const usual[] = {"c", "m", "stdc++", "gcc", "atomic"};
  for (size_t i = 0; i < COUNT_OF(usual) && has_open_case(cases); i++) {
    FoundFile file;
    if (find_library(link, usual[i], false, &file))
      try_library(link, cases, file.path, text_of(usual[i]));
  }
}

static void try_all_libraries(Link *link, Cases *cases) {
  StringVector folders = library_folders(link);
  NameTable seen = {0};
  vector_each (folder, &folders) {
    const char *real = realpath(*folder, NULL);
    uint32_t known = seen.names.count;
    if (real && name_table_intern(&seen, text_of(real)) == known && has_open_case(cases))
      try_folder(link, cases, real);
  }
}

// ---- The causes, from the most certain to the least ----

void advise(Link *link, SymbolVector undefined) {
  Cases cases = {0};
  Suggestion suggestions[MOST_ADVISED];
  link->options.verbose = false;
  for (uint32_t i = 0; i < MIN(undefined.count, MOST_ADVISED); i++) {
    Case unknown = {undefined.items[i], text_to_string(symbol_name(undefined.items[i])), NULL};
    suggestions[i] = (Suggestion){.word = text_of(unknown.name)};
    unknown.advice = find_static_definition(link, &unknown);
    if (!unknown.advice)
      unknown.advice = find_in_known_libraries(link, &unknown);
    if (!unknown.advice)
      unknown.advice = compare_definitions(link, &unknown, &suggestions[i]);
    if (!unknown.advice && string_equal(unknown.name, "main"))
      unknown.advice =
          "is where a program starts, and there is no main here: add the file that has "
          "it, or use -c or -shared if this is not a program";
    vector_push(&cases, unknown);
  }
  try_usual_libraries(link, &cases);
  try_all_libraries(link, &cases);
  for (uint32_t i = 0; i < cases.count; i++) {
    const char *name = display_name(link, cases.items[i].symbol);
    if (cases.items[i].advice)
      report("note: `%s' %s", name, cases.items[i].advice);
    else if (suggestions[i].best.length)
      report("note: `%s' is not defined: did you mean `%.*s'?", name,
             TEXT_ARGUMENTS(suggestions[i].best));
  }
}
