// Selects operations on long double. The x87 stack is empty between them.
#include "cc1/x86/select/selector.h"

enum { ROUND_TOWARD_ZERO = 0xc00 };

Address x87_home(Selector *selector, Value value) {
  if (!look(selector, value)->block)
    return constant_address(
        look(selector, value)->opcode == IR_CONSTANT ? value : zero_value(selector->ir, IR_F80));
  Register *slot = &selector->machine->value_registers[value];
  if (!*slot)
    *slot = new_spill_slot(selector->machine, IR_F80);
  return slot_address(selector->ir, *slot);
}

void push_x87(Selector *selector, Value value) {
  Address from = is_foldable_load(selector, value)
                     ? address_of_access(selector, look(selector, value))
                     : x87_home(selector, value);
  emit_with_memory(selector, M_X87_LOAD, IR_F80, 0, FIRST, from);
}

void pop_x87(Selector *selector, Address to) {
  emit_with_memory(selector, M_X87_STORE, IR_F80, 0, RESULT, to);
}

void load_x87(Selector *selector, Value value, Address from) {
  emit_with_memory(selector, M_X87_LOAD, IR_F80, 0, FIRST, from);
  pop_x87(selector, x87_home(selector, value));
}

static Address new_transfer_slot(Selector *selector) {
  return slot_address(selector->ir, new_spill_slot(selector->machine, IR_F80));
}

static void push_converted(Selector *selector, Value value) {
  IrType type = look(selector, value)->type;
  Address slot = new_transfer_slot(selector);
  emit(selector, machine_store(type, slot, use(selector, value)));
  MachineOpcode load = type == IR_F32   ? M_X87_LOAD_F32
                       : type == IR_F64 ? M_X87_LOAD_F64
                                        : M_X87_LOAD_I64;
  emit_with_memory(selector, load, type, 0, FIRST, slot);
}

// C truncates, but the x87 rounds as its control word says.
static void pop_truncated(Selector *selector, Address slot) {
  Address old_mode = offset_address(slot, 8), new_mode = offset_address(slot, 12);
  Register mode = new_virtual(selector->machine, IR_I32);
  emit_with_memory(selector, M_X87_GET_MODE, IR_I16, 0, RESULT, old_mode);
  emit_with_memory(selector, M_ZERO_EXTEND_16, IR_I32, mode, FIRST, old_mode);
  emit(selector, machine_store(IR_I16, new_mode,
                               compute_with(selector, M_OR, IR_I32, mode, ROUND_TOWARD_ZERO)));
  emit_with_memory(selector, M_X87_SET_MODE, IR_I16, 0, FIRST, new_mode);
  emit_with_memory(selector, M_X87_STORE_I64, IR_I64, 0, RESULT, slot);
  emit_with_memory(selector, M_X87_SET_MODE, IR_I16, 0, FIRST, old_mode);
}

static void pop_converted(Selector *selector, Value value) {
  IrType type = look(selector, value)->type;
  Address slot = new_transfer_slot(selector);
  if (type == IR_I64)
    pop_truncated(selector, slot);
  else
    emit_with_memory(selector, type == IR_F32 ? M_X87_STORE_F32 : M_X87_STORE_F64, type, 0, RESULT,
                     slot);
  emit(selector, machine_load(type, define(selector, value), slot));
}

void select_x87(Selector *selector, Value value) {
  static const MachineOpcode operations[IR_OPCODE_COUNT] = {[IR_FADD] = M_X87_ADD,
                                                            [IR_FSUBTRACT] = M_X87_SUBTRACT,
                                                            [IR_FMULTIPLY] = M_X87_MULTIPLY,
                                                            [IR_FDIVIDE] = M_X87_DIVIDE,
                                                            [IR_FNEGATE] = M_X87_NEGATE,
                                                            [IR_FABSOLUTE] = M_X87_ABSOLUTE,
                                                            [IR_FSQUARE_ROOT] = M_X87_SQUARE_ROOT};
  const Instruction *instruction = look(selector, value);
  each_operand (operand, selector->ir, instruction)
    (look(selector, *operand)->type == IR_F80 ? push_x87 : push_converted)(selector, *operand);
  if (operations[instruction->opcode])
    emit_operation(selector, operations[instruction->opcode], IR_F80, 0, 0, 0);
  if (instruction->type == IR_F80)
    pop_x87(selector, x87_home(selector, value));
  else
    pop_converted(selector, value);
}
