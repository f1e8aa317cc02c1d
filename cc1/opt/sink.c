// Moves computations down to where they are needed, so that the other paths skip them and fewer
// values are alive at once.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

enum { FARTHEST_SINK = 24, LONGEST_SLIDE = 80 };

typedef struct {
  IrFunction *function;
  LoopForest loops;
  BlockId *needed_in; // By value: the block that dominates all its uses seen so far.
  bool *feeds_phi;
} Sinker;

static void note_need(Sinker *sinker, Value value, BlockId block) {
  if (instruction_at(sinker->function, value)->block)
    sinker->needed_in[value] =
        common_dominator(&sinker->loops.dominators, sinker->needed_in[value], block);
}

// The rarest block on the way down to the uses.
static BlockId best_block(const Sinker *sinker, const Instruction *instruction, BlockId needed_in) {
  const IrFunction *function = sinker->function;
  unsigned carried = 0;
  each_operand (operand, function, instruction)
    carried += instruction_at(function, *operand)->block != 0;
  BlockId best = instruction->block, block = needed_in;
  float rarest = block_at(function, best)->frequency * (carried > 1 ? 0.7f : 0.99f);
  for (int steps = 0; block != instruction->block && steps < FARTHEST_SINK; steps++) {
    const Loop *loop = loop_of(&sinker->loops, block);
    bool enters_loop = loop && !loop_contains(&sinker->loops, loop, instruction->block);
    bool is_reachable = instruction->opcode != IR_LOAD ||
                        (predecessor_count(function, block) == 1 &&
                         predecessor_of(function, block, 0) == instruction->block);
    if (block_at(function, block)->frequency < rarest && !enters_loop && is_reachable) {
      best = block;
      rarest = 0.99f * block_at(function, block)->frequency;
    }
    block = sinker->loops.dominators.nodes[block].parent;
  }
  return best;
}

static void sink_block(Sinker *sinker, BlockId block) {
  IrFunction *function = sinker->function;
  bool has_later_write = false;
  each_instruction_backward (value, function, block) {
    const Instruction *instruction = instruction_at(function, value);
    if (instruction->opcode == IR_PHI)
      break;
    bool can_move =
        has_trait(instruction, TRAIT_PURE) ||
        (instruction->opcode == IR_LOAD && is_plain_access(instruction) && !has_later_write);
    has_later_write |= has_side_effects(instruction) && !has_trait(instruction, TRAIT_TERMINATES);
    BlockId target = can_move && sinker->needed_in[value]
                         ? best_block(sinker, instruction, sinker->needed_in[value])
                         : block;
    if (target != block) {
      unlink_instruction(function, value);
      link_instruction(function, value, target, first_after_phis(function, target));
    }
    each_operand (operand, function, instruction)
      note_need(sinker, *operand, target);
  }
}

// ---- Counters ----
//
// A stepped counter can stay in its register only if the old value is not used after the step.

static bool is_step(const Sinker *sinker, Value value, int64_t *amount) {
  const Instruction *step = instruction_at(sinker->function, value);
  return (step->opcode == IR_ADD || step->opcode == IR_OFFSET) && sinker->feeds_phi[value] &&
         instruction_at(sinker->function, step->operands[0])->block &&
         is_integer_value(sinker->function, step->operands[1], amount) && fits_int32(*amount);
}

static bool uses_value(const IrFunction *function, const Instruction *user, Value value) {
  each_operand (operand, function, user)
    if (*operand == value)
      return true;
  return false;
}

