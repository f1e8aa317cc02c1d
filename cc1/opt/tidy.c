// Tidies the graph of blocks: joins a block to its only predecessor, and skips empty ones.
//
// Other passes split edges and fold branches freely, and leave the clearing up to this one.
#include "cc1/opt/passes.h"

static void merge_successor(IrFunction *function, BlockId block, BlockId next) {
  delete_instruction(function, block_at(function, block)->last);
  each_instruction (value, function, next) {
    if (opcode_of(function, value) == IR_PHI)
      replace_value(function, value, *operand_at(function, value, 0));
    else
      move_instruction(function, value, block, 0);
  }
  block_at(function, block)->successors.count = block_at(function, next)->predecessors.count = 0;
  move_successors(function, next, block);
  unplace_block(function, next);
}

static bool merge_chain(IrFunction *function, BlockId block) {
  bool has_merged = false;
  while (terminator_of(function, block)->opcode == IR_JUMP) {
    BlockId next = successor_of(function, block, 0);
    if (next == block || predecessor_count(function, next) > 1)
      break;
    merge_successor(function, block, next);
    has_merged = true;
  }
  return has_merged;
}

// A block's phis can go with it if only the phis of its successor use them.
static bool has_only_passing_phis(IrFunction *function, BlockId block, BlockId target,
                                  const uint32_t *uses) {
  uint32_t unexplained = 0;
  each_phi (phi, function, block)
    unexplained += uses[phi];
  if (unexplained)
    each_phi (phi, function, target)
      unexplained -=
          instruction_at(function, resolve(function, *phi_operand(function, phi, block)))->block ==
          block;
  return !unexplained;
}

static void bypass(IrFunction *function, BlockId from, BlockId block, BlockId target,
                   uint32_t *uses) {
  uint32_t index = has_phis(function, target) ? predecessor_index(function, target, block) : 0;
  each_phi (phi, function, target) {
    Value operand = resolve(function, *operand_at(function, phi, index));
    if (instruction_at(function, operand)->block == block)
      operand = resolve(function, *phi_operand(function, operand, from));
    append_operand(function, phi, operand);
    uses[operand]++;
  }
  redirect_edge(function, from, block, target);
}

// The variables that the block bound are unknown after it, unless it is the only way on.
static void keep_bindings(IrFunction *function, BlockId block, BlockId target) {
  Value before = first_after_phis(function, target);
  each_instruction (value, function, block) {
    if (opcode_of(function, value) != IR_BIND || marks_statement(instruction_at(function, value)))
      continue;
    Instruction binding = *instruction_at(function, value);
    binding.bound.value = 0;
    link_instruction(function, add_instruction(function, &binding), target, before);
  }
}

static bool skip_empty_block(IrFunction *function, BlockId block, uint32_t *uses) {
  if (opcode_of(function, first_action(function, block)) != IR_JUMP ||
      block_at(function, block)->label)
    return false;
  BlockId target = successor_of(function, block, 0);
  if (target == block || !has_only_passing_phis(function, block, target, uses))
    return false;
  bool has_changed = false;
  for (uint32_t i = predecessor_count(function, block); i--;) {
    BlockId from = predecessor_of(function, block, i);
    if (!has_edge(function, from, target))
      bypass(function, from, block, target, uses);
    else if (terminator_of(function, from)->opcode == IR_BRANCH && !has_phis(function, block) &&
             phis_agree(function, target, from, block))
      keep_only_successor(function, from, target);
    else
      continue;
    has_changed = true;
  }
  if (has_changed)
    keep_bindings(function, block, target);
  return has_changed;
}

static bool merge_chains(IrFunction *function) {
  bool has_changed = false;
  IndexVector order = remove_unreachable_blocks(function);
  vector_each (block, &order)
    has_changed |= merge_chain(function, *block);
  if (has_changed)
    resolve_all_operands(function);
  return has_changed;
}

bool tidy_blocks(IrFunction *function) {
  bool has_merged = merge_chains(function), has_skipped = false;
  uint32_t *uses = count_uses(function);
  IndexVector order = reverse_postorder(function);
  for (uint32_t i = order.count; i-- > 1;)
    has_skipped |= skip_empty_block(function, order.items[i], uses);
  if (has_skipped)
    merge_chains(function);
  return has_merged || has_skipped;
}
