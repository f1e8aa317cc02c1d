// Selects arithmetic on integers of up to 64 bits.
#include "cc1/x86/select/selector.h"

#include "common/base/message.h"

MachineOpcode integer_machine_opcode(Opcode opcode) {
  static const MachineOpcode opcodes[IR_OPCODE_COUNT] = {
      [IR_ADD] = M_ADD,
      [IR_OFFSET] = M_ADD,
      [IR_SUBTRACT] = M_SUBTRACT,
      [IR_AND] = M_AND,
      [IR_OR] = M_OR,
      [IR_XOR] = M_XOR,
      [IR_SHIFT_LEFT] = M_SHIFT_LEFT,
      [IR_USHIFT_RIGHT] = M_USHIFT_RIGHT,
      [IR_SSHIFT_RIGHT] = M_SSHIFT_RIGHT,
      [IR_ROTATE_LEFT] = M_ROTATE_LEFT,
      [IR_ROTATE_RIGHT] = M_ROTATE_RIGHT,
      [IR_NEGATE] = M_NEGATE,
      [IR_NOT] = M_NOT,
  };
  return opcodes[opcode];
}

static void select_binary(Selector *selector, MachineOpcode opcode, Register result,
                          const Instruction *instruction) {
  Value left = instruction->operands[0], right = instruction->operands[1];
  if (has_trait(instruction, TRAIT_COMMUTES) && is_foldable_load(selector, left) &&
      look(selector, right)->block)
    SWAP(left, right);
  Machine machine =
      machine_of(opcode, register_type(instruction->type), result, use(selector, left), 0);
  set_last_source(selector, &machine, SECOND, right);
  emit(selector, machine);
}

static void select_unary(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                         Value operand) {
  Machine machine = machine_of(opcode, register_type(type), result, 0, 0);
  set_source(selector, &machine, FIRST, operand);
  emit(selector, machine);
}

static void select_and(Selector *selector, Register result, const Instruction *instruction) {
  Value left = instruction->operands[0], right = instruction->operands[1];
  IrType type = register_type(instruction->type);
  int64_t mask;
  if (is_integer_value(selector->ir, right, &mask) && mask > 0 && mask <= UINT32_MAX) {
    MachineOpcode extension = mask == UINT8_MAX    ? M_ZERO_EXTEND_8
                              : mask == UINT16_MAX ? M_ZERO_EXTEND_16
                              : mask == UINT32_MAX ? M_ZERO_EXTEND_32
                                                   : M_NOTHING;
    if (extension)
      emit_operation(selector, extension, IR_I32, result, use(selector, left), 0);
    else
      emit_with_immediate(selector, M_AND, IR_I32, result, use(selector, left), (int32_t)mask);
    return;
  }
  if (look(selector, right)->opcode == IR_NOT)
    SWAP(left, right);
  if (may_use(selector, FEATURE_BMI) && look(selector, left)->opcode == IR_NOT &&
      is_private(selector, left)) {
    Register inverted = use(selector, look(selector, left)->operands[0]);
    emit_operation(selector, M_AND_NOT, type, result, inverted, use(selector, right));
    return;
  }
  select_binary(selector, M_AND, result, instruction);
}

// Multiplies by 3, 5 or 9.
static Register scale_and_add(Selector *selector, IrType type, Register result, Register operand,
                              int64_t factor) {
  emit_with_memory(selector, M_LEA, type, result, FIRST,
                   (Address){{.scale_log2 = floor_log2(factor)}, operand, operand});
  return result;
}

static bool is_lea_factor(int64_t factor) {
  return factor == 3 || factor == 5 || factor == 9;
}

