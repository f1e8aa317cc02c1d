// How C's scalar types and operators correspond to those of the IR. Constant folding and lowering
// both go by this, so that they cannot disagree.
#pragma once

#include "cc1/front/tree.h"

// Of an integer, floating or pointer type.
static inline IrType scalar_ir_type(const Type *type) {
  if (!is_floating(type))
    return ir_integer_of_size(type->size);
  return type->kind == TYPE_FLOAT128 ? IR_F128 : IR_F16 + floor_log2(type->size) - 1;
}

// For EXPR_MULTIPLY to EXPR_BIT_OR, EXPR_NEGATE and EXPR_COMPLEMENT, on operands of `type`.
Opcode opcode_for(ExprKind kind, const Type *type);
Condition condition_for(ExprKind kind, const Type *type);

// Between scalar types, of which `to` is not _Bool.
Opcode conversion_opcode(const Type *from, const Type *to);
