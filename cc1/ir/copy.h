// Copying a body: into a caller, into a new function, or away to be kept.
#pragma once

#include "cc1/ir/cfg.h"

// Both maps are indexed as in `from`. Floating values are made on demand.
typedef struct {
  IrFunction *to;
  const IrFunction *from;
  Value *values;
  BlockId *blocks;
  uint32_t scope_offset, variable_offset;
} Copier;

Copier start_copy(IrFunction *to, const IrFunction *from);

// Copies the whole of another function, which has no unreachable blocks. Its entry block goes into
// `entry`, which has no terminator. An instruction that already has an entry in `values` is left
// out.
void copy_body(Copier *copier, BlockId entry);

// A copy in `arena` with no gaps in its arrays.
IrFunction *copy_function(Arena *arena, const IrFunction *function);

// The function as it is, in just the memory that it needs, to be read by any thread until exit.
IrFunction *freeze_function(const IrFunction *function);
