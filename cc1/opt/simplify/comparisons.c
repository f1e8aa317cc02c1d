// Rules for comparisons of integers.
#include "cc1/opt/simplify/simplifier.h"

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
                  ? (uint64_t)integer <= ir_mask(narrow)
                  : integer <= ir_greatest(narrow) && integer >= ir_least(narrow);
  return fits ? constant(simplifier, narrow, integer) : 0;
}

static Value compare_unextended(Simplifier *simplifier, const Instruction *comparison) {
  const Instruction *left = peek(simplifier, comparison->operands[0]);
  if (!is_extension_opcode(left->opcode))
    return 0;
  // If the wide value is wanted anyway, comparing the narrow one would only keep it alive too.
  IrType narrow = peek(simplifier, left->operands[0])->type;
  if (left->opcode == IR_SIGN_EXTEND && !has_one_use(simplifier, comparison->operands[0]))
    return 0;
  Value right = unextended(simplifier, comparison->operands[1], left->opcode, narrow);
  Condition condition = comparison->condition | (left->opcode == IR_ZERO_EXTEND ? IF_UNSIGNED : 0);
  return right ? compare(simplifier, condition, left->operands[0], right) : 0;
}

// `condition` is IF_EQUAL or IF_NOT_EQUAL, and the other operand is zero.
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
                   knowledge_of(simplifier, left).ones <= ir_mask(source->type)
               ? compare_to(simplifier, condition, left, 0)
               : 0;
  case IR_AND: // (x >> a) & b => x & (b << a)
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
  // With one possible bit, x == bit => x != 0
  if (right && is_power_of_two(ones) && (right & ir_mask(peek(simplifier, left)->type)) == ones)
    return compare_to(simplifier, condition ^ IF_ORDERED, left, 0);
  // x + a == b => x == b - a, and likewise for ^.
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
  // (x ? a : b) < bound => x ? a < bound : b < bound, both of which fold.
  if (source->opcode == IR_SELECT && is_integer(simplifier, source->operands[1], &a) &&
      is_integer(simplifier, source->operands[2], &b)) {
    Value bound = constant(simplifier, source->type, right),
          if_true = compare(simplifier, condition, source->operands[1], bound);
    return build_select(&simplifier->builder, source->operands[0], if_true,
                        compare(simplifier, condition, source->operands[2], bound));
  }
  if (is_equality_condition(condition))
    return simplify_equality(simplifier, condition, left, right);
  // Comparing with zero is cheapest: x < 1 without sign => x == 0, and x > -1 => x >= 0
  if ((condition == IF_BELOW || condition == IF_ABOVE_OR_EQUAL) && right == 1)
    return compare_to(simplifier, condition == IF_BELOW ? IF_EQUAL : IF_NOT_EQUAL, left, 0);
  if ((condition == IF_GREATER || condition == IF_LESS_OR_EQUAL) && right == -1)
    return compare_to(simplifier, condition ^ IF_EQUAL, left, 0);
  // x + a < b => x < b - a, if the sum cannot overflow.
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
  // x <= y => x == y where x cannot be less, and x < y => x != y where it cannot be greater.
  if (!is_equality_condition(condition) && (wanted == IF_EQUAL || wanted == (possible & ~IF_EQUAL)))
    return compare(simplifier, wanted == IF_EQUAL ? IF_EQUAL : IF_NOT_EQUAL, left, right);
  int64_t integer;
  if (is_integer(simplifier, right, &integer) &&
      (simpler = simplify_with_constant(simplifier, condition, left, integer)))
    return simpler;
  // x + y == x => y == 0, for a pointer x.
  const Instruction *first = peek(simplifier, left), *second = peek(simplifier, right);
  if (is_equality_condition(condition) && first->opcode == IR_OFFSET && first->operands[0] == right)
    return compare_to(simplifier, condition, first->operands[1], 0);
  if (is_equality_condition(condition) && second->opcode == IR_OFFSET &&
      second->operands[0] == left)
    return compare_to(simplifier, condition, second->operands[1], 0);
  return compare_unextended(simplifier, comparison);
}
