// Walks the command line, and the scripts on it, adding each file to the link in its turn.
#include "common/base/input.h"
#include "ld/input/archives.h"
#include "ld/input/libraries.h"
#include "ld/input/object.h"
#include "ld/input/raw_data.h"
#include "ld/input/sources.h"
#include "ld/input/symbols.h"
#include "ld/output/output.h"
#include "ld/reports/reports.h"

#include <errno.h>

enum {
  DEEPEST_SCRIPT = 200,
  MOST_SCRIPTS = 100000,
  INPUT_BYTES_PER_BYTE_USED = 10, // By the main thread, from here to the end of the link.
  ARCHIVE_BYTES_WORTH_THREADS = 16 * MIB
};

typedef struct {
  Link *link;
  Sources sources;
  Vector(Source *) searchable; // Archives and shared libraries, in the order of their turns.
  const char *script_path;     // Of the script whose inputs are being loaded.
  unsigned script_depth, script_count;
  struct {
    Vector(InputArchive *) archives; // Those of the command line.
    uint64_t bytes, symbols;
  } ahead;
  _Atomic bool is_finished;
} Loader;

// ---- Adding files ----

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
  if (mode.whole_archive)
    load_whole_archive(loader->link, source_archive(source));
  else
    search_archive(loader->link, source_archive(source), false);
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
  Source *source = find_source(&loader->sources, item, loader->script_path);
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
             name_table_find(&loader->sources.names, text_of(item->name)) == NO_NAME)
      load_source(loader, item);
  }
  vector_free(&group_starts);
}

// ---- Reading ahead ----

// A script may add library folders, so -l must wait for it.
static void open_named_archives(Loader *loader) {
  bool follows_script = false;
  vector_each (item, &loader->link->options.inputs) {
    follows_script |= item->kind == ITEM_SCRIPT;
    if (item->mode.is_raw ||
        (item->kind != ITEM_FILE && (item->kind != ITEM_LIBRARY || follows_script)))
      continue;
    Source *source = find_source(&loader->sources, item, NULL);
    if (source->error_number || source->is_read_ahead || !is_archive(source->found.contents))
      continue;
    source->is_read_ahead = true;
    vector_push(&loader->ahead.archives, source_archive(source));
    loader->ahead.bytes += source->found.contents.length;
    loader->ahead.symbols += source->archive->archive.index_count / 2; // C++ repeats many.
  }
}

// Only one thread can resolve symbols. The others get its memory ready, open members from the far
// end of the line towards it, and with any time left get memory ready for the passes that follow.
static void load_or_read_ahead(void *context, size_t turn) {
  Loader *loader = context;
  uint32_t count = loader->ahead.archives.count;
  if (turn == 0) {
    load_items(loader, loader->link->options.inputs);
    loader->is_finished = true;
  } else if (turn == 1) {
    pages_prepare(loader->ahead.symbols * sizeof(Symbol), &loader->is_finished);
  } else if (turn < 2 + count) {
    open_members_ahead(loader->ahead.archives.items[count + 1 - turn], &loader->is_finished);
  } else {
    pages_prepare(loader->link->object_bytes / INPUT_BYTES_PER_BYTE_USED, &loader->is_finished);
  }
}

static void load_command_line(Loader *loader) {
  Link *link = loader->link;
  open_named_files(&loader->sources);
  open_named_archives(loader);
  name_table_reserve(&link->symbols.names, symbol_count(link) + loader->ahead.symbols);
  if (loader->ahead.bytes > ARCHIVE_BYTES_WORTH_THREADS)
    parallel_for(3 + loader->ahead.archives.count, true, load_or_read_ahead, loader);
  else
    load_items(loader, link->options.inputs);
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
  Loader loader = {link, .sources.link = link};
  pages_watch_cost();
  remove_old_output(link);
  name_table_reserve(&link->symbols.names, KIB);
  mark_symbols_from_options(link);
  load_command_line(&loader);
  stop_if_errors();
  if (link->objects.count == 1 && !loader.searchable.count && !link->script.statements.count)
    fatal("no input files");

  read_default_script(link);
  declare_linker_symbols(link);
  if (!link->options.shared || !allows_library_undefined(&link->options))
    open_dependencies(link);
  look_back(&loader);
  vector_each (source, &loader.sources.all)
    if ((*source)->found.is_mapped)
      vector_push(&link->mappings, (*source)->found.contents);
  link->is_dynamic = is_position_independent(&link->options) || link->libraries.count;
}
