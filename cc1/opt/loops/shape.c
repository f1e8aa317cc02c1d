// Gives loops a preheader, and finds their counters and the test that ends them.
#include "cc1/opt/loops/shape.h"

#include "cc1/ir/duplicate.h"

IndexVector entries_of(const IrFunction *function, const LoopForest *forest, const Loop *loop) {
  IndexVector entries = {0};
  each_predecessor (from, function, loop->header)
    if (!loop_contains(forest, loop, *from))
      scratch_push(&entries, *from);
  return entries;
}

// Leads the edges from `sources` through one new block, which gets phis of its own.
static void gather_edges(IrFunction *function, BlockId target, const IndexVector *sources) {
  Builder builder = builder_before(function, block_at(function, sources->items[0])->last);
  BlockId gathering = continue_in_new_block(&builder, sources->items[0]);
  build_jump(&builder, target);
  each_phi (phi, function, target) {
    Value gathered = add_phi(function, gathering, type_of_value(function, phi));
    vector_each (from, sources)
      append_operand(function, gathered, *phi_operand(function, phi, *from));
    append_operand(function, phi, gathered);
  }
  vector_each (from, sources)
    redirect_edge(function, *from, target, gathering);
}

LoopForest find_prepared_loops(IrFunction *function) {
  LoopForest forest = find_loops(function);
  vector_each (loop, &forest.loops) {
    IndexVector entries = entries_of(function, &forest, *loop);
    if (entries.count > 1)
      gather_edges(function, (*loop)->header, &entries);
    else if (terminator_of(function, entries.items[0])->opcode != IR_JUMP)
      split_edge(function, entries.items[0], (*loop)->header);
  }
  return function->blocks.count == forest.block_count ? forest : find_loops(function);
}

bool find_counter(const IrFunction *function, const LoopForest *forest, const Loop *loop, Value phi,
                  Counter *counter) {
  const Instruction *instruction = instruction_at(function, phi);
  if (instruction->opcode != IR_PHI || instruction->block != loop->header || !loop->latch ||
      instruction->type > IR_I64)
    return false;
  Value stepped = *phi_operand(function, phi, loop->latch);
  const Instruction *sum = instruction_at(function, stepped);
  bool is_backward = sum->opcode == IR_ADD && sum->operands[1] == phi;
  if ((sum->opcode != IR_ADD && sum->opcode != IR_OFFSET) || sum->operands[is_backward] != phi)
    return false;
  uint32_t entry_index = predecessor_of(function, loop->header, 0) == loop->latch ? 1 : 0;
  Value start = *operand_at(function, phi, entry_index);
  *counter = (Counter){phi, start, stepped, sum->operands[!is_backward]};
  return is_invariant(function, forest, loop, counter->step);
}

static bool find_tested_counter(const IrFunction *function, const LoopForest *forest,
                                const Loop *loop, Value tested, ExitTest *test) {
  const Instruction *sum = instruction_at(function, tested);
  test->tests_stepped = sum->opcode == IR_ADD || sum->opcode == IR_OFFSET;
  return find_counter(function, forest, loop, test->tests_stepped ? sum->operands[0] : tested,
                      &test->counter) &&
         (!test->tests_stepped || test->counter.stepped == tested);
}

bool find_exit_test(const IrFunction *function, const LoopForest *forest, const Loop *loop,
                    ExitTest *test) {
  if (!loop->latch || terminator_of(function, loop->latch)->opcode != IR_BRANCH)
    return false;
  const Instruction *comparison =
      instruction_at(function, terminator_of(function, loop->latch)->operands[0]);
  bool repeats_if_true = successor_of(function, loop->latch, 0) == loop->header;
  test->exit = successor_of(function, loop->latch, repeats_if_true);
  if (comparison->opcode != IR_COMPARE || loop_contains(forest, loop, test->exit))
    return false;
  for (int side = 0; side < 2; side++) {
    test->bound = comparison->operands[!side];
    test->condition = side ? swap_condition(comparison->condition) : comparison->condition;
    if (!repeats_if_true)
      test->condition = negate_condition(test->condition, IR_I64);
    if (is_invariant(function, forest, loop, test->bound) &&
        find_tested_counter(function, forest, loop, comparison->operands[side], test))
      return true;
  }
  return false;
}

uint32_t loop_size(const IrFunction *function, const Loop *loop) {
  uint64_t size = 0;
  vector_each (block, &loop->blocks)
    size += duplication_cost(function, *block);
  return (uint32_t)MIN(size, UINT32_MAX);
}
