// Removes every instruction that no side effect depends on.
//
// It marks and sweeps, as a garbage collector does: stores, calls and terminators are needed, and
// so is whatever a needed instruction uses. Counting uses instead would miss a counter that only
// feeds itself around a loop.
#include "cc1/opt/passes.h"

// A variable whose value is about to go may still be a small step from one that stays.
static void rebind(IrFunction *function, Instruction *bind, const bool *is_needed) {
  Value value = resolve(function, bind->bound.value);
  int32_t addend = (int32_t)bind->addend;
  while (!is_needed[value] && trace_to_operand(function, &value, &addend) && fits_int8(addend)) {
    bind->bound.value = value;
    bind->addend = (int8_t)addend;
  }
}

bool remove_dead_code(IrFunction *function) {
  bool *is_needed = PER_VALUE(bool, function), has_changed = false;
  Value *pending = PER_VALUE(Value, function), *top = pending;
  for (Value value = 1; value < function->instructions.count; value++) {
    const Instruction *instruction = instruction_at(function, value);
    if (instruction->block && !has_trait(instruction, TRAIT_PURE) &&
        (instruction->opcode == IR_BIND || has_side_effects(instruction))) {
      is_needed[value] = true;
      *top++ = value;
    }
  }
  while (top > pending) {
    const Instruction *user = instruction_at(function, *--top);
    each_operand (operand, function, user)
      if (!is_needed[*operand]) {
        is_needed[*operand] = true;
        *top++ = *operand;
      }
  }
  if (function->has_opcode[IR_BIND])
    vector_each (instruction, &function->instructions)
      if (instruction->opcode == IR_BIND && instruction->bound.value)
        rebind(function, instruction, is_needed);
  for (Value value = 1; value < function->instructions.count; value++)
    if (!is_needed[value] && instruction_at(function, value)->block) {
      delete_instruction(function, value);
      has_changed = true;
    }
  return has_changed;
}
