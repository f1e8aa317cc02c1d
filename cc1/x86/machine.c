// What each machine instruction does to registers, and editing lists of them.
#include "cc1/x86/machine.h"

enum {
  TIED = MACHINE_TIED,
  COMMUTES = MACHINE_COMMUTES,
  FOLDS = MACHINE_FOLDS,
  FOLDS_FIRST = MACHINE_FOLDS_FIRST,
  STORES = MACHINE_STORES,
  SETS_FLAGS = MACHINE_SETS_FLAGS,
  READS_FLAGS = MACHINE_READS_FLAGS,
  TESTS_RESULT = MACHINE_TESTS_RESULT,
  CALLS = MACHINE_CALLS,
  ENDS = MACHINE_ENDS,
  SSE = MACHINE_SSE,
  SIZED = MACHINE_SIZED,
  FLOAT_NAMED = MACHINE_FLOAT_NAMED,
  LANE_NAMED = MACHINE_LANE_NAMED,
  CONDITIONAL = MACHINE_CONDITIONAL,
  REVERSED = MACHINE_REVERSED,

  SHIFT = SIZED | TIED | STORES | SETS_FLAGS,
  ARITHMETIC = SHIFT | FOLDS,
  PACKED = SSE | TIED | FOLDS,
  FLOAT = PACKED | FLOAT_NAMED,
  LANES = PACKED | LANE_NAMED,
};

const MachineInfo machine_table[M_OPCODE_COUNT] = {
#define MACHINE(id, att, intel, result_size, source_size, traits) \
  {{att, intel}, {sizeof att - 1, sizeof intel - 1}, result_size, source_size, traits},
#include "cc1/x86/machine.def"
#undef MACHINE
};

const char condition_names[16][3] = {"o", "no", "b", "nb", "e", "ne", "be", "a",
                                     "s", "ns", "p", "np", "l", "ge", "le", "g"};

// Registers that cost nothing to use come first, and among them those with no REX prefix.
HardRegister preferred_register(RegisterSet set) {
  if (set & REGISTER_BIT(RAX))
    return RAX;
  if (set & REGISTER_BIT(RDX))
    return RDX;
  return __builtin_ctzll(set & CALLER_SAVED ? set & CALLER_SAVED : set);
}

const Implicit *implicit_registers(const Machine *machine) {
#define ONLY REGISTER_BIT
#define STRING (ONLY(RSI) | ONLY(RDI) | ONLY(RCX))
  // What each reads, and what it writes.
  static const Implicit multiply = {ONLY(RAX), ONLY(RAX) | ONLY(RDX)};
  static const Implicit divide = {ONLY(RAX) | ONLY(RDX), ONLY(RAX) | ONLY(RDX)};
  static const Implicit spread_sign = {ONLY(RAX), ONLY(RDX)};
  static const Implicit compare_exchange = {ONLY(RAX), ONLY(RAX)};
  static const Implicit copy_bytes = {STRING, STRING};
  static const Implicit tls_call = {0, CALLER_SAVED};
  switch (machine->opcode) {
  case M_ASM:
  case M_TIED_ASM:
  case M_CALL:
  case M_TAIL_CALL:
  case M_RETURN:
    return machine->implicit;
  case M_TLS_CALL:
    return &tls_call;
  case M_SMULTIPLY_WIDE:
  case M_UMULTIPLY_WIDE:
    return &multiply;
  case M_SDIVIDE:
  case M_UDIVIDE:
    return &divide;
  case M_SPREAD_SIGN_32:
  case M_SPREAD_SIGN_64:
    return &spread_sign;
  case M_COMPARE_EXCHANGE:
    return &compare_exchange;
  case M_COPY_BYTES:
    return &copy_bytes;
  default:
    return NULL;
  }
}

bool is_read_late(const MachineFunction *function, const Machine *machine, Role role) {
  if (machine->opcode == M_ASM)
    return machine->implicit->has_early_result;
  if (role == FIRST || !machine->registers[RESULT] || !is_tied(function, machine) ||
      machine->registers[role] == machine->registers[FIRST])
    return false;
  return role != SECOND || !machine_has(machine, COMMUTES);
}

unsigned operand_size(const Machine *machine, Role role) {
  const MachineInfo *info = &machine_table[machine->opcode];
  bool is_like_result = role == RESULT || (role == FIRST && info->traits & TIED);
  unsigned size = is_like_result                 ? info->result_size
                  : role == last_source(machine) ? info->source_size
                                                 : 0;
  return size ? size : ir_size(machine->type);
}

Machine *insert_machine(MachineFunction *function, BlockId block, MachineId before,
                        Machine machine) {
  MachineId id = function->code.count;
  vector_reserve(&function->code, (size_t)id + 1);
  function->code.count++;
  MachineBlock *home = &function->blocks[block];
  MachineId *link_back = before ? &machine_at(function, before)->previous : &home->last;
  Machine *added = machine_at(function, id);
  *added = machine;
  added->next = before;
  added->previous = *link_back;
  *(*link_back ? &machine_at(function, *link_back)->next : &home->first) = id;
  *link_back = id;
  if (!added->position) {
    added->position = machine_at(function, before)->position;
    added->scope = machine_at(function, before)->scope;
  }
  return added;
}

void remove_machine(MachineFunction *function, BlockId block, MachineId id) {
  Machine *machine = machine_at(function, id);
  MachineBlock *home = &function->blocks[block];
  *(machine->previous ? &machine_at(function, machine->previous)->next : &home->first) =
      machine->next;
  *(machine->next ? &machine_at(function, machine->next)->previous : &home->last) =
      machine->previous;
}

Register new_virtual(MachineFunction *function, IrType type) {
  vector_push(&function->virtuals, (VirtualRegister){.type = register_type(type)});
  return function->virtuals.count - 1;
}

Value new_spill_slot(MachineFunction *function, IrType type) {
  Value slot = new_slot(function->ir, ir_size(type), floor_log2(MIN(ir_size(type), 16)));
  slot_at(function->ir, slot)->is_spill = true;
  return slot;
}
