// Rules for selects.
#include "cc1/opt/simplify/simplifier.h"

// `left < right ? left : right` and its like.
static Value as_extreme(Simplifier *simplifier, const Instruction *choice,
                        const Instruction *test) {
  Value if_true = choice->operands[1], if_false = choice->operands[2];
  IrType type = peek(simplifier, test->operands[0])->type;
  Condition condition = test->condition;
  if (test->operands[0] == if_false && test->operands[1] == if_true)
    condition = swap_condition(condition);
  else if (test->operands[0] != if_true || test->operands[1] != if_false)
    return 0;
  if (type == IR_F32 || type == IR_F64) {
    if (condition & IF_UNORDERED) {
      condition = swap_condition(negate_condition(condition, type));
      SWAP(if_true, if_false);
    }
    bool is_strict = condition == IF_LESS || condition == IF_GREATER;
    return is_strict
               ? build_binary(&simplifier->builder,
                              condition == IF_LESS ? IR_FMINIMUM : IR_FMAXIMUM, if_true, if_false)
               : 0;
  }
  if (type > IR_I64)
    return 0;
  if (is_equality_condition(condition)) // For pointers, the two need not be interchangeable.
    return type == IR_POINTER ? 0 : condition == IF_EQUAL ? if_false : if_true;
  Opcode opcode =
      (condition & IF_UNSIGNED ? IR_UMINIMUM : IR_SMINIMUM) + ((condition & IF_GREATER) != 0);
  return build_binary(&simplifier->builder, opcode, if_true, if_false);
}

// If they differ by a power of two, that is arithmetic on the truth value:
// x ? 12 : 8 => (x << 2) + 8
static Value choose_between_constants(Simplifier *simplifier, const Instruction *choice,
                                      int64_t if_true, int64_t if_false) {
  Builder *builder = &simplifier->builder;
  uint64_t step = ((uint64_t)if_true - if_false) & ir_mask(choice->type),
           drop = -step & ir_mask(choice->type);
  if (!is_power_of_two(step) && !is_power_of_two(drop))
    return 0;
  Value condition = choice->operands[0];
  Value truth = build_compare(builder, IF_NOT_EQUAL, condition,
                              zero_value(simplifier->function, peek(simplifier, condition)->type));
  bool is_reversed = !is_power_of_two(step) && !(drop == 1 && !if_false);
  Value bit = build_resize(builder, choice->type,
                           with_constant(simplifier, IR_XOR, truth, is_reversed), false);
  if (!is_reversed && !is_power_of_two(step))
    return build_unary(builder, IR_NEGATE, bit);
  Value scaled =
      with_constant(simplifier, IR_SHIFT_LEFT, bit, floor_log2(is_reversed ? drop : step));
  return with_constant(simplifier, IR_ADD, scaled, is_reversed ? if_true : if_false);
}

static Value simplify_compared_choice(Simplifier *simplifier, const Instruction *choice) {
  Value condition = choice->operands[0], x;
  int64_t a;
  for (int side = 0; side < 2 && choice->type <= IR_I64; side++) { // y ? x + 1 : x => x + y
    Value stepped = choice->operands[1 + side];
    if (matches(simplifier, stepped, IR_ADD, &x, &a) && x == choice->operands[2 - side] &&
        (a == 1 || a == -1)) {
      Value bit = build_resize(&simplifier->builder, choice->type,
                               with_constant(simplifier, IR_XOR, condition, side), false);
      return build_binary(&simplifier->builder, a == 1 ? IR_ADD : IR_SUBTRACT, x, bit);
    }
  }
  return as_extreme(simplifier, choice, peek(simplifier, condition));
}

Value simplify_choice(Simplifier *simplifier, const Instruction *choice) {
  Value condition = choice->operands[0], if_true = choice->operands[1],
        if_false = choice->operands[2];
  const Instruction *test = peek(simplifier, condition);
  int64_t a, b;
  if (is_integer(simplifier, condition, &a))
    return a ? if_true : if_false;
  if (if_true == if_false || peek(simplifier, if_false)->opcode == IR_UNDEFINED)
    return if_true;
  if (peek(simplifier, if_true)->opcode == IR_UNDEFINED)
    return if_false;
  if (!is_integer(simplifier, if_true, &a) || !is_integer(simplifier, if_false, &b))
    return test->opcode == IR_COMPARE ? simplify_compared_choice(simplifier, choice) : 0;
  return choose_between_constants(simplifier, choice, a, b);
}
