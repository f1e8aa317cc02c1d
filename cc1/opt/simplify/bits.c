// Rules for bitwise operations and shifts.
#include "cc1/opt/simplify/simplifier.h"

enum { DEEPEST_DEMAND = 3 };

Value with_demanded_bits(Simplifier *simplifier, Value value, uint64_t demanded) {
  for (int depth = 0; depth < DEEPEST_DEMAND; depth++) {
    const Instruction *instruction = peek(simplifier, value);
    Value left = instruction->operands[0], right = instruction->operands[1];
    Opcode opcode = instruction->opcode;
    // In a sum, the bits below the demanded ones matter too, as they may carry.
    uint64_t ignored_if_clear =
        opcode == IR_ADD ? UINT64_MAX >> __builtin_clzll(demanded | 1) : demanded;
    int64_t mask;
    if (opcode == IR_AND && is_integer(simplifier, right, &mask) &&
        !(demanded & ~mask & ir_mask(instruction->type)))
      value = left;
    else if (opcode != IR_OR && opcode != IR_XOR && opcode != IR_ADD)
      break;
    else if (!(knowledge_of(simplifier, right).ones & ignored_if_clear))
      value = left;
    else if (!(knowledge_of(simplifier, left).ones & ignored_if_clear))
      value = right;
    else
      break;
  }
  return value;
}

static Value simplify_mask(Simplifier *simplifier, const Instruction *masking, uint64_t mask) {
  Value left = masking->operands[0], x;
  uint64_t ones = knowledge_of(simplifier, left).ones;
  int64_t a;
  if (!(ones & ~mask))
    return left;
  if (matches(simplifier, left, IR_AND, &x, &a))
    return with_constant(simplifier, IR_AND, x, mask & a);
  if ((x = with_demanded_bits(simplifier, left, mask)) != left)
    return with_constant(simplifier, IR_AND, x, mask);
  // (x | a) & b => b, if a has all of b's bits.
  if (matches(simplifier, left, IR_OR, &x, &a) && !(mask & ~a))
    return masking->operands[1];
  // If the mask drops the copies of the sign bit, an extension or a shift need not make them.
  if ((x = operand_if(simplifier, left, IR_SIGN_EXTEND)) &&
      mask <= ir_mask(peek(simplifier, x)->type))
    return with_constant(simplifier, IR_AND,
                         build_resize(&simplifier->builder, masking->type, x, false), mask);
  if (matches(simplifier, left, IR_SSHIFT_RIGHT, &x, &a) && (uint64_t)a < 64 &&
      mask <= ir_mask(masking->type) >> a && has_one_use(simplifier, left))
    return with_constant(simplifier, IR_AND, with_constant(simplifier, IR_USHIFT_RIGHT, x, a),
                         mask);
  return 0;
}

static Value without_count_wrapping(Simplifier *simplifier, Value count, unsigned width) {
  for (;;) {
    Value x;
    int64_t mask;
    Opcode opcode = peek(simplifier, count)->opcode;
    if ((!matches(simplifier, count, IR_AND, &x, &mask) || mask != width - 1) &&
        (opcode < IR_TRUNCATE || opcode > IR_SIGN_EXTEND))
      return count;
    count = x;
  }
}

// Whether the second count is the width less the first.
static bool complements(Simplifier *simplifier, Value first, Value second, unsigned width) {
  int64_t a, b;
  if (is_integer(simplifier, first, &a) && is_integer(simplifier, second, &b))
    return a > 0 && b > 0 && (uint64_t)a + b == width;
  const Instruction *rest = peek(simplifier, without_count_wrapping(simplifier, second, width));
  Value taken = rest->opcode == IR_NEGATE ? rest->operands[0]
                : rest->opcode == IR_SUBTRACT && equals(simplifier, rest->operands[0], width)
                    ? rest->operands[1]
                    : 0;
  return taken && without_count_wrapping(simplifier, taken, width) ==
                      without_count_wrapping(simplifier, first, width);
}

