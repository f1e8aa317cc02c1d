// The register allocator for -O0: one backward walk over each block.
//
// Walking backward, a value gets its register at its last use and gives it up at its definition, so
// a value that ends in a particular register is simply computed there. One that has to make way is
// reloaded just after that point, and stored when its definition is reached.
#include "cc1/x86/allocate/allocate.h"

typedef struct {
  HardRegister hard;
  HardRegister arrives_in; // Of a parameter, which is best left there.
  Value slot;
} Whereabouts;

typedef struct {
  MachineFunction *function;
  Whereabouts *values;
  Register holders[REGISTER_COUNT]; // The virtual register in each hard one.
  RegisterSet held;                 // Those that have a holder.
  RegisterSet reserved;             // Those that a later instruction reads by name.
  IndexVector spare_slots;          // Of general registers.
  BlockId block;
  MachineId current;
} QuickAllocator;

static const VirtualRegister *virtual_at(const QuickAllocator *allocator, Register reg) {
  return &allocator->function->virtuals.items[reg];
}

static bool shares_slots(const QuickAllocator *allocator, Register reg) {
  const VirtualRegister *virtual = virtual_at(allocator, reg);
  return !virtual->crosses_blocks && virtual->type <= IR_I64 &&
         !allocator->function->ir->calls_returns_twice;
}

static Address slot_of(QuickAllocator *allocator, Register reg) {
  Value *slot = &allocator->values[reg].slot;
  if (!*slot && shares_slots(allocator, reg) && allocator->spare_slots.count)
    *slot = vector_pop(&allocator->spare_slots);
  else if (!*slot)
    *slot = new_spill_slot(allocator->function, MAX(virtual_at(allocator, reg)->type, IR_I64));
  return slot_address(allocator->function->ir, *slot);
}

// With no current instruction, at the top of the block.
static void insert_after_current(QuickAllocator *allocator, Machine machine) {
  const Machine *current = machine_at(allocator->function, allocator->current);
  machine.position = current->position;
  machine.scope = current->scope;
  MachineId before =
      allocator->current ? current->next : allocator->function->blocks[allocator->block].first;
  if (machine_at(allocator->function, before)->opcode == M_END_BRANCH)
    before = machine_at(allocator->function, before)->next;
  insert_machine(allocator->function, allocator->block, before, machine);
}

static void release(QuickAllocator *allocator, HardRegister hard) {
  allocator->values[allocator->holders[hard]].hard = NO_REGISTER;
  allocator->held &= ~REGISTER_BIT(hard);
}

static void evict(QuickAllocator *allocator, RegisterSet set) {
  each_register (hard, set & allocator->held) {
    Register reg = allocator->holders[hard];
    insert_after_current(
        allocator, machine_load(virtual_at(allocator, reg)->type, hard, slot_of(allocator, reg)));
    release(allocator, hard);
  }
}

static HardRegister assign(QuickAllocator *allocator, Register reg, RegisterSet excluded,
                           Register hint) {
  if (allocator->values[reg].hard)
    return allocator->values[reg].hard;
  RegisterSet allowed = registers_for(allocator->function, virtual_at(allocator, reg)->type) &
                        ~allocator->reserved & ~excluded;
  allowed = allowed & CALLER_SAVED ?: allowed; // Only an asm statement can take them all.
  RegisterSet free = allowed & ~allocator->held;
  hint = hint ?: allocator->values[reg].arrives_in;
  HardRegister hard = !is_virtual(hint) && free & REGISTER_BIT(hint) ? hint
                      : free                                         ? preferred_register(free)
                                                                     : floor_log2(allowed);
  evict(allocator, REGISTER_BIT(hard));
  allocator->holders[hard] = reg;
  allocator->held |= REGISTER_BIT(hard);
  return allocator->values[reg].hard = hard;
}

static void overwrite(QuickAllocator *allocator, RegisterSet set) {
  evict(allocator, set);
  allocator->reserved &= ~set;
}