// A multiplication takes three cycles, so only one or two quicker steps beat it.
static void multiply_by(Selector *selector, IrType type, Register result, Value operand,
                        int64_t factor) {
  unsigned shift = factor > 0 ? __builtin_ctzll(factor) : 0;
  int64_t odd = factor >> shift;
  if (odd == 1) {
    emit_with_immediate(selector, M_SHIFT_LEFT, type, result, use(selector, operand), shift);
  } else if (is_lea_factor(factor)) {
    scale_and_add(selector, type, result, use(selector, operand), factor);
  } else if (is_lea_factor(odd) && selector->loops) {
    Register part = new_virtual(selector->machine, type);
    scale_and_add(selector, type, part, use(selector, operand), odd);
    emit_with_immediate(selector, M_SHIFT_LEFT, type, result, part, shift);
  } else {
    Machine machine = machine_of(M_MULTIPLY_BY, type, result, 0, 0);
    set_source(selector, &machine, FIRST, operand);
    set_immediate(&machine, factor);
    emit(selector, machine);
  }
}

static void select_multiply(Selector *selector, Register result, const Instruction *instruction) {
  int64_t factor;
  if (is_immediate(selector, instruction->operands[1], &factor))
    multiply_by(selector, register_type(instruction->type), result, instruction->operands[0],
                factor);
  else
    select_binary(selector, M_MULTIPLY, result, instruction);
}

// Divisions and widening multiplications work on %rdx:%rax.
static void select_double_width(Selector *selector, Register result,
                                const Instruction *instruction) {
  static const struct {
    MachineOpcode opcode;
    HardRegister answer;
  } ways[] = {[IR_SMULTIPLY_HIGH] = {M_SMULTIPLY_WIDE, RDX},
              [IR_UMULTIPLY_HIGH] = {M_UMULTIPLY_WIDE, RDX},
              [IR_SDIVIDE] = {M_SDIVIDE, RAX},
              [IR_UDIVIDE] = {M_UDIVIDE, RAX},
              [IR_SREMAINDER] = {M_SDIVIDE, RDX},
              [IR_UREMAINDER] = {M_UDIVIDE, RDX}};
  IrType type = instruction->type;
  bool swaps = has_trait(instruction, TRAIT_COMMUTES);
  Machine machine = machine_of(ways[instruction->opcode].opcode, type, 0, 0, 0);
  set_source(selector, &machine, FIRST, instruction->operands[!swaps]);
  copy_value(selector, RAX, instruction->operands[swaps]);
  if (machine.opcode == M_SDIVIDE)
    emit_operation(selector, type == IR_I64 ? M_SPREAD_SIGN_64 : M_SPREAD_SIGN_32, type, 0, 0, 0);
  else if (machine.opcode == M_UDIVIDE)
    emit_with_immediate(selector, M_MOVE, IR_I32, RDX, 0, 0);
  emit(selector, machine);
  emit_move(selector, type, result, ways[instruction->opcode].answer);
}

// The processor looks only at the low bits of a count.
static int64_t count_mask(IrType shifted) {
  return shifted == IR_I64 ? 63 : 31;
}

// The count without the masks and extensions that the processor would ignore.
static Value bare_count(const Selector *selector, Value count, IrType shifted) {
  int64_t needed = count_mask(shifted), mask;
  for (;; count = look(selector, count)->operands[0]) {
    const Instruction *step = look(selector, count);
    bool is_mask = step->opcode == IR_AND &&
                   is_integer_value(selector->ir, step->operands[1], &mask) &&
                   (mask & needed) == needed;
    if (!is_mask && !is_extension_opcode(step->opcode))
      return count;
  }
}

static void select_shift(Selector *selector, Register result, const Instruction *shift) {
  IrType type = shift->opcode == IR_SHIFT_LEFT ? register_type(shift->type) : shift->type;
  MachineOpcode opcode = integer_machine_opcode(shift->opcode);
  Register operand = use(selector, shift->operands[0]);
  Value count = bare_count(selector, shift->operands[1], type);
  int64_t constant;
  if (is_integer_value(selector->ir, count, &constant)) {
    emit_with_immediate(selector, opcode, type, result, operand, constant & count_mask(type));
  } else if (may_use(selector, FEATURE_BMI2) && type >= IR_I32 &&
             shift->opcode <= IR_SSHIFT_RIGHT) {
    emit_operation(selector, M_SHIFT_LEFT_X + (opcode - M_SHIFT_LEFT), type, result, operand,
                   use(selector, count));
  } else {
    copy_value(selector, RCX, count);
    emit_operation(selector, opcode, type, result, operand, RCX);
  }
}

