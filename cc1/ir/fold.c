// The one constant folder, for the front end and the optimiser.
#include "cc1/ir/fold.h"

#include "cc1/code_options.h"
#include "cc1/ir/float_formats.h"

#include <math.h>

// ---- Arithmetic ----

static bool fold_float_unary(Opcode opcode, IrType type, Constant operand, Constant *result) {
  if (opcode == IR_FNEGATE)
    result->bits = operand.bits ^ QUAD_SIGN;
  else if (opcode == IR_FABSOLUTE)
    result->bits = operand.bits & ~QUAD_SIGN;
  else if (opcode == IR_FSQUARE_ROOT)
    result->real = type == IR_F80 ? sqrtl((long double)operand.real)
                                  : real_constant(type, sqrtf128(operand.real)).real;
  else
    return false;
  return true;
}

bool fold_unary(Opcode opcode, IrType type, Constant operand, Constant *result) {
  if (ir_is_float(type))
    return fold_float_unary(opcode, type, operand, result);
  Uint128 bits = unsigned_bits(type, operand);
  uint64_t low = (uint64_t)bits, high = bits >> 64;
  unsigned unused = 128 - ir_bits(type);
  switch (opcode) {
  case IR_NEGATE:
    bits = -bits;
    break;
  case IR_NOT:
    bits = ~bits;
    break;
  case IR_BYTE_SWAP:
    bits = ((Uint128)__builtin_bswap64(low) << 64 | __builtin_bswap64(high)) >> unused;
    break;
  case IR_LEADING_ZEROS:
    bits = leading_zeros(bits) - unused;
    break;
  case IR_TRAILING_ZEROS:
    bits = bits ? 127 - leading_zeros(bits & -bits) : ir_bits(type);
    break;
  case IR_COUNT_ONES:
    bits = __builtin_popcountll(low) + __builtin_popcountll(high);
    break;
  default:
    return false;
  }
  *result = integer_constant(type, bits);
  return true;
}

#define FOUR_OPERATIONS(opcode, a, b)     \
  ((opcode) == IR_FADD        ? (a) + (b) \
   : (opcode) == IR_FSUBTRACT ? (a) - (b) \
   : (opcode) == IR_FMULTIPLY ? (a) * (b) \
                              : (a) / (b))

// Rounding first to 113 bits and then to the type equals rounding once, for every type of at most
// 55 bits. The x87 type has 64, so it is computed in its own right.
static Constant float_arithmetic(Opcode opcode, IrType type, Constant left, Constant right) {
  Constant result = {.real = type == IR_F80 ? FOUR_OPERATIONS(opcode, (long double)left.real,
                                                              (long double)right.real)
                                            : FOUR_OPERATIONS(opcode, left.real, right.real)};
  if (is_nan(result) && !is_nan(left) && !is_nan(right)) // As GCC folds it, 0.0 / 0.0 is positive.
    result.bits &= ~QUAD_SIGN;
  return real_constant(type, result.real);
}

static bool fold_float_binary(Opcode opcode, IrType type, Constant left, Constant right,
                              Constant *result) {
  if (opcode >= IR_FADD && opcode <= IR_FDIVIDE)
    *result = float_arithmetic(opcode, type, left, right);
  else if (opcode == IR_FMINIMUM)
    *result = left.real < right.real ? left : right;
  else if (opcode == IR_FMAXIMUM)
    *result = left.real > right.real ? left : right;
  else if (opcode == IR_FCOPY_SIGN)
    result->bits = (left.bits & ~QUAD_SIGN) | (right.bits & QUAD_SIGN);
  else
    return false;
  return true;
}

static Uint128 fold_shift(Opcode opcode, IrType type, Constant value, Uint128 count) {
  unsigned width = ir_bits(type);
  Uint128 bits = unsigned_bits(type, value);
  if (opcode == IR_ROTATE_LEFT || opcode == IR_ROTATE_RIGHT) {
    unsigned left = (unsigned)(opcode == IR_ROTATE_LEFT ? count : -count) & (width - 1);
    return left ? bits << left | bits >> (width - left) : bits;
  }
  if (opcode == IR_SSHIFT_RIGHT)
    return (Int128)value.bits >> MIN(count, width - 1);
  return count >= width ? 0 : opcode == IR_SHIFT_LEFT ? bits << count : bits >> count;
}

static bool overflows(Opcode opcode, IrType type, Constant left, Constant right) {
  Uint128 a = unsigned_bits(type, left), b = unsigned_bits(type, right);
  if (opcode == IR_UADD_OVERFLOWS || opcode == IR_UMUL_OVERFLOWS)
    return (opcode == IR_UADD_OVERFLOWS ? a + b : a * b) > low_bits(ir_bits(type));
  Uint128 exact = opcode == IR_SADD_OVERFLOWS   ? left.bits + right.bits
                  : opcode == IR_SSUB_OVERFLOWS ? left.bits - right.bits
                                                : left.bits * right.bits;
  return integer_constant(type, exact).bits != exact;
}

