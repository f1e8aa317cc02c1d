// Walking and editing the graph of blocks.
#include "cc1/ir/cfg.h"

#include <wchar.h>

// Visiting the last successor first puts the first one right after its block, as in the source.
static IndexVector search_blocks(const IrFunction *function, bool *reached) {
  typedef struct {
    BlockId block;
    uint32_t successors_left;
  } Frame;
  Frame *stack = PER_BLOCK(Frame, function), *top = stack;
  BlockId *end = PER_BLOCK(BlockId, function) + function->blocks.count, *start = end;
  *top++ = (Frame){ENTRY_BLOCK, successor_count(function, ENTRY_BLOCK)};
  reached[ENTRY_BLOCK] = true;
  while (top > stack) {
    if (!top[-1].successors_left) {
      *--start = (--top)->block;
      continue;
    }
    BlockId next = successor_of(function, top[-1].block, --top[-1].successors_left);
    if (!reached[next]) {
      reached[next] = true;
      *top++ = (Frame){next, successor_count(function, next)};
    }
  }
  return (IndexVector){start, end - start, end - start};
}

IndexVector reverse_postorder(const IrFunction *function) {
  return search_blocks(function, PER_BLOCK(bool, function));
}

static void remove_predecessor_at(IrFunction *function, BlockId block, uint32_t index) {
  IndexVector *predecessors = &block_at(function, block)->predecessors;
  BlockId last = vector_pop(predecessors);
  predecessors->items[index] = last;
  each_phi (phi, function, block) {
    Instruction *instruction = instruction_at(function, phi);
    Value *operands = operands_of(function, instruction);
    operands[index] = operands[--instruction->list.count];
  }
}

IndexVector remove_unreachable_blocks(IrFunction *function) {
  bool *reached = PER_BLOCK(bool, function);
  IndexVector order = search_blocks(function, reached);
  each_block (block, function) {
    IrBlock *contents = block_at(function, block);
    if (reached[block]) {
      for (uint32_t i = contents->predecessors.count; i--;)
        if (!reached[contents->predecessors.items[i]])
          remove_predecessor_at(function, block, i);
      continue;
    }
    each_instruction (value, function, block)
      delete_instruction(function, value);
    contents->predecessors.count = contents->successors.count = 0;
    unplace_block(function, block);
  }
  return order;
}

uint32_t find_block(const IndexVector *list, BlockId block) {
  if (list->count > 16) { // A large switch; libc searches with vector instructions.
    const wchar_t *items = (const wchar_t *)list->items;
    const wchar_t *found = wmemchr(items, (wchar_t)block, list->count);
    return found ? found - items : UINT32_MAX;
  }
  for (uint32_t i = 0; i < list->count; i++)
    if (list->items[i] == block)
      return i;
  return UINT32_MAX;
}

static void replace_block(IndexVector *list, BlockId old, BlockId new) {
  list->items[find_block(list, old)] = new;
}

Value *phi_operand(const IrFunction *function, Value phi, BlockId from) {
  const Instruction *instruction = instruction_at(function, phi);
  return operands_of(function, instruction) + predecessor_index(function, instruction->block, from);
}

Value add_phi(IrFunction *function, BlockId block, IrType type) {
  Value first = block_at(function, block)->first;
  Instruction phi = {IR_PHI, type, .scope = instruction_at(function, first)->scope};
  phi.list.start = function->operand_pool.count;
  phi.list.count = phi.list.capacity = predecessor_count(function, block);
  vector_resize_in(function->arena, &function->operand_pool, phi.list.start + phi.list.count);
  Value value = add_instruction(function, &phi);
  link_instruction(function, value, block, first);
  return value;
}

Value first_after_phis(const IrFunction *function, BlockId block) {
  Value value = block_at(function, block)->first;
  while (opcode_of(function, value) == IR_PHI)
    value = instruction_at(function, value)->next;
  return value;
}

Value first_action(const IrFunction *function, BlockId block) {
  Value value = first_after_phis(function, block);
  while (opcode_of(function, value) == IR_BIND)
    value = instruction_at(function, value)->next;
  return value;
}

void add_edge_like(IrFunction *function, BlockId from, BlockId to, BlockId model) {
  each_phi (phi, function, to)
    append_operand(function, phi, *phi_operand(function, phi, model));
  add_edge(function, from, to);
}

void remove_predecessor(IrFunction *function, BlockId block, BlockId from) {
  remove_predecessor_at(function, block, predecessor_index(function, block, from));
}

