// The order of the blocks in the assembly.
#pragma once

#include "cc1/ir/loops.h"
#include "cc1/x86/machine.h"

// Leaves out blocks that only jump, and sets `order`: by frequency, or without `loops` as it was
// in the source.
void lay_out_blocks(MachineFunction *function, const LoopForest *loops);

// A block's short tail, which a jump to it is replaced with.
bool is_repeated_tail(const MachineFunction *function, BlockId block);

static inline BlockId final_target(const MachineFunction *function, BlockId block,
                                   uint32_t successor) {
  BlockId target = successor_of(function->ir, block, successor);
  return function->blocks[target].forwarded_to ? function->blocks[target].forwarded_to : target;
}
