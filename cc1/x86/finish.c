// Turns allocated code into real x86 instructions, and picks shorter ones where the flags allow.
#include "cc1/x86/finish.h"

#include "cc1/x86/frame.h"

typedef enum { FLAGS_UNUSED, FLAGS_ZERO_OR_SIGN, FLAGS_ANY } FlagDemand;

typedef struct {
  MachineFunction *function;
  BlockId block;
  bool optimizes;
  FlagDemand demand; // What later instructions read of the flags.
} Finisher;

static void insert_before(Finisher *finisher, MachineId id, Machine machine) {
  insert_machine(finisher->function, finisher->block, id, machine);
}

static void become_lea(Machine *machine, Register base, Register index, unsigned scale_log2,
                       int64_t offset) {
  machine->opcode = M_LEA;
  machine->has_immediate = false;
  machine->registers[SECOND] = NO_REGISTER;
  set_memory(machine, FIRST,
             (Address){{.scale_log2 = scale_log2, .offset = (int32_t)offset}, base, index});
}

// A lea adds into a third register, and so saves the move.
static bool try_lea(Machine *machine) {
  Register first = machine->registers[FIRST];
  if (machine->memory != NOT_IN_MEMORY)
    return false;
  if (machine->opcode == M_ADD)
    become_lea(machine, first, machine->registers[SECOND], 0,
               machine->has_immediate ? machine->immediate : 0);
  else if (machine->opcode == M_SHIFT_LEFT && machine->has_immediate && machine->immediate == 1)
    become_lea(machine, first, first, 0, 0);
  else if (machine->opcode == M_SHIFT_LEFT && machine->has_immediate && machine->immediate <= 3)
    become_lea(machine, NO_REGISTER, first, machine->immediate, 0);
  return machine->opcode == M_LEA;
}

static void untie(Finisher *finisher, MachineId id) {
  Machine *machine = machine_at(finisher->function, id);
  Register *registers = machine->registers, result = registers[RESULT], first = registers[FIRST];
  if (result == first || !result)
    return;
  if (result == registers[SECOND]) {
    SWAP(registers[FIRST], registers[SECOND]);
    machine->condition = negate_code(machine->condition); // For a cmov; the others ignore it.
  } else if (!try_lea(machine)) {
    registers[FIRST] = result;
    insert_before(finisher, id, machine_of(M_MOVE, MAX(machine->type, IR_I32), result, first, 0));
  }
}

static void shorten_constant(const Finisher *finisher, Machine *move) {
  if (move->immediate == 0 && finisher->optimizes && finisher->demand == FLAGS_UNUSED) {
    move->opcode = M_ZERO;
    move->has_immediate = false;
  } else if (move->immediate >= 0 && move->immediate <= UINT32_MAX) {
    move->type = IR_I32;
  } else if (!fits_int32(move->immediate)) {
    move->opcode = M_MOVE_ABSOLUTE;
  }
}

static bool reads_register(const Machine *machine, Register reg) {
  return reg && (machine->registers[FIRST] == reg || machine->registers[SECOND] == reg);
}

// The instruction whose flags `compare` replaces, if the compared registers have not changed since.
// An exchange also writes its second register.
static Machine *previous_flags(const MachineFunction *function, const Machine *compare) {
  enum { FARTHEST = 6 };
  Machine *earlier = machine_at(function, compare->previous);
  for (int steps = 0; steps < FARTHEST && earlier->opcode;
       earlier = machine_at(function, earlier->previous)) {
    if (machine_has(earlier, MACHINE_SETS_FLAGS))
      return earlier;
    if (reads_register(compare, earlier->registers[RESULT]) || implicit_registers(earlier) ||
        earlier->opcode == M_SELECT_VECTOR || earlier->opcode == M_EXCHANGE)
      return NULL;
    steps += earlier->opcode != M_BIND;
  }
  return NULL;
}