static Uint128 fold_integers(Opcode opcode, IrType type, Constant left, Constant right) {
  Uint128 a = unsigned_bits(type, left), b = unsigned_bits(type, right);
  Int128 signed_a = (Int128)left.bits, signed_b = (Int128)right.bits;
  // clang-format off
  switch (opcode) {
  case IR_OFFSET:
  case IR_ADD:            return a + b;
  case IR_SUBTRACT:       return a - b;
  case IR_MULTIPLY:       return a * b;
  case IR_SMULTIPLY_HIGH: return signed_a * signed_b >> ir_bits(type);
  case IR_UMULTIPLY_HIGH: return a * b >> ir_bits(type);
  case IR_SDIVIDE:        return signed_b == -1 ? -a : (Uint128)(signed_a / signed_b);
  case IR_UDIVIDE:        return a / b;
  case IR_SREMAINDER:     return signed_b == -1 ? 0 : signed_a % signed_b;
  case IR_UREMAINDER:     return a % b;
  case IR_AND:            return a & b;
  case IR_OR:             return a | b;
  case IR_XOR:            return a ^ b;
  case IR_SMINIMUM:       return MIN(signed_a, signed_b);
  case IR_SMAXIMUM:       return MAX(signed_a, signed_b);
  case IR_UMINIMUM:       return MIN(a, b);
  case IR_UMAXIMUM:       return MAX(a, b);
  default:                return fold_shift(opcode, type, left, right.bits);
  }
  // clang-format on
}

bool fold_binary(Opcode opcode, IrType type, Constant left, Constant right, Constant *result) {
  if (ir_is_float(type))
    return fold_float_binary(opcode, type, left, right, result);
  if (opcode_table[opcode].traits & TRAIT_MAY_TRAP && !right.bits)
    return false;
  if (is_overflow_test_opcode(opcode))
    result->bits = overflows(opcode, type, left, right);
  else if (opcode == IR_PAIR)
    result->bits = right.bits << 64 | (uint64_t)left.bits;
  else if ((opcode >= IR_ADD && opcode <= IR_UMAXIMUM) || opcode == IR_OFFSET)
    *result = integer_constant(type, fold_integers(opcode, type, left, right));
  else
    return false;
  return true;
}

#define OUTCOME(a, b) \
  ((a) < (b) ? IF_LESS : (a) > (b) ? IF_GREATER : (a) == (b) ? IF_EQUAL : IF_UNORDERED)

bool fold_comparison(Condition condition, IrType type, Constant left, Constant right) {
  if (ir_is_float(type))
    return condition & OUTCOME(left.real, right.real);
  if (condition & IF_UNSIGNED) // Extending the sign keeps the unsigned order too.
    return condition & OUTCOME(left.bits, right.bits);
  return condition & OUTCOME((Int128)left.bits, (Int128)right.bits);
}

// ---- Conversions ----

// The number is rounded twice: to a quad, and then to the type. If the first would drop any bits,
// one kept bit is set in their place, so that the second does not see a false tie.
static Constant float_from_magnitude(IrType type, Uint128 magnitude, bool is_negative) {
  enum { QUAD_PRECISION = QUAD_FRACTION_BITS + 1 };
  Uint128 lost = low_bits(128 - QUAD_PRECISION);
  if (type != IR_F128 && magnitude >> QUAD_PRECISION && magnitude & lost)
    magnitude = (magnitude & ~lost) | (lost + 1);
  return real_constant(type, is_negative ? -(_Float128)magnitude : (_Float128)magnitude);
}

static Constant float_to_integer(IrType type, Constant operand, bool is_signed) {
  Uint128 greatest = low_bits(ir_bits(type) - is_signed);
  _Float128 limit = 2 * (_Float128)((greatest >> 1) + 1);
  if (is_nan(operand) || (!is_signed && operand.real < 0))
    return integer_constant(type, 0);
  if (operand.real >= limit || operand.real <= -limit)
    return integer_constant(type, operand.real > 0 ? greatest : ~greatest);
  return integer_constant(type, is_signed ? (Uint128)(Int128)operand.real : (Uint128)operand.real);
}

