// Padding that can be executed.
#pragma once

#include "common/base/core.h"

enum { NOP_OPCODE = 0x90, SHORT_JUMP_OPCODE = 0xeb, LONG_JUMP_OPCODE = 0xe9 };

unsigned longest_nop(unsigned code_size);

// Fills `size` bytes with instructions of at most `longest` bytes; 0 sets no limit.
void write_nops(char *to, uint64_t size, unsigned code_size, unsigned longest);
