// Putting the search path together from the options, the environment and the standard folders.
#include "cpp/search_path.h"

#include "common/system.h"
#include "cpp/messages.h"
#include "cpp/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

Folder *quote_folders, *angle_folders;

typedef struct {
  Folder *folder;
  dev_t device;
  ino_t inode;
} Candidate;

typedef Vector(Candidate) CandidateList;

static const char *under_sysroot(const char *path) {
  return *options.sysroot ? format_string("%s%s", options.sysroot, path) : path;
}

static const char *replace_sysroot_prefix(const char *path) {
  if (*options.sysroot && *path == '=')
    return under_sysroot(path + 1);
  if (*options.sysroot && string_starts_with(path, "$SYSROOT"))
    return under_sysroot(path + strlen("$SYSROOT"));
  return path;
}

static bool holds(const CandidateList *list, const struct stat *status) {
  vector_each (other, list)
    if (other->device == status->st_dev && other->inode == status->st_ino)
      return true;
  return false;
}

// A folder that is also a system folder keeps only that place, so that its headers stay quiet.
static void add_folder(CandidateList *list, const CandidateList *system, Folder folder) {
  struct stat status;
  if (stat(folder.path, &status) != 0) {
    if (options.is_verbose)
      fprintf(stderr, "ignoring nonexistent directory \"%s\"\n", folder.path);
    if (!folder.is_standard)
      warning_at(WARN_MISSING_INCLUDE_DIRS, NULL, "%s: No such file or directory", folder.path);
  } else if (!S_ISDIR(status.st_mode)) {
    warning_at(WARN_ALWAYS, NULL, "%s: not a directory", folder.path);
  } else if (!holds(list, &status) && !holds(system, &status)) {
    Folder *kept = arena_copy(&permanent_arena, &folder, sizeof folder);
    vector_push(list, (Candidate){kept, status.st_dev, status.st_ino});
  } else if (options.is_verbose) {
    fprintf(stderr, "ignoring duplicate directory \"%s\"\n", folder.path);
    if (list != system && holds(system, &status))
      fputs("  as it is a non-system directory that duplicates a system directory\n", stderr);
  }
}

static void add_chain(CandidateList *list, const CandidateList *system, Chain chain) {
  Origin origin = chain >= CHAIN_SYSTEM ? ORIGIN_SYSTEM : ORIGIN_USER;
  vector_each (path, &options.folders[chain])
    add_folder(list, system, (Folder){.path = replace_sysroot_prefix(*path), .origin = origin});
}

static void add_standard_folders(CandidateList *system) {
  const char *paths[] = {
      format_string("%s/include", support_folder(options.sysroot)),
      under_sysroot("/usr/local/include/" TARGET_TRIPLE),
      under_sysroot("/usr/local/include"),
      under_sysroot("/usr/include/" TARGET_TRIPLE),
      under_sysroot("/usr/include"),
  };
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    add_folder(system, system, (Folder){paths[i], NULL, ORIGIN_SYSTEM, true});
}

static Folder *link_before(const CandidateList *list, Folder *rest) {
  for (size_t i = list->count; i-- > 0; rest = list->items[i].folder)
    list->items[i].folder->next = rest;
  return rest;
}

static void print_search_path(void) {
  fputs("#include \"...\" search starts here:\n", stderr);
  for (const Folder *folder = quote_folders;; folder = folder->next) {
    if (folder == angle_folders)
      fputs("#include <...> search starts here:\n", stderr);
    if (!folder)
      break;
    fprintf(stderr, " %s\n", folder->path);
  }
  fputs("End of search list.\n", stderr);
}

void build_search_path(void) {
  split_path_list(getenv("CPATH"), &options.folders[CHAIN_ANGLE]);
  split_path_list(getenv("C_INCLUDE_PATH"), &options.folders[CHAIN_SYSTEM]);

  CandidateList system = {0}, angle = {0}, quote = {0};
  add_chain(&system, &system, CHAIN_SYSTEM);
  if (!options.omits_standard_folders)
    add_standard_folders(&system);
  add_chain(&system, &system, CHAIN_AFTER);
  add_chain(&angle, &system, CHAIN_ANGLE);
  add_chain(&quote, &system, CHAIN_QUOTE);
  if (quote.count && angle.count && vector_last(&quote).inode == angle.items[0].inode &&
      vector_last(&quote).device == angle.items[0].device)
    quote.count--;

  Folder *rest = link_before(&angle, link_before(&system, NULL));
  angle_folders = rest;
  quote_folders = link_before(&quote, rest);
  if (options.is_verbose)
    print_search_path();
}