Constant fold_conversion(Opcode opcode, IrType from, IrType to, Constant operand) {
  bool is_negative = operand.bits >> 127;
  switch (opcode) {
  case IR_ZERO_EXTEND:
    return integer_constant(to, unsigned_bits(from, operand));
  case IR_SIGNED_TO_FLOAT:
    return float_from_magnitude(to, is_negative ? -operand.bits : operand.bits, is_negative);
  case IR_UNSIGNED_TO_FLOAT:
    return float_from_magnitude(to, unsigned_bits(from, operand), false);
  case IR_FLOAT_TO_SIGNED:
  case IR_FLOAT_TO_UNSIGNED:
    return float_to_integer(to, operand, opcode == IR_FLOAT_TO_SIGNED);
  case IR_FLOAT_TO_FLOAT:
    if (is_nan(operand) && from != to)
      operand.bits |= QUAD_QUIET_BIT;
    return real_constant(to, operand.real);
  case IR_BITCAST: {
    uint8_t bytes[16];
    encode_constant(from, operand, bytes);
    return decode_constant(to, bytes);
  }
  default:
    return integer_constant(to, operand.bits);
  }
}

// ---- Instructions ----

Value constant_value(IrFunction *function, IrType type, Constant constant) {
  if (type <= IR_I64)
    return integer_value(function, type, (int64_t)constant.bits);
  uint8_t bytes[16];
  encode_constant(type, constant, bytes);
  return bytes_value(function, type, bytes);
}

Constant constant_of(const Instruction *instruction) {
  if (instruction->type <= IR_I64)
    return (Constant){.bits = (Uint128)instruction->integer};
  return decode_constant(instruction->type, constant_bytes(instruction));
}

// A scalar stands for each lane.
static Constant lane_of(const Instruction *constant, unsigned lane) {
  if (!ir_is_vector(constant->type))
    return constant_of(constant);
  IrType element = ir_element(constant->type);
  return decode_constant(element, constant->bytes + lane * ir_size(element));
}

static bool fold_lane(const Instruction *instruction, const Instruction *operands[], unsigned lane,
                      Constant *result) {
  Opcode opcode = instruction->opcode;
  IrType type = ir_element(operands[0]->type);
  Constant left = lane_of(operands[0], opcode == IR_EXTRACT ? instruction->index : lane);
  Constant right = instruction->operand_count > 1 ? lane_of(operands[1], lane) : left;
  switch (opcode) {
  case IR_SPLAT:
  case IR_EXTRACT:
  case IR_INSERT:
    *result = opcode == IR_INSERT && lane == instruction->index ? right : left;
    return true;
  case IR_SHUFFLE: {
    unsigned lanes = ir_lanes(instruction->type), chosen = (uint8_t)lane_of(operands[2], lane).bits;
    *result = lane_of(operands[chosen / lanes % 2], chosen % lanes);
    return true;
  }
  case IR_COMPARE: {
    Uint128 holds = fold_comparison(instruction->condition, type, left, right);
    result->bits = ir_is_vector(instruction->type) ? -holds : holds;
    return true;
  }
  case IR_TRUNCATE ... IR_FLOAT_TO_FLOAT:
    *result = fold_conversion(opcode, type, ir_element(instruction->type), left);
    return true;
  default:
    return instruction->operand_count == 1 ? fold_unary(opcode, type, left, result)
                                           : fold_binary(opcode, type, left, right, result);
  }
}

// A program may set the way that these round, or test the exception flags that they raise when they
// give an infinity or a NaN.
static bool must_run(const Instruction *instruction, Constant result) {
  Opcode opcode = instruction->opcode;
  bool computes = (opcode >= IR_FADD && opcode <= IR_FDIVIDE) || opcode == IR_FSQUARE_ROOT;
  bool converts =
      opcode == IR_FLOAT_TO_FLOAT || opcode == IR_SIGNED_TO_FLOAT || opcode == IR_UNSIGNED_TO_FLOAT;
  if (code_options.rounding_math)
    return computes || converts;
  return computes && (result.bits >> QUAD_FRACTION_BITS & QUAD_TOP_EXPONENT) == QUAD_TOP_EXPONENT;
}

Value fold_instruction(IrFunction *function, const Instruction *instruction) {
  if (!has_trait(instruction, TRAIT_PURE) || !instruction->operand_count)
    return 0;
  const Instruction *operands[3];
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    operands[i] = instruction_at(function, instruction->operands[i]);
    if (operands[i]->opcode != IR_CONSTANT)
      return 0;
  }
  IrType type = instruction->type, element = ir_element(type);
  if (instruction->opcode == IR_BITCAST)
    return bytes_value(function, type, constant_bytes(operands[0]));
  if (instruction->opcode == IR_IS_CONSTANT)
    return integer_value(function, type, 1);

  uint8_t bytes[LARGEST_VECTOR];
  for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
    Constant result;
    if (!fold_lane(instruction, operands, lane, &result) || must_run(instruction, result))
      return 0;
    if (!ir_is_vector(type))
      return constant_value(function, type, result);
    encode_constant(element, result, bytes + lane * ir_size(element));
  }
  return bytes_value(function, type, bytes);
}
