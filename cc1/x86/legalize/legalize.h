// Passes that rewrite the IR into what the selector can do.
#pragma once

#include "cc1/ir/cfg.h"

bool legalize(IrFunction *function);
bool lower_switches(IrFunction *function);
bool protect_stack(IrFunction *function);

// ---- For the walk in legalize.c ----

// Each returns the replacement, or 0 for an instruction that is fine as it is. `from` is the type
// of the first operand.
Value expand_to_float(Builder *builder, const Instruction *conversion, IrType from);
Value expand_to_integer(Builder *builder, const Instruction *conversion, IrType from);
Value expand_between_floats(Builder *builder, IrType type, IrType from, Value operand);
Value expand_float_arithmetic(Builder *builder, const Instruction *instruction, IrType type);

// Finds the chains of insertions that build a vector, which is quicker done another way.
void rebuild_vectors(IrFunction *function);

// Returns the value that replaces a vector operation that cannot be selected.
Value expand_vector_operation(Builder *builder, const Instruction *instruction);
