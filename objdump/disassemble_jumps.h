// --visualize-jumps: draws a line from each jump to its target, beside the instructions.
#pragma once

#include "objdump/disassemble_lines.h"

// All the jumps to one target.
typedef struct {
  uint64_t target, lowest, highest; // The last two bound the line.
  uint32_t first_source, source_count;
  uint32_t level; // Its column, counting from the instructions.
} JumpLine;

typedef struct {
  Vector(SortEntry) sources; // By target; each value is a jump's address.
  Vector(JumpLine) lines;
  unsigned levels;
} Jumps;

void find_jumps(Jumps *jumps, const Code *code, Stretch stretch);
void free_jumps(Jumps *jumps);
void put_jump_lines(Buffer *out, const Jumps *jumps, uint64_t address, ColorMode colors);
