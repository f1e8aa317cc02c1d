// Remembers the bytes that short lines gave, so that a line seen before is not parsed again.
//
// Most lines that a compiler writes, it has written before: `movq -8(%rbp), %rax`, `.byte 0x1`.
#pragma once

#include "as/sections.h"

// Emits the lines at the cursor for as long as they are known.
void replay_known_lines(void);

// Records that the line at which replay_known_lines stopped gave the bytes from `start` on, if
// the statement just read was all of that line.
void remember_line(size_t start, bool is_instruction);

// Call this when the same text could now mean something else.
void forget_lines(void);