// (x << y) | (x >> (width - y)), the way that C spells a rotation.
static Value as_rotation(Simplifier *simplifier, const Instruction *join) {
  const Instruction *left = peek(simplifier, join->operands[0]),
                    *right = peek(simplifier, join->operands[1]);
  if (left->opcode == IR_USHIFT_RIGHT)
    SWAP(left, right);
  // With a variable count of zero, only `or` gives the value back.
  if (left->opcode != IR_SHIFT_LEFT || right->opcode != IR_USHIFT_RIGHT ||
      left->operands[0] != right->operands[0] ||
      (join->opcode != IR_OR && peek(simplifier, left->operands[1])->block))
    return 0;
  if (complements(simplifier, left->operands[1], right->operands[1], ir_bits(join->type)))
    return build_binary(&simplifier->builder, IR_ROTATE_LEFT, left->operands[0], left->operands[1]);
  if (complements(simplifier, right->operands[1], left->operands[1], ir_bits(join->type)))
    return build_binary(&simplifier->builder, IR_ROTATE_RIGHT, left->operands[0],
                        right->operands[1]);
  return 0;
}

static Value simplify_logic(Simplifier *simplifier, const Instruction *logic) {
  Builder *builder = &simplifier->builder;
  Value left = logic->operands[0], right = logic->operands[1], x, y;
  Opcode opcode = logic->opcode;
  const Instruction *first = peek(simplifier, left), *second = peek(simplifier, right);
  int64_t a, b;
  if (left == right)
    return opcode == IR_XOR ? constant(simplifier, logic->type, 0) : left;
  if (is_integer(simplifier, right, &b)) {
    if (opcode == IR_AND)
      return simplify_mask(simplifier, logic, b & ir_mask(logic->type));
    if (b == -1)
      return opcode == IR_OR ? right : build_unary(builder, IR_NOT, left);
    if (matches(simplifier, left, opcode, &x, &a))
      return with_constant(simplifier, opcode, x, opcode == IR_OR ? a | b : a ^ b);
    // (x < y) ^ 1 => x >= y
    if (opcode == IR_XOR && b == 1 && first->opcode == IR_COMPARE)
      return build_compare(
          builder, negate_condition(first->condition, peek(simplifier, first->operands[0])->type),
          first->operands[0], first->operands[1]);
    return opcode == IR_OR && (x = with_demanded_bits(simplifier, left, ~b)) != left
               ? with_constant(simplifier, IR_OR, x, b)
               : 0;
  }
  // (x & a) | (x & b) => x & (a | b), and likewise for the other two.
  if (matches(simplifier, left, IR_AND, &x, &a) && matches(simplifier, right, IR_AND, &y, &b) &&
      x == y)
    return with_constant(simplifier, IR_AND, x,
                         opcode == IR_AND  ? a & b
                         : opcode == IR_OR ? a | b
                                           : a ^ b);
  // (x ^ y) ^ y => x
  if (opcode == IR_XOR && first->opcode == IR_XOR &&
      (first->operands[0] == right || first->operands[1] == right))
    return first->operands[first->operands[0] == right];
  // ~x & ~y => ~(x | y), and the reverse.
  if (first->opcode == IR_NOT && second->opcode == IR_NOT && opcode != IR_XOR &&
      has_one_use(simplifier, left) && has_one_use(simplifier, right))
    return build_unary(builder, IR_NOT,
                       build_binary(builder, opcode == IR_AND ? IR_OR : IR_AND, first->operands[0],
                                    second->operands[0]));
  return opcode == IR_AND ? 0 : as_rotation(simplifier, logic);
}

// (x << inner) >> outer and its like, as one shift and a mask.
static Value join_opposite_shifts(Simplifier *simplifier, Value x, int64_t net_left,
                                  uint64_t mask) {
  Value moved = with_constant(simplifier, net_left >= 0 ? IR_SHIFT_LEFT : IR_USHIFT_RIGHT, x,
                              net_left >= 0 ? net_left : -net_left);
  return with_constant(simplifier, IR_AND, moved, mask);
}

