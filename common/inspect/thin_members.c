// Finding the members of a thin archive.
#include "common/inspect/thin_members.h"

#include <errno.h>
#include <sys/stat.h>

// The members of a nested archive come in a row, so it is kept from one to the next.
static const char *load_nested_member(const char *path, ArchiveMember *member) {
  static const char *open_path;
  static Archive nested;
  ElfError error = ELF_OK;
  if (!open_path || !string_equal(open_path, path)) {
    Text contents;
    if (!map_file(path, &contents))
      return strerror(errno);
    error = archive_open(&nested, contents);
    error = !error && nested.is_thin ? ELF_BAD_ARCHIVE : error;
    open_path = error ? NULL : path;
  }
  ArchiveMember inner;
  if (error || (error = archive_read_member(&nested, member->nested_offset, &inner)))
    return elf_error_text(error);
  member->name = inner.name;
  member->contents = inner.contents;
  return NULL;
}

const char *load_thin_member(const char *archive_path, ArchiveMember *member, BinaryFile *file) {
  const char *path = archive_member_path(archive_path, member->name);
  member->name = text_of(path);
  struct stat status;
  if (stat(path, &status) != 0)
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "not an ordinary file";
  if (member->nested_offset)
    return load_nested_member(path, member);
  if (!open_binary_file(file, string_equal(path, "-") ? "./-" : path))
    return strerror(errno);
  member->contents = file->contents;
  return NULL;
}
