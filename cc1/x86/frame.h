// The stack frame. The first comment of frame.c has a picture of one.
#pragma once

#include "cc1/code_options.h"
#include "cc1/ir/dominators.h"
#include "cc1/x86/machine.h"
#include "common/base/buffer.h"

enum { PAGE = 4096 };

// The return address and the saved registers.
static inline unsigned pushed_bytes(const Frame *frame) {
  return 8 * (1 + frame->uses_frame_pointer + __builtin_popcountll(frame->saved));
}

// Realigning puts the slots at an unknown distance from %rbp, and alloca at one from %rsp.
static inline bool has_third_base(const Frame *frame) {
  return frame->is_realigned && frame->has_alloca;
}

// Whether the prologue touches each page, for -fstack-clash-protection.
static inline bool is_probed(const Frame *frame) {
  return code_options.stack_clash_protection && frame->size >= PAGE;
}

// ---- frame.c ----

// Decides whether it has a frame pointer, and whether it is realigned. Call it before selecting.
void choose_frame_shape(MachineFunction *function);

// Decides which registers the frame keeps for itself. Call it before allocating.
void reserve_frame_registers(MachineFunction *function);

// Places the slots, and adds prologues and epilogues. With `dominators`, paths that need no frame
// are spared them.
void build_frame(MachineFunction *function, const Dominators *dominators);

// ---- shrink_wrap.c ----

// By block: whether it makes a call, other than a tail call, or can come after one.
bool *find_framed_blocks(const IrFunction *function);

// Sets each block's `starts_with_frame` and `ends_with_frame`. `dominators` may be null.
void choose_framed_blocks(MachineFunction *function, const bool *needs_frame,
                          const Dominators *dominators);

// ---- prologue.c ----

void add_prologues_and_epilogues(MachineFunction *function, bool optimizes);
void expand_alloca(MachineFunction *function, BlockId block, MachineId id);
int dwarf_register(HardRegister hard);

// The CFI directives that tell of a complete frame, or of none.
void describe_frame(const MachineFunction *function, bool has_frame, Buffer *out);