static void slide_down(IrFunction *function, Value step) {
  Value old = instruction_at(function, step)->operands[0], before = 0,
        value = instruction_at(function, step)->next;
  for (int steps = 0; steps < LONGEST_SLIDE; value = instruction_at(function, value)->next) {
    const Instruction *later = instruction_at(function, value);
    if (!later->next || uses_value(function, later, step))
      break;
    steps += later->opcode != IR_BIND;
    // An extension may be folded into its users, which then use the old value.
    bool is_use = uses_value(function, later, old);
    each_operand (operand, function, later)
      is_use |= has_trait(instruction_at(function, *operand), TRAIT_PURE) &&
                uses_value(function, instruction_at(function, *operand), old);
    before = is_use || before ? later->next : 0;
  }
  while (opcode_of(function, before) == IR_RESULT) // Nothing may part a call from its results.
    before = instruction_at(function, before)->previous;
  if (before) {
    BlockId block = instruction_at(function, step)->block;
    unlink_instruction(function, step);
    link_instruction(function, step, block, before);
  }
}

// An access or a test of equality can as well go by the stepped value.
static void use_stepped(Sinker *sinker, Value user, const Value *steps) {
  IrFunction *function = sinker->function;
  Instruction *instruction = instruction_at(function, user);
  bool is_access = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE;
  Value test = instruction->opcode == IR_BRANCH ? instruction->operands[0] : user;
  Instruction *changed = instruction_at(function, test);
  int64_t amount, bound = 0;
  bool is_equality = instruction->opcode == IR_BRANCH && changed->opcode == IR_COMPARE &&
                     (changed->condition == IF_EQUAL || changed->condition == IF_NOT_EQUAL) &&
                     is_integer_value(function, changed->operands[1], &bound);
  Value step = is_access || is_equality ? steps[changed->operands[0]] : 0;
  if (!step ||
      !dominates(&sinker->loops.dominators, instruction_at(function, step)->block,
                 instruction->block) ||
      !is_step(sinker, step, &amount))
    return;
  if (is_access && fits_int32(2 * (changed->access.offset - amount))) {
    changed->operands[0] = step;
    changed->access.offset -= (int32_t)amount;
  } else if (is_equality) {
    Builder builder = builder_before(function, user);
    test = build_compare(&builder, changed->condition, step,
                         integer_value(function, type_of_value(function, step),
                                       (int64_t)((uint64_t)bound + amount)));
    instruction_at(function, user)->operands[0] = test;
  }
}

static void settle_counters(Sinker *sinker) {
  IrFunction *function = sinker->function;
  Value count = function->instructions.count, *steps = PER_VALUE(Value, function);
  int64_t amount;
  for (Value value = 1; value < count; value++)
    if (instruction_at(function, value)->block && is_step(sinker, value, &amount))
      slide_down(function, value);
  for (uint32_t i = 0; i < sinker->loops.dominators.order.count; i++)
    each_instruction (value, function, sinker->loops.dominators.preorder[i]) {
      use_stepped(sinker, value, steps);
      if (is_step(sinker, value, &amount))
        steps[instruction_at(function, value)->operands[0]] = value;
    }
}

bool sink_instructions(IrFunction *function) {
  split_critical_edges(function, false);
  Sinker sinker = {function, find_loops(function), PER_VALUE(BlockId, function),
                   PER_VALUE(bool, function)};
  estimate_frequencies(function, &sinker.loops);
  const IndexVector *order = &sinker.loops.dominators.order;
  vector_each (block, order)
    each_phi (phi, function, *block)
      for (uint32_t i = 0; i < predecessor_count(function, *block); i++) {
        Value operand = operands_of(function, instruction_at(function, phi))[i];
        BlockId from = predecessor_of(function, *block, i);
        // A back edge of its own would cost the loop a jump.
        bool is_back_edge = dominates(&sinker.loops.dominators, *block, from) &&
                            predecessor_count(function, from) == 1 &&
                            opcode_of(function, first_action(function, from)) == IR_JUMP;
        note_need(&sinker, operand, is_back_edge ? predecessor_of(function, from, 0) : from);
        sinker.feeds_phi[operand] = true;
      }
  for (uint32_t i = order->count; i--;)
    sink_block(&sinker, order->items[i]);
  settle_counters(&sinker);
  return false;
}
