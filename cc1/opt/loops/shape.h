// What the loop passes share: loops in a standard shape, and their counters.
#pragma once

#include "cc1/opt/passes.h"

// Finds the loops, after giving each a preheader: the one block that enters it, and does no more.
LoopForest find_prepared_loops(IrFunction *function);

// The predecessors of the header that are outside the loop.
IndexVector entries_of(const IrFunction *function, const LoopForest *forest, const Loop *loop);

static inline BlockId preheader_of(const LoopForest *forest, const Loop *loop) {
  return forest->dominators.nodes[loop->header].parent;
}

static inline bool is_invariant(const IrFunction *function, const LoopForest *forest,
                                const Loop *loop, Value value) {
  return !loop_contains(forest, loop, instruction_at(function, value)->block);
}

// A phi at the top of a loop with one latch, to which each turn adds the same amount.
typedef struct {
  Value phi, start, stepped, step;
} Counter;

bool find_counter(const IrFunction *function, const LoopForest *forest, const Loop *loop, Value phi,
                  Counter *counter);

// A latch that goes round again while `counter condition bound` holds.
typedef struct {
  Counter counter;
  bool tests_stepped;
  Condition condition;
  Value bound;
  BlockId exit;
} ExitTest;

bool find_exit_test(const IrFunction *function, const LoopForest *forest, const Loop *loop,
                    ExitTest *test);

// UINT32_MAX if it must not be copied.
uint32_t loop_size(const IrFunction *function, const Loop *loop);
