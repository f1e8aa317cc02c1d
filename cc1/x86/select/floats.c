// Selects arithmetic on floats in SSE registers, and conversions to and from them.
#include "cc1/x86/select/selector.h"

#include "common/base/message.h"

// The type on which bitwise instructions work.
static IrType packed_type(IrType type) {
  if (ir_is_vector(type))
    return type;
  return ir_vector_of(type == IR_F64 ? IR_F64 : IR_F32, 16);
}

// A constant with the sign bit of each lane set, or with every other bit.
static Value sign_mask(Selector *selector, IrType type, bool is_inverted) {
  uint8_t bytes[LARGEST_VECTOR];
  unsigned lane_size = ir_size(ir_element(type));
  for (unsigned i = 0; i < sizeof bytes; i++)
    bytes[i] = (i % lane_size == lane_size - 1 ? 0x80 : 0) ^ (is_inverted ? 0xff : 0);
  return bytes_value(selector->ir, packed_type(type), bytes);
}

static Register apply_mask(Selector *selector, MachineOpcode opcode, Register result, Value operand,
                           bool is_inverted) {
  IrType type = look(selector, operand)->type;
  Machine machine = machine_of(opcode, packed_type(type), result, use(selector, operand), 0);
  set_source(selector, &machine, SECOND, sign_mask(selector, type, is_inverted));
  emit(selector, machine);
  return result;
}

static void select_arithmetic(Selector *selector, Register result, const Instruction *instruction) {
  Value left = instruction->operands[0], right = instruction->operands[1];
  if (has_trait(instruction, TRAIT_COMMUTES) && is_foldable_load(selector, left))
    SWAP(left, right);
  Machine machine = machine_of(M_FADD + (instruction->opcode - IR_FADD), instruction->type, result,
                               use(selector, left), 0);
  set_source(selector, &machine, SECOND, right);
  emit(selector, machine);
}

// Scalar conversions keep the rest of their register, and would wait for whatever last wrote it.
static void convert_into_zero(Selector *selector, MachineOpcode opcode, IrType type,
                              Register result, Value operand) {
  Register zero = compute(selector, M_ZERO, IR_F64, 0, 0);
  Machine machine = machine_of(opcode, type, result, zero, 0);
  set_source(selector, &machine, SECOND, operand);
  emit(selector, machine);
}

static void select_bitcast(Selector *selector, Register result, const Instruction *cast) {
  IrType from = look(selector, cast->operands[0])->type;
  Register operand = use(selector, cast->operands[0]);
  if (uses_vector_register(from) == uses_vector_register(cast->type))
    emit_move(selector, cast->type, result, operand);
  else
    emit_operation(selector, transfer_for(from), register_type(cast->type), result, operand, 0);
}

void select_float(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  Register result = define(selector, value);
  Value operand = instruction->operands[0];
  IrType type = instruction->type, from = look(selector, operand)->type;
  switch (instruction->opcode) {
  case IR_FADD ... IR_FMAXIMUM:
    select_arithmetic(selector, result, instruction);
    break;
  case IR_FNEGATE:
    apply_mask(selector, M_FXOR, result, operand, false);
    break;
  case IR_FABSOLUTE:
    apply_mask(selector, M_FAND, result, operand, true);
    break;
  case IR_FCOPY_SIGN: {
    Register magnitude =
        apply_mask(selector, M_FAND, new_virtual(selector->machine, type), operand, true);
    Register sign = apply_mask(selector, M_FAND, new_virtual(selector->machine, type),
                               instruction->operands[1], false);
    emit_operation(selector, M_FOR, packed_type(type), result, magnitude, sign);
    break;
  }
  case IR_FSQUARE_ROOT:
  case IR_FLOAT_TO_FLOAT: {
    Register source = use(selector, operand);
    MachineOpcode opcode = type == from     ? M_FSQUARE_ROOT
                           : type == IR_F64 ? M_F32_TO_F64
                                            : M_F64_TO_F32;
    if (ir_is_vector(type))
      emit_operation(selector, M_FSQUARE_ROOTS, type, result, source, 0);
    else
      emit_operation(selector, opcode, type, result, source, source);
    break;
  }
  case IR_SIGNED_TO_FLOAT:
    convert_into_zero(selector, type == IR_F32 ? M_INTEGER_TO_F32 : M_INTEGER_TO_F64, from, result,
                      operand);
    break;
  case IR_FLOAT_TO_SIGNED: {
    Machine machine =
        machine_of(from == IR_F32 ? M_F32_TO_INTEGER : M_F64_TO_INTEGER, type, result, 0, 0);
    set_source(selector, &machine, FIRST, operand);
    emit(selector, machine);
    break;
  }
  case IR_BITCAST:
    select_bitcast(selector, result, instruction);
    break;
  default:
    internal_error("cannot select '%s' on floats", opcode_table[instruction->opcode].name);
  }
}
