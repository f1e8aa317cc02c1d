// --disassembler-color: colours an instruction's text for a terminal.
#pragma once

#include "objdump/disassemble.h"

// Rewrites the text from `start` on. From `reference_start` on, it is an address and its name, and
// from `note_start` on, what -F adds.
void add_colors(Buffer *out, size_t start, size_t reference_start, size_t note_start,
                ColorMode mode);
