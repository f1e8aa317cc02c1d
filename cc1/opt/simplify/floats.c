// Rules for floats.
//
// Few of the laws of arithmetic hold for them: x + 0.0 is not x when x is -0.0, and x * 0.0 is not
// 0.0 when x is a NaN. A rule here gives the same result for every operand.
#include "cc1/opt/simplify/simplifier.h"

#include "cc1/code_options.h"
#include "cc1/ir/float_formats.h"

// The float that a double was made from, or that equals it; otherwise 0.
static Value as_float(Simplifier *simplifier, Value value) {
  const Instruction *instruction = peek(simplifier, value);
  if (instruction->type != IR_F64)
    return 0;
  if (instruction->opcode == IR_CONSTANT) {
    Constant wide = constant_of(instruction), narrow = real_constant(IR_F32, wide.real);
    return narrow.bits == wide.bits ? constant_value(simplifier->function, IR_F32, narrow) : 0;
  }
  Value source = operand_if(simplifier, value, IR_FLOAT_TO_FLOAT);
  return peek(simplifier, source)->type == IR_F32 ? source : 0;
}

// Redoes an operation on doubles with the floats that they were made from.
static Value with_floats(Simplifier *simplifier, Instruction operation) {
  for (unsigned i = 0; i < operation.operand_count; i++)
    if (!(operation.operands[i] = as_float(simplifier, operation.operands[i])))
      return 0;
  operation.type = operation.opcode == IR_COMPARE ? IR_I32 : IR_F32;
  return build_instruction(&simplifier->builder, operation);
}

Value simplify_float_conversion(Simplifier *simplifier, IrType type, Value operand) {
  const Instruction *source = peek(simplifier, operand);
  Value x = operand_if(simplifier, operand, IR_FLOAT_TO_FLOAT);
  if (code_options.signaling_nans) // Each conversion must be left to make them quiet.
    return 0;
  // Widening lost nothing, so it can be skipped.
  if (x && peek(simplifier, x)->type < source->type)
    return build_conversion(&simplifier->builder, IR_FLOAT_TO_FLOAT, type, x);
  // A double has enough bits that rounding twice does no harm to these.
  bool is_basic = source->opcode >= IR_FADD && source->opcode <= IR_FSQUARE_ROOT;
  return type == IR_F32 && is_basic && has_one_use(simplifier, operand)
             ? with_floats(simplifier, *source)
             : 0;
}

Value simplify_float(Simplifier *simplifier, const Instruction *instruction) {
  Builder *builder = &simplifier->builder;
  Value left = instruction->operands[0], x;
  Opcode opcode = instruction->opcode;
  if (opcode == IR_COMPARE)
    return with_floats(simplifier, *instruction);
  if (opcode == IR_FNEGATE)
    return operand_if(simplifier, left, IR_FNEGATE);
  if (opcode > IR_FDIVIDE || code_options.rounding_math || code_options.signaling_nans)
    return 0;
  // x + -y => x - y, and the reverse.
  if (opcode <= IR_FSUBTRACT && (x = operand_if(simplifier, instruction->operands[1], IR_FNEGATE)))
    return build_binary(builder, opcode == IR_FADD ? IR_FSUBTRACT : IR_FADD, left, x);
  if (peek(simplifier, instruction->operands[1])->opcode != IR_CONSTANT)
    return 0;
  Constant right = constant_of(peek(simplifier, instruction->operands[1]));
  // x * 1.0, x / 1.0 and x - 0.0 => x
  if (opcode >= IR_FMULTIPLY ? right.real == 1 : opcode == IR_FSUBTRACT && !right.bits)
    return left;
  if (opcode == IR_FMULTIPLY && right.real == 2)
    return build_binary(builder, IR_FADD, left, left);
  // x / a => x * (1 / a), if a is a power of two, whose inverse is exact.
  bool is_power = !(right.bits & low_bits(QUAD_FRACTION_BITS)) && right.real != 0;
  if (opcode != IR_FDIVIDE || !is_power)
    return 0;
  Constant inverse = real_constant(instruction->type, 1 / right.real);
  return inverse.real * right.real == 1
             ? build_binary(builder, IR_FMULTIPLY, left,
                            constant_value(simplifier->function, instruction->type, inverse))
             : 0;
}
