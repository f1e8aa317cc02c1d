// Guesses how often each block runs.
//
// Each branch gets a probability from the heuristics of Ball and Larus (1993). Frequencies then
// flow along the edges, and a loop multiplies what enters it by its expected number of turns, as in
// Wu and Larus (1994).
#include "cc1/ir/loops.h"

// How likely a way out of a block is, where an ordinary one has 1.
#define COLD_WEIGHT 0.0005f
#define UNEXPECTED_WEIGHT 0.01f
#define LOOP_EXIT_WEIGHT 0.08f
#define CALLING_WEIGHT 0.55f
#define NOT_NULL_ODDS 2.3f
#define MOST_TURNS 50.0f
#define LEAST_FREQUENCY 1e-9f

typedef struct {
  IrFunction *function;
  const LoopForest *forest;
  bool *is_cold;
  bool *has_call;
  float **probabilities; // By block and successor.
  float *turns;          // By loop header.
} Estimate;

// A block is cold if it calls a cold function, stops the program, or leads only to cold blocks.
static void classify_block(Estimate *estimate, BlockId block) {
  const IrFunction *function = estimate->function;
  bool is_cold = terminator_of(function, block)->opcode != IR_RETURN;
  each_successor (successor, function, block)
    is_cold &= estimate->is_cold[*successor];
  each_instruction (value, function, block) {
    if (opcode_of(function, value) != IR_CALL)
      continue;
    const Global *callee = callee_of(function, instruction_at(function, value));
    is_cold |= callee && callee->is_cold;
    estimate->has_call[block] = true;
  }
  estimate->is_cold[block] = is_cold;
}

// The odds that a condition holds: equality is rare, a null pointer rarer, and so is a negative.
static float odds_of_condition(const IrFunction *function, Value condition) {
  const Instruction *test = instruction_at(function, condition);
  if (is_overflow_test_opcode(test->opcode))
    return UNEXPECTED_WEIGHT;
  if (test->opcode != IR_COMPARE)
    return test->type == IR_POINTER ? NOT_NULL_ODDS : 1;
  int64_t right;
  bool is_constant = is_integer_value(function, test->operands[1], &right);
  bool is_flag =
      is_constant && right == 0 && type_of_value(function, test->operands[0]) != IR_POINTER;
  switch (test->condition & ~(IF_UNORDERED | IF_QUIET)) {
  case IF_EQUAL:
    return is_flag ? 1 : 0.5f;
  case IF_NOT_EQUAL:
    return is_flag ? 1 : 2;
  case IF_LESS:
  case IF_LESS_OR_EQUAL:
    return is_constant && right <= 1 ? 0.6f : 1;
  case IF_GREATER:
  case IF_GREATER_OR_EQUAL:
    return is_constant && right <= 1 ? 1.6f : 1;
  default:
    return 1;
  }
}

static float weight_of_target(const Estimate *estimate, BlockId from, BlockId to) {
  const IrFunction *function = estimate->function;
  if (estimate->is_cold[to])
    return COLD_WEIGHT;
  const Loop *loop = loop_of(estimate->forest, from);
  if (loop && !loop_contains(estimate->forest, loop, to))
    return LOOP_EXIT_WEIGHT;
  // What only this branch leads to is less likely if it makes a call.
  bool is_optional = predecessor_count(function, to) == 1 && successor_count(function, from) == 2;
  return is_optional && estimate->has_call[to] ? CALLING_WEIGHT : 1;
}

// A block that only jumps stands for its target.
static BlockId true_target(const IrFunction *function, BlockId block) {
  return opcode_of(function, first_action(function, block)) == IR_JUMP
             ? successor_of(function, block, 0)
             : block;
}

static void guess_probabilities(Estimate *estimate, BlockId block) {
  const IrFunction *function = estimate->function;
  uint32_t count = successor_count(function, block);
  float *weights = estimate->probabilities[block] = SCRATCH(float, count), total = 0;
  for (uint32_t i = 0; i < count; i++)
    weights[i] =
        weight_of_target(estimate, block, true_target(function, successor_of(function, block, i)));
  const Instruction *terminator = terminator_of(function, block);
  if (terminator->opcode == IR_BRANCH && terminator->expectation) {
    weights[0] = weights[1] = 1;
    weights[terminator->expectation == EXPECT_TRUE] = UNEXPECTED_WEIGHT;
  } else if (terminator->opcode == IR_BRANCH && MIN(weights[0], weights[1]) > LOOP_EXIT_WEIGHT) {
    weights[0] *= odds_of_condition(function, terminator->operands[0]);
  }
  for (uint32_t i = 0; i < count; i++)
    total += weights[i];
  for (uint32_t i = 0; i < count; i++)
    weights[i] /= total;
}

// Lets one run of the first block flow through the others. Returns how much comes back to it.
static float propagate(const Estimate *estimate, const IndexVector *blocks) {
  IrFunction *function = estimate->function;
  const DominatorNode *nodes = estimate->forest->dominators.nodes;
  vector_each (block, blocks)
    block_at(function, *block)->frequency = block == blocks->items;
  float returning = 0;
  vector_each (block, blocks) {
    float *frequency = &block_at(function, *block)->frequency;
    *frequency = MAX(*frequency * MAX(estimate->turns[*block], 1), LEAST_FREQUENCY);
    for (uint32_t i = 0; i < successor_count(function, *block); i++) {
      BlockId to = successor_of(function, *block, i);
      float flow = *frequency * estimate->probabilities[*block][i];
      if (to == blocks->items[0])
        returning += flow;
      else if (nodes[to].order > nodes[*block].order)
        block_at(function, to)->frequency += flow;
    }
  }
  return returning;
}

void estimate_frequencies(IrFunction *function, const LoopForest *forest) {
  Estimate estimate = {function,
                       forest,
                       PER_BLOCK(bool, function),
                       PER_BLOCK(bool, function),
                       PER_BLOCK(float *, function),
                       PER_BLOCK(float, function)};
  const IndexVector *order = &forest->dominators.order;
  for (uint32_t i = order->count; i--;)
    classify_block(&estimate, order->items[i]);
  vector_each (block, order)
    guess_probabilities(&estimate, *block);
  vector_each (loop, &forest->loops) {
    float leaving = 1 - propagate(&estimate, &(*loop)->blocks);
    estimate.turns[(*loop)->header] = 1 / MAX(leaving, 1 / MOST_TURNS);
  }
  propagate(&estimate, order);
}
