// Moves what is the same on every turn of a loop out in front of it.
//
// An instruction is invariant if its operands come from outside the loop, and a load if nothing in
// the loop may write its bytes either. Moving one can make the next invariant, so blocks are taken
// in order and inner loops first. What can trap moves only if the first turn would have run it.
#include "cc1/opt/loops/shape.h"

#include "cc1/opt/alias.h"

enum { MOST_WRITES = 48 };

// How many times as often as the preheader a block must run, for hoisting from it to pay. A value
// that has to outlive calls costs more to keep.
#define LEAST_GAIN 1.2f
#define LEAST_GAIN_AROUND_CALLS 4.0f

typedef struct {
  IrFunction *function;
  LoopForest forest;
  Aliases aliases;
  const Loop *loop;
  IndexVector writes;
  BlockId before_exits; // This block and those that dominate it run before the loop can end.
} Hoister;

static void survey_loop(Hoister *hoister) {
  const IrFunction *function = hoister->function;
  const Loop *loop = hoister->loop;
  hoister->writes.count = hoister->before_exits = 0;
  vector_each (block, &loop->blocks) {
    each_successor (next, function, *block)
      if (*next == loop->header || !loop_contains(&hoister->forest, loop, *next))
        hoister->before_exits =
            common_dominator(&hoister->forest.dominators, hoister->before_exits, *block);
    each_instruction (value, function, *block)
      if (hoister->writes.count <= MOST_WRITES && value != block_at(function, *block)->last &&
          has_side_effects(instruction_at(function, value)))
        scratch_push(&hoister->writes, value);
  }
}

static bool is_unchanged(const Hoister *hoister, MemoryRange range) {
  vector_each (write, &hoister->writes)
    if (may_write(&hoister->aliases, instruction_at(hoister->function, *write), range))
      return false;
  return hoister->writes.count <= MOST_WRITES;
}

// Whether it is as cheap to repeat as to keep in a saved register or a slot.
static bool is_trivial(const IrFunction *function, const Instruction *instruction) {
  Opcode opcode = instruction->opcode;
  if (opcode == IR_ADD || opcode == IR_OFFSET)
    return opcode_of(function, instruction->operands[1]) == IR_CONSTANT;
  return opcode == IR_THREAD_LOCAL && code_options.pic != PIC_LIBRARY;
}

// Under `if (d != 0)`, 1 / d must not raise an exception that the program can test for, or trap on.
static bool may_raise_exception(const IrFunction *function, const Instruction *instruction) {
  Opcode opcode = instruction->opcode;
  if (opcode == IR_COMPARE)
    return ir_is_float(ir_element(type_of_value(function, instruction->operands[0]))) &&
           is_signaling_condition(instruction->condition);
  return (opcode >= IR_FADD && opcode <= IR_FMAXIMUM) || opcode == IR_FSQUARE_ROOT ||
         (opcode >= IR_FLOAT_TO_SIGNED && opcode <= IR_FLOAT_TO_FLOAT);
}

// A call in the loop might never return, so only without one is the rest sure to run.
static bool can_hoist(const Hoister *hoister, const Instruction *instruction) {
  const IrFunction *function = hoister->function;
  bool is_on_every_path =
      dominates(&hoister->forest.dominators, instruction->block, hoister->before_exits);
  bool is_sure_to_run = is_on_every_path && !hoister->loop->has_call;
  bool is_load = instruction->opcode == IR_LOAD && is_plain_access(instruction);
  if (!is_load && !is_pure(instruction))
    return false;
  each_operand (operand, function, instruction)
    if (!is_invariant(function, &hoister->forest, hoister->loop, *operand))
      return false;
  if (is_load) {
    MemoryRange range = range_of_access(function, instruction);
    return (is_sure_to_run || is_always_readable(function, range)) && is_unchanged(hoister, range);
  }
  if (has_trait(instruction, TRAIT_MAY_TRAP))
    return is_sure_to_run;
  if (may_raise_exception(function, instruction))
    return is_on_every_path;
  return !hoister->loop->has_call || !is_trivial(function, instruction);
}

static bool hoist_from_loop(Hoister *hoister) {
  IrFunction *function = hoister->function;
  BlockId preheader = preheader_of(&hoister->forest, hoister->loop);
  float least_frequency = block_at(function, preheader)->frequency *
                          (hoister->loop->has_call ? LEAST_GAIN_AROUND_CALLS : LEAST_GAIN);
  bool has_changed = false;
  survey_loop(hoister);
  vector_each (block, &hoister->loop->blocks) {
    if (block_at(function, *block)->frequency < least_frequency)
      continue;
    each_instruction (value, function, *block) {
      if (!can_hoist(hoister, instruction_at(function, value)))
        continue;
      move_instruction(function, value, preheader, block_at(function, preheader)->last);
      has_changed = true;
    }
  }
  return has_changed;
}

bool hoist_invariants(IrFunction *function) {
  Hoister hoister = {function, find_prepared_loops(function)};
  if (!hoister.forest.loops.count)
    return false;
  estimate_frequencies(function, &hoister.forest);
  hoister.aliases = analyze_aliases(function, &hoister.forest.dominators.order);
  bool has_changed = false;
  vector_each (loop, &hoister.forest.loops) {
    hoister.loop = *loop;
    has_changed |= hoist_from_loop(&hoister);
  }
  return has_changed;
}
