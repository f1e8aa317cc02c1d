// Rules for comparisons, and for choices that depend on them.
#include "cc1/opt/simplify/simplifier.h"

static bool is_equality(Condition condition) {
  return condition == IF_EQUAL || condition == IF_NOT_EQUAL;
}

static Value compare(Simplifier *simplifier, Condition condition, Value left, Value right) {
  return build_compare(&simplifier->builder, condition, left, right);
}

static Value compare_to(Simplifier *simplifier, Condition condition, Value left, uint64_t right) {
  return compare(simplifier, condition, left,
                 constant(simplifier, peek(simplifier, left)->type, right));
}

// The value before that extension, if it is one or a constant that could be; otherwise 0.
static Value unextended(Simplifier *simplifier, Value value, Opcode extension, IrType narrow) {
  int64_t integer;
  if (!is_integer(simplifier, value, &integer)) {
    Value source = operand_if(simplifier, value, extension);
    return peek(simplifier, source)->type == narrow ? source : 0;
  }
  bool fits = extension == IR_ZERO_EXTEND
                  ? (uint64_t)integer <= mask_of(narrow)
                  : integer <= greatest_of(narrow) && integer >= ~greatest_of(narrow);
  return fits ? constant(simplifier, narrow, integer) : 0;
}

static Value compare_unextended(Simplifier *simplifier, const Instruction *comparison) {
  const Instruction *left = peek(simplifier, comparison->operands[0]);
  if (left->opcode != IR_ZERO_EXTEND && left->opcode != IR_SIGN_EXTEND)
    return 0;
  // If the wide value is wanted anyway, comparing the narrow one would only keep it alive too.
  IrType narrow = peek(simplifier, left->operands[0])->type;
  if (left->opcode == IR_SIGN_EXTEND && !has_one_use(simplifier, comparison->operands[0]))
    return 0;
  Value right = unextended(simplifier, comparison->operands[1], left->opcode, narrow);
  Condition condition = comparison->condition | (left->opcode == IR_ZERO_EXTEND ? IF_UNSIGNED : 0);
  return right ? compare(simplifier, condition, left->operands[0], right) : 0;
}

static Value simplify_zero_test(Simplifier *simplifier, Condition condition, Value tested) {
  const Instruction *source = peek(simplifier, tested);
  Value left = source->operands[0], right = source->operands[1], x;
  int64_t a, b;
  switch (source->opcode) {
  case IR_COMPARE:
    return condition == IF_NOT_EQUAL
               ? tested
               : compare(simplifier,
                         negate_condition(source->condition, peek(simplifier, left)->type), left,
                         right);
  case IR_SUBTRACT:
  case IR_XOR:
    return has_one_use(simplifier, tested) ? compare(simplifier, condition, left, right) : 0;
  case IR_NEGATE:
  case IR_SIGN_EXTEND:
    return has_one_use(simplifier, tested) ? compare_to(simplifier, condition, left, 0) : 0;
  case IR_TRUNCATE:
    return peek(simplifier, left)->type <= IR_I64 &&
                   knowledge_of(simplifier, left).ones <= mask_of(source->type)
               ? compare_to(simplifier, condition, left, 0)
               : 0;
  case IR_AND: // (x >> a) & b
    if (!is_integer(simplifier, right, &b) || !matches(simplifier, left, IR_USHIFT_RIGHT, &x, &a) ||
        (uint64_t)a > 31 || (uint64_t)b > (uint64_t)INT32_MAX >> a ||
        !has_one_use(simplifier, tested))
      return 0;
    return compare_to(simplifier, condition, with_constant(simplifier, IR_AND, x, b << a), 0);
  default:
    return 0;
  }
}

static Value simplify_equality(Simplifier *simplifier, Condition condition, Value left,
                               int64_t right) {
  Value x;
  int64_t a;
  uint64_t ones = knowledge_of(simplifier, left).ones;
  if (right && is_power_of_two(ones) && (right & mask_of(peek(simplifier, left)->type)) == ones)
    return compare_to(simplifier, condition ^ IF_ORDERED, left, 0);
  if (matches(simplifier, left, IR_ADD, &x, &a) && has_one_use(simplifier, left))
    return compare_to(simplifier, condition, x, (uint64_t)right - a);
  if (matches(simplifier, left, IR_XOR, &x, &a) && has_one_use(simplifier, left))
    return compare_to(simplifier, condition, x, right ^ a);
  return right ? 0 : simplify_zero_test(simplifier, condition, left);
}