static void become_jump(Instruction *terminator) {
  terminator->opcode = IR_JUMP;
  terminator->operand_count = 0;
}

void keep_only_successor(IrFunction *function, BlockId block, BlockId target) {
  each_successor (successor, function, block)
    if (*successor != target)
      remove_predecessor(function, *successor, block);
  IndexVector *successors = &block_at(function, block)->successors;
  successors->items[0] = target;
  successors->count = 1;
  become_jump(terminator_of(function, block));
}

void turn_return_into_jump(IrFunction *function, BlockId block, BlockId target) {
  become_jump(terminator_of(function, block));
  add_edge(function, block, target);
}

void redirect_edge(IrFunction *function, BlockId from, BlockId old_target, BlockId new_target) {
  remove_predecessor(function, old_target, from);
  replace_block(&block_at(function, from)->successors, old_target, new_target);
  vector_push_in(function->arena, &block_at(function, new_target)->predecessors, from);
}

BlockId continue_in_new_block(Builder *builder, BlockId after) {
  builder->block = new_ir_block(builder->function);
  builder->before = 0;
  place_block_after(builder->function, builder->block, after);
  return builder->block;
}

// A block that jumps to `to`, and that the caller enters in the edge lists of both ends.
static BlockId new_edge_block(IrFunction *function, BlockId from, BlockId to) {
  Builder builder = {function}; // With no position, as the source has no such jump.
  BlockId middle = continue_in_new_block(&builder, from);
  build_instruction(&builder, (Instruction){.opcode = IR_JUMP});
  vector_push_in(function->arena, &block_at(function, middle)->predecessors, from);
  vector_push_in(function->arena, &block_at(function, middle)->successors, to);
  SWAP(block_at(function, middle)->label, block_at(function, to)->label);
  return middle;
}

BlockId split_edge(IrFunction *function, BlockId from, BlockId to) {
  BlockId middle = new_edge_block(function, from, to);
  replace_block(&block_at(function, from)->successors, to, middle);
  replace_block(&block_at(function, to)->predecessors, from, middle);
  return middle;
}

void split_critical_edges(IrFunction *function, bool only_to_phis) {
  each_block (to, function) {
    if (!has_phis(function, to) && (only_to_phis || predecessor_count(function, to) < 2))
      continue;
    for (uint32_t i = 0; i < predecessor_count(function, to); i++) {
      BlockId from = predecessor_of(function, to, i);
      if (terminator_of(function, from)->opcode == IR_JUMP)
        continue;
      BlockId middle = new_edge_block(function, from, to);
      replace_block(&block_at(function, from)->successors, to, middle);
      block_at(function, to)->predecessors.items[i] = middle;
    }
  }
}

void move_successors(IrFunction *function, BlockId from, BlockId to) {
  SWAP(block_at(function, from)->successors, block_at(function, to)->successors);
  each_successor (successor, function, to)
    replace_block(&block_at(function, *successor)->predecessors, from, to);
}

BlockId split_block_before(IrFunction *function, Value value) {
  BlockId head = instruction_at(function, value)->block, tail = new_ir_block(function);
  place_block_after(function, tail, head);
  Value previous = instruction_at(function, value)->previous;
  IrBlock *old = block_at(function, head), *new = block_at(function, tail);
  new->first = value;
  new->last = old->last;
  new->frequency = old->frequency;
  old->last = previous;
  *(previous ? &instruction_at(function, previous)->next : &old->first) = 0;
  instruction_at(function, value)->previous = 0;
  each_instruction (moved, function, tail)
    instruction_at(function, moved)->block = tail;
  move_successors(function, head, tail);
  return tail;
}

uint32_t *count_uses(const IrFunction *function) {
  uint32_t *uses = PER_VALUE(uint32_t, function);
  vector_each (instruction, &function->instructions)
    if (instruction->block)
      each_operand (operand, function, instruction)
        uses[*operand]++;
  return uses;
}

bool phis_agree(IrFunction *function, BlockId block, BlockId a, BlockId b) {
  each_phi (phi, function, block)
    if (resolve(function, *phi_operand(function, phi, a)) !=
        resolve(function, *phi_operand(function, phi, b)))
      return false;
  return true;
}

void detach_successors(IrFunction *function, BlockId block) {
  each_successor (next, function, block)
    remove_predecessor(function, *next, block);
  block_at(function, block)->successors.count = 0;
}
