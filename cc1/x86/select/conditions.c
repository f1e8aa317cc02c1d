// Selects comparisons, and what uses the flags that they set. Flags are never kept: each user of a
// comparison repeats it.
#include "cc1/x86/select/selector.h"

ConditionCode integer_condition_code(Condition condition) {
  static const ConditionCode codes[] = {[IF_LESS] = CC_L,    [IF_LESS_OR_EQUAL] = CC_LE,
                                        [IF_GREATER] = CC_G, [IF_GREATER_OR_EQUAL] = CC_GE,
                                        [IF_BELOW] = CC_B,   [IF_BELOW_OR_EQUAL] = CC_BE,
                                        [IF_ABOVE] = CC_A,   [IF_ABOVE_OR_EQUAL] = CC_AE,
                                        [IF_EQUAL] = CC_E,   [IF_NOT_EQUAL] = CC_NE};
  return codes[condition];
}

static bool is_constant(const Selector *selector, Value value, int64_t wanted) {
  int64_t integer;
  return is_integer_value(selector->ir, value, &integer) && integer == wanted;
}

// (x >> n) & 1 and x & (1 << n), for a variable n, are one bit test.
static bool select_bit_test(Selector *selector, Value left, Value right, IrType type) {
  const Instruction *shift = look(selector, left);
  if (type < IR_I32 || !is_shift_opcode(shift->opcode) ||
      !look(selector, shift->operands[1])->block || !is_private(selector, left))
    return false;
  bool is_left = shift->opcode == IR_SHIFT_LEFT;
  if (!is_constant(selector, is_left ? shift->operands[0] : right, 1))
    return false;
  Register bits = use(selector, is_left ? right : shift->operands[0]);
  emit_operation(selector, M_TEST_BIT, type, 0, bits, use(selector, shift->operands[1]));
  return true;
}

static ConditionCode test_masked(Selector *selector, const Instruction *masking) {
  Value left = masking->operands[0], right = masking->operands[1];
  if (select_bit_test(selector, left, right, masking->type) ||
      select_bit_test(selector, right, left, masking->type))
    return CC_B;
  Machine test = machine_of(M_TEST, masking->type, 0, 0, 0);
  int64_t mask;
  if (!is_immediate(selector, right, &mask)) {
    test.registers[SECOND] = use(selector, right);
    set_source(selector, &test, FIRST, left);
  } else {
    set_source(selector, &test, FIRST, left);
    set_immediate(&test, mask);
    // A narrower test of memory could not take its bytes from a store that is still in flight.
    if (mask >= 0 && test.memory == NOT_IN_MEMORY)
      test.type = mask < 128 ? IR_I8 : IR_I32;
  }
  emit(selector, test)->position = masking->position;
  return CC_NE;
}

static void compare_with_zero(Selector *selector, Value value) {
  Machine test = machine_of(M_COMPARE, look(selector, value)->type, 0, 0, 0);
  set_source(selector, &test, FIRST, value);
  set_immediate(&test, 0); // In a register, it becomes a test once that is certain.
  emit(selector, test);
}

static ConditionCode test_not_zero(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  if (instruction->opcode == IR_AND && is_private(selector, value))
    return test_masked(selector, instruction);
  if (is_extension_opcode(instruction->opcode) && is_private(selector, value))
    return select_condition(selector, instruction->operands[0]);
  compare_with_zero(selector, value);
  return CC_NE;
}

static ConditionCode compare_integers(Selector *selector, const Instruction *comparison) {
  Value left = comparison->operands[0], right = comparison->operands[1];
  Condition condition = comparison->condition;
  if (is_constant(selector, right, 0) && is_equality_condition(condition))
    return select_condition(selector, left) ^ (condition == IF_EQUAL);
  if (is_constant(selector, right, 0) &&
      (condition == IF_LESS || condition == IF_GREATER_OR_EQUAL)) {
    compare_with_zero(selector, left);
    return condition == IF_LESS ? CC_S : CC_NS;
  }
  Machine compare = machine_of(M_COMPARE, look(selector, left)->type, 0, 0, 0);
  set_last_source(selector, &compare, SECOND, right);
  set_source(selector, &compare, FIRST, left);
  emit(selector, compare);
  return integer_condition_code(condition);
}

// An unordered comparison sets the zero, parity and carry flags, so it looks like "below or equal".
static ConditionCode compare_floats(Selector *selector, const Instruction *comparison) {
  static const struct {
    ConditionCode code;
    bool swaps;
  } ways[16] = {
      [IF_LESS] = {CC_A, true},
      [IF_EQUAL] = {CC_E_AND_NP, false},
      [IF_LESS_OR_EQUAL] = {CC_AE, true},
      [IF_GREATER] = {CC_A, false},
      [IF_NOT_EQUAL] = {CC_NE, false},
      [IF_GREATER_OR_EQUAL] = {CC_AE, false},
      [IF_ORDERED] = {CC_NP, false},
      [IF_UNORDERED] = {CC_P, false},
      [IF_UNORDERED | IF_LESS] = {CC_B, false},
      [IF_UNORDERED | IF_EQUAL] = {CC_E, false},
      [IF_UNORDERED | IF_LESS_OR_EQUAL] = {CC_BE, false},
      [IF_UNORDERED | IF_GREATER] = {CC_B, true},
      [IF_UNORDERED | IF_NOT_EQUAL] = {CC_NE_OR_P, false},
      [IF_UNORDERED | IF_GREATER_OR_EQUAL] = {CC_BE, true},
  };
  Condition condition = comparison->condition & ~IF_QUIET;
  bool swaps = ways[condition].swaps, signals = is_signaling_condition(comparison->condition);
  Value left = comparison->operands[swaps], right = comparison->operands[!swaps];
  IrType type = look(selector, left)->type;
  if (type == IR_F80) {
    push_x87(selector, right);
    push_x87(selector, left);
    emit_operation(selector, signals ? M_X87_ORDER : M_X87_COMPARE, type, 0, 0, 0);
    emit_operation(selector, M_X87_DROP, type, 0, 0, 0);
  } else {
    Machine compare = machine_of(signals ? M_FORDER : M_FCOMPARE, type, 0, use(selector, left), 0);
    set_source(selector, &compare, SECOND, right);
    emit(selector, compare);
  }
  return ways[condition].code;
}

