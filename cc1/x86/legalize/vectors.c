// Rewrites the vector operations that the target lacks: into others, or else lane by lane.
#include "cc1/x86/legalize/vectors.h"

#include "cc1/x86/intrinsics/intrinsics.h"

Value use_intrinsic(Builder *builder, const char *name, IrType element, const Value *arguments) {
  return as_lanes(builder, element,
                  build_intrinsic(builder, find_intrinsic(text_of(name)), arguments));
}

Value choose_bits(Builder *builder, Value mask, Value if_set, Value if_clear) {
  IrType element = ir_element(type_of_value(builder->function, if_set));
  IrType bits = ir_element(type_of_value(builder->function, mask));
  if_set = as_lanes(builder, bits, if_set);
  if_clear = as_lanes(builder, bits, if_clear);
  Value changes =
      build_binary(builder, IR_AND, build_binary(builder, IR_XOR, if_set, if_clear), mask);
  return as_lanes(builder, element, build_binary(builder, IR_XOR, changes, if_clear));
}

// ---- The last resort ----

static Access lane_access(IrType type, unsigned lane) {
  return (Access){.offset = (int32_t)(lane * ir_size(ir_element(type)))};
}

static Value new_vector_slot(Builder *builder, IrType type) {
  return new_slot(builder->function, ir_size(type), STACK_ALIGN_LOG2);
}

static Value stored_in_slot(Builder *builder, Value vector) {
  Value slot = new_vector_slot(builder, type_of_value(builder->function, vector));
  build_store(builder, slot, vector, (Access){.align_log2 = STACK_ALIGN_LOG2});
  return slot;
}

// An operand that is a scalar stands for each lane.
static Value read_lane(Builder *builder, Value operand, Value slot, unsigned lane) {
  IrType type = type_of_value(builder->function, operand);
  return ir_is_vector(type) ? build_load(builder, ir_element(type), slot, lane_access(type, lane))
                            : operand;
}

static Value compute_lane(Builder *builder, const Instruction *instruction, const Value *slots,
                          unsigned lane) {
  const Value *operands = instruction->operands;
  IrType element = ir_element(instruction->type);
  if (instruction->opcode == IR_SPLAT)
    return operands[0];
  if (instruction->opcode == IR_SHUFFLE) {
    unsigned lanes = ir_lanes(instruction->type);
    unsigned chosen = shuffled_lane(builder->function, instruction, lane);
    return read_lane(builder, operands[chosen / lanes], slots[chosen / lanes], chosen % lanes);
  }
  Instruction scalar = *instruction;
  scalar.type = instruction->opcode == IR_COMPARE ? IR_I32 : element;
  for (unsigned i = 0; i < instruction->operand_count; i++)
    scalar.operands[i] = read_lane(builder, operands[i], slots[i], lane);
  Value result = build_instruction(builder, scalar);
  if (instruction->opcode == IR_COMPARE)
    return build_unary(builder, IR_NEGATE, build_resize(builder, element, result, false));
  return result;
}

static Value lane_by_lane(Builder *builder, const Instruction *instruction) {
  Value slots[3] = {0};
  for (unsigned i = 0; i < MIN(instruction->operand_count, 2); i++)
    if (ir_is_vector(type_of_value(builder->function, instruction->operands[i])))
      slots[i] = stored_in_slot(builder, instruction->operands[i]);
  Value result = new_vector_slot(builder, instruction->type);
  for (unsigned lane = 0; lane < ir_lanes(instruction->type); lane++)
    build_store(builder, result, compute_lane(builder, instruction, slots, lane),
                lane_access(instruction->type, lane));
  return build_load(builder, instruction->type, result, (Access){.align_log2 = STACK_ALIGN_LOG2});
}

static Value through_memory(Builder *builder, const Instruction *instruction) {
  Value operand = instruction->operands[0];
  IrType type = instruction->type;
  switch (instruction->opcode) {
  case IR_BITCAST:
    return build_load(builder, type, stored_in_slot(builder, operand), (Access){0});
  case IR_EXTRACT:
    return read_lane(builder, operand, stored_in_slot(builder, operand), instruction->index);
  case IR_INSERT: {
    Value slot = stored_in_slot(builder, operand);
    build_store(builder, slot, instruction->operands[1], lane_access(type, instruction->index));
    return build_load(builder, type, slot, (Access){.align_log2 = STACK_ALIGN_LOG2});
  }
  default:
    return lane_by_lane(builder, instruction);
  }
}

// ---- Better ways ----

