// Divides by a constant by multiplying with its reciprocal, after Granlund and Montgomery (1994).
//
// A division takes tens of cycles and a multiplication three. x / d is x * (2^n / d) / 2^n, and
// with the factor rounded up and n large enough, that is exact for every x. For 32 bits without
// sign:
//
//     x / 10    becomes    (uint64_t)x * 0xcccccccd >> 35
#include "cc1/opt/passes.h"

// floor(x / divisor) is (x * factor) >> shift, for every x of up to so many bits.
typedef struct {
  Uint128 factor;
  unsigned shift;
} Reciprocal;

// The factor is rounded up, and its excess must stay too small to reach the next integer.
static Reciprocal find_reciprocal(uint64_t divisor, unsigned bits, unsigned least_shift) {
  for (unsigned shift = least_shift;; shift++) {
    Uint128 factor = (((Uint128)1 << shift) - 1) / divisor + 1,
            excess = factor * divisor - ((Uint128)1 << shift);
    if (shift >= bits && excess <= (Uint128)1 << (shift - bits))
      return (Reciprocal){factor, shift};
  }
}

static Value shift_right(Builder *builder, Opcode opcode, Value value, unsigned count) {
  return build_with_integer(builder, opcode, value, count);
}

// `x` is an IR_I64 of at most `bits` bits.
static Value divide_unsigned(Builder *builder, Value x, unsigned bits, uint64_t divisor) {
  Reciprocal small = find_reciprocal(divisor, bits, bits);
  if (bits <= 32 && small.factor >> (64 - bits) == 0 && small.shift < 64)
    return shift_right(builder, IR_USHIFT_RIGHT,
                       build_with_integer(builder, IR_MULTIPLY, x, (int64_t)small.factor),
                       small.shift);
  Reciprocal large = find_reciprocal(divisor, bits, 64);
  if (large.factor >> 64 && divisor % 2 == 0) {
    unsigned twos = __builtin_ctzll(divisor);
    return divide_unsigned(builder, shift_right(builder, IR_USHIFT_RIGHT, x, twos), bits - twos,
                           divisor >> twos);
  }
  Value high = build_with_integer(builder, IR_UMULTIPLY_HIGH, x, (int64_t)large.factor);
  if (large.factor >> 64 == 0)
    return shift_right(builder, IR_USHIFT_RIGHT, high, large.shift - 64);
  // The factor's 65th bit adds x once more, which is done in halves so as not to overflow.
  Value half =
      shift_right(builder, IR_USHIFT_RIGHT, build_binary(builder, IR_SUBTRACT, x, high), 1);
  return shift_right(builder, IR_USHIFT_RIGHT, build_binary(builder, IR_ADD, half, high),
                     large.shift - 65);
}

// A shift rounds down, so a negative quotient needs one added.
static Value divide_signed(Builder *builder, Value x, IrType type, uint64_t divisor) {
  unsigned bits = ir_bits(type);
  Value sign = shift_right(builder, IR_SSHIFT_RIGHT, x, bits - 1);
  if (is_power_of_two(divisor)) {
    Value bias =
        shift_right(builder, IR_USHIFT_RIGHT, divisor == 2 ? x : sign, bits - floor_log2(divisor));
    return shift_right(builder, IR_SSHIFT_RIGHT, build_binary(builder, IR_ADD, x, bias),
                       floor_log2(divisor));
  }
  Reciprocal reciprocal = find_reciprocal(divisor, bits - 1, bits);
  int64_t factor = (int64_t)reciprocal.factor;
  Value scaled = build_with_integer(builder, type == IR_I64 ? IR_SMULTIPLY_HIGH : IR_MULTIPLY,
                                    build_resize(builder, IR_I64, x, true), factor);
  if (factor < 0)
    scaled = build_binary(builder, IR_ADD, scaled, x);
  scaled =
      shift_right(builder, IR_SSHIFT_RIGHT, scaled, reciprocal.shift - (type == IR_I64 ? 64 : 0));
  return build_binary(builder, IR_SUBTRACT, build_resize(builder, type, scaled, true), sign);
}

// With no remainder, an odd divisor has an exact inverse modulo 2^64, which Newton's method finds.
static Value divide_exactly(Builder *builder, Value x, uint64_t divisor) {
  unsigned twos = __builtin_ctzll(divisor);
  uint64_t odd = divisor >> twos, inverse = odd;
  for (int round = 0; round < 5; round++)
    inverse *= 2 - odd * inverse;
  return build_with_integer(builder, IR_MULTIPLY, shift_right(builder, IR_SSHIFT_RIGHT, x, twos),
                            (int64_t)inverse);
}

static Value quotient_of(Builder *builder, const Instruction *division, int64_t divisor) {
  Value x = division->operands[0];
  IrType type = division->type;
  uint64_t mask = ir_mask(type);
  if (division->opcode == IR_UDIVIDE || division->opcode == IR_UREMAINDER) {
    // With its top bit set, it goes into x at most once.
    if (divisor < 0)
      return build_resize(builder, type,
                          build_compare(builder, IF_ABOVE_OR_EQUAL, x, division->operands[1]),
                          false);
    return build_resize(
        builder, type,
        divide_unsigned(builder, build_resize(builder, IR_I64, x, false), ir_bits(type), divisor),
        false);
  }
  uint64_t magnitude = (divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor) & mask;
  Value quotient = division->flags & FLAG_EXACT ? divide_exactly(builder, x, magnitude)
                                                : divide_signed(builder, x, type, magnitude);
  return divisor < 0 ? build_unary(builder, IR_NEGATE, quotient) : quotient;
}

static bool divides_by_constant(const IrFunction *function, const Instruction *instruction,
                                int64_t *divisor) {
  return instruction->opcode >= IR_SDIVIDE && instruction->opcode <= IR_UREMAINDER &&
         is_integer_value(function, instruction->operands[1], divisor) &&
         (*divisor < -1 || *divisor > 1);
}

bool expand_divisions(IrFunction *function) {
  if (code_options.for_size)
    return false;
  bool has_changed = false;
  for (Value value = 1, end = function->instructions.count; value < end; value++) {
    Instruction division = *instruction_at(function, value);
    int64_t divisor;
    if (!divides_by_constant(function, &division, &divisor))
      continue;
    Builder builder = builder_before(function, value);
    Value result = quotient_of(&builder, &division, divisor);
    if (division.opcode >= IR_SREMAINDER) // x % d = x - x / d * d
      result = build_binary(&builder, IR_SUBTRACT, division.operands[0],
                            build_binary(&builder, IR_MULTIPLY, result, division.operands[1]));
    replace_value(function, value, result);
    has_changed = true;
  }
  if (has_changed)
    resolve_all_operands(function);
  return has_changed;
}
