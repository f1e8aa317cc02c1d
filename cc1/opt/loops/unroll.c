// Replaces a short loop that turns a known number of times with that many copies of its body.
//
// Each copy is peeled off the front. The simplifier then folds every test, and the loop itself is
// left with no way in.
#include "cc1/opt/loops/shape.h"

#include "cc1/ir/duplicate.h"
#include "cc1/ir/fold.h"
#include "cc1/opt/alias.h"

// The overhead is the stepping and testing, which each copy sheds.
enum { MOST_TURNS = 16, LOOP_OVERHEAD = 4, MOST_SIMPLE_BLOCKS = 3 };

// By level.
static const uint32_t size_limits[] = {0, 0, 48, 320};

// 0 if that is unknown, or more than MOST_TURNS.
static uint32_t count_turns(const IrFunction *function, const ExitTest *test) {
  const Counter *counter = &test->counter;
  IrType type = type_of_value(function, counter->phi);
  // A pointer may run between two places in one object. An integer might wrap around on the way.
  MemoryRange start = place_of(function, counter->start);
  MemoryRange bound = place_of(function, test->bound);
  int64_t step;
  if (!is_integer_value(function, counter->step, &step))
    return 0;
  if (start.base == bound.base && opcode_of(function, counter->stepped) == IR_OFFSET) {
    // Any address will do, if neither offset takes it below zero.
    start.offset += INT32_MAX;
    bound.offset += INT32_MAX;
  } else if (!is_integer_value(function, counter->start, &start.offset) ||
             !is_integer_value(function, test->bound, &bound.offset)) {
    return 0;
  }
  for (uint32_t turns = 1; turns <= MOST_TURNS; turns++) {
    Constant tested = integer_constant(type, (Uint128)start.offset +
                                                 (Uint128)step * (turns - !test->tests_stepped));
    if (!fold_comparison(test->condition, type, tested, integer_constant(type, bound.offset)))
      return turns;
  }
  return 0;
}

typedef struct {
  IrFunction *function;
  LoopForest forest;
  Variables variables;
  BlockId *copies; // By original block.
} Peeler;

static BlockId copy_of(const Peeler *peeler, const Loop *loop, BlockId block) {
  return block != loop->header && loop_contains(&peeler->forest, loop, block)
             ? peeler->copies[block]
             : block;
}

// The phis of a copied block are twins of the original's, in the same order.
static void copy_edge(Peeler *peeler, BlockId from, BlockId from_copy, BlockId to,
                      BlockId to_copy) {
  IrFunction *function = peeler->function;
  Value twin = block_at(function, to_copy)->first;
  each_phi (phi, function, to) {
    append_operand(function, twin, *phi_operand(function, phi, from));
    twin = instruction_at(function, twin)->next;
  }
  add_edge(function, from_copy, to_copy);
}

// Puts one turn between `entry` and the loop. Returns the block that now enters the loop.
static BlockId peel(Peeler *peeler, const Loop *loop, BlockId entry) {
  IrFunction *function = peeler->function;
  BlockId previous = entry;
  vector_each (block, &loop->blocks) {
    BlockId copy = peeler->copies[*block] = new_ir_block(function);
    place_block_after(function, copy, previous);
    each_instruction (value, function, *block)
      duplicate_instruction(function, &peeler->variables, value, copy);
    previous = copy;
  }
  Value twin = block_at(function, peeler->copies[loop->header])->first;
  each_phi (phi, function, loop->header) {
    append_operand(function, twin, *phi_operand(function, phi, entry));
    twin = instruction_at(function, twin)->next;
  }
  redirect_edge(function, entry, loop->header, peeler->copies[loop->header]);
  vector_each (block, &loop->blocks)
    each_successor (next, function, *block)
      copy_edge(peeler, *block, peeler->copies[*block], *next, copy_of(peeler, loop, *next));
  return peeler->copies[loop->latch];
}

static uint32_t turns_to_unroll(const Peeler *peeler, const Loop *loop) {
  const IrFunction *function = peeler->function;
  ExitTest test;
  uint32_t turns = !loop->has_inner_loop && find_exit_test(function, &peeler->forest, loop, &test)
                       ? count_turns(function, &test)
                       : 0;
  uint64_t size = turns ? loop_size(function, loop) : 0,
           limit = size_limits[code_options.for_size ? 0 : code_options.level];
  bool is_rare = block_at(function, loop->header)->frequency < 1;
  if (loop->has_call || loop->blocks.count > MOST_SIMPLE_BLOCKS || is_rare)
    limit = MIN(limit, size + 2 * LOOP_OVERHEAD);
  return size < UINT32_MAX && (turns == 1 || turns * (size - MIN(size, LOOP_OVERHEAD)) <= limit)
             ? turns
             : 0;
}

bool unroll_loops(IrFunction *function) {
  Peeler peeler = {function, find_prepared_loops(function)};
  peeler.copies = PER_BLOCK(BlockId, function);
  estimate_frequencies(function, &peeler.forest);
  uint32_t *turns = SCRATCH(uint32_t, peeler.forest.loops.count);
  for (uint32_t i = 0; i < peeler.forest.loops.count; i++)
    turns[i] = turns_to_unroll(&peeler, peeler.forest.loops.items[i]);
  for (uint32_t i = 0; i < peeler.forest.loops.count; i++) {
    const Loop *loop = peeler.forest.loops.items[i];
    for (BlockId entry = preheader_of(&peeler.forest, loop); turns[i]; turns[i]--) {
      entry = peel(&peeler, loop, entry);
      BlockId exit =
          successor_of(function, entry, successor_of(function, entry, 0) == loop->header);
      if (turns[i] == 1)
        keep_only_successor(function, entry, exit);
    }
  }
  if (!peeler.variables.variables.count)
    return false;
  make_ssa(function, &peeler.variables);
  return true;
}
