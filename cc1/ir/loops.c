// Finds natural loops and how they nest.
//
// An edge to a block that dominates its source is a back edge, and that block is a loop's header.
// Headers are taken in postorder, so inner loops come first. A cycle with two ways in has no such
// header, and is not seen as a loop.
#include "cc1/ir/loops.h"

// Deeper loops count as part of the one around them, which keeps the lists of blocks linear.
enum { DEEPEST_LOOP = 12 };

static Loop *outermost(Loop *loop) {
  while (loop->parent)
    loop = loop->parent;
  return loop;
}

// Walks backward from the back edges in `pending`. An inner loop is known by then, and is stepped
// over as a whole.
static void claim_blocks(const IrFunction *function, LoopForest *forest, Loop *loop,
                         IndexVector *pending) {
  forest->innermost[loop->header] = loop;
  while (pending->count) {
    BlockId block = vector_pop(pending);
    if (forest->innermost[block]) {
      Loop *inner = outermost(forest->innermost[block]);
      if (inner == loop)
        continue;
      inner->parent = loop;
      loop->has_inner_loop = true;
      block = inner->header;
    } else {
      forest->innermost[block] = loop;
    }
    each_predecessor (from, function, block)
      scratch_push(pending, *from);
  }
}

// Also drops the loops that are too deep, each of which is left pointing at the deepest that stays.
static void set_depths(LoopForest *forest) {
  uint32_t kept = 0;
  for (uint32_t i = forest->loops.count; i--;) {
    Loop *loop = forest->loops.items[i];
    loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    if (loop->depth > DEEPEST_LOOP + 1 && loop->parent->depth > DEEPEST_LOOP)
      loop->parent = loop->parent->parent;
  }
  vector_each (loop, &forest->loops)
    if ((*loop)->depth <= DEEPEST_LOOP)
      forest->loops.items[kept++] = *loop;
  forest->loops.count = kept;
}

static bool has_call(const IrFunction *function, BlockId block) {
  each_instruction (value, function, block)
    if (opcode_of(function, value) == IR_CALL)
      return true;
  return false;
}

static void list_blocks(const IrFunction *function, LoopForest *forest) {
  vector_each (block, &forest->dominators.order) {
    Loop **innermost = &forest->innermost[*block];
    if (!*innermost)
      continue;
    if ((*innermost)->depth > DEEPEST_LOOP)
      *innermost = (*innermost)->parent;
    bool calls = has_call(function, *block);
    for (Loop *loop = *innermost; loop; loop = loop->parent) {
      scratch_push(&loop->blocks, *block);
      loop->has_call |= calls;
    }
  }
}

LoopForest find_loops(IrFunction *function) {
  LoopForest forest = {find_dominators(function), .innermost = PER_BLOCK(Loop *, function),
                       .block_count = function->blocks.count};
  IndexVector pending = {0};
  for (uint32_t i = forest.dominators.order.count; i--;) {
    BlockId header = forest.dominators.order.items[i];
    each_predecessor (from, function, header)
      if (dominates(&forest.dominators, header, *from))
        scratch_push(&pending, *from);
    if (!pending.count)
      continue;
    Loop *loop = SCRATCH(Loop, 1);
    loop->header = header;
    loop->latch = pending.count == 1 ? pending.items[0] : 0;
    scratch_push(&forest.loops, loop);
    claim_blocks(function, &forest, loop, &pending);
  }
  if (forest.loops.count) {
    set_depths(&forest);
    list_blocks(function, &forest);
  }
  return forest;
}
