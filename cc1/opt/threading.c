// Jump threading: where the way into a block decides the way out, that way gets its own copy of the
// block, without the test.
//
//     if (a) found = 1; else found = 0;
//     if (found) x(); else y();            becomes    if (a) x(); else y();
//
// For each predecessor, the block's condition is evaluated with the phis replaced by what they get
// from there, and with what the branches on the way there have shown.
#include "cc1/opt/passes.h"

#include "cc1/ir/duplicate.h"
#include "cc1/ir/fold.h"
#include "cc1/ir/sort.h"
#include "cc1/opt/alias.h"

enum { LARGEST_BLOCK = 10, DEEPEST_EXPRESSION = 4, FARTHEST_GUARD = 12, MOST_PREDECESSORS = 256 };

// A test whose outcome is known.
typedef struct {
  Value test;
  bool holds;
} Guard;

typedef struct {
  IrFunction *function;
  Dominators dominators;
  Guard *guards; // By block: what the branch into it showed.
  uint32_t block_count;
  Variables variables;

  BlockId block;
  uint32_t index; // Of the predecessor being tried.
} Threader;

static Guard guard_of_edge(const IrFunction *function, BlockId from, BlockId to) {
  const Instruction *terminator = terminator_of(function, from);
  if (terminator->opcode != IR_BRANCH)
    return (Guard){0};
  return (Guard){terminator->operands[0], successor_of(function, from, 0) == to};
}

// How `left` can compare with `right`, going by one guard.
static Condition outcomes_given(const IrFunction *function, Guard guard, Value left, Value right,
                                bool is_unsigned) {
  const Instruction *test = instruction_at(function, guard.test),
                    *bound = instruction_at(function, right);
  if (test->opcode != IR_COMPARE || type_of_value(function, test->operands[0]) > IR_I64)
    return IF_ORDERED;
  Condition known = guard.holds ? test->condition : negate_condition(test->condition, IR_I64);
  if (test->operands[0] == right && test->operands[1] == left)
    return outcomes_in_order(swap_condition(known), is_unsigned, false);
  if (test->operands[0] != left)
    return IF_ORDERED;
  Condition outcomes = outcomes_in_order(known, is_unsigned, false);
  const Instruction *known_bound = instruction_at(function, test->operands[1]);
  if (bound == known_bound)
    return outcomes;
  if (bound->opcode != IR_CONSTANT || known_bound->opcode != IR_CONSTANT)
    return IF_ORDERED;
  bool is_less = is_unsigned ? (uint64_t)known_bound->integer < (uint64_t)bound->integer
                             : known_bound->integer < bound->integer;
  Condition between_bounds = is_less ? IF_LESS : IF_GREATER;
  return outcomes & swap_condition(between_bounds) ? IF_ORDERED : between_bounds;
}

static Condition guarded_outcomes(const Threader *threader, Value left, Value right,
                                  bool is_unsigned) {
  const IrFunction *function = threader->function;
  BlockId block = predecessor_of(function, threader->block, threader->index);
  if (block >= threader->block_count)
    return IF_ORDERED;
  Condition outcomes = outcomes_given(function, guard_of_edge(function, block, threader->block),
                                      left, right, is_unsigned);
  for (int steps = 0; block && steps < FARTHEST_GUARD;
       block = threader->dominators.nodes[block].parent, steps++)
    if (threader->guards[block].test)
      outcomes &= outcomes_given(function, threader->guards[block], left, right, is_unsigned);
  return outcomes;
}

static Value decide(const Threader *threader, const Instruction *comparison) {
  IrFunction *function = threader->function;
  Value left = comparison->operands[0], right = comparison->operands[1];
  Condition condition = comparison->condition, outcomes = left == right ? IF_EQUAL : IF_ORDERED;
  if (type_of_value(function, left) > IR_I64)
    return 0;
  if (opcode_of(function, right) == IR_CONSTANT && !instruction_at(function, right)->integer &&
      is_never_null(function, left))
    outcomes = IF_NOT_EQUAL;
  // Equality can be learnt in either order.
  bool is_equality = is_equality_condition(condition);
  outcomes &= guarded_outcomes(threader, left, right, condition & IF_UNSIGNED);
  if (is_equality && outcomes & IF_EQUAL && outcomes != IF_EQUAL)
    outcomes = guarded_outcomes(threader, left, right, true);
  bool may_hold = outcomes & condition, may_fail = outcomes & ~condition;
  return may_hold && may_fail ? 0 : integer_value(function, IR_I32, may_hold);
}

