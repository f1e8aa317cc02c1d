// The IR's operation for each of C's.
#include "cc1/front/machine.h"

Opcode opcode_for(ExprKind kind, const Type *type) {
  static const struct {
    Opcode for_signed, for_unsigned, for_floating;
  } opcodes[] = {
      [EXPR_NEGATE] = {IR_NEGATE, IR_NEGATE, IR_FNEGATE},
      [EXPR_COMPLEMENT] = {IR_NOT, IR_NOT},
      [EXPR_MULTIPLY] = {IR_MULTIPLY, IR_MULTIPLY, IR_FMULTIPLY},
      [EXPR_DIVIDE] = {IR_SDIVIDE, IR_UDIVIDE, IR_FDIVIDE},
      [EXPR_REMAINDER] = {IR_SREMAINDER, IR_UREMAINDER},
      [EXPR_ADD] = {IR_ADD, IR_ADD, IR_FADD},
      [EXPR_SUBTRACT] = {IR_SUBTRACT, IR_SUBTRACT, IR_FSUBTRACT},
      [EXPR_SHIFT_LEFT] = {IR_SHIFT_LEFT, IR_SHIFT_LEFT},
      [EXPR_SHIFT_RIGHT] = {IR_SSHIFT_RIGHT, IR_USHIFT_RIGHT},
      [EXPR_BIT_AND] = {IR_AND, IR_AND},
      [EXPR_BIT_XOR] = {IR_XOR, IR_XOR},
      [EXPR_BIT_OR] = {IR_OR, IR_OR},
  };
  return is_floating(type)   ? opcodes[kind].for_floating
         : type->is_unsigned ? opcodes[kind].for_unsigned
                             : opcodes[kind].for_signed;
}

Condition condition_for(ExprKind kind, const Type *type) {
  static const Condition conditions[] = {
      [EXPR_LESS] = IF_LESS,
      [EXPR_GREATER] = IF_GREATER,
      [EXPR_LESS_EQUAL] = IF_LESS_OR_EQUAL,
      [EXPR_GREATER_EQUAL] = IF_GREATER_OR_EQUAL,
      [EXPR_EQUAL] = IF_EQUAL,
      [EXPR_NOT_EQUAL] = IF_NOT_EQUAL,
  };
  if (is_floating(type))
    return conditions[kind] | (kind == EXPR_NOT_EQUAL ? IF_UNORDERED : 0);
  return conditions[kind] | (type->is_unsigned && kind < EXPR_EQUAL ? IF_UNSIGNED : 0);
}

Opcode conversion_opcode(const Type *from, const Type *to) {
  if (is_floating(from) && is_floating(to))
    return IR_FLOAT_TO_FLOAT;
  if (is_floating(from))
    return to->is_unsigned ? IR_FLOAT_TO_UNSIGNED : IR_FLOAT_TO_SIGNED;
  if (is_floating(to))
    return from->is_unsigned ? IR_UNSIGNED_TO_FLOAT : IR_SIGNED_TO_FLOAT;
  if (to->size < from->size)
    return IR_TRUNCATE;
  // As in GCC, a pointer widens as a signed number.
  return from->is_unsigned && !is_pointer(from) ? IR_ZERO_EXTEND : IR_SIGN_EXTEND;
}
