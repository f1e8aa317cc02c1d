// Rules for sums, products, quotients and pointer offsets.
#include "cc1/opt/simplify/simplifier.h"

static Value binary(Simplifier *simplifier, Opcode opcode, Value left, Value right) {
  return build_binary(&simplifier->builder, opcode, left, right);
}

// (x + a) + b. The sum cannot overflow if neither step did.
static Value add_constants(Simplifier *simplifier, const Instruction *outer, Value x, int64_t a,
                           int64_t b) {
  Int128 sum = (Int128)a + b;
  bool fits = sum <= ir_greatest(outer->type) && sum >= ir_least(outer->type);
  unsigned flags = fits ? outer->flags & peek(simplifier, outer->operands[0])->flags : 0;
  return build_flagged(&simplifier->builder, outer->opcode, flags, x,
                       constant(simplifier, outer->type, (uint64_t)sum));
}

static bool is_private_sum(Simplifier *simplifier, Value value, Value *term, int64_t *addend) {
  return matches(simplifier, value, IR_ADD, term, addend) && has_one_use(simplifier, value);
}

static Value simplify_add(Simplifier *simplifier, const Instruction *sum) {
  Value x;
  int64_t a, b;
  if (is_integer(simplifier, sum->operands[1], &b)) {
    const Instruction *left = peek(simplifier, sum->operands[0]);
    if (matches(simplifier, sum->operands[0], IR_ADD, &x, &a))
      return add_constants(simplifier, sum, x, a, b);
    // (a - x) + b => (a + b) - x
    if (left->opcode == IR_SUBTRACT && is_integer(simplifier, left->operands[0], &a))
      return binary(simplifier, IR_SUBTRACT, constant(simplifier, sum->type, (uint64_t)a + b),
                    left->operands[1]);
    // ~x + 1 => -x
    return left->opcode == IR_NOT && b == 1
               ? build_unary(&simplifier->builder, IR_NEGATE, left->operands[0])
               : 0;
  }
  if (sum->operands[0] == sum->operands[1])
    return build_flagged(&simplifier->builder, IR_SHIFT_LEFT, sum->flags, sum->operands[0],
                         constant(simplifier, IR_I32, 1));
  for (int side = 0; side < 2; side++) {
    Value one = sum->operands[side], other = sum->operands[!side];
    const Instruction *term = peek(simplifier, one);
    // -x + y => y - x, and (x - y) + y => x
    if (term->opcode == IR_NEGATE)
      return binary(simplifier, IR_SUBTRACT, other, term->operands[0]);
    if (term->opcode == IR_SUBTRACT && term->operands[1] == other)
      return term->operands[0];
    // (x + a) + y => (x + y) + a, unless that loses the promise that lets an index be widened.
    bool is_promised = sum->type == IR_I32 && sum->flags & term->flags & FLAG_NO_OVERFLOW;
    if (!is_promised && is_private_sum(simplifier, one, &x, &a))
      return with_constant(simplifier, IR_ADD, binary(simplifier, IR_ADD, x, other), a);
  }
  return 0;
}

static Value simplify_subtract(Simplifier *simplifier, const Instruction *difference) {
  Value left = difference->operands[0], right = difference->operands[1], x;
  const Instruction *minuend = peek(simplifier, left), *subtrahend = peek(simplifier, right);
  int64_t a;
  if (left == right)
    return constant(simplifier, difference->type, 0);
  // x - a => x + -a, which may overflow if a is the least number.
  if (is_integer(simplifier, right, &a))
    return build_flagged(&simplifier->builder, IR_ADD,
                         a == ir_least(difference->type) ? 0 : difference->flags, left,
                         constant(simplifier, difference->type, -(uint64_t)a));
  if (equals(simplifier, left, 0))
    return build_unary(&simplifier->builder, IR_NEGATE, right);
  if (subtrahend->opcode == IR_NEGATE)
    return binary(simplifier, IR_ADD, left, subtrahend->operands[0]);
  // (x + y) - y => x, and (x + y) - (x + z) => y - z
  bool is_sum = minuend->opcode == IR_ADD || minuend->opcode == IR_OFFSET;
  if (is_sum && (minuend->operands[0] == right || minuend->operands[1] == right))
    return minuend->operands[minuend->operands[0] == right];
  if (is_sum && subtrahend->opcode == minuend->opcode &&
      minuend->operands[0] == subtrahend->operands[0])
    return binary(simplifier, IR_SUBTRACT, minuend->operands[1], subtrahend->operands[1]);
  // x - (x - y) => y, and -1 - x => ~x
  if (subtrahend->opcode == IR_SUBTRACT && subtrahend->operands[0] == left)
    return subtrahend->operands[1];
  if (is_integer(simplifier, left, &a) && a == -1)
    return build_unary(&simplifier->builder, IR_NOT, right);
  // Constants move outward, as they do in a sum.
  if (difference->type == IR_I32 && difference->flags & FLAG_NO_OVERFLOW)
    return 0;
  if (is_private_sum(simplifier, left, &x, &a))
    return with_constant(simplifier, IR_ADD, binary(simplifier, IR_SUBTRACT, x, right), a);
  if (is_private_sum(simplifier, right, &x, &a))
    return with_constant(simplifier, IR_ADD, binary(simplifier, IR_SUBTRACT, left, x),
                         -(uint64_t)a);
  return 0;
}