// What the value is when the block is entered from the predecessor being tried; 0 if that is new.
static Value evaluate(const Threader *threader, Value value, int depth) {
  IrFunction *function = threader->function;
  Instruction instruction = *instruction_at(function, value);
  bool is_here = instruction.block == threader->block;
  if (is_here && instruction.opcode == IR_PHI)
    return operands_of(function, &instruction)[threader->index];
  if (!is_here && (depth || instruction.opcode != IR_COMPARE))
    return value;
  if (!has_trait(&instruction, TRAIT_PURE) || depth == DEEPEST_EXPRESSION)
    return 0;
  for (unsigned i = 0; i < instruction.operand_count; i++)
    if (!(instruction.operands[i] = evaluate(threader, instruction.operands[i], depth + 1)))
      return 0;
  Value folded = fold_instruction(function, &instruction);
  return folded || instruction.opcode != IR_COMPARE ? folded : decide(threader, &instruction);
}

// A truth value that is only carried into the block to be tested again.
static bool retests_comparison(const Threader *threader, const Instruction *branch) {
  const IrFunction *function = threader->function;
  const Instruction *test = instruction_at(function, branch->operands[0]);
  if (branch->opcode != IR_BRANCH || test->opcode != IR_COMPARE ||
      first_action(function, threader->block) != branch->operands[0] ||
      instruction_at(function, test->operands[0])->block != threader->block ||
      opcode_of(function, test->operands[1]) != IR_CONSTANT)
    return false;
  const Instruction *carried = instruction_at(function, evaluate(threader, test->operands[0], 1));
  if (carried->opcode == IR_TRUNCATE)
    carried = instruction_at(function, carried->operands[0]);
  return carried->opcode == IR_COMPARE;
}

// The successor that follows; the block itself if a copy with its branch is better; or 0.
static BlockId destination(const Threader *threader) {
  IrFunction *function = threader->function;
  Instruction terminator = *terminator_of(function, threader->block);
  int64_t known;
  if (!is_integer_value(function, evaluate(threader, terminator.operands[0], 0), &known))
    return retests_comparison(threader, &terminator) ? threader->block : 0;
  return successor_of(function, threader->block,
                      terminator.opcode == IR_BRANCH ? !known
                                                     : switch_successor(terminator.cases, known));
}

static bool is_candidate(const Threader *threader, BlockId block) {
  const IrFunction *function = threader->function;
  Opcode terminator = terminator_of(function, block)->opcode;
  uint32_t count = predecessor_count(function, block);
  if ((terminator != IR_BRANCH && terminator != IR_SWITCH) || count < 2 ||
      count > MOST_PREDECESSORS)
    return false;
  uint32_t limit = (code_options.for_size ? 1 : LARGEST_BLOCK) +
                   instruction_size(terminator_of(function, block));
  return duplication_cost(function, block) <= limit;
}

static bool thread_block(Threader *threader) {
  IrFunction *function = threader->function;
  BlockId block = threader->block;
  uint64_t keys[MOST_PREDECESSORS];
  uint32_t count = 0;
  for (threader->index = 0; threader->index < predecessor_count(function, block);
       threader->index++) {
    BlockId target = destination(threader);
    if (target)
      keys[count++] = (uint64_t)target << 32 | predecessor_of(function, block, threader->index);
  }
  sort_keys(keys, count);
  for (uint32_t i = 0; i < count;) {
    BlockId target = keys[i] >> 32;
    IndexVector group = {0};
    do
      scratch_push(&group, (BlockId)keys[i++]);
    while (i < count && keys[i] >> 32 == target && target != block);
    duplicate_block(function, &threader->variables, block, &group, target == block ? 0 : target);
  }
  return count;
}

bool thread_jumps(IrFunction *function) {
  Threader threader = {function, find_dominators(function), PER_BLOCK(Guard, function),
                       function->blocks.count};
  // Threading through the top of a loop would give it a second way in.
  bool *is_loop_top = PER_BLOCK(bool, function), has_changed = false;
  vector_each (block, &threader.dominators.order) {
    each_predecessor (from, function, *block)
      is_loop_top[*block] |=
          threader.dominators.nodes[*from].order >= threader.dominators.nodes[*block].order;
    if (predecessor_count(function, *block) == 1)
      threader.guards[*block] =
          guard_of_edge(function, predecessor_of(function, *block, 0), *block);
  }
  vector_each (block, &threader.dominators.order) {
    threader.block = *block;
    if (!is_loop_top[*block] && is_candidate(&threader, *block))
      has_changed |= thread_block(&threader);
  }
  if (has_changed)
    make_ssa(function, &threader.variables);
  return has_changed;
}