// AVX has registers of 32 bytes, but until AVX2 computes with integers only in 16.
static Value half_by_half(Builder *builder, const Instruction *instruction) {
  Value halves[2];
  for (unsigned half = 0; half < 2; half++) {
    Instruction narrow = *instruction;
    narrow.type = ir_vector_of(ir_element(instruction->type), 16);
    for (unsigned i = 0; i < narrow.operand_count; i++)
      if (ir_is_vector(type_of_value(builder->function, narrow.operands[i])))
        narrow.operands[i] = half_of(builder, narrow.operands[i], half);
    halves[half] =
        half && instruction->opcode == IR_SPLAT ? halves[0] : build_instruction(builder, narrow);
  }
  return join_halves(builder, halves[0], halves[1]);
}

// Keeps the lower half of each lane of a 32-byte vector.
static Value truncate(Builder *builder, IrType type, Value vector) {
  uint8_t lanes[16];
  for (unsigned lane = 0; lane < ir_lanes(type); lane++)
    lanes[lane] = 2 * lane;
  vector = as_lanes(builder, ir_element(type), vector);
  Value low = half_of(builder, vector, 0);
  return build_shuffle(builder, low, half_of(builder, vector, 1), lanes);
}

// Between 16 bytes and 32.
static Value expand_conversion(Builder *builder, const Instruction *conversion) {
  // clang-format off
  static const struct {
    Opcode opcode;
    IrType from;
    Feature feature;
    const char *intrinsic;
  } rules[] = {
    {IR_ZERO_EXTEND,     IR_I8,  FEATURE_AVX2, "pmovzxbw256"},
    {IR_ZERO_EXTEND,     IR_I16, FEATURE_AVX2, "pmovzxwd256"},
    {IR_ZERO_EXTEND,     IR_I32, FEATURE_AVX2, "pmovzxdq256"},
    {IR_SIGN_EXTEND,     IR_I8,  FEATURE_AVX2, "pmovsxbw256"},
    {IR_SIGN_EXTEND,     IR_I16, FEATURE_AVX2, "pmovsxwd256"},
    {IR_SIGN_EXTEND,     IR_I32, FEATURE_AVX2, "pmovsxdq256"},
    {IR_SIGNED_TO_FLOAT, IR_I32, FEATURE_AVX,  "cvtdq2pd256"},
    {IR_FLOAT_TO_SIGNED, IR_F64, FEATURE_AVX,  "cvttpd2dq256"},
    {IR_FLOAT_TO_FLOAT,  IR_F32, FEATURE_AVX,  "cvtps2pd256"},
    {IR_FLOAT_TO_FLOAT,  IR_F64, FEATURE_AVX,  "cvtpd2ps256"},
  };
  // clang-format on
  IrType from = type_of_value(builder->function, conversion->operands[0]);
  IrType element = ir_element(conversion->type);
  if (ir_size(from) + ir_size(conversion->type) != 16 + 32)
    return 0;
  if (conversion->opcode == IR_TRUNCATE)
    return truncate(builder, conversion->type, conversion->operands[0]);
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (rules[i].opcode == conversion->opcode && rules[i].from == ir_element(from) &&
        may_build_with(builder, rules[i].feature))
      return use_intrinsic(builder, rules[i].intrinsic, element, conversion->operands);
  return 0;
}

static Value in_registers(Builder *builder, const Instruction *instruction) {
  Value operand = instruction->operands[0];
  IrType type = instruction->type, from = type_of_value(builder->function, operand);
  if (ir_element(type) == IR_F16 || ir_element(from) == IR_F16)
    return 0;
  switch (instruction->opcode) {
  case IR_NEGATE:
    return build_binary(builder, IR_SUBTRACT, zero_value(builder->function, type), operand);
  case IR_NOT:
    return build_with_integer(builder, IR_XOR, operand, -1);
  case IR_BITCAST:
    return 0;
  case IR_TRUNCATE ... IR_FLOAT_TO_FLOAT:
    return expand_conversion(builder, instruction);
  case IR_SHUFFLE:
    return expand_shuffle(builder, instruction);
  case IR_INSERT:
    return expand_insert(builder, instruction);
  case IR_EXTRACT:
    return ir_size(from) == 32 ? build_extract(builder, half_of(builder, operand, 1),
                                               instruction->index - ir_lanes(from) / 2)
                               : 0;
  default:
    if (ir_size(type) == 32 && !may_build_with(builder, FEATURE_AVX2))
      return half_by_half(builder, instruction);
    return ir_size(type) <= 32 && ir_is_integer(ir_element(from))
               ? expand_vector_arithmetic(builder, instruction)
               : 0;
  }
}

Value expand_vector_operation(Builder *builder, const Instruction *instruction) {
  Value result = in_registers(builder, instruction);
  return result ? result : through_memory(builder, instruction);
}
