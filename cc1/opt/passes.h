// The optimiser's passes, each a function of one IR function, and the lists that run them.
#pragma once

#include "cc1/code_options.h"
#include "cc1/ir/loops.h"

static inline bool is_optimized(const IrFunction *function) {
  return code_options.level && !function->is_unoptimized;
}

// Refuses a pass name on the command line that no pass has.
void check_pass_names(void);

// Everything up to the point where the function is fit to be inlined. At -O0 that is only the
// inlining that `always_inline` demands.
void optimize_function(IrFunction *function);

// The rest, which suits the function to the machine.
void prepare_for_selection(IrFunction *function);

void inline_calls(IrFunction *function);
