// Finds and opens the files that the command line and scripts name.
#include "ld/input/sources.h"

#include "common/base/paths.h"
#include "ld/input/object.h"

#include <errno.h>
#include <stdlib.h>

enum { FILES_WORTH_THREADS = 48 };

InputArchive *source_archive(Source *source) {
  if (!source->archive)
    source->archive = open_archive(source->found);
  return source->archive;
}

static void open_early(void *context, size_t index) {
  Source *source = ((Sources *)context)->all.items[index];
  if (!read_found_file(source->found.path, &source->found))
    source->error_number = errno;
  else if (is_object(source->found.contents))
    source->file = open_object(source->found, (Text){0});
  else if (is_archive(source->found.contents))
    source_archive(source);
}

// Returns true if the name is new, and so the source is empty.
static bool intern_source(Sources *sources, const char *name, Source **source) {
  uint32_t number = name_table_intern(&sources->names, text_of(name));
  bool is_new = number == sources->all.count;
  if (is_new)
    vector_push(&sources->all, NEW(Source));
  *source = sources->all.items[number];
  return is_new;
}

void open_named_files(Sources *sources) {
  Source *source;
  vector_each (item, &sources->link->options.inputs) {
    if (item->kind == ITEM_FILE && intern_source(sources, item->name, &source)) {
      source->found.path = source->soname = item->name;
      vector_push(&sources->link->opened_paths, item->name);
    }
  }
  size_t count = sources->all.count;
  parallel_for(count, count >= FILES_WORTH_THREADS, open_early, sources);
}

static bool is_inside(const char *path, const char *folder) {
  const char *real_path = realpath(path, NULL), *real_folder = realpath(folder, NULL);
  return real_path && real_folder &&
         string_starts_with(real_path, format_string("%s/", real_folder));
}

// A script inside the sysroot means the sysroot's files, and any script may mean its neighbours.
static bool find_script_input(Link *link, const char *script, const char *name, FoundFile *found) {
  const char *sysroot = link->options.sysroot;
  if (name[0] == '/' && sysroot && is_inside(script, sysroot))
    return find_file(link, format_string("=%s", name), found);
  int folder_length = base_name(script) - script;
  if (name[0] != '/' && folder_length &&
      open_path(link, format_string("%.*s%s", folder_length, script, name), found))
    return true;
  return find_file(link, name, found);
}

Source *find_source(Sources *sources, const InputItem *item, const char *script) {
  Link *link = sources->link;
  bool only_archives = item->mode.only_archives || link->options.relocatable;
  const char *key = item->name;
  if (item->kind == ITEM_LIBRARY)
    key = format_string(only_archives ? "-Bstatic -l%s" : "-l%s", item->name);
  else if (item->kind != ITEM_FILE && item->name[0] != '/')
    key = format_string("%s(%s)", script, item->name);

  Source *source;
  if (intern_source(sources, key, &source) ||
      (item->kind == ITEM_LIBRARY && source->error_number)) {
    bool is_found = item->kind == ITEM_LIBRARY
                        ? find_library(link, item->name, only_archives, &source->found)
                        : find_script_input(link, script, item->name, &source->found);
    source->error_number = is_found ? 0 : errno;
    if (is_found)
      source->soname = item->kind == ITEM_LIBRARY ? base_name(source->found.path) : item->name;
  }
  return source;
}
