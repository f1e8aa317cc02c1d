// Mergeable sections: strings and constants, of which the output keeps one copy each.
#pragma once

#include "ld/link.h"

// All the input sections of one kind that go to one output section.
typedef struct MergedSection {
  InputSection section; // Stands in the layout for them all.
  uint64_t entry_size;
  SectionVector inputs;
} MergedSection;

enum { BYTES_PER_PIECE_BLOCK = 32 };

// How one input section divides, and where each piece went.
typedef struct MergePieces {
  MergedSection *merged;
  uint32_t count;
  uint32_t *starts;       // Followed by a sentinel.
  uint32_t *block_pieces; // The piece in which each block of input starts, to spare a search.
  uint32_t *hashes;
  uint32_t *offsets; // In the merged section.
} MergePieces;

// Returns the section that stands for the group, if this input is its first member.
InputSection *add_to_merged_section(Link *link, InputSection *input);

static inline uint64_t merged_address(const InputSection *section, uint64_t offset) {
  const MergePieces *pieces = section->pieces;
  uint32_t inside = (int64_t)offset < 0 ? 0 : MIN(offset, section->size - 1);
  uint32_t piece = pieces->block_pieces[inside / BYTES_PER_PIECE_BLOCK];
  while (pieces->starts[piece + 1] <= inside)
    piece++;
  return section_address(&pieces->merged->section) + pieces->offsets[piece] +
         (offset - pieces->starts[piece]);
}
