// 64-bit values that change by the same amount on each turn of a loop.
#pragma once

#include "cc1/opt/loops/shape.h"

typedef struct {
  IrFunction *function;
  const LoopForest *forest;
  const Loop *loop;
} InLoop;

// The work of computing a linear value on each turn, beyond what an address does for free.
enum { NOT_LINEAR = 1000 };
unsigned linear_cost(InLoop place, Value value);

// These build, in front of the loop, its value on the first turn and what each turn adds.
Value build_first_value(InLoop place, Value value);
Value build_step(InLoop place, Value value);
