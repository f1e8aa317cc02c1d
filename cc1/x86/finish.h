// The steps between register allocation and printing.
#pragma once

#include "cc1/ir/loops.h"
#include "cc1/x86/machine.h"
#include "common/base/buffer.h"

// Decides which registers the frame keeps for itself. Call it before allocating.
void reserve_frame_registers(MachineFunction *function);

// By block: whether it makes a call, other than a tail call, or can come after one.
bool *find_framed_blocks(const IrFunction *function);

// Turns what is left of stand-ins and three-operand forms into real instructions.
void finish_instructions(MachineFunction *function, bool optimizes);

// Places the slots, and adds prologues and epilogues. With `dominators`, paths that need no frame
// are spared them.
void build_frame(MachineFunction *function, const Dominators *dominators);
void expand_alloca(MachineFunction *function, BlockId block, MachineId id);

int dwarf_register(HardRegister hard);

// The CFI directives that tell of a complete frame, or of none.
void describe_frame(const MachineFunction *function, bool has_frame, Buffer *out);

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
