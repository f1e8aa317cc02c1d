// Laying out an archive in GNU's format: its index, its long names and its members' headers.
#pragma once

#include "common/base/buffer.h"
#include "libelf-lite/archive.h"

typedef struct {
  MemberFacts facts;
  uint32_t symbol_count; // How many of the index's names, in turn, are this member's.
  struct ar_hdr header;  // Set by archive_lay_out.
} NewMember;

typedef struct {
  NewMember *members;
  size_t member_count;
  bool is_thin, has_index;
  uint64_t index_date;
  Text index_names; // Each with its zero byte.
} NewArchive;

// A header has ten digits for the size.
#define LARGEST_MEMBER 9999999999

// Appends all that comes before the first member, and fills in the members' headers. The caller
// writes each header and, unless the archive is thin, the member's bytes and a newline if those are
// odd in number.
void archive_lay_out(const NewArchive *archive, Buffer *start);