static ConditionCode test_overflow(Selector *selector, const Instruction *test) {
  IrType type = look(selector, test->operands[0])->type;
  Register left = use(selector, test->operands[0]), right = use(selector, test->operands[1]);
  if (test->opcode == IR_UMUL_OVERFLOWS) {
    emit_move(selector, type, RAX, left);
    emit_operation(selector, M_UMULTIPLY_WIDE, type, 0, right, 0);
  } else if (test->opcode == IR_SSUB_OVERFLOWS) {
    emit_operation(selector, M_COMPARE, type, 0, left, right);
  } else {
    compute(selector, test->opcode == IR_SMUL_OVERFLOWS ? M_MULTIPLY : M_ADD_FOR_FLAGS, type, left,
            right);
  }
  return test->opcode == IR_UADD_OVERFLOWS ? CC_B : CC_O;
}

static ConditionCode set_flags(Selector *selector, const Instruction *test) {
  if (test->opcode != IR_COMPARE)
    return test_overflow(selector, test);
  IrType type = look(selector, test->operands[0])->type;
  if (type == IR_I128)
    return compare_wide(selector, test);
  return ir_is_float(type) ? compare_floats(selector, test) : compare_integers(selector, test);
}

ConditionCode select_condition(Selector *selector, Value value) {
  const Instruction *instruction = look(selector, value);
  bool is_test = is_test_opcode(instruction->opcode);
  if (is_test && (selector->loops || instruction->block == selector->block))
    return set_flags(selector, instruction);
  return test_not_zero(selector, value);
}

static Register flag_byte(Selector *selector, ConditionCode code) {
  Register byte = new_virtual(selector->machine, IR_I8);
  if (code < CC_E_AND_NP) {
    emit_operation(selector, M_SET_IF, IR_I8, byte, 0, 0)->condition = code;
    return byte;
  }
  bool is_equality = code == CC_E_AND_NP;
  Register zero = flag_byte(selector, is_equality ? CC_E : CC_NE);
  Register parity = flag_byte(selector, is_equality ? CC_NP : CC_P);
  emit_operation(selector, is_equality ? M_AND : M_OR, IR_I32, byte, zero, parity);
  return byte;
}

// For a user that cannot test two flags.
static ConditionCode select_simple_condition(Selector *selector, Value value) {
  ConditionCode code = select_condition(selector, value);
  if (code < CC_E_AND_NP)
    return code;
  emit_with_immediate(selector, M_COMPARE, IR_I8, 0, flag_byte(selector, code), 0);
  return CC_NE;
}

void select_test(Selector *selector, Value value) {
  Register byte = flag_byte(selector, set_flags(selector, look(selector, value)));
  emit_operation(selector, M_ZERO_EXTEND_8, IR_I32, define(selector, value), byte, 0);
}

static void choose(Selector *selector, IrType type, Register result, ConditionCode code,
                   Register if_true, Register if_false) {
  MachineOpcode opcode = uses_vector_register(type) ? M_SELECT_VECTOR : M_MOVE_IF;
  emit_operation(selector, opcode, register_type(type), result, if_false, if_true)->condition =
      code;
}

static void choose_x87(Selector *selector, Value value, const Value *operands) {
  Register if_true = use_address(selector, x87_home(selector, operands[1]));
  Register if_false = use_address(selector, x87_home(selector, operands[2]));
  Register chosen = new_virtual(selector->machine, IR_POINTER);
  choose(selector, IR_POINTER, chosen, select_simple_condition(selector, operands[0]), if_true,
         if_false);
  load_x87(selector, value, (Address){.base = chosen});
}

void select_choice(Selector *selector, Value value) {
  const Instruction *choice = look(selector, value);
  const Value *operands = choice->operands;
  if (choice->type == IR_F80) {
    choose_x87(selector, value, operands);
  } else if (choice->type == IR_I128) {
    RegisterPair if_true = use_pair(selector, operands[1]),
                 if_false = use_pair(selector, operands[2]);
    ConditionCode code = select_simple_condition(selector, operands[0]);
    choose(selector, IR_I64, define(selector, value), code, if_true.low, if_false.low);
    choose(selector, IR_I64, define(selector, value) + 1, code, if_true.high, if_false.high);
  } else {
    Register if_true = use(selector, operands[1]), if_false = use(selector, operands[2]);
    ConditionCode code = select_simple_condition(selector, operands[0]);
    choose(selector, choice->type, define(selector, value), code, if_true, if_false);
  }
}
