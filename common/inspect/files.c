// Walking input files and archives.
#include "common/inspect/files.h"

#include "common/base/input.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>

bool load_input(const char *path, Text *contents) {
  struct stat status;
  bool is_named = !string_equal(path, "-");
  if (is_named && stat(path, &status) != 0) {
    if (errno == ENOENT)
      complain("'%s': No such file", path);
    else
      complain("Warning: could not locate '%s'.  reason: %s", path, strerror(errno));
  } else if (is_named && S_ISDIR(status.st_mode)) {
    complain("Warning: '%s' is a directory", path);
  } else if (is_named && !S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
    complain("Warning: '%s' is not an ordinary file", path);
  } else if (!map_file(path, contents)) {
    complain("%s: %s", path, strerror(errno));
  } else if (!contents->length) {
    complain("%s: file is empty", path);
  } else {
    return true;
  }
  return false;
}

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

const char *load_thin_member(const char *archive_path, ArchiveMember *member) {
  const char *path = archive_member_path(archive_path, member->name);
  member->name = text_of(path);
  struct stat status;
  if (stat(path, &status) != 0)
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "not an ordinary file";
  if (member->nested_offset)
    return load_nested_member(path, member);
  return map_file(string_equal(path, "-") ? "./-" : path, &member->contents) ? NULL
                                                                             : strerror(errno);
}

static Arena object_arena;

static bool visit_object(Object *object, Text contents, const Visitor *visitor) {
  object->arena = &object_arena;
  ElfError error = object_open(object, contents);
  if (error)
    complain("%s: %s", object->name, elf_error_text(error));
  else
    visitor->visit_object(object);
  arena_reset(&object_arena);
  output_flush_if_large(&listing);
  return !error;
}

static InputOutcome visit_members(const char *path, const Archive *archive,
                                  const Visitor *visitor) {
  InputOutcome outcome = INPUT_FINE;
  ArchiveMember member;
  for (uint64_t at = archive->first_member; at < archive->contents.length; at = member.next) {
    ElfError error = archive_read_member(archive, at, &member);
    if (error) {
      complain("%s: %s", path, elf_error_text(error));
      return INPUT_NOT_RECOGNIZED;
    }
    const char *problem = archive->is_thin ? load_thin_member(path, &member) : NULL;
    if (!problem && archive->is_thin && is_archive(member.contents))
      problem = elf_error_text(ELF_BAD_ARCHIVE);
    if (problem) {
      complain("%s(%.*s): %s", path, TEXT_ARGUMENTS(member.name), problem);
      outcome = INPUT_NOT_RECOGNIZED;
      continue;
    }
    char *name = arena_allocate(&object_arena, member.name.length + 1);
    Object object = {.name = memcpy(name, member.name.bytes, member.name.length),
                     .archive_path = path,
                     .member = &member,
                     .is_in_thin_archive = archive->is_thin};
    if (!visit_object(&object, member.contents, visitor) && !outcome)
      outcome = INPUT_BAD_MEMBER;
  }
  return outcome;
}

InputOutcome visit_file(const char *path, const Visitor *visitor) {
  Text contents;
  if (!load_input(path, &contents))
    return INPUT_UNREADABLE;
  if (!is_archive(contents))
    return visit_object(&(Object){.name = path}, contents, visitor) ? INPUT_FINE
                                                                    : INPUT_NOT_RECOGNIZED;
  Archive archive;
  ElfError error = archive_open(&archive, contents);
  if (error) {
    complain("%s: %s", path, elf_error_text(error));
    return INPUT_NOT_RECOGNIZED;
  }
  if (visitor->visit_archive)
    visitor->visit_archive(path, &archive);
  return visit_members(path, &archive, visitor);
}

// The last date is kept, since most archives have just one, and the time zone is slow to read.
static const char *date_text(time_t date) {
  static time_t last_date;
  static char text[64];
  if (!text[0] || date != last_date)
    strftime(text, sizeof text, "%b %e %H:%M %Y", localtime(&date));
  last_date = date;
  return text;
}

void put_member_details(Buffer *out, const ArchiveMember *member) {
  const struct ar_hdr *header = member->header;
  unsigned mode = ARCHIVE_FIELD(header->ar_mode, 8);
  for (unsigned bit = 0; bit < 9; bit++) {
    bool is_set = mode & 0400 >> bit, is_special = bit % 3 == 2 && (mode & S_ISUID >> bit / 3);
    put_char(out, (is_special ? is_set ? "..s..s..t" : "..S..S..T"
                   : is_set   ? "rwxrwxrwx"
                              : "---------")[bit]);
  }
  put_format(out, " %lu/%lu %6lu %s ", ARCHIVE_FIELD(header->ar_uid, 10),
             ARCHIVE_FIELD(header->ar_gid, 10), member->size,
             date_text(ARCHIVE_FIELD(header->ar_date, 10)));
}
