// Reading archives in GNU's format: members, long names, thin archives and the symbol index.
#pragma once

#include "libelf-lite/reader.h"

#include <ar.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

typedef struct {
  Text contents;
  bool is_thin; // Its members are files of their own, and it holds only their headers.
  Text long_names;
  uint64_t first_member; // The offset of the first ordinary member's header.

  // The index: for each global symbol, its name and the offset of the member that defines it.
  bool has_index;
  uint8_t index_offset_size; // 4, or 8 in an archive of over 4 GiB.
  uint32_t index_count;
  const char *index_offsets;
  Text index_names; // One after the other; walk them with archive_take_index_name.
} Archive;

typedef struct {
  const struct ar_hdr *header; // For the date, owner and mode, through archive_member_facts.
  Text name;
  Text contents; // Empty in a thin archive.
  uint64_t size;
  uint64_t next; // The next header's offset; no member follows if it is not inside the archive.
  // In a thin archive: if not 0, `name` is an ordinary archive, with the member at this offset.
  uint64_t nested_offset;
} ArchiveMember;

static inline bool is_archive(Text contents) {
  return text_starts_with(contents, TEXT(ARMAG)) ||
         text_starts_with(contents, TEXT(THIN_ARCHIVE_MAGIC));
}

ElfError archive_open(Archive *archive, Text contents);

// Reads the member whose header is at `offset`. To visit them all:
//   for (uint64_t at = archive.first_member; at < archive.contents.length; at = member.next)
ElfError archive_read_member(const Archive *archive, uint64_t offset, ArchiveMember *member);

// The same, given a copy of the header or null, so that the archive's page need not be touched.
ElfError archive_read_member_by_copy(const Archive *archive, uint64_t offset,
                                     const struct ar_hdr *copy, ArchiveMember *member);

// All that a header says.
typedef struct {
  Text name;
  uint64_t size, date;
  uint64_t nested_offset;
  uint32_t owner, group, mode;
} MemberFacts;

MemberFacts archive_member_facts(const ArchiveMember *member);

// Where a thin archive's member is: its name is relative to the archive's folder.
const char *archive_member_path(const char *archive_path, Text name);

// The offset of the member that defines symbol `index`.
static inline uint64_t archive_index_member(const Archive *archive, uint32_t index) {
  const char *entry = archive->index_offsets + (size_t)index * archive->index_offset_size;
  return archive->index_offset_size == 4 ? __builtin_bswap32(load32(entry))
                                         : __builtin_bswap64(load64(entry));
}

// Removes the first name from `names`, a copy of `index_names`. Names that are missing are empty.
static inline Text archive_take_index_name(Text *names) {
  if (!names->length)
    return TEXT("");
  Text name = text_of(names->bytes);
  *names = text_after(*names, name.length + 1);
  return name;
}
