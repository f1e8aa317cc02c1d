// Shrink-wrapping: sets up the frame only on the paths that need one.
//
// Many functions start with a quick way out, such as `if (!p) return;`, which needs no saved
// registers and no slots. A block that does need the frame passes it on to all that can follow. The
// prologue then goes wherever a path first enters those blocks.
#include "cc1/x86/frame.h"

enum { MOST_PROLOGUES = 3 };

bool *find_framed_blocks(const IrFunction *function) {
  bool *is_framed = PER_BLOCK(bool, function);
  IndexVector pending = {0};
  vector_each (instruction, &function->instructions)
    if (instruction->opcode == IR_CALL && !(instruction->flags & FLAG_TAIL_CALL))
      scratch_push(&pending, instruction->block);
  while (pending.count) {
    BlockId block = vector_pop(&pending);
    if (is_framed[block])
      continue;
    is_framed[block] = true;
    each_successor (next, function, block)
      scratch_push(&pending, *next);
  }
  return is_framed;
}

static void spread_frame(MachineFunction *function, BlockId from) {
  IndexVector pending = {0};
  function->blocks[from].ends_with_frame = true;
  scratch_push(&pending, from);
  while (pending.count) {
    BlockId block = vector_pop(&pending);
    each_successor (next, function->ir, block) {
      MachineBlock *reached = &function->blocks[*next];
      if (!reached->starts_with_frame)
        scratch_push(&pending, *next);
      reached->starts_with_frame = reached->ends_with_frame = true;
    }
  }
}

// The prologues go in the blocks that end with a frame but start without one. Returns their number.
static unsigned find_prologues(MachineFunction *function, const Dominators *dominators,
                               BlockId *above_all) {
  unsigned count = 0;
  *above_all = 0;
  vector_each (block, &function->order) {
    MachineBlock *current = &function->blocks[*block];
    each_successor (next, function->ir, *block)
      if (function->blocks[*next].starts_with_frame && !current->ends_with_frame)
        spread_frame(function, *block);
  }
  vector_each (block, &function->order)
    if (function->blocks[*block].ends_with_frame && !function->blocks[*block].starts_with_frame) {
      *above_all = common_dominator(dominators, *above_all, *block);
      count++;
    }
  return count;
}

static bool has_frameless_exit(const MachineFunction *function) {
  vector_each (block, &function->order)
    if (!function->blocks[*block].ends_with_frame &&
        terminator_of(function->ir, *block)->opcode == IR_RETURN)
      return true;
  return false;
}

static bool can_shrink_wrap(const MachineFunction *function) {
  const IrFunction *ir = function->ir;
  return !function->frame.has_alloca && !ir->has_opcode[IR_FRAME_ADDRESS] &&
         !ir->global->next_label && !ir->has_opcode[IR_ASM] && !ir->calls_returns_twice &&
         !is_probed(&function->frame) && !function->frame.cleanup_list;
}

void choose_framed_blocks(MachineFunction *function, const bool *needs_frame,
                          const Dominators *dominators) {
  if (dominators && can_shrink_wrap(function)) {
    vector_each (block, &function->order)
      if (needs_frame[*block] && !function->blocks[*block].ends_with_frame)
        spread_frame(function, *block);
    BlockId above_all;
    unsigned count = find_prologues(function, dominators, &above_all);
    if (count > MOST_PROLOGUES) {
      spread_frame(function, above_all);
      count = find_prologues(function, dominators, &above_all);
    }
    if (count <= 1 || (count <= MOST_PROLOGUES && has_frameless_exit(function)))
      return;
  }
  spread_frame(function, ENTRY_BLOCK);
}
