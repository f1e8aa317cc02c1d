// Moves computations down to where they are needed.
//
// Blocks are taken backward, so that all of a value's uses have found their place by the time it is
// met. It may go anywhere on the way down the dominator tree to the block that dominates them all,
// and takes the place that runs least often. The other paths then skip it.
#include "cc1/opt/passes.h"

#include "cc1/opt/alias.h"

enum { FARTHEST_SINK = 24 };

// How often a block may run, compared with the best so far, to be a better place. A move that keeps
// two operands alive instead of one result has to gain more.
#define RARER 0.99f
#define MUCH_RARER 0.7f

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
  float rarest = block_at(function, best)->frequency * (carried > 1 ? MUCH_RARER : RARER);
  for (int steps = 0; block != instruction->block && steps < FARTHEST_SINK; steps++) {
    const Loop *loop = loop_of(&sinker->loops, block);
    bool enters_loop = loop && !loop_contains(&sinker->loops, loop, instruction->block);
    bool is_reachable = instruction->opcode != IR_LOAD ||
                        (predecessor_count(function, block) == 1 &&
                         predecessor_of(function, block, 0) == instruction->block);
    if (block_at(function, block)->frequency < rarest && !enters_loop && is_reachable) {
      best = block;
      rarest = RARER * block_at(function, block)->frequency;
    }
    block = sinker->loops.dominators.nodes[block].parent;
  }
  return best;
}

// A phi needs each operand at the end of a predecessor.
static void note_needs_of_phis(Sinker *sinker, BlockId block) {
  const IrFunction *function = sinker->function;
  each_phi (phi, function, block)
    for (uint32_t i = 0; i < predecessor_count(function, block); i++) {
      Value operand = *operand_at(function, phi, i);
      BlockId from = predecessor_of(function, block, i);
      // Work in an empty block on a back edge would cost the loop a jump.
      bool is_back_edge = dominates(&sinker->loops.dominators, block, from) &&
                          predecessor_count(function, from) == 1 &&
                          opcode_of(function, first_action(function, from)) == IR_JUMP;
      note_need(sinker, operand, is_back_edge ? predecessor_of(function, from, 0) : from);
      sinker->feeds_phi[operand] = true;
    }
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
    if (target != block)
      move_instruction(function, value, target, first_after_phis(function, target));
    each_operand (operand, function, instruction)
      note_need(sinker, *operand, target);
  }
}

bool sink_instructions(IrFunction *function) {
  split_critical_edges(function, false);
  Sinker sinker = {function, find_loops(function), PER_VALUE(BlockId, function),
                   PER_VALUE(bool, function)};
  estimate_frequencies(function, &sinker.loops);
  const IndexVector *order = &sinker.loops.dominators.order;
  vector_each (block, order)
    note_needs_of_phis(&sinker, *block);
  for (uint32_t i = order->count; i--;)
    sink_block(&sinker, order->items[i]);
  settle_counters(function, &sinker.loops.dominators, sinker.feeds_phi);
  return false;
}
