// The instruction selector: from legal IR to machine code on virtual registers.
#pragma once

#include "cc1/ir/loops.h"
#include "cc1/x86/machine.h"

// Copies and fills of a constant size up to this are written out; the others call libc.
enum { LONGEST_INLINE_COPY = 128 };

// `loops` is null when not optimising.
void select_instructions(MachineFunction *function, const LoopForest *loops);

// Whether an operation on vectors can be selected as it stands.
bool can_select_vector(const IrFunction *function, const Instruction *instruction);
