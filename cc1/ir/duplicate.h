// Copying blocks and instructions within one function.
//
// A copy breaks SSA form: what follows may now be reached from either. A pass makes all its copies
// first, and then has make_ssa repair that once.
#pragma once

#include "cc1/ir/ssa.h"

// Gives some predecessors of a block their own copy of it. If `only_successor` is not 0, the copy
// just jumps there. Each value and its copy become members of one variable, for make_ssa.
BlockId duplicate_block(IrFunction *function, Variables *variables, BlockId block,
                        const IndexVector *predecessors, BlockId only_successor);

// The same for one instruction, which is added at the end of `block`. A phi gets no operands.
Value duplicate_instruction(IrFunction *function, Variables *variables, Value value, BlockId block);

// The size of a copy of the block, or UINT32_MAX if it must not be copied.
uint32_t duplication_cost(const IrFunction *function, BlockId block);
