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

// Each pass returns whether it left anything for the cleaning passes to do.
bool answer_questions(IrFunction *function);
bool expand_divisions(IrFunction *function);
bool hoist_invariants(IrFunction *function);
bool inline_calls(IrFunction *function);
bool make_choices(IrFunction *function);
bool measure_members(IrFunction *function);
bool merge_bytes(IrFunction *function);
bool promote_slots(IrFunction *function);
bool record_summary(IrFunction *function);
bool reduce_strength(IrFunction *function);
bool remove_dead_code(IrFunction *function);
bool remove_idle_loops(IrFunction *function);
bool remove_loads(IrFunction *function);
bool remove_stores(IrFunction *function);
bool rotate_loops(IrFunction *function);
bool shape_exits(IrFunction *function);
bool simplify(IrFunction *function);
bool sink_instructions(IrFunction *function);
bool thread_jumps(IrFunction *function);
bool tidy_blocks(IrFunction *function);
bool unroll_loops(IrFunction *function);
bool vectorize_loops(IrFunction *function);

// ---- What one pass lends to others ----

// What it costs to run a block also when the branch before it would have skipped it.
uint32_t speculation_cost(const IrFunction *function, BlockId block);

// Merges the test that ends `head` with one that ends its successor number `onward`, if they are of
// one value and can both leave for the same block. Returns whether it did.
bool join_tests(IrFunction *function, BlockId head, int onward);

// The last step of sinking. `feeds_phi` is by value.
void settle_counters(IrFunction *function, const Dominators *dominators, const bool *feeds_phi);

// The answer to an IR_OBJECT_SIZE, or 0 if that is not known yet.
Value known_object_size(IrFunction *function, const Instruction *question);

// The best answer to one, when no more will be learnt.
Value last_object_size(IrFunction *function, Value question);
