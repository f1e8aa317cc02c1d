// The libraries that the output does not name, but that the loader will bring in for those it does.
#include "common/base/paths.h"
#include "common/system.h"
#include "ld/input/libraries.h"
#include "ld/input/search.h"

#include <stdlib.h>

static InputFile *find_known_library(const Link *link, const char *soname) {
  uint32_t number = name_table_find(&link->sonames, text_of(soname));
  return number == NO_NAME ? NULL : link->known_libraries.items[number];
}

static const char *expand_origin(const char *folder, const InputFile *file) {
  size_t skipped = string_starts_with(folder, "$ORIGIN")     ? 7
                   : string_starts_with(folder, "${ORIGIN}") ? 9
                                                             : 0;
  int length = base_name(file->path) - file->path;
  return skipped ? format_string("%.*s.%s", length, file->path, folder + skipped) : folder;
}

static InputFile *open_dependency(Link *link, const InputFile *user, const char *soname) {
  StringVector folders = {0}, standard = library_folders(link);
  vector_each (list, &link->options.dependency_folders)
    split_path_list(*list, &folders);
  vector_each (list, &link->options.run_paths)
    split_path_list(*list, &folders);
  if (getenv("LD_LIBRARY_PATH"))
    split_path_list(getenv("LD_LIBRARY_PATH"), &folders);
  if (user->library->run_path)
    split_path_list(user->library->run_path, &folders);
  vector_each (folder, &folders)
    *folder = expand_origin(*folder, user);

  FoundFile found;
  bool is_found = strchr(soname, '/') ? open_path(link, soname, &found)
                                      : open_in_folders(link, folders, soname, &found) ||
                                            open_in_folders(link, standard, soname, &found);
  vector_free(&folders);
  vector_free(&standard);
  InputFile *file = is_found ? open_library(found.path, soname, found.contents) : NULL;
  return file && !file->error ? register_library(link, file) : NULL;
}

void open_dependencies(Link *link) {
  FileVector pending = {0};
  vector_each (needed, &link->libraries)
    vector_push(&pending, *needed);
  while (pending.count) {
    InputFile *user = vector_pop(&pending);
    vector_each (soname, &user->library->dependencies) {
      InputFile *file = find_known_library(link, *soname);
      if (!file && !(file = open_dependency(link, user, *soname))) {
        link->has_missing_dependency = true;
      } else if (!file->library->is_loaded_at_run_time) {
        file->library->is_loaded_at_run_time = file->library->is_dependency = true;
        add_library_references(link, file);
        vector_push(&pending, file);
      }
    }
  }
  vector_free(&pending);
}

bool is_defined_at_run_time(const Link *link, const Symbol *symbol) {
  uint32_t hash = elf_gnu_hash(symbol_name(symbol));
  vector_each (file, &link->known_libraries)
    if ((*file)->library->is_loaded_at_run_time &&
        find_in_library(*file, symbol_name(symbol), hash, NULL))
      return true;
  return false;
}
