// At -O0, lets a second thread turn finished functions into assembly while the first parses on.
#pragma once

#include "cc1/ir/ir.h"
#include "common/base/output.h"

// Memory for the next function, which lasts until that has been written.
Arena *next_function_arena(void);

// Writes the function after all earlier ones: now, or soon.
void generate_in_turn(IrFunction *function, Output *output);

// Where to put lines that go after the functions so far, without waiting for those.
Buffer *text_before_next_function(Output *output);

// Call this before writing anything else.
void wait_for_background(void);