static void select_extreme(Selector *selector, Register result, const Instruction *instruction) {
  static const ConditionCode takes_right[] = {
      [IR_SMINIMUM] = CC_G, [IR_SMAXIMUM] = CC_L, [IR_UMINIMUM] = CC_A, [IR_UMAXIMUM] = CC_B};
  Register left = use(selector, instruction->operands[0]),
           right = use(selector, instruction->operands[1]);
  emit_operation(selector, M_COMPARE, instruction->type, 0, left, right);
  emit_operation(selector, M_MOVE_IF, register_type(instruction->type), result, left, right)
      ->condition = takes_right[instruction->opcode];
}

static void select_leading_zeros(Selector *selector, Register result,
                                 const Instruction *instruction) {
  IrType type = instruction->type;
  if (may_use(selector, FEATURE_LZCNT)) {
    select_unary(selector, M_LEADING_ZEROS, type, result, instruction->operands[0]);
    return;
  }
  Register highest =
      compute(selector, M_HIGHEST_BIT, type, use(selector, instruction->operands[0]), 0);
  emit_with_immediate(selector, M_XOR, IR_I32, result, highest, ir_bits(type) - 1);
}

static void select_extension(Selector *selector, Register result, const Instruction *extension) {
  bool is_signed = extension->opcode == IR_SIGN_EXTEND;
  MachineOpcode from_byte = is_signed ? M_SIGN_EXTEND_8 : M_ZERO_EXTEND_8;
  select_unary(selector, from_byte + (look(selector, extension->operands[0])->type - IR_I8),
               is_signed ? extension->type : IR_I32, result, extension->operands[0]);
}

void select_integer(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  Register result = define(selector, value);
  IrType type = instruction->type;
  Value operand = instruction->operands[0];
  switch (instruction->opcode) {
  case IR_ADD:
  case IR_OFFSET:
    if (!select_as_lea(selector, value))
      select_binary(selector, M_ADD, result, instruction);
    break;
  case IR_SUBTRACT:
  case IR_OR:
  case IR_XOR:
    select_binary(selector, integer_machine_opcode(instruction->opcode), result, instruction);
    break;
  case IR_AND:
    select_and(selector, result, instruction);
    break;
  case IR_MULTIPLY:
    select_multiply(selector, result, instruction);
    break;
  case IR_SMULTIPLY_HIGH ... IR_UREMAINDER:
    select_double_width(selector, result, instruction);
    break;
  case IR_SHIFT_LEFT ... IR_ROTATE_RIGHT:
    select_shift(selector, result, instruction);
    break;
  case IR_SMINIMUM ... IR_UMAXIMUM:
    select_extreme(selector, result, instruction);
    break;
  case IR_NEGATE:
  case IR_NOT:
    emit_operation(selector, integer_machine_opcode(instruction->opcode), register_type(type),
                   result, use(selector, operand), 0);
    break;
  case IR_BYTE_SWAP:
    if (type == IR_I16)
      emit_with_immediate(selector, M_ROTATE_LEFT, type, result, use(selector, operand), 8);
    else
      emit_operation(selector, M_BYTE_SWAP, type, result, use(selector, operand), 0);
    break;
  case IR_LEADING_ZEROS:
    select_leading_zeros(selector, result, instruction);
    break;
  case IR_TRAILING_ZEROS:
    select_unary(selector, M_TRAILING_ZEROS, type, result, operand);
    break;
  case IR_COUNT_ONES:
    select_unary(selector, M_COUNT_ONES, type, result, operand);
    break;
  case IR_ZERO_EXTEND:
  case IR_SIGN_EXTEND:
    select_extension(selector, result, instruction);
    break;
  default:
    internal_error("cannot select '%s' on integers", opcode_table[instruction->opcode].name);
  }
}
