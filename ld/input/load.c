// Walks the command line, and the scripts on it, adding each file to the link in its turn.
#include "common/base/input.h"
#include "ld/input/archives.h"
#include "ld/input/libraries.h"
#include "ld/input/object.h"
#include "ld/input/search.h"
#include "ld/input/symbols.h"
#include "ld/output/output.h"
#include "ld/reports/reports.h"

#include <errno.h>
#include <stdlib.h>

enum {
  DEEPEST_SCRIPT = 200,
  MOST_SCRIPTS = 100000,
  FILES_WORTH_THREADS = 48,
  ARCHIVE_BYTES_WORTH_THREADS = 16 * MIB
};

// A file that has been opened. One that is named twice is not opened twice.
typedef struct {
  FoundFile found;
  int error_number;   // If it could not be opened.
  const char *soname; // What the output calls it, if it is a library that has no name for itself.
  InputFile *file;    // An object that has not been added yet, or a shared library.
  InputArchive *archive;
  bool is_read_ahead;
} Source;

typedef struct {
  Link *link;
  NameTable names;
  Vector(Source *) sources;    // By name.
  Vector(Source *) searchable; // Archives and shared libraries, in the order of their turns.
  const char *script_path;     // Of the script whose inputs are being loaded.
  unsigned script_depth, script_count;
  Vector(InputArchive *) archives_ahead; // Those of the command line.
  Text symbol_memory;
  _Atomic bool is_finished;
} Loader;

// ---- Opening files ----

// The files that the command line names by path can be read and hashed side by side.
static void open_early(void *context, size_t index) {
  Source *source = ((Loader *)context)->sources.items[index];
  if (!read_found_file(source->found.path, &source->found))
    source->error_number = errno;
  else if (is_object(source->found.contents))
    source->file = open_object(source->found, (Text){0});
  else if (is_archive(source->found.contents))
    source->archive = open_archive(source->found);
}

// Returns true if the name is new, and so the source is empty.
static bool intern_source(Loader *loader, const char *name, Source **source) {
  uint32_t number = name_table_intern(&loader->names, text_of(name));
  bool is_new = number == loader->sources.count;
  if (is_new)
    vector_push(&loader->sources, NEW(Source));
  *source = loader->sources.items[number];
  return is_new;
}

static void open_named_files(Loader *loader) {
  Source *source;
  vector_each (item, &loader->link->options.inputs) {
    if (item->kind == ITEM_FILE && intern_source(loader, item->name, &source)) {
      source->found.path = source->soname = item->name;
      vector_push(&loader->link->opened_paths, item->name);
    }
  }
  size_t count = loader->sources.count;
  parallel_for(count, count >= FILES_WORTH_THREADS, open_early, loader);
}

static bool is_inside(const char *path, const char *folder) {
  const char *real_path = realpath(path, NULL), *real_folder = realpath(folder, NULL);
  return real_path && real_folder &&
         string_starts_with(real_path, format_string("%s/", real_folder));
}

// A script inside the sysroot means the sysroot's files, and any script may mean its neighbours.
static bool find_script_input(const Loader *loader, const char *name, FoundFile *found) {
  Link *link = loader->link;
  const char *script = loader->script_path, *sysroot = link->options.sysroot;
  if (name[0] == '/' && sysroot && is_inside(script, sysroot))
    return find_file(link, format_string("=%s", name), found);
  int folder_length = base_name(script) - script;
  if (name[0] != '/' && folder_length &&
      open_path(link, format_string("%.*s%s", folder_length, script, name), found))
    return true;
  return find_file(link, name, found);
}

static Source *find_source(Loader *loader, const InputItem *item) {
  Link *link = loader->link;
  bool only_archives = item->mode.only_archives || link->options.relocatable;
  const char *key = item->name;
  if (item->kind == ITEM_LIBRARY)
    key = format_string(only_archives ? "-Bstatic -l%s" : "-l%s", item->name);
  else if (item->kind != ITEM_FILE && item->name[0] != '/')
    key = format_string("%s(%s)", loader->script_path, item->name);

  Source *source;
  if (intern_source(loader, key, &source) || (item->kind == ITEM_LIBRARY && source->error_number)) {
    bool is_found = item->kind == ITEM_LIBRARY
                        ? find_library(link, item->name, only_archives, &source->found)
                        : find_script_input(loader, item->name, &source->found);
    source->error_number = is_found ? 0 : errno;
    if (is_found)
      source->soname = item->kind == ITEM_LIBRARY ? base_name(source->found.path) : item->name;
  }
  return source;
}

