// Lists one stretch of a section, from a label to the next: a line for each instruction.
#pragma once

#include "objdump/disassemble_labels.h"

// A section, and all that is needed to list it.
typedef struct {
  const Labels *labels;
  const DisassemblyOptions *options;
  CodeSection section;
  const SortEntry *relocations; // By address; each value points to one.
  uint32_t relocation_count;
  unsigned address_width;
} Code;

typedef struct {
  const Label *label;   // Null if the section has none.
  uint64_t start, stop; // Offsets in the section.
} Stretch;

// `out` is a batch's, and is flushed if it grows large.
void list_stretch(const Code *code, Stretch stretch, Buffer *out);

// Decodes the instruction at `offset`. `stop` is the next label. `spare` may hold its bytes.
static inline void decode_at(const Code *code, uint64_t offset, uint64_t stop, Decoded *decoded,
                             uint8_t spare[DECODE_WINDOW]) {
  Text rest = text_after(code->section.bytes, offset);
  const uint8_t *bytes = (const uint8_t *)rest.bytes;
  if (UNLIKELY(rest.length < DECODE_WINDOW))
    bytes = memcpy(memset(spare, 0, DECODE_WINDOW), bytes, rest.length);
  decode_instruction(decoded, bytes, code->section.stops_at_labels ? stop - offset : rest.length,
                     code->options->dialect.code_size);
}
