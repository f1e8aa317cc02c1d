// The members of an archive.
#include "common/inspect/members.h"

#include "common/inspect/columns.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// ---- Walking ----

MemberWalk start_member_walk(BinaryFile *file) {
  MemberWalk walk = {file};
  walk.error = archive_open(&walk.archive, file->contents);
  walk.next = walk.archive.first_member;
  return walk;
}

// Copying small members, many at a time, costs less than to fault their pages in and unmap them.
// Of large ones little may be wanted, so only the header is copied.
enum { WINDOW_SIZE = 128 * KIB, SMALL_MEMBER = 16 * KIB, HEADER_SIZE = sizeof(struct ar_hdr) };

// The current member's first bytes, from its header on. Null unless the window holds them all.
static const char *in_window(const MemberWalk *walk, uint64_t size) {
  uint64_t start = walk->offset - walk->window_offset;
  return start + size <= walk->window.length ? walk->window.bytes + start : NULL;
}

static void move_window(MemberWalk *walk, size_t size) {
  static char *bytes;
  bytes = bytes ?: allocate(WINDOW_SIZE);
  ssize_t count = pread(walk->file->descriptor, bytes, size, walk->offset);
  walk->window = (Text){bytes, MAX(count, 0)};
  walk->window_offset = walk->offset;
}

// Returns whether the window holds the member's contents too.
static bool read_member(MemberWalk *walk, ArchiveMember *member) {
  const struct ar_hdr *header = (const struct ar_hdr *)in_window(walk, HEADER_SIZE);
  if ((walk->error = archive_read_member_by_copy(&walk->archive, walk->offset, header, member)))
    return false;
  const char *copy = in_window(walk, HEADER_SIZE + member->contents.length);
  if (copy)
    member->contents.bytes = copy + HEADER_SIZE;
  return copy;
}

bool next_member(MemberWalk *walk, ArchiveMember *member) {
  if (walk->error || walk->next >= walk->file->contents.length)
    return false;
  walk->offset = walk->next;
  bool are_small = walk->offset - walk->archive.first_member <= walk->count++ * SMALL_MEMBER;
  bool is_copied = in_window(walk, HEADER_SIZE) && read_member(walk, member);
  if (!is_copied) {
    if (has_descriptor(walk->file))
      move_window(walk, are_small ? WINDOW_SIZE : HEADER_SIZE);
    if (!read_member(walk, member))
      release_part(walk->file, (Text){walk->file->contents.bytes, walk->offset});
  }
  if (!walk->error)
    walk->next = member->next;
  return !walk->error;
}

// ---- Thin archives ----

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

// ---- Details ----

// The last date is kept, since most archives have just one, and the time zone is slow to read.
static const char *date_text(time_t date) {
  static time_t last_date;
  static char text[64];
  if (!text[0] || date != last_date)
    strftime(text, sizeof text, "%b %e %H:%M %Y", localtime(&date));
  last_date = date;
  return text;
}

void put_member_details(Buffer *out, const MemberFacts *member) {
  unsigned mode = member->mode;
  for (unsigned bit = 0; bit < 9; bit++) {
    bool is_set = mode & 0400 >> bit, is_special = bit % 3 == 2 && (mode & S_ISUID >> bit / 3);
    put_char(out, (is_special ? is_set ? "..s..s..t" : "..S..S..T"
                   : is_set   ? "rwxrwxrwx"
                              : "---------")[bit]);
  }
  put_char(out, ' ');
  put_unsigned(out, member->owner);
  put_char(out, '/');
  put_unsigned(out, member->group);
  put_char(out, ' ');
  put_number(out, member->size, 10, 6, ' ');
  put_char(out, ' ');
  put_string(out, date_text(member->date));
  put_char(out, ' ');
}