// ---- Adding them ----

static void load_items(Loader *loader, InputItems items);

static void load_script(Loader *loader, FoundFile script, InputMode mode) {
  if (++loader->script_depth > DEEPEST_SCRIPT || ++loader->script_count > MOST_SCRIPTS)
    fatal("%s: scripts are nested more than %d deep, or read more than %d times; does one name "
          "itself?",
          script.path, DEEPEST_SCRIPT, MOST_SCRIPTS);
  InputItems items = {0};
  read_script(loader->link, script.path, script.contents, mode, &items);
  const char *outer = loader->script_path;
  loader->script_path = script.path;
  load_items(loader, items);
  loader->script_path = outer;
  loader->script_depth--;
}

static void load_shared_library(Loader *loader, Source *source, InputMode mode) {
  Link *link = loader->link;
  if (!source->file) {
    InputFile *file = open_library(source->found.path, source->soname, source->found.contents);
    source->file = register_library(link, file);
  }
  if (mode.only_archives || link->options.relocatable)
    fatal("attempted static link of dynamic object `%s'", source->found.path);
  add_library(link, source->file, mode.as_needed, false);
  vector_push(&loader->searchable, source);
}

static void load_archive(Loader *loader, Source *source, InputMode mode) {
  if (!source->archive)
    source->archive = open_archive(source->found);
  if (mode.whole_archive)
    load_whole_archive(loader->link, source->archive);
  else
    search_archive(loader->link, source->archive, false);
  vector_push(&loader->searchable, source);
}

// Anything that is not ELF or an archive is taken for a script, as libc.so is.
static bool may_be_script(FoundFile file) {
  static const char *const other_endings[] = {".c", ".cc", ".cpp", ".i", ".s", ".S"};
  for (size_t i = 0; i < COUNT_OF(other_endings); i++)
    if (text_ends_with(text_of(file.path), text_of(other_endings[i])))
      return false;
  return accept_source_text(&file.contents) ||
         !memchr(file.contents.bytes, 0, file.contents.length);
}

static void load_source(Loader *loader, const InputItem *item) {
  Source *source = find_source(loader, item);
  InputMode mode = item->mode;
  const char *path = source->found.path;
  Text contents = source->found.contents;
  if (source->error_number) {
    report_error("cannot find %s%s: %s", item->kind == ITEM_LIBRARY ? "-l" : "", item->name,
                 strerror(source->error_number));
  } else if (mode.is_raw) {
    add_object(loader->link,
               open_object((FoundFile){path, wrap_raw_data(path, contents)}, (Text){0}));
  } else if (is_object(contents) || is_llvm_bitcode(contents)) {
    add_object(loader->link, source->file ? source->file : open_object(source->found, (Text){0}));
    source->file = NULL;
  } else if (is_elf(contents)) {
    load_shared_library(loader, source, mode);
  } else if (is_archive(contents)) {
    load_archive(loader, source, mode);
  } else if (may_be_script(source->found)) {
    load_script(loader, source->found, mode);
  } else {
    fatal("%s: file not recognized: file format not recognized", path);
  }
}

// Searches the libraries from `first` on, again and again until none has anything to add.
static void search_again(Loader *loader, uint32_t first, bool is_looking_back) {
  Link *link = loader->link;
  for (size_t files = 0; files != (size_t)link->objects.count + link->libraries.count;) {
    files = (size_t)link->objects.count + link->libraries.count;
    for (uint32_t i = first; i < loader->searchable.count; i++) {
      Source *source = loader->searchable.items[i];
      if (source->archive)
        search_archive(link, source->archive, is_looking_back);
      else
        add_library(link, source->file, true, is_looking_back);
    }
  }
}

static void load_main_script(Loader *loader, const InputItem *item) {
  FoundFile script;
  if (!find_file(loader->link, item->name, &script))
    fatal("cannot open linker script file %s: %s", item->name, strerror(errno));
  uint32_t known_sections = loader->link->script.sections_by_name.count;
  load_script(loader, script, item->mode);
  loader->link->script.replaces_default |=
      loader->link->script.sections_by_name.count > known_sections;
  if (loader->link->script.entry && !loader->link->options.entry)
    want_symbol(loader->link, intern_symbol(loader->link, loader->link->script.entry));
}

