// Removes loops that are sure to end, and that nothing depends on.
//
// The removal of dead code cannot do this, since to it every branch is needed. Cutting the back
// edge is enough: the one turn that is left is then dead code.
#include "cc1/opt/loops/shape.h"

// A counter that steps by one meets every bound; any other must not be able to wrap around.
static bool is_sure_to_end(const IrFunction *function, const ExitTest *test) {
  int64_t step;
  const Instruction *stepped = instruction_at(function, test->counter.stepped);
  if (!is_integer_value(function, test->counter.step, &step))
    return false;
  return stepped->opcode == IR_OFFSET || stepped->flags & FLAG_NO_OVERFLOW ||
         ((step == 1 || step == -1) && !(test->condition & IF_EQUAL));
}

// Whether it has no effect and no other way out, and all uses of its values are its own.
static bool is_self_contained(const IrFunction *function, const LoopForest *forest,
                              const Loop *loop, const uint32_t *uses) {
  int64_t outside_uses = 0;
  vector_each (block, &loop->blocks) {
    each_successor (next, function, *block)
      if (*block != loop->latch &&
          (!loop_contains(forest, loop, *next) ||
           forest->dominators.nodes[*next].order <= forest->dominators.nodes[*block].order))
        return false;
    each_instruction (value, function, *block) {
      const Instruction *instruction = instruction_at(function, value);
      if (instruction->next && has_side_effects(instruction))
        return false;
      outside_uses += uses[value];
      each_operand (operand, function, instruction)
        outside_uses -= !is_invariant(function, forest, loop, *operand);
    }
  }
  return outside_uses == 0;
}

bool remove_idle_loops(IrFunction *function) {
  LoopForest forest = find_loops(function);
  const uint32_t *uses = count_uses(function);
  bool has_changed = false;
  vector_each (loop, &forest.loops) {
    ExitTest test;
    if ((*loop)->has_inner_loop || predecessor_count(function, (*loop)->header) != 2 ||
        !find_exit_test(function, &forest, *loop, &test) || !is_sure_to_end(function, &test) ||
        !is_self_contained(function, &forest, *loop, uses))
      continue;
    keep_only_successor(function, (*loop)->latch, test.exit);
    has_changed = true;
  }
  return has_changed;
}