static Value simplify_with_constant(Simplifier *simplifier, Condition condition, Value left,
                                    int64_t right) {
  const Instruction *source = peek(simplifier, left);
  Value x;
  int64_t a, b;
  if (source->opcode == IR_SELECT && is_integer(simplifier, source->operands[1], &a) &&
      is_integer(simplifier, source->operands[2], &b)) {
    Value bound = constant(simplifier, source->type, right),
          if_true = compare(simplifier, condition, source->operands[1], bound);
    return build_select(&simplifier->builder, source->operands[0], if_true,
                        compare(simplifier, condition, source->operands[2], bound));
  }
  if (is_equality(condition))
    return simplify_equality(simplifier, condition, left, right);
  if ((condition == IF_BELOW || condition == IF_ABOVE_OR_EQUAL) && right == 1)
    return compare_to(simplifier, condition == IF_BELOW ? IF_EQUAL : IF_NOT_EQUAL, left, 0);
  if ((condition == IF_GREATER || condition == IF_LESS_OR_EQUAL) && right == -1)
    return compare_to(simplifier, condition ^ IF_EQUAL, left, 0);
  if (!(condition & IF_UNSIGNED) && matches(simplifier, left, IR_ADD, &x, &a) &&
      source->flags & FLAG_NO_OVERFLOW && has_one_use(simplifier, left) && fits_int32(a) &&
      fits_int32(right) && fits_int32(right - a) && source->type >= IR_I32)
    return compare_to(simplifier, condition, x, right - a);
  return 0;
}

Value simplify_comparison(Simplifier *simplifier, const Instruction *comparison) {
  Value left = comparison->operands[0], right = comparison->operands[1], simpler;
  Condition condition = comparison->condition;
  Condition possible = possible_outcomes(simplifier, left, right, condition & IF_UNSIGNED),
            wanted = possible & condition;
  if (!wanted || wanted == possible)
    return constant(simplifier, IR_I32, wanted != 0);
  if (!is_equality(condition) && (wanted == IF_EQUAL || wanted == (possible & ~IF_EQUAL)))
    return compare(simplifier, wanted == IF_EQUAL ? IF_EQUAL : IF_NOT_EQUAL, left, right);
  int64_t integer;
  if (is_integer(simplifier, right, &integer) &&
      (simpler = simplify_with_constant(simplifier, condition, left, integer)))
    return simpler;
  const Instruction *first = peek(simplifier, left), *second = peek(simplifier, right);
  if (is_equality(condition) && first->opcode == IR_OFFSET && first->operands[0] == right)
    return compare_to(simplifier, condition, first->operands[1], 0);
  if (is_equality(condition) && second->opcode == IR_OFFSET && second->operands[0] == left)
    return compare_to(simplifier, condition, second->operands[1], 0);
  return compare_unextended(simplifier, comparison);
}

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
  if (is_equality(condition)) // For pointers, the two need not be interchangeable.
    return type == IR_POINTER ? 0 : condition == IF_EQUAL ? if_false : if_true;
  Opcode opcode =
      (condition & IF_UNSIGNED ? IR_UMINIMUM : IR_SMINIMUM) + ((condition & IF_GREATER) != 0);
  return build_binary(&simplifier->builder, opcode, if_true, if_false);
}

static Value choose_between_constants(Simplifier *simplifier, const Instruction *choice,
                                      int64_t if_true, int64_t if_false) {
  Builder *builder = &simplifier->builder;
  uint64_t step = ((uint64_t)if_true - if_false) & mask_of(choice->type),
           drop = -step & mask_of(choice->type);
  if (!is_power_of_two(step) && !is_power_of_two(drop))
    return 0;
  Value condition = choice->operands[0];
  Value truth = compare(simplifier, IF_NOT_EQUAL, condition,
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
  for (int side = 0; side < 2 && choice->type <= IR_I64; side++) { // c ? x + 1 : x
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
