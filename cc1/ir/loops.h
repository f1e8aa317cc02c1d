// Natural loops: a header, and the blocks that reach one of its back edges without passing it.
#pragma once

#include "cc1/ir/dominators.h"

typedef struct Loop {
  struct Loop *parent;
  BlockId header;
  BlockId latch;      // The source of the back edge, if there is only one.
  uint32_t depth;     // 1 for an outermost loop.
  IndexVector blocks; // In reverse postorder, with those of inner loops.
  bool has_inner_loop;
  bool has_call;
} Loop;

typedef struct {
  Dominators dominators;
  Vector(Loop *) loops; // Inner ones before outer ones.
  Loop **innermost;     // By block; null outside loops.
  uint32_t block_count; // Blocks made later are not in `innermost`.
} LoopForest;

LoopForest find_loops(IrFunction *function);

static inline Loop *loop_of(const LoopForest *forest, BlockId block) {
  return block < forest->block_count ? forest->innermost[block] : NULL;
}

static inline bool loop_contains(const LoopForest *forest, const Loop *loop, BlockId block) {
  const Loop *inner = loop_of(forest, block);
  while (inner && inner->depth > loop->depth)
    inner = inner->parent;
  return inner == loop;
}

// Sets the `frequency` of every block, from guesses at which way each branch goes.
void estimate_frequencies(IrFunction *function, const LoopForest *forest);