static HardRegister allocate_result(QuickAllocator *allocator, Register reg, Register source,
                                    RegisterSet excluded) {
  if (!is_virtual(reg)) {
    overwrite(allocator, REGISTER_BIT(reg));
    return reg;
  }
  HardRegister hard = assign(allocator, reg, excluded, source);
  Value slot = allocator->values[reg].slot;
  if (slot || virtual_at(allocator, reg)->crosses_blocks)
    insert_after_current(
        allocator, machine_store(virtual_at(allocator, reg)->type, slot_of(allocator, reg), hard));
  if (slot && shares_slots(allocator, reg))
    scratch_push(&allocator->spare_slots, slot);
  release(allocator, hard);
  return hard;
}

static void allocate_instruction(QuickAllocator *allocator) {
  MachineFunction *function = allocator->function;
  const Machine *machine = machine_at(function, allocator->current);
  Register registers[REGISTER_ROLES];
  memcpy(registers, machine->registers, sizeof registers);
  const Implicit *implicit = implicit_registers(machine);
  RegisterSet named = implicit ? implicit->reads : 0, named_late = 0;
  unsigned late_roles = 0;
  for (Role role = FIRST; role < REGISTER_ROLES; role++) {
    if (!registers[role])
      continue;
    bool is_late = is_read_late(function, machine, role);
    RegisterSet hard = is_virtual(registers[role]) ? 0 : REGISTER_BIT(registers[role]);
    named |= hard;
    named_late |= is_late ? hard : 0;
    late_roles |= is_late << role;
  }

  // Whatever makes way is reloaded after the result has been stored, so it goes in first.
  if (implicit)
    overwrite(allocator, implicit->writes);
  Register result = registers[RESULT];
  RegisterSet kept = is_virtual(result) ? REGISTER_BIT(allocator->values[result].hard) : 0;
  evict(allocator, (named & ~kept) | named_late);
  if (result)
    registers[RESULT] = allocate_result(allocator, result, registers[FIRST], named_late);
  allocator->reserved |= named;

  RegisterSet operands = 0;
  for (Role role = FIRST; role < REGISTER_ROLES; role++)
    if (is_virtual(registers[role]))
      operands |= REGISTER_BIT(allocator->values[registers[role]].hard);
  for (Role role = FIRST; role < REGISTER_ROLES; role++) {
    if (!is_virtual(registers[role]))
      continue;
    RegisterSet excluded =
        operands | (late_roles >> role & 1 ? REGISTER_BIT(registers[RESULT]) : 0);
    // A later role may name the same value and need it late.
    for (Role other = role + 1; late_roles >> other; other++)
      if (late_roles >> other & 1 && registers[other] == registers[role])
        excluded |= REGISTER_BIT(registers[RESULT]);
    registers[role] = assign(allocator, registers[role], excluded, registers[RESULT]);
    operands |= REGISTER_BIT(registers[role]);
  }
  memcpy(machine_at(function, allocator->current)->registers, registers, sizeof registers);
}

static void note_parameters(QuickAllocator *allocator) {
  each_machine (id, allocator->function, ENTRY_BLOCK) {
    const Machine *move = machine_at(allocator->function, id);
    if (!is_copy(move) || is_virtual(move->registers[FIRST]))
      return;
    allocator->values[move->registers[RESULT]].arrives_in = move->registers[FIRST];
  }
}

void allocate_quickly(MachineFunction *function) {
  QuickAllocator allocator = {function, SCRATCH(Whereabouts, function->virtuals.count)};
  note_parameters(&allocator);
  vector_each (block, &function->order) {
    allocator.block = *block;
    allocator.reserved = 0;
    each_machine_backward (id, function, *block) {
      allocator.current = id;
      allocate_instruction(&allocator);
    }
    allocator.current = 0;
    evict(&allocator, allocator.held);
  }
}
