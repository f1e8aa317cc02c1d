// .eh_frame: the tables that say how to unwind each function's frame.
//
// It is a list of records. A frame description (FDE) covers one function, and points back at a
// record (CIE) that holds what many functions have in common.
#pragma once

#include "ld/link.h"

enum { FRAME_CODE_FIELD = 8 }; // Where in a description the function's address is.

typedef struct {
  uint32_t input_offset, offset, size;
  uint32_t first_relocation, relocation_count;
  uint32_t common : 31; // In `commons`: its own index, or the one that a description refers to.
  uint32_t is_kept : 1;
  InputSection *code; // What a description covers. Null for a common record.
} FrameRecord;

typedef struct CommonRecord {
  const InputSection *section;
  FrameRecord *record;
  const struct CommonRecord *kept; // The one that stands for it in the output.
  uint32_t input_offset;
} CommonRecord;

typedef struct FrameSection {
  InputSection *section;
  Vector(FrameRecord) records; // Without the descriptions of code that was dropped from the start.
  Vector(CommonRecord) commons;
  bool has_terminator;
  uint32_t first_index_entry, description_count;
  uint32_t kept_relocation_count; // At most.
} FrameSection;

void split_frames(const Link *link, InputFile *file);

// Once addresses are known: adds an object's descriptions to Link.frame_entries, for the index.
void list_frames(Link *link, const InputFile *file);

// Writes the records that are kept, and points each description at its common record.
void copy_frames(const InputSection *section, char *to);
