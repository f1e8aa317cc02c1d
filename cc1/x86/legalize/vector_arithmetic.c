// Builds the arithmetic on integer lanes that x86 lacks out of that which it has.
#include "cc1/x86/legalize/vectors.h"

static int64_t sign_bit(IrType type) {
  return (int64_t)((uint64_t)1 << (ir_bits(ir_element(type)) - 1));
}

// ---- Products ----

// The 64-bit products of the lower halves of each 64 bits.
static Value multiply_lower_halves(Builder *builder, Value left, Value right) {
  bool is_wide = ir_size(type_of_value(builder->function, left)) == 32;
  return use_intrinsic(builder, is_wide ? "pmuludq256" : "pmuludq128", IR_I64,
                       (Value[]){left, right});
}

// Treats neighbouring lanes as one of type `pair`, and moves the upper into the lower's place.
static Value upper_halves(Builder *builder, IrType pair, Value vector) {
  return build_with_integer(builder, IR_USHIFT_RIGHT, as_lanes(builder, pair, vector),
                            ir_bits(pair) / 2);
}

static Value multiply_8(Builder *builder, Value left, Value right) {
  left = as_lanes(builder, IR_I16, left);
  right = as_lanes(builder, IR_I16, right);
  Value even =
      build_with_integer(builder, IR_AND, build_binary(builder, IR_MULTIPLY, left, right), 0xff);
  Value odd = upper_halves(builder, IR_I16, left);
  odd = build_binary(builder, IR_MULTIPLY, odd, build_with_integer(builder, IR_AND, right, ~0xff));
  return as_lanes(builder, IR_I8, build_binary(builder, IR_OR, even, odd));
}

static Value multiply_32(Builder *builder, Value left, Value right) {
  Value even = as_lanes(builder, IR_I32, multiply_lower_halves(builder, left, right));
  left = upper_halves(builder, IR_I64, left);
  right = upper_halves(builder, IR_I64, right);
  Value odd = as_lanes(builder, IR_I32, multiply_lower_halves(builder, left, right));
  Value all = build_shuffle(builder, even, odd, (uint8_t[]){0, 2, 4, 6});
  return build_shuffle(builder, all, all, (uint8_t[]){0, 2, 1, 3});
}

static Value multiply_64(Builder *builder, Value left, Value right) {
  Value middle = multiply_lower_halves(builder, upper_halves(builder, IR_I64, left), right);
  middle = build_binary(builder, IR_ADD, middle,
                        multiply_lower_halves(builder, left, upper_halves(builder, IR_I64, right)));
  middle = build_with_integer(builder, IR_SHIFT_LEFT, middle, 32);
  return build_binary(builder, IR_ADD, middle, multiply_lower_halves(builder, left, right));
}

// ---- Shifts ----

// The scalar that a vector has in every lane, if that is plain to see; otherwise 0.
static Value common_lane(Builder *builder, Value vector) {
  const Instruction *source = instruction_at(builder->function, vector);
  if (source->opcode != IR_CONSTANT)
    return source->opcode == IR_SPLAT ? source->operands[0] : 0;
  unsigned lane_size = ir_size(ir_element(source->type));
  return memcmp(source->bytes, source->bytes + lane_size, ir_size(source->type) - lane_size) == 0
             ? build_extract(builder, vector, 0)
             : 0;
}

// Shifts pairs of bytes, and clears the bits that crossed from one to the other.
static Value shift_bytes(Builder *builder, Opcode opcode, Value vector, Value count) {
  IrType type = type_of_value(builder->function, vector);
  Value kept = build_binary(builder, opcode, integer_value(builder->function, IR_I8, -1), count);
  Value shifted = build_binary(builder, opcode, as_lanes(builder, IR_I16, vector), count);
  shifted = as_lanes(builder, IR_I8, shifted);
  return build_binary(builder, IR_AND, shifted, build_conversion(builder, IR_SPLAT, type, kept));
}

// After an unsigned shift, flipping the sign bit and subtracting it spreads it upward.
static Value shift_with_sign(Builder *builder, Value vector, Value count) {
  IrType type = type_of_value(builder->function, vector);
  Value signs =
      build_with_integer(builder, IR_OR, zero_value(builder->function, type), sign_bit(type));
  signs = build_binary(builder, IR_USHIFT_RIGHT, signs, count);
  Value shifted = build_binary(builder, IR_USHIFT_RIGHT, vector, count);
  return build_binary(builder, IR_SUBTRACT, build_binary(builder, IR_XOR, shifted, signs), signs);
}

static Value expand_shift(Builder *builder, const Instruction *shift) {
  Value vector = shift->operands[0], count = shift->operands[1];
  IrType element = ir_element(shift->type);
  if (ir_is_vector(type_of_value(builder->function, count))) {
    Value common = common_lane(builder, count);
    if (common)
      return build_binary(builder, shift->opcode, vector, common);
    return element == IR_I64 && may_build_with(builder, FEATURE_AVX2)
               ? shift_with_sign(builder, vector, count)
               : 0;
  }
  return shift->opcode == IR_SSHIFT_RIGHT ? shift_with_sign(builder, vector, count)
                                          : shift_bytes(builder, shift->opcode, vector, count);
}

// ---- Comparisons ----

static Value compare_64_for_equality(Builder *builder, Value left, Value right) {
  left = as_lanes(builder, IR_I32, left);
  Value halves = build_compare(builder, IF_EQUAL, left, as_lanes(builder, IR_I32, right));
  Value swapped = build_shuffle(builder, halves, halves, (uint8_t[]){1, 0, 3, 2});
  return as_lanes(builder, IR_I64, build_binary(builder, IR_AND, halves, swapped));
}

// x86 compares integer lanes only for equal and for signed greater.
static Value expand_comparison(Builder *builder, const Instruction *comparison) {
  Value left = comparison->operands[0], right = comparison->operands[1];
  IrType type = comparison->type;
  Condition condition = comparison->condition;
  if (condition == IF_LESS || condition == IF_GREATER)
    return 0;
  if (condition == IF_EQUAL)
    return compare_64_for_equality(builder, left, right);
  if (condition & IF_UNSIGNED) {
    left = build_with_integer(builder, IR_XOR, left, sign_bit(type));
    return build_compare(builder, condition & ~IF_UNSIGNED, left,
                         build_with_integer(builder, IR_XOR, right, sign_bit(type)));
  }
  return build_unary(builder, IR_NOT,
                     build_compare(builder, negate_condition(condition, type), left, right));
}

static Value expand_extreme(Builder *builder, Opcode opcode, Value left, Value right) {
  static const Condition takes_left[] = {IF_LESS, IF_GREATER, IF_BELOW, IF_ABOVE};
  return choose_bits(builder, build_compare(builder, takes_left[opcode - IR_SMINIMUM], left, right),
                     left, right);
}

Value expand_vector_arithmetic(Builder *builder, const Instruction *instruction) {
  Value left = instruction->operands[0], right = instruction->operands[1];
  IrType element = ir_element(instruction->type);
  switch (instruction->opcode) {
  case IR_MULTIPLY:
    return element == IR_I8    ? multiply_8(builder, left, right)
           : element == IR_I32 ? multiply_32(builder, left, right)
                               : multiply_64(builder, left, right);
  case IR_SHIFT_LEFT ... IR_SSHIFT_RIGHT:
    return expand_shift(builder, instruction);
  case IR_SMINIMUM ... IR_UMAXIMUM:
    return expand_extreme(builder, instruction->opcode, left, right);
  case IR_COMPARE:
    return expand_comparison(builder, instruction);
  default:
    return 0;
  }
}
