// Going through an archive's members.
#pragma once

#include "common/base/input.h"
#include "libelf-lite/archive.h"

// What the caller will read of each member, which decides what is worth copying. All of a member
// can be read whatever is said here.
typedef enum { READS_CONTENTS, READS_SECTION_TABLE, READS_HEADER } MemberUse;

// One walk at a time may be under way.
typedef struct {
  BinaryFile *file;
  MemberUse use;
  Archive archive;
  ElfError error;        // Why it stopped early.
  uint64_t offset, next; // Of this member's header, and of the next one's.
  uint64_t count;
  Text window; // A copy of a part of the file.
  uint64_t window_offset;
  ElfEnds ends; // Of this member, if only they were copied.
  struct {
    struct ar_hdr member;
    char elf[sizeof(ElfHeader)];
  } headers; // Kept here while the window is on the member's tail.
} MemberWalk;

MemberWalk start_member_walk(BinaryFile *file, MemberUse use);

// Returns false at the end. The member's name, header and contents last until the next call.
bool next_member(MemberWalk *walk, ArchiveMember *member);