static Value simplify_left_shift(Simplifier *simplifier, const Instruction *shift, int64_t count) {
  Value left = shift->operands[0], x;
  const Instruction *inner = peek(simplifier, left);
  uint64_t mask = ir_mask(shift->type);
  int64_t a;
  // (x >> a) << b => x << (b - a) if no bits were lost, and (x >> a) << a => x & mask
  if (matches(simplifier, left, IR_SSHIFT_RIGHT, &x, &a) && inner->flags & FLAG_EXACT &&
      a <= count && a > 0)
    return with_constant(simplifier, IR_SHIFT_LEFT, x, count - a);
  if ((matches(simplifier, left, IR_USHIFT_RIGHT, &x, &a) ||
       matches(simplifier, left, IR_SSHIFT_RIGHT, &x, &a)) &&
      a == count && fits_int32((int64_t)(UINT64_MAX << count)))
    return with_constant(simplifier, IR_AND, x, mask << count);
  // (x * a) << b => x * (a << b), unless an address can do the shift for free.
  if (matches(simplifier, left, IR_MULTIPLY, &x, &a) && has_one_use(simplifier, left) && count > 3)
    return with_constant(simplifier, IR_MULTIPLY, x, (uint64_t)a << count);
  // (x + a) << b => (x << b) + (a << b)
  if (shift->type == IR_I64 && matches(simplifier, left, IR_ADD, &x, &a) &&
      fits_int32((int64_t)((uint64_t)a << count)) && has_one_use(simplifier, left))
    return with_constant(simplifier, IR_ADD, with_constant(simplifier, IR_SHIFT_LEFT, x, count),
                         (uint64_t)a << count);
  return (x = with_demanded_bits(simplifier, left, mask >> count)) != left
             ? with_constant(simplifier, IR_SHIFT_LEFT, x, count)
             : 0;
}

static Value simplify_right_shift(Simplifier *simplifier, const Instruction *shift, int64_t count) {
  Value left = shift->operands[0], x;
  unsigned width = ir_bits(shift->type), kept = width - count;
  uint64_t mask = ir_mask(shift->type);
  int64_t a;
  if (matches(simplifier, left, IR_SHIFT_LEFT, &x, &a) && (uint64_t)a < width) {
    if (shift->opcode == IR_USHIFT_RIGHT && (mask >> count <= UINT32_MAX) &&
        (a == count || has_one_use(simplifier, left)))
      return join_opposite_shifts(simplifier, x, a - count, mask >> count);
    // (x << a) >> a is x if nothing overflowed, and otherwise extends the sign of its low bits.
    if (shift->opcode == IR_SSHIFT_RIGHT && a == count &&
        peek(simplifier, left)->flags & FLAG_NO_OVERFLOW)
      return x;
    if (shift->opcode == IR_SSHIFT_RIGHT && a == count && kept >= 8 && is_power_of_two(kept))
      return build_resize(
          &simplifier->builder, shift->type,
          build_resize(&simplifier->builder, ir_integer_of_size(kept / 8), x, false), true);
  }
  x = with_demanded_bits(simplifier, left, mask & mask << count);
  return x != left ? with_constant(simplifier, shift->opcode, x, count) : 0;
}

static Value simplify_shift(Simplifier *simplifier, const Instruction *shift) {
  Value left = shift->operands[0], x;
  unsigned width = ir_bits(shift->type);
  int64_t count, a;
  if (shift->opcode == IR_SSHIFT_RIGHT && is_not_negative(simplifier, left))
    return build_binary(&simplifier->builder, IR_USHIFT_RIGHT, left, shift->operands[1]);
  if (!is_integer(simplifier, shift->operands[1], &count) || (uint64_t)count >= width)
    return 0;
  if (peek(simplifier, shift->operands[1])->type != IR_I32) // So that equal shifts look alike.
    return build_flagged(&simplifier->builder, shift->opcode, shift->flags, left,
                         constant(simplifier, IR_I32, count));
  // (x << a) << b => x << (a + b)
  if (matches(simplifier, left, shift->opcode, &x, &a) && (uint64_t)a < width) {
    if (a + count >= width && shift->opcode != IR_SSHIFT_RIGHT)
      return constant(simplifier, shift->type, 0);
    return with_constant(simplifier, shift->opcode, x, MIN(a + count, width - 1));
  }
  return (shift->opcode == IR_SHIFT_LEFT ? simplify_left_shift
                                         : simplify_right_shift)(simplifier, shift, count);
}

Value simplify_bits(Simplifier *simplifier, const Instruction *instruction) {
  switch (instruction->opcode) {
  case IR_AND ... IR_XOR:
    return simplify_logic(simplifier, instruction);
  case IR_SHIFT_LEFT ... IR_SSHIFT_RIGHT:
    return simplify_shift(simplifier, instruction);
  case IR_NOT:
  case IR_BYTE_SWAP:
    return operand_if(simplifier, instruction->operands[0], instruction->opcode);
  case IR_ADD:
    return as_rotation(simplifier, instruction);
  default:
    return 0;
  }
}
