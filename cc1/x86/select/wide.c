// Selects operations on 128-bit integers, as pairs of registers.
#include "cc1/x86/select/selector.h"

#include "common/base/message.h"

static Register use_integer(Selector *selector, int64_t integer) {
  return use(selector, integer_value(selector->ir, IR_I64, integer));
}

static bool is_shift_by(const Selector *selector, const Instruction *shift, int64_t wanted) {
  int64_t count;
  return (shift->opcode == IR_USHIFT_RIGHT || shift->opcode == IR_SSHIFT_RIGHT) &&
         is_integer_value(selector->ir, shift->operands[1], &count) && count == wanted;
}

// Looks through the instructions that only move halves about.
Register use_half(Selector *selector, Value value, bool is_high) {
  const Instruction *instruction = look(selector, value);
  if (!instruction->block)
    return use_integer(selector, instruction->opcode == IR_CONSTANT
                                     ? load64(instruction->bytes + 8 * is_high)
                                     : 0);
  if (instruction->opcode == IR_PAIR)
    return use(selector, instruction->operands[is_high]);
  if (instruction->opcode == IR_ZERO_EXTEND)
    return is_high ? use_integer(selector, 0) : use(selector, instruction->operands[0]);
  if (!is_high && instruction->opcode == IR_SIGN_EXTEND)
    return use(selector, instruction->operands[0]);
  if (!is_high && is_shift_by(selector, instruction, 64))
    return use_half(selector, instruction->operands[0], true);
  return use(selector, value) + is_high;
}

RegisterPair use_pair(Selector *selector, Value value) {
  Register low = use_half(selector, value, false);
  return (RegisterPair){low, use_half(selector, value, true)};
}

// Whether the value is its lower half, extended that way.
static bool is_extended(const Selector *selector, Value value, Opcode extension) {
  const Instruction *instruction = look(selector, value);
  if (instruction->opcode != IR_CONSTANT)
    return instruction->opcode == extension;
  int64_t low = load64(instruction->bytes), high = load64(instruction->bytes + 8);
  return high == (extension == IR_SIGN_EXTEND ? low >> 63 : 0);
}

static RegisterPair multiply(Selector *selector, Value left, Value right) {
  bool is_signed =
      is_extended(selector, left, IR_SIGN_EXTEND) && is_extended(selector, right, IR_SIGN_EXTEND);
  Register lows[2] = {use_half(selector, left, false), use_half(selector, right, false)};
  emit_move(selector, IR_I64, RAX, lows[0]);
  emit_operation(selector, is_signed ? M_SMULTIPLY_WIDE : M_UMULTIPLY_WIDE, IR_I64, 0, lows[1], 0);
  RegisterPair product = {.low = compute(selector, M_MOVE, IR_I64, RAX, 0)};
  product.high = compute(selector, M_MOVE, IR_I64, RDX, 0);
  for (int side = 0; side < 2 && !is_signed; side++) {
    Value factor = side ? right : left;
    if (is_extended(selector, factor, IR_ZERO_EXTEND))
      continue;
    Register cross =
        compute(selector, M_MULTIPLY, IR_I64, use_half(selector, factor, true), lows[!side]);
    product.high = compute(selector, M_ADD, IR_I64, product.high, cross);
  }
  return product;
}

static Register shift_half(Selector *selector, MachineOpcode opcode, Register half, int64_t count) {
  return count ? compute_with(selector, opcode, IR_I64, half, count) : half;
}

