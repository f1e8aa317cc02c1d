// objdump -l and -S: the places and the source lines that go above instructions.
#pragma once

#include "objdump/disassemble.h"

// Starts afresh for another object.
void start_source_listing(void);

InstructionHook put_source_lines;