static bool is_redundant_comparison(const Finisher *finisher, const Machine *compare) {
  Machine *earlier =
      compare->memory == NOT_IN_MEMORY ? previous_flags(finisher->function, compare) : NULL;
  if (!earlier || earlier->type != compare->type)
    return false;
  if (earlier->opcode == compare->opcode)
    return earlier->memory == NOT_IN_MEMORY && earlier->immediate == compare->immediate &&
           memcmp(earlier->registers, compare->registers, sizeof compare->registers) == 0;
  if (compare->opcode != M_COMPARE || !compare->has_immediate || compare->immediate ||
      finisher->demand == FLAGS_ANY || !machine_has(earlier, MACHINE_TESTS_RESULT) ||
      earlier->registers[RESULT] != compare->registers[FIRST])
    return false;
  if (earlier->opcode == M_ADD)
    earlier->opcode = M_ADD_FOR_FLAGS;
  return true;
}

// There is no cmov for vector registers: a short jump skips the move instead.
static void expand_vector_choice(Finisher *finisher, MachineId id) {
  Machine *choice = machine_at(finisher->function, id);
  Machine skip = machine_of(M_LOCAL_JUMP, IR_VOID, 0, 0, 0);
  skip.condition = negate_code(choice->condition);
  skip.immediate = choice->immediate = finisher->function->local_label_count++;
  Machine move =
      machine_of(M_MOVE, choice->type, choice->registers[RESULT], choice->registers[SECOND], 0);
  choice->opcode = M_LOCAL_LABEL;
  insert_before(finisher, id, skip);
  insert_before(finisher, id, move);
}

static void track_flags(Finisher *finisher, const Machine *machine) {
  if (machine_has(machine, MACHINE_SETS_FLAGS))
    finisher->demand = FLAGS_UNUSED;
  if (!machine_has(machine, MACHINE_READS_FLAGS))
    return;
  ConditionCode code = machine->condition & ~1;
  bool is_simple = machine->opcode != M_ADD_CARRY && machine->opcode != M_SUBTRACT_CARRY &&
                   (code == CC_E || code == CC_S);
  finisher->demand = MAX(finisher->demand, is_simple ? FLAGS_ZERO_OR_SIGN : FLAGS_ANY);
}

// Returns whether the instruction is needed.
static bool finish_instruction(Finisher *finisher, MachineId id) {
  MachineFunction *function = finisher->function;
  Machine *machine = machine_at(function, id);
  Register *registers = machine->registers;
  switch (machine->opcode) {
  case M_UNDEFINED:
    return false;
  case M_MOVE:
    if (machine->has_immediate && registers[RESULT])
      shorten_constant(finisher, machine);
    return registers[RESULT] != registers[FIRST] || !registers[RESULT];
  case M_COMPARE:
  case M_TEST:
  case M_FCOMPARE:
  case M_FORDER:
    if (finisher->optimizes && is_redundant_comparison(finisher, machine))
      return false;
    if (machine->opcode == M_COMPARE && machine->has_immediate && !machine->immediate &&
        registers[FIRST]) {
      machine->opcode = M_TEST;
      machine->has_immediate = false;
      registers[SECOND] = registers[FIRST];
    }
    break;
  case M_CALL:
  case M_TAIL_CALL:
  case M_RETURN: // Code that uses only SSE runs slowly while the upper halves hold anything.
    if (function->uses_wide_vectors && !machine->implicit->passes_wide_vectors)
      insert_before(finisher, id, machine_of(M_VZERO_UPPER, IR_VOID, 0, 0, 0));
    break;
  default:
    if (is_tied(function, machine)) {
      track_flags(finisher, machine);
      untie(finisher, id);
    }
  }
  track_flags(finisher, machine_at(function, id));
  if (machine_at(function, id)->opcode == M_SELECT_VECTOR)
    expand_vector_choice(finisher, id);
  else if (machine_at(function, id)->opcode == M_ALLOCA)
    expand_alloca(function, finisher->block, id);
  return true;
}

void finish_instructions(MachineFunction *function, bool optimizes) {
  vector_each (block, &function->order) {
    Finisher finisher = {function, *block, optimizes, FLAGS_UNUSED};
    each_machine_backward (id, function, *block)
      if (!finish_instruction(&finisher, id))
        remove_machine(function, *block, id);
  }
}
