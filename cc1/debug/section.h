// A debugging section under construction: bytes, with holes that only the assembler can fill.
//
// Whatever cc1 can work out it writes as bytes, many to a directive, which the assembler reads far
// sooner than a directive for each field.
#pragma once

#include "common/base/buffer.h"
#include "common/base/vector.h"

typedef struct {
  uint32_t offset, size;
  uint32_t directive_start; // In `directives`. It runs to the next hole's.
} Hole;

// Starts as `{0}`.
typedef struct {
  Buffer bytes, directives;
  Vector(Hole) holes;
} Section;

// A hole of either kind takes no room in `bytes`, so offsets after it are not known.
enum { HOLE_FOR_LABEL = 0, HOLE_FOR_ULEB128 = 1 };

// Adds a hole of 4 or 8 bytes, or of one of those kinds. Put its expression in the buffer returned.
Buffer *add_hole(Section *section, unsigned size);

static inline void put_fixed(Section *section, uint64_t value, unsigned size) {
  char *to = buffer_reserve(&section->bytes, sizeof value);
  store64(to, value);
  buffer_commit(&section->bytes, to + size);
}

// Switches to the section, and writes it.
void print_section(const Section *section, const char *name, Buffer *out);
