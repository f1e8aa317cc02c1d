// Rewrites the vector operations that the target lacks: into others, or else lane by lane.
#include "cc1/x86/legalize/legalize.h"

#include "cc1/x86/select/select.h"

static Access lane_access(IrType type, unsigned lane) {
  return (Access){.offset = (int32_t)(lane * ir_size(ir_element(type)))};
}

static Value new_vector_slot(Builder *builder, IrType type) {
  return new_slot(builder->function, ir_size(type), 4);
}

static Value stored_in_slot(Builder *builder, Value vector) {
  Value slot = new_vector_slot(builder, type_of_value(builder->function, vector));
  build_store(builder, slot, vector, (Access){.align_log2 = 4});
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
    unsigned chosen =
        instruction_at(builder->function, operands[2])->bytes[lane * ir_size(element)];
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
  return build_load(builder, instruction->type, result, (Access){.align_log2 = 4});
}

// x86 compares integer lanes only for equal and for signed greater.
static Value expand_comparison(Builder *builder, const Instruction *comparison) {
  Value left = comparison->operands[0], right = comparison->operands[1];
  IrType type = type_of_value(builder->function, left);
  Condition condition = comparison->condition;
  if (ir_is_float(ir_element(type)) || condition == IF_EQUAL || condition == IF_LESS ||
      condition == IF_GREATER)
    return lane_by_lane(builder, comparison);
  if (condition & IF_UNSIGNED) {
    int64_t sign = (int64_t)((uint64_t)1 << (ir_bits(ir_element(type)) - 1));
    left = build_with_integer(builder, IR_XOR, left, sign);
    return build_compare(builder, condition & ~IF_UNSIGNED, left,
                         build_with_integer(builder, IR_XOR, right, sign));
  }
  return build_unary(builder, IR_NOT,
                     build_compare(builder, negate_condition(condition, type), left, right));
}

Value expand_vector_operation(Builder *builder, const Instruction *instruction) {
  Value operand = instruction->operands[0];
  IrType type = instruction->type;
  switch (instruction->opcode) {
  case IR_NEGATE:
    return build_binary(builder, IR_SUBTRACT, zero_value(builder->function, type), operand);
  case IR_NOT:
    return build_with_integer(builder, IR_XOR, operand, -1);
  case IR_COMPARE:
    return expand_comparison(builder, instruction);
  case IR_BITCAST:
    return build_load(builder, type, stored_in_slot(builder, operand), (Access){0});
  case IR_EXTRACT:
    return read_lane(builder, operand, stored_in_slot(builder, operand), instruction->index);
  case IR_INSERT: {
    Value slot = stored_in_slot(builder, operand);
    build_store(builder, slot, instruction->operands[1], lane_access(type, instruction->index));
    return build_load(builder, type, slot, (Access){.align_log2 = 4});
  }
  default:
    return lane_by_lane(builder, instruction);
  }
}
