// Debugging information: what the rest of cc1 tells it, and when.
//
// The lowering keeps what it needs of the source (program.h). As each function is printed, its
// line rows go into the assembly, and where its scopes and variables are goes into a record. At the
// end of the file, one thread turns the records into DWARF.
#pragma once

#include "cc1/code_options.h"
#include "cc1/x86/machine.h"
#include "common/base/buffer.h"

void print_debug_start(Buffer *out);

// Numbers the files that the function's lines are in. Call it before any other thread sees them.
void print_files_of(const IrFunction *function, Buffer *out);
void print_debug_info(Buffer *out);

// Follows the printer through one function, and writes between its instructions.
typedef struct Annotator Annotator;

Annotator *start_annotating(const MachineFunction *function, bool is_in_text, Buffer *out);

// Call these just before the block's first instruction, and before each instruction or stand-in.
void annotate_block(Annotator *annotator, BlockId block);
void annotate_instruction(Annotator *annotator, const Machine *machine);
void finish_annotating(Annotator *annotator);

// The name of the variable that a place in the frame holds; empty if there is none.
Text variable_at(const IrFunction *function, const Place *place);
