// The bytes of an output section: where they come from, and putting a stretch of them together.
#pragma once

#include "ld/link.h"

// For a section that the linker has made whole.
void set_contents(OutputSection *output, const void *bytes, size_t size);

// A large table is never held whole, since fresh memory costs more than filling it does. It is a
// row of members, each of which is made in the buffer that it is written from.
typedef struct {
  OutputSection *output;
  SectionVector members;
  uint64_t end; // An offset in `output`.
} Slices;

static inline Slices start_slices(OutputSection *output, uint64_t offset) {
  return (Slices){.output = output, .end = offset};
}

const Slicer *new_slicer(void (*write)(const void *, uint32_t, char *), const void *context);
void add_slice(Slices *slices, const Slicer *slicer, uint32_t number, uint64_t size);
void add_finished_slice(Slices *slices, const void *bytes, uint64_t size);

// Puts them in the place of one member, or makes them the whole section.
void replace_with_slices(const InputSection *member, Slices slices);
void fill_with_slices(Slices slices);

// The index of the first member that ends after `offset`, or their count.
uint32_t first_member_after(const OutputSection *output, uint64_t offset);

// Where the member before this one ends. `member` may be the count of members.
uint64_t gap_start_before(const OutputSection *output, uint32_t member);

// Writes the part of an output section from `start` to `end`. No member straddles the ends.
void render_section(const Link *link, const OutputSection *output, uint64_t start, uint64_t end,
                    char *to, ProblemVector *problems);