// Constants move to the outermost offset, where a load or store takes them in.
static Value simplify_offset(Simplifier *simplifier, const Instruction *offset) {
  Value pointer = offset->operands[0], bytes = offset->operands[1], x;
  int64_t a, b;
  if (matches(simplifier, pointer, IR_OFFSET, &x, &a)) {
    if (is_integer(simplifier, bytes, &b))
      return with_constant(simplifier, IR_OFFSET, x, (uint64_t)a + b);
    if (has_one_use(simplifier, pointer) || !peek(simplifier, x)->block)
      return with_constant(simplifier, IR_OFFSET, binary(simplifier, IR_OFFSET, x, bytes), a);
  }
  if (matches(simplifier, bytes, IR_ADD, &x, &a) && fits_int32(a) &&
      (has_one_use(simplifier, bytes) || peek(simplifier, x)->opcode == IR_SHIFT_LEFT))
    return with_constant(simplifier, IR_OFFSET, binary(simplifier, IR_OFFSET, pointer, x), a);
  // Arithmetic on a null or other constant pointer is really on integers.
  return peek(simplifier, pointer)->opcode == IR_CONSTANT
             ? binary(simplifier, IR_ADD, bytes, pointer)
             : 0;
}

static Value simplify_multiply(Simplifier *simplifier, const Instruction *product) {
  Value left = product->operands[0], x;
  int64_t factor, a;
  if (!is_integer(simplifier, product->operands[1], &factor))
    return 0;
  uint64_t bits = factor & ir_mask(product->type);
  if (factor == -1)
    return build_unary(&simplifier->builder, IR_NEGATE, left);
  if (matches(simplifier, left, IR_MULTIPLY, &x, &a))
    return with_constant(simplifier, IR_MULTIPLY, x, bits * a);
  // (x / a) * a => x, if the division is exact, as that in a difference of pointers is.
  if (matches(simplifier, left, IR_SDIVIDE, &x, &a) && a == factor &&
      peek(simplifier, left)->flags & FLAG_EXACT)
    return x;
  if (is_power_of_two(bits))
    return build_flagged(&simplifier->builder, IR_SHIFT_LEFT, factor > 0 ? product->flags : 0, left,
                         constant(simplifier, IR_I32, floor_log2(bits)));
  // (x + a) * b => x * b + a * b
  if (product->type == IR_I64 && is_private_sum(simplifier, left, &x, &a))
    return with_constant(simplifier, IR_ADD, with_constant(simplifier, IR_MULTIPLY, x, bits),
                         bits * a);
  return 0;
}

static Value simplify_signed_division(Simplifier *simplifier, const Instruction *division,
                                      Knowledge divisor) {
  Value left = division->operands[0], x;
  int64_t a;
  if (divisor.least != divisor.greatest)
    return 0;
  if (is_power_of_two(divisor.ones) && division->flags & FLAG_EXACT && divisor.least > 0)
    return build_flagged(&simplifier->builder, IR_SSHIFT_RIGHT, FLAG_EXACT, left,
                         constant(simplifier, IR_I32, floor_log2(divisor.ones)));
  // (x * a) / a => x
  if (division->opcode == IR_SDIVIDE && matches(simplifier, left, IR_MULTIPLY, &x, &a) &&
      a == divisor.least && peek(simplifier, left)->flags & FLAG_NO_OVERFLOW && a)
    return x;
  if (divisor.least != -1)
    return 0;
  return division->opcode == IR_SREMAINDER ? constant(simplifier, division->type, 0)
                                           : build_unary(&simplifier->builder, IR_NEGATE, left);
}

