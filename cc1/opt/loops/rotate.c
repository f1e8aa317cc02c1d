// Moves a loop's test from its top to its bottom.
//
//     while (c) body;    becomes    if (c) do body; while (c);
//
// The way into the loop gets its own copy of the test. That leaves one branch a turn instead of a
// branch and a jump, and a body that is sure to run once it is entered, which hoisting needs.
#include "cc1/opt/loops/shape.h"

#include "cc1/ir/duplicate.h"

enum { LARGEST_HEADER = 16, LARGEST_HEADER_FOR_SIZE = 2 };

static bool leaves_loop(const IrFunction *function, const LoopForest *forest, const Loop *loop,
                        BlockId block) {
  return terminator_of(function, block)->opcode == IR_BRANCH &&
         (!loop_contains(forest, loop, successor_of(function, block, 0)) ||
          !loop_contains(forest, loop, successor_of(function, block, 1)));
}

static bool is_worth_rotating(const IrFunction *function, const LoopForest *forest,
                              const Loop *loop) {
  if (!leaves_loop(function, forest, loop, loop->header) ||
      terminator_of(function, loop->header)->expectation)
    return false;
  each_predecessor (from, function, loop->header)
    if (loop_contains(forest, loop, *from) && leaves_loop(function, forest, loop, *from))
      return false;
  return duplication_cost(function, loop->header) <=
         (code_options.for_size ? LARGEST_HEADER_FOR_SIZE : LARGEST_HEADER);
}

bool rotate_loops(IrFunction *function) {
  LoopForest forest = find_loops(function);
  Vector(Loop *) chosen = {0};
  vector_each (loop, &forest.loops)
    if (is_worth_rotating(function, &forest, *loop))
      scratch_push(&chosen, *loop);
  Variables variables = {0};
  vector_each (loop, &chosen) {
    IndexVector entries = entries_of(function, &forest, *loop);
    duplicate_block(function, &variables, (*loop)->header, &entries, 0);
  }
  if (chosen.count)
    make_ssa(function, &variables);
  return chosen.count;
}
