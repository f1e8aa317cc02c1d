// Going through an archive's members, and copying the parts of them that will be read.
#include "common/inspect/members.h"

#include <unistd.h>

MemberWalk start_member_walk(BinaryFile *file, MemberUse use) {
  MemberWalk walk = {file, use};
  walk.error = archive_open(&walk.archive, file->contents);
  walk.next = walk.archive.first_member;
  return walk;
}

// Copying costs less than to fault pages in and unmap them, and a system call about as much as to
// copy a small member. So those are copied many at a time; of large ones, only what will be read.
enum { WINDOW_SIZE = 256 * KIB, READ_AHEAD = 48 * KIB, SMALL_MEMBER = 16 * KIB };

// Null unless the window holds all of these bytes.
static const char *in_window(const MemberWalk *walk, uint64_t offset, uint64_t size) {
  uint64_t start = offset - walk->window_offset;
  bool is_held = offset >= walk->window_offset && start + size <= walk->window.length;
  return is_held ? walk->window.bytes + start : NULL;
}

static bool are_small(const MemberWalk *walk) {
  return walk->offset - walk->archive.first_member <= walk->count * SMALL_MEMBER;
}

// Copies the bytes from `start` to `end`, and the headers that follow. Null if it cannot.
static const char *move_window(MemberWalk *walk, uint64_t start, uint64_t end) {
  enum { CACHE_LINE = 64 };
  static char *bytes;
  uint64_t first = start & -CACHE_LINE; // The kernel copies fastest between aligned places.
  size_t size = end - first + (are_small(walk) ? READ_AHEAD : sizeof walk->headers);
  if (!has_descriptor(walk->file) || size > WINDOW_SIZE)
    return NULL;
  bytes = bytes ?: pages_allocate(WINDOW_SIZE);
  ssize_t count = pread(walk->file->descriptor, bytes, size, first);
  walk->window = (Text){bytes, MAX(count, 0)};
  walk->window_offset = first;
  return in_window(walk, start, end - start);
}

static void read_member(MemberWalk *walk, const void *header, ArchiveMember *member) {
  walk->error = archive_read_member_by_copy(&walk->archive, walk->offset, header, member);
}

// Assemblers put the sections' names just before their table, and that at the end.
static void copy_ends(MemberWalk *walk, const char *headers, ArchiveMember *member) {
  enum { ROOM_FOR_NAMES = 512 };
  memcpy(&walk->headers, headers, sizeof walk->headers);
  read_member(walk, &walk->headers.member, member);
  uint64_t size = member->contents.length, end = walk->offset + sizeof(struct ar_hdr) + size;
  uint64_t table = ((const ElfHeader *)walk->headers.elf)->e_shoff;
  uint64_t tail_size = MIN(size, size - MIN(table, size) + ROOM_FOR_NAMES);
  const char *tail = move_window(walk, end - tail_size, member->next);
  walk->ends =
      (ElfEnds){{walk->headers.elf, sizeof walk->headers.elf}, {tail, tail ? tail_size : 0}};
}

static void copy_what_is_read(MemberWalk *walk, ArchiveMember *member) {
  uint64_t start = walk->offset + sizeof(struct ar_hdr), size = member->contents.length;
  if (walk->use == READS_CONTENTS && are_small(walk) && !in_window(walk, start, size)) {
    move_window(walk, walk->offset, start + size);
    read_member(walk, in_window(walk, walk->offset, sizeof(struct ar_hdr)), member);
    size = member->contents.length;
  }
  const char *copy = in_window(walk, start, size);
  const char *headers = in_window(walk, walk->offset, sizeof walk->headers);
  if (copy) {
    member->contents.bytes = copy;
    return;
  }
  if (walk->use == READS_SECTION_TABLE && headers && size >= sizeof walk->headers.elf)
    copy_ends(walk, headers, member);
  release_part(walk->file, (Text){walk->file->contents.bytes, walk->offset});
}

bool next_member(MemberWalk *walk, ArchiveMember *member) {
  if (walk->error || walk->next >= walk->file->contents.length)
    return false;
  walk->offset = walk->next;
  walk->ends = (ElfEnds){0};
  if (!in_window(walk, walk->offset, sizeof walk->headers))
    move_window(walk, walk->offset, walk->offset);
  read_member(walk, in_window(walk, walk->offset, sizeof(struct ar_hdr)), member);
  if (!walk->error && walk->use != READS_HEADER)
    copy_what_is_read(walk, member);
  if (walk->error)
    return false;
  walk->next = member->next;
  walk->count++;
  return true;
}
