// --visualize-jumps: draws a line from each jump to its target, beside the instructions.
#pragma once

#include "objdump/disassemble_lines.h"

// All the jumps to one target.
typedef struct {
  uint64_t target, lowest, highest; // The last two bound the line.
  uint32_t first_source, source_count;
} JumpLine;

typedef Vector(JumpLine) JumpLineVector;

// A column of the drawing: the lines from `next` up to `end`, which do not overlap.
typedef struct {
  uint32_t next, end;
} JumpLevel;

typedef struct {
  Vector(SortEntry) sources; // By target; each value is a jump's address.
  JumpLineVector lines;      // By level, and then by address.
  Vector(JumpLevel) levels;  // The first is next to the instructions.
} Jumps;

void find_jumps(Jumps *jumps, const Code *code, Stretch stretch);
void free_jumps(Jumps *jumps);

// Draws one row. Call it with rising addresses.
void put_jump_lines(Buffer *out, Jumps *jumps, uint64_t address, ColorMode colors);
