// Passes that rewrite the IR into what the selector can do.
#pragma once

#include "cc1/ir/cfg.h"

bool legalize(IrFunction *function);
bool lower_switches(IrFunction *function);
bool protect_stack(IrFunction *function);

// Finds the chains of insertions that build a vector, which is quicker done another way.
void rebuild_vectors(IrFunction *function);

// Returns the value that replaces a vector operation that cannot be selected.
Value expand_vector_operation(Builder *builder, const Instruction *instruction);
