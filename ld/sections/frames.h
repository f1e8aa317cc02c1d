// .eh_frame: the tables that say how to unwind each function's frame.
//
// It is a list of records. A frame description (FDE) covers one function, and points back at a
// record (CIE) that holds what many functions have in common.
#pragma once

#include "ld/link.h"

enum { FRAME_CODE_FIELD = 8 }; // Where in a description the function's address is.

typedef struct {
  uint32_t offset, size;
  uint32_t first_relocation, relocation_count;
  uint32_t common; // For a description, the index of its common record; for that, its own.
  bool is_kept;
  InputSection *code; // What a description covers.
} FrameRecord;

typedef struct {
  const InputSection *section;
  uint32_t offset;
} FramePlace;

typedef struct FrameSection {
  InputSection *section;
  Vector(FrameRecord) records;
  FramePlace *common_places; // By record: where the copy of a common record that is kept is.
  bool has_terminator;
  uint32_t first_index_entry, description_count;
} FrameSection;

// Sizes .eh_frame_hdr, the sorted index in which the unwinder searches for an address.
void size_frame_index(Link *link);

// Once addresses are known: points descriptions at their common records, and fills the index.
void finish_frames(Link *link);
