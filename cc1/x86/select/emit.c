// Adding machine instructions at the selector's place.
#include "cc1/x86/select/selector.h"

Machine *emit(Selector *selector, Machine machine) {
  machine.position = selector->position;
  machine.scope = selector->scope;
  return insert_machine(selector->machine, selector->block, selector->before, machine);
}

Machine *emit_operation(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                        Register first, Register second) {
  return emit(selector, machine_of(opcode, type, result, first, second));
}

void emit_with_immediate(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                         Register first, int64_t immediate) {
  set_immediate(emit_operation(selector, opcode, type, result, first, 0), immediate);
}

void emit_with_memory(Selector *selector, MachineOpcode opcode, IrType type, Register result,
                      Role role, Address address) {
  set_memory(emit_operation(selector, opcode, type, result, 0, 0), role, address);
}

void emit_move(Selector *selector, IrType type, Register to, Register from) {
  emit_operation(selector, M_MOVE, register_type(type), to, from, 0);
}

Register compute(Selector *selector, MachineOpcode opcode, IrType type, Register first,
                 Register second) {
  Register result = new_virtual(selector->machine, type);
  emit_operation(selector, opcode, type, result, first, second);
  return result;
}

Register compute_with(Selector *selector, MachineOpcode opcode, IrType type, Register first,
                      int64_t immediate) {
  Register result = new_virtual(selector->machine, type);
  emit_with_immediate(selector, opcode, type, result, first, immediate);
  return result;
}
