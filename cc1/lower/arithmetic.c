// Operations and conversions on single IR values.
#include "cc1/lower/lowering.h"

Value extend_bits(Value value, unsigned width, bool is_unsigned) {
  IrType type = type_of(value);
  unsigned spare = ir_bits(type) - width;
  if (!spare)
    return value;
  if (is_unsigned && width < 64)
    return build_with_integer(&builder, IR_AND, value, (int64_t)(((uint64_t)1 << width) - 1));
  value = build_with_integer(&builder, IR_SHIFT_LEFT, value, spare);
  return build_with_integer(&builder, is_unsigned ? IR_USHIFT_RIGHT : IR_SSHIFT_RIGHT, value,
                            spare);
}

Value eightbyte_of(Value wide, unsigned half) {
  return build_resize(&builder, IR_I64,
                      build_with_integer(&builder, IR_USHIFT_RIGHT, wide, 64 * half), false);
}

Value scale_index(Value index, uint64_t size) {
  if (is_power_of_two(size))
    return build_flagged(&builder, IR_SHIFT_LEFT, FLAG_NO_OVERFLOW, index,
                         number(IR_I32, floor_log2(size)));
  return build_flagged(&builder, IR_MULTIPLY, FLAG_NO_OVERFLOW, index,
                       number(IR_I64, (int64_t)size));
}

// GCC defines what a signed left shift does, so that is not among them.
static bool overflow_is_undefined(ExprKind kind, const Type *type, Value left) {
  return (kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_MULTIPLY ||
          kind == EXPR_NEGATE) &&
         type->kind >= TYPE_INT && is_integer(type) && !type->is_unsigned && !lowered.wraps &&
         !ir_is_vector(type_of(left));
}

Value compute_scalar(ExprKind kind, const Type *type, Value left, Value right) {
  if (is_comparison(kind))
    return build_compare(&builder, condition_for(kind, type), left, right);
  Opcode opcode = opcode_for(kind, type);
  if (!right)
    return normalize(build_unary(&builder, opcode, left), type);
  unsigned flags = overflow_is_undefined(kind, type, left) ? FLAG_NO_OVERFLOW : 0;
  return normalize(build_flagged(&builder, opcode, flags, left, right), type);
}

Value test_nonzero(Operand operand, const Type *type) {
  if (is_complex(type))
    return build_binary(&builder, IR_OR, test_nonzero(operand, type->base),
                        test_nonzero((Operand){.value = operand.imaginary}, type->base));
  return compute_scalar(EXPR_NOT_EQUAL, type, operand.value,
                        zero_value(builder.function, type_of(operand.value)));
}

Value convert_scalar(Value value, const Type *from, const Type *to) {
  IrType type = scalar_ir_type(to);
  if (is_boolean(to) && !is_boolean(from))
    return build_resize(&builder, type, test_nonzero((Operand){.value = value}, from), false);
  if (type != type_of(value))
    value = build_conversion(&builder, conversion_opcode(from, to), type, value);
  return normalize(value, to);
}