static Value simplify_unsigned_division(Simplifier *simplifier, const Instruction *division,
                                        Knowledge dividend, Knowledge divisor) {
  Value left = division->operands[0], right = division->operands[1];
  bool is_remainder = division->opcode == IR_UREMAINDER;
  if (divisor.least == divisor.greatest && is_power_of_two(divisor.ones))
    return is_remainder
               ? with_constant(simplifier, IR_AND, left, divisor.ones - 1)
               : with_constant(simplifier, IR_USHIFT_RIGHT, left, floor_log2(divisor.ones));
  // x / (1 << y) => x >> y
  if (equals(simplifier, operand_if(simplifier, right, IR_SHIFT_LEFT), 1))
    return is_remainder
               ? binary(simplifier, IR_AND, left, with_constant(simplifier, IR_ADD, right, -1))
               : binary(simplifier, IR_USHIFT_RIGHT, left, peek(simplifier, right)->operands[1]);
  // The processor divides 32 bits faster than 64.
  if (division->type != IR_I64 || (dividend.ones | divisor.ones) > UINT32_MAX)
    return 0;
  Value low = build_resize(&simplifier->builder, IR_I32, left, false);
  Value narrow = binary(simplifier, division->opcode, low,
                        build_resize(&simplifier->builder, IR_I32, right, false));
  return build_resize(&simplifier->builder, IR_I64, narrow, false);
}

static Value simplify_division(Simplifier *simplifier, const Instruction *division) {
  Value left = division->operands[0], right = division->operands[1];
  bool is_signed = division->opcode == IR_SDIVIDE || division->opcode == IR_SREMAINDER;
  bool is_remainder = division->opcode >= IR_SREMAINDER;
  Knowledge dividend = knowledge_of(simplifier, left), divisor = knowledge_of(simplifier, right);
  Value simpler = is_signed ? simplify_signed_division(simplifier, division, divisor) : 0;
  if (simpler)
    return simpler;
  bool is_positive = dividend.least >= 0 && divisor.least >= 0;
  if (is_positive && dividend.greatest < divisor.least)
    return is_remainder ? left : constant(simplifier, division->type, 0);
  if (!is_signed)
    return simplify_unsigned_division(simplifier, division, dividend, divisor);
  // Without a sign, there is no rounding toward zero to make up for.
  return is_positive && !(division->flags & FLAG_EXACT)
             ? binary(simplifier, is_remainder ? IR_UREMAINDER : IR_UDIVIDE, left, right)
             : 0;
}

static Value simplify_extreme(Simplifier *simplifier, const Instruction *extreme) {
  bool is_minimum = extreme->opcode == IR_SMINIMUM || extreme->opcode == IR_UMINIMUM;
  Condition outcomes = possible_outcomes(simplifier, extreme->operands[0], extreme->operands[1],
                                         extreme->opcode >= IR_UMINIMUM);
  if (!(outcomes & IF_GREATER))
    return extreme->operands[!is_minimum];
  return outcomes & IF_LESS ? 0 : extreme->operands[is_minimum];
}

Value simplify_arithmetic(Simplifier *simplifier, const Instruction *instruction) {
  const Instruction *operand = peek(simplifier, instruction->operands[0]);
  switch (instruction->opcode) {
  case IR_ADD:
    return simplify_add(simplifier, instruction);
  case IR_SUBTRACT:
    return simplify_subtract(simplifier, instruction);
  case IR_OFFSET:
    return simplify_offset(simplifier, instruction);
  case IR_MULTIPLY:
    return simplify_multiply(simplifier, instruction);
  case IR_SDIVIDE ... IR_UREMAINDER:
    return simplify_division(simplifier, instruction);
  case IR_SMINIMUM ... IR_UMAXIMUM:
    return simplify_extreme(simplifier, instruction);
  case IR_NEGATE:
    if (operand->opcode == IR_SUBTRACT && has_one_use(simplifier, instruction->operands[0]))
      return binary(simplifier, IR_SUBTRACT, operand->operands[1], operand->operands[0]);
    return operand_if(simplifier, instruction->operands[0], IR_NEGATE);
  default:
    return 0;
  }
}
