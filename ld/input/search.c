// Finding files in the library folders.
#include "ld/input/search.h"

#include "common/base/input.h"
#include "ld/reports/reports.h"
#include "libelf-lite/archive.h"

#include <errno.h>

static const char *const system_folders[] = {
    "=/usr/local/lib/x86_64-linux-gnu",
    "=/lib/x86_64-linux-gnu",
    "=/usr/lib/x86_64-linux-gnu",
    "=/usr/local/lib64",
    "=/lib64",
    "=/usr/lib64",
    "=/usr/local/lib",
    "=/lib",
    "=/usr/lib",
};

// A path that starts with "=" or "$SYSROOT" is inside --sysroot.
static const char *apply_sysroot(const Link *link, const char *path) {
  size_t skipped = path[0] == '=' ? 1 : string_starts_with(path, "$SYSROOT") ? 8 : 0;
  if (!skipped || !link->options.sysroot)
    return path + skipped;
  return format_string("%s%s", link->options.sysroot, path + skipped);
}

StringVector library_folders(const Link *link) {
  StringVector folders = {0};
  vector_each (folder, &link->options.library_folders)
    vector_push(&folders, apply_sysroot(link, *folder));
  for (size_t i = 0; i < COUNT_OF(system_folders) && !link->options.no_standard_folders; i++)
    vector_push(&folders, apply_sysroot(link, system_folders[i]));
  return folders;
}

bool read_found_file(const char *path, FoundFile *found) {
  BinaryFile file = {0};
  bool is_open = open_binary_file(&file, path);
  *found = (FoundFile){path, file.contents, file.is_mapped};
  return is_open;
}

bool open_path(Link *link, const char *path, FoundFile *found) {
  bool is_open = read_found_file(path, found);
  int reason = errno;
  if (link->options.verbose)
    print_line("attempt to open %s %s", path, is_open ? "succeeded" : "failed");
  if (is_open)
    vector_push(&link->opened_paths, path);
  errno = reason;
  return is_open;
}

// A folder may hold another machine's copy of a library; an archive is judged by its first member.
static bool is_for_another_machine(Text contents) {
  Archive archive;
  ArchiveMember member;
  if (is_archive(contents) && !archive_open(&archive, contents) &&
      !archive_read_member(&archive, archive.first_member, &member))
    contents = member.contents;
  ElfFile file;
  ElfError error = elf_open(&file, contents);
  return error == ELF_WRONG_CLASS || error == ELF_WRONG_MACHINE;
}

static bool open_in_folder(Link *link, const char *folder, const char *name, FoundFile *found) {
  if (!open_path(link, format_string("%s/%s", folder, name), found))
    return false;
  if (!is_for_another_machine(found->contents))
    return true;
  report("skipping incompatible %s when searching for %s", found->path, name);
  errno = ENOENT;
  return false;
}

bool open_in_folders(Link *link, StringVector folders, const char *name, FoundFile *found) {
  vector_each (folder, &folders)
    if (open_in_folder(link, *folder, name, found))
      return true;
  errno = ENOENT;
  return false;
}

bool find_file(Link *link, const char *name, FoundFile *found) {
  name = apply_sysroot(link, name);
  if (open_path(link, name, found))
    return true;
  if (name[0] == '/' || errno != ENOENT)
    return false;
  StringVector folders = library_folders(link);
  bool is_found = open_in_folders(link, folders, name, found);
  vector_free(&folders);
  return is_found;
}

// -lNAME is the first folder's libNAME.so or libNAME.a, and -l:FILE is FILE.
bool find_library(Link *link, const char *name, bool only_archives, FoundFile *found) {
  const char *shared = name[0] == ':' ? name + 1 : format_string("lib%s.so", name);
  const char *archive = name[0] == ':' ? name + 1 : format_string("lib%s.a", name);
  StringVector folders = library_folders(link);
  bool is_found = false;
  for (uint32_t i = 0; i < folders.count && !is_found; i++)
    is_found = (!only_archives && open_in_folder(link, folders.items[i], shared, found)) ||
               open_in_folder(link, folders.items[i], archive, found);
  vector_free(&folders);
  errno = ENOENT;
  return is_found;
}
