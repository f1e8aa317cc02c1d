// The back end as the front end sees it: definitions go in, and assembly comes out.
#pragma once

#include "cc1/ir/ir.h"

// Call once the options are read. `output_path` may be "-".
void start_unit(const char *output_path);

// An empty body for `global`, with the command line's features. One is built at a time.
IrFunction *start_function(Global *global, const Signature *signature);

// Takes over the function from start_function. Every block that is jumped to must have been
// started, and the last one ended. After an error has been reported, nothing is compiled. The back
// end drops what is local and unreferenced, and a body that `is_inline_only`.
void define_function(IrFunction *function);

// These may come in any order, and again: the last one counts. `data` must live until exit.
void define_object(Global *global, uint64_t size, InitialData data);
void define_alias(Global *global, Global *target);

// An asm at file scope.
void define_assembly(Text text);

// Compiles what is still waiting and, unless there were errors, completes the output file.
void finish_unit(void);
