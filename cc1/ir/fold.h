// The one constant folder, for the front end and the optimiser. It works on scalars.
#pragma once

#include "cc1/ir/ir.h"

#include <bits/floatn.h>

// An integer is kept sign-extended from its type, whether C calls it signed or not. A float is kept
// as an IR_F128, which holds every other type's values exactly.
typedef union {
  Uint128 bits;
  _Float128 real;
} Constant;

static inline Constant integer_constant(IrType type, Uint128 bits) {
  unsigned unused = 128 - ir_bits(type);
  return (Constant){.bits = (Uint128)((Int128)(bits << unused) >> unused)};
}

static inline Uint128 unsigned_bits(IrType type, Constant constant) {
  return constant.bits & ~(Uint128)0 >> (128 - ir_bits(type));
}

// Rounds to the type.
Constant real_constant(IrType type, _Float128 real);

// `type` is that of the first operand. These return false only for an operation that has no
// result: an integer division by zero, or an opcode that is not arithmetic. A shift by the width or
// more shifts everything out, and a float too large for an integer gives the nearest.
bool fold_unary(Opcode opcode, IrType type, Constant operand, Constant *result);
bool fold_binary(Opcode opcode, IrType type, Constant left, Constant right, Constant *result);
bool fold_comparison(Condition condition, IrType type, Constant left, Constant right);
Constant fold_conversion(Opcode opcode, IrType from, IrType to, Constant operand);

// Between a constant and its ir_size bytes in memory. A NaN keeps its payload, signalling or not.
void encode_constant(IrType type, Constant constant, void *bytes);
Constant decode_constant(IrType type, const void *bytes);

// Between a constant and an IR_CONSTANT.
Value constant_value(IrFunction *function, IrType type, Constant constant);
Constant constant_of(const Instruction *instruction);

// The constant that a pure instruction gives if all of its operands are constants; otherwise 0.
Value fold_instruction(IrFunction *function, const Instruction *instruction);