static RegisterPair shift(Selector *selector, Opcode opcode, RegisterPair operand, int64_t count) {
  bool is_left = opcode == IR_SHIFT_LEFT;
  MachineOpcode plain = integer_machine_opcode(opcode);
  // Bits leave the source half and enter the target half.
  Register source = is_left ? operand.low : operand.high,
           target = is_left ? operand.high : operand.low;
  if (count >= 64) {
    target = shift_half(selector, plain, source, count - 64);
    source = opcode == IR_SSHIFT_RIGHT ? shift_half(selector, plain, source, 63)
                                       : use_integer(selector, 0);
  } else if (count) {
    Register joined = new_virtual(selector->machine, IR_I64);
    set_immediate(emit_operation(selector, is_left ? M_SHIFT_IN_LEFT : M_SHIFT_IN_RIGHT, IR_I64,
                                 joined, target, source),
                  count);
    target = joined;
    source = shift_half(selector, plain, source, count);
  }
  return is_left ? (RegisterPair){source, target} : (RegisterPair){target, source};
}

static RegisterPair by_halves(Selector *selector, MachineOpcode for_low, MachineOpcode for_high,
                              RegisterPair left, RegisterPair right) {
  Register low = compute(selector, for_low, IR_I64, left.low, right.low);
  return (RegisterPair){low, compute(selector, for_high, IR_I64, left.high, right.high)};
}

static RegisterPair combine(Selector *selector, Opcode opcode, RegisterPair left,
                            RegisterPair right) {
  if (opcode == IR_ADD)
    return by_halves(selector, M_ADD_FOR_FLAGS, M_ADD_CARRY, left, right);
  MachineOpcode plain = integer_machine_opcode(opcode);
  return by_halves(selector, plain, opcode == IR_SUBTRACT ? M_SUBTRACT_CARRY : plain, left, right);
}

static RegisterPair compute_pair(Selector *selector, const Instruction *instruction) {
  const Value *operands = instruction->operands;
  switch (instruction->opcode) {
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_AND ... IR_XOR: {
    RegisterPair left = use_pair(selector, operands[0]);
    return combine(selector, instruction->opcode, left, use_pair(selector, operands[1]));
  }
  case IR_NEGATE: {
    Register zero = use_integer(selector, 0);
    return combine(selector, IR_SUBTRACT, (RegisterPair){zero, zero},
                   use_pair(selector, operands[0]));
  }
  case IR_NOT:
    return combine(selector, IR_NOT, use_pair(selector, operands[0]), (RegisterPair){0, 0});
  case IR_MULTIPLY:
    return multiply(selector, operands[0], operands[1]);
  case IR_SHIFT_LEFT ... IR_SSHIFT_RIGHT:
    return shift(selector, instruction->opcode, use_pair(selector, operands[0]),
                 look(selector, operands[1])->integer & 127);
  case IR_SIGN_EXTEND: {
    Register low = use(selector, operands[0]);
    return (RegisterPair){low, shift_half(selector, M_SSHIFT_RIGHT, low, 63)};
  }
  default:
    internal_error("cannot select '%s' on 128 bits", opcode_table[instruction->opcode].name);
  }
}

void select_wide(Selector *selector, Value value) {
  RegisterPair pair = compute_pair(selector, look(selector, value));
  emit_move(selector, IR_I64, define(selector, value), pair.low);
  emit_move(selector, IR_I64, define(selector, value) + 1, pair.high);
}

// A subtraction with borrow gives the right sign and carry, but not the right zero flag.
ConditionCode compare_wide(Selector *selector, const Instruction *comparison) {
  Condition condition = comparison->condition;
  RegisterPair left = use_pair(selector, comparison->operands[0]);
  RegisterPair right = use_pair(selector, comparison->operands[1]);
  if (is_equality_condition(condition)) {
    RegisterPair difference = combine(selector, IR_XOR, left, right);
    compute(selector, M_OR, IR_I64, difference.low, difference.high);
    return integer_condition_code(condition);
  }
  if ((condition & IF_ORDERED) == IF_GREATER || (condition & IF_ORDERED) == IF_LESS_OR_EQUAL) {
    SWAP(left, right);
    condition = swap_condition(condition);
  }
  emit_operation(selector, M_COMPARE, IR_I64, 0, left.low, right.low);
  compute(selector, M_SUBTRACT_CARRY, IR_I64, left.high, right.high);
  return integer_condition_code(condition);
}