static void load_items(Loader *loader, InputItems items) {
  IndexVector group_starts = {0};
  vector_each (item, &items) {
    if (item->kind == ITEM_GROUP_START)
      vector_push(&group_starts, loader->searchable.count);
    else if (item->kind == ITEM_GROUP_END)
      search_again(loader, vector_pop(&group_starts), false);
    else if (item->kind == ITEM_DEFINITION)
      read_definition(loader->link, item->name);
    else if (item->kind == ITEM_SCRIPT)
      load_main_script(loader, item);
    else if (item->kind != ITEM_IMPLIED_FILE ||
             name_table_find(&loader->names, text_of(item->name)) == NO_NAME)
      load_source(loader, item);
  }
  vector_free(&group_starts);
}

// ---- Reading ahead ----

// Returns the archives' total size. A script may add library folders, so -l must wait for it.
static uint64_t open_named_archives(Loader *loader) {
  uint64_t size = 0;
  bool follows_script = false;
  vector_each (item, &loader->link->options.inputs) {
    follows_script |= item->kind == ITEM_SCRIPT;
    if (item->mode.is_raw ||
        (item->kind != ITEM_FILE && (item->kind != ITEM_LIBRARY || follows_script)))
      continue;
    Source *source = find_source(loader, item);
    if (source->error_number || source->is_read_ahead || !is_archive(source->found.contents))
      continue;
    source->is_read_ahead = true;
    if (!source->archive)
      source->archive = open_archive(source->found);
    vector_push(&loader->archives_ahead, source->archive);
    size += source->found.contents.length;
  }
  return size;
}

// Only one thread can resolve symbols. The others work towards it from the far end of the line.
static void load_or_read_ahead(void *context, size_t turn) {
  Loader *loader = context;
  if (turn == 0) {
    load_items(loader, loader->link->options.inputs);
    loader->is_finished = true;
  } else if (turn == 1) {
    pages_prepare(loader->symbol_memory.bytes, loader->symbol_memory.length);
  } else {
    open_members_ahead(loader->archives_ahead.items[loader->archives_ahead.count + 1 - turn],
                       &loader->is_finished);
  }
}

static void load_command_line(Loader *loader) {
  Link *link = loader->link;
  if (open_named_archives(loader) <= ARCHIVE_BYTES_WORTH_THREADS) {
    load_items(loader, link->options.inputs);
    return;
  }
  size_t names = 0;
  vector_each (archive, &loader->archives_ahead)
    names += (*archive)->archive.index_count;
  loader->symbol_memory = reserve_symbols(link, names / 2); // In C++, many are repeated.
  parallel_for(2 + loader->archives_ahead.count, true, load_or_read_ahead, loader);
}

// ---- The pass ----

static void mark_symbols_from_options(Link *link) {
  const Options *options = &link->options;
  vector_each (name, &options->traced_symbols)
    intern_symbol(link, *name)->is_traced = true;
  vector_each (name, &options->wrapped) {
    intern_symbol(link, *name)->is_wrapped = true;
    intern_symbol(link, format_string("__real_%s", *name))->is_wrapped = true;
  }
  vector_each (name, &options->undefined)
    request_symbol(link, *name);
  vector_each (name, &options->required)
    request_symbol(link, *name);
  if (entry_name(link))
    want_symbol(link, intern_symbol(link, entry_name(link)));
}

// GNU ld fails if a library comes before the files that need it. Only then do we go back for it,
// so that every link that it accepts gets the same members from us.
static void look_back(Loader *loader) {
  Link *link = loader->link;
  if (link->options.relocatable || allows_undefined(&link->options))
    return;
  vector_each (symbol, &link->symbols.wanted) {
    if (is_still_wanted(link, *symbol, true)) {
      search_again(loader, 0, true);
      open_dependencies(link);
      return;
    }
  }
}

void load_inputs(Link *link) {
  Loader loader = {.link = link};
  remove_old_output(link);
  name_table_reserve(&link->symbols.names, KIB);
  mark_symbols_from_options(link);
  open_named_files(&loader);
  load_command_line(&loader);
  stop_if_errors();
  if (link->objects.count == 1 && !loader.searchable.count && !link->script.statements.count)
    fatal("no input files");

  read_default_script(link);
  declare_linker_symbols(link);
  if (!link->options.shared || !allows_library_undefined(&link->options))
    open_dependencies(link);
  look_back(&loader);
  vector_each (source, &loader.sources)
    if ((*source)->found.is_mapped)
      vector_push(&link->mappings, (*source)->found.contents);
  link->is_dynamic = is_position_independent(&link->options) || link->libraries.count;
}
