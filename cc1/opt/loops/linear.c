// 64-bit values that change by the same amount on each turn of a loop.
//
// A 32-bit part counts only where it is sign-extended and cannot overflow, since then the same
// arithmetic on the extended operands gives the same number.
#include "cc1/opt/loops/linear.h"

// An address scales its index by 2, 4 or 8 for free.
enum { DEEPEST_EXPRESSION = 8, LARGEST_FREE_SHIFT = 3 };

static bool is_fixed(InLoop place, Value value) {
  return is_invariant(place.function, place.forest, place.loop, value);
}

static bool is_exact(const Instruction *instruction) {
  return instruction->type == IR_I64 ||
         (instruction->type == IR_I32 && instruction->flags & FLAG_NO_OVERFLOW);
}

static unsigned cost_at_depth(InLoop place, Value value, int depth) {
  const Instruction *instruction = instruction_at(place.function, value);
  const Value *operands = instruction->operands;
  Counter counter;
  int64_t count;
  if (is_fixed(place, value))
    return 0;
  if (find_counter(place.function, place.forest, place.loop, value, &counter))
    return is_exact(instruction_at(place.function, counter.stepped)) ? 0 : NOT_LINEAR;
  if (depth == DEEPEST_EXPRESSION || !is_exact(instruction))
    return NOT_LINEAR;
  bool is_narrow = instruction->type == IR_I32;
  switch (instruction->opcode) {
  case IR_OFFSET:
  case IR_ADD:
  case IR_SUBTRACT:
    return (instruction->opcode != IR_OFFSET || depth) +
           cost_at_depth(place, operands[0], depth + 1) +
           cost_at_depth(place, operands[1], depth + 1);
  case IR_MULTIPLY:
    if (!is_fixed(place, operands[0]) && !is_fixed(place, operands[1]))
      return NOT_LINEAR;
    return 2 + cost_at_depth(place, operands[is_fixed(place, operands[0])], depth + 1);
  case IR_SHIFT_LEFT:
    if (!is_integer_value(place.function, operands[1], &count))
      return NOT_LINEAR;
    return (is_narrow || count > LARGEST_FREE_SHIFT) + cost_at_depth(place, operands[0], depth + 1);
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND: {
    bool is_signed = instruction->opcode == IR_SIGN_EXTEND;
    if (is_narrow || !(is_signed || instruction->flags & FLAG_NO_OVERFLOW))
      return NOT_LINEAR;
    return is_signed + cost_at_depth(place, operands[0], depth + 1);
  }
  default:
    return NOT_LINEAR;
  }
}

unsigned linear_cost(InLoop place, Value value) {
  return cost_at_depth(place, value, 0);
}

static Builder in_front(InLoop place) {
  return builder_before(place.function,
                        block_at(place.function, preheader_of(place.forest, place.loop))->last);
}

Value build_first_value(InLoop place, Value value) {
  Builder builder = in_front(place);
  Instruction instruction = *instruction_at(place.function, value);
  Counter counter;
  if (is_fixed(place, value))
    return build_resize(&builder, IR_I64, value, true);
  if (find_counter(place.function, place.forest, place.loop, value, &counter))
    return build_resize(&builder, IR_I64, counter.start, true);
  Value left = build_first_value(place, instruction.operands[0]);
  if (instruction.operand_count == 1)
    return left;
  return build_binary(&builder, instruction.opcode, left,
                      build_first_value(place, instruction.operands[1]));
}

Value build_step(InLoop place, Value value) {
  Builder builder = in_front(place);
  Instruction instruction = *instruction_at(place.function, value);
  const Value *operands = instruction.operands;
  Counter counter;
  if (is_fixed(place, value))
    return integer_value(place.function, IR_I64, 0);
  if (find_counter(place.function, place.forest, place.loop, value, &counter))
    return build_resize(&builder, IR_I64, counter.step, true);
  if (instruction.operand_count == 1)
    return build_step(place, operands[0]);
  bool scales = instruction.opcode == IR_MULTIPLY || instruction.opcode == IR_SHIFT_LEFT;
  bool is_backward = scales && is_fixed(place, operands[0]);
  Value left = build_step(place, operands[is_backward]);
  Value right = (scales ? build_first_value : build_step)(place, operands[!is_backward]);
  return build_binary(&builder, instruction.opcode == IR_OFFSET ? IR_ADD : instruction.opcode, left,
                      right);
}
