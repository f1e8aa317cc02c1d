// ar makes, changes and reads archives. Run as ranlib, it writes their indexes.
#include "ar/edit.h"
#include "ar/extract.h"
#include "ar/names.h"
#include "ar/options.h"
#include "ar/save.h"
#include "ar/script.h"
#include "ar/show.h"
#include "common/base/input.h"
#include "common/inspect/files.h"

#include <errno.h>

static BinaryFile archive_file = {.keeps_descriptor = true};

static void write_index(const char *path) {
  if (!load_input(path, &archive_file)) {
    error_count++;
    return;
  }
  const Library *library = read_library(path, &archive_file);
  if (library && !options.only_touch)
    save_library(library);
  else if (library && !library->has_index)
    complain_and_fail("%s: no archive map to update", path);
}

static Library *open_library(const char *path, bool may_create) {
  enum { STATUS_NO_ARCHIVE = 9 };
  if (open_binary_file(&archive_file, path)) {
    Library *library = read_library(path, &archive_file);
    stop_if_errors();
    return library;
  }
  if (errno != ENOENT || !may_create) {
    failure_status = errno == ENOENT ? STATUS_NO_ARCHIVE : failure_status;
    fatal("%s: %s", path, strerror(errno));
  }
  if (!options.quiet_creation)
    report("creating %s", path);
  Library *library = new_library(path, options.thin);
  library->has_changed = true;
  return library;
}

static void require_same_kind(Library *library) {
  if (library->end.next == &library->end)
    library->is_thin = options.thin;
  if (options.thin && !library->is_thin)
    fatal("Cannot convert existing library %s to thin format", library->path);
  if (!options.thin && library->is_thin)
    fatal("Cannot convert existing thin library %s to normal format", library->path);
}

static void change_archive(void) {
  Library *library = open_library(options.archive_path, true);
  if (options.operation == DO_DELETE) {
    delete_members(library, options.names);
  } else if (options.operation == DO_MOVE) {
    move_members(library, options.names);
  } else {
    require_same_kind(library);
    add_files(library, options.names, options.operation == DO_REPLACE);
  }
  if (library->has_changed || (options.wants_index && !library->has_index))
    save_library(library);
}

static void read_archive(MemberAction *action) {
  Library *library = open_library(options.archive_path, false);
  if (action == extract_member && !*options.names)
    create_new_files(library);
  act_on_members(library, options.names, action);
  if (options.wants_index)
    save_library(library);
}

int main(int argc, char **argv) {
  parse_options(argc, argv);
  switch (options.operation) {
  case DO_SCRIPT:
    run_script();
    break;
  case DO_INDEX:
    write_index(options.archive_path);
    for (char **path = options.names; *path; path++)
      write_index(*path);
    break;
  case DO_LIST:
    read_archive(list_member);
    break;
  case DO_PRINT:
    read_archive(print_member);
    break;
  case DO_EXTRACT:
    read_archive(extract_member);
    break;
  default:
    change_archive();
  }
  finish_listing(error_count != 0);
}
