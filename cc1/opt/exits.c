// Shapes the ways out of a function: tail calls, and one return for each state of the frame.
//
// In `return g(x)` nothing is left to do after the call, so the function can give up its frame and
// jump to g, which then returns straight to the caller. And a path that makes no call may need no
// frame at all (see x86/shrink_wrap.c), provided that it does not share its return with one that
// does.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"
#include "cc1/x86/frame.h"

static bool only_returns(const IrFunction *function, BlockId block) {
  return opcode_of(function, first_action(function, block)) == IR_RETURN;
}

// What a return gives when it is reached from `from`.
static Value returned_value(const IrFunction *function, BlockId block, BlockId from,
                            uint32_t index) {
  Value value = operands_of(function, terminator_of(function, block))[index];
  bool is_phi_here = opcode_of(function, value) == IR_PHI &&
                     instruction_at(function, value)->block == block && from != block;
  return is_phi_here ? *phi_operand(function, value, from) : value;
}

// Replaces a block's jump to one that only returns with a return of its own.
static void return_directly(IrFunction *function, BlockId block) {
  BlockId target = successor_of(function, block, 0);
  Value results[2];
  for (uint32_t i = 0; i < function->signature->result_count; i++)
    results[i] = returned_value(function, target, block, i);
  Builder builder = builder_before(function, block_at(function, target)->last);
  detach_successors(function, block);
  delete_instruction(function, block_at(function, block)->last);
  builder.block = block;
  builder.before = 0;
  build_return(&builder, results);
}

// The frame is gone when the callee runs, so nothing may still point into it.
static bool can_give_up_frame(const IrFunction *function, const IndexVector *order) {
  if (!code_options.makes_tail_calls || code_options.level < 2 || function->has_opcode[IR_ALLOCA] ||
      function->calls_returns_twice || function->has_opcode[IR_SAVED_ARGUMENTS] ||
      function->has_opcode[IR_FRAME_ADDRESS] || !function->has_opcode[IR_CALL])
    return false;
  const bool *has_escaped =
      function->slots.count ? analyze_aliases(function, order).has_escaped : NULL;
  vector_each (slot, &function->slots)
    if (has_escaped[slot->address])
      return false;
  return true;
}

// Arguments on the stack would need the frame, and an unwanted result must not stay on the x87
// stack.
static bool returns_results_of(const IrFunction *function, Value call, BlockId exit) {
  const Instruction *instruction = instruction_at(function, call);
  const Signature *ours = function->signature, *theirs = instruction->signature;
  if (theirs->stack_size ||
      (theirs->result_count > ours->result_count && theirs->results[0].type == IR_F80))
    return false;
  for (uint32_t i = 0; i < ours->result_count; i++) {
    Value value = returned_value(function, exit, instruction->block, i);
    if (value != (i ? instruction->next : call) || (i && opcode_of(function, value) != IR_RESULT))
      return false;
  }
  return true;
}

static void make_tail_call(IrFunction *function, BlockId block) {
  const Instruction *terminator = terminator_of(function, block);
  BlockId exit = terminator->opcode == IR_JUMP ? successor_of(function, block, 0) : block;
  Value call = terminator->previous;
  while (opcode_of(function, call) == IR_BIND || opcode_of(function, call) == IR_RESULT)
    call = instruction_at(function, call)->previous;
  if (opcode_of(function, call) != IR_CALL ||
      (exit == block ? terminator->opcode != IR_RETURN : !only_returns(function, exit)) ||
      !returns_results_of(function, call, exit))
    return;
  instruction_at(function, call)->flags |= FLAG_TAIL_CALL;
  if (exit != block)
    return_directly(function, block);
}

static bool ends_in_tail_call(const IrFunction *function, BlockId block) {
  each_instruction_backward (value, function, block)
    if (opcode_of(function, value) == IR_CALL)
      return instruction_at(function, value)->flags & FLAG_TAIL_CALL;
  return false;
}

// Makes the returns of these blocks into jumps to one new return.
static void share_return(IrFunction *function, const IndexVector *blocks) {
  const Signature *signature = function->signature;
  Builder builder = {function, .position = function->end_position};
  BlockId shared = continue_in_new_block(&builder, function->last_block);
  Value results[2] = {0};
  for (uint32_t i = 0; i < signature->result_count; i++)
    results[i] = add_phi(function, shared, signature->results[i].type);
  build_return(&builder, results);
  vector_each (block, blocks) {
    for (uint32_t i = 0; i < signature->result_count; i++)
      append_operand(function, results[i],
                     operands_of(function, terminator_of(function, *block))[i]);
    turn_return_into_jump(function, *block, shared);
  }
}

// A path that makes no call gets a return of its own, since it may need no frame. The others share
// one epilogue.
static void arrange_returns(IrFunction *function) {
  IndexVector order = remove_unreachable_blocks(function), framed = {0};
  const bool *is_framed = find_framed_blocks(function);
  vector_each (block, &order) {
    const Instruction *terminator = terminator_of(function, *block);
    BlockId next = terminator->opcode == IR_JUMP ? successor_of(function, *block, 0) : 0;
    if (next && !is_framed[*block] && is_framed[next] && only_returns(function, next))
      return_directly(function, *block);
    else if (terminator->opcode == IR_RETURN && is_framed[*block] &&
             !ends_in_tail_call(function, *block))
      scratch_push(&framed, *block);
  }
  if (framed.count > 1)
    share_return(function, &framed);
}

bool shape_exits(IrFunction *function) {
  split_critical_edges(function, false);
  IndexVector order = remove_unreachable_blocks(function);
  if (can_give_up_frame(function, &order))
    vector_each (block, &order)
      make_tail_call(function, *block);
  arrange_returns(function);
  return false;
}
