// Writes one machine instruction.
#include "cc1/x86/print/printer.h"

static char *write_float_suffix(char *to, IrType type) {
  to[0] = ir_size(type) >= 16 ? 'p' : 's';
  to[1] = ir_element(type) == IR_F64 ? 'd' : 's';
  return to + 2;
}

// Moves between registers take them whole, which frees the result from what it held before.
static char *write_vector_move(char *to, const Machine *move) {
  if (move->memory == NOT_IN_MEMORY)
    return WRITE(to, "movaps");
  return ir_size(move->type) >= 16  ? WRITE(to, "movups")
         : ir_size(move->type) == 8 ? WRITE(to, "movsd")
                                    : WRITE(to, "movss");
}

static char *write_mnemonic(const Printer *printer, char *to, const Machine *machine) {
  const MachineInfo *info = &machine_table[machine->opcode];
  bool is_intel = code_options.intel_syntax;
  bool moves_vector = machine->opcode == M_MOVE &&
                      MAX(machine->registers[RESULT], machine->registers[FIRST]) >= XMM0;
  *to++ = '\t';
  if (printer->function->uses_vex && (info->traits & MACHINE_SSE || moves_vector))
    *to++ = 'v';
  if (moves_vector)
    return write_vector_move(to, machine);
  bool has_own_name = is_intel && info->name_lengths[1];
  memcpy(to, info->names[has_own_name], sizeof info->names[0]);
  to += info->name_lengths[has_own_name];
  if (info->traits & MACHINE_SIZED && !is_intel)
    *to++ = " bwlq"[machine->type];
  else if (info->traits & MACHINE_CONDITIONAL)
    to = stpcpy(to, condition_names[machine->condition]);
  else if (info->traits & MACHINE_FLOAT_NAMED)
    to = write_float_suffix(to, machine->type);
  else if (info->traits & MACHINE_LANE_NAMED)
    *to++ = " bwdq"[ir_element(machine->type)];
  // AVX-512 has these three only with a lane size.
  if (machine->opcode >= M_VAND && machine->opcode <= M_VXOR && machine->type >= IR_VECTOR_64)
    *to++ = 'd';
  return to;
}

static char *write_operand(Printer *printer, char *to, const Machine *machine, Role role) {
  unsigned size = operand_size(machine, role);
  if (machine->memory != role)
    return write_register(to, machine->registers[role], size);
  Address address = {machine->place, machine->registers[BASE], machine->registers[INDEX]};
  return write_address(printer, to, address, machine->opcode == M_LEA ? 0 : size);
}

// The operands that are written, in Intel's order. NOT_IN_MEMORY stands for the immediate.
static unsigned list_operands(const Printer *printer, const Machine *machine, uint8_t roles[4]) {
  unsigned count = 0;
  bool hides_first = is_tied(printer->function, machine);
  for (Role role = RESULT; role <= SECOND; role++)
    if ((machine->registers[role] || machine->memory == role) && (role != FIRST || !hides_first))
      roles[count++] = role;
  if (machine_has(machine, MACHINE_REVERSED))
    SWAP(roles[0], roles[1]);
  if (machine->has_immediate)
    roles[count++] = NOT_IN_MEMORY;
  return count;
}

static char *write_operands(Printer *printer, char *to, const Machine *machine) {
  uint8_t roles[4] = {0};
  unsigned count = list_operands(printer, machine, roles);
  for (unsigned i = 0; i < count; i++) {
    to = i ? WRITE(to, ", ") : WRITE(to, "\t");
    Role role = roles[code_options.intel_syntax ? i : count - 1 - i];
    to = role == (Role)NOT_IN_MEMORY ? write_immediate(to, machine->immediate)
                                     : write_operand(printer, to, machine, role);
  }
  return to;
}

static char *write_transfer(Printer *printer, char *to, const Machine *machine) {
  if (machine->opcode == M_TABLE_JUMP && code_options.control_flow_protection & PROTECT_BRANCHES)
    to = WRITE(to, "\tnotrack");
  to = WRITE(write_mnemonic(printer, to, machine), "\t");
  if (machine->registers[FIRST] || machine->memory == FIRST)
    return write_operand(printer, code_options.intel_syntax ? to : WRITE(to, "*"), machine, FIRST);
  Global *callee = machine->place.global;
  to = write_global(to, callee, 0);
  return code_options.pic && !binds_locally(callee) ? WRITE(to, "@PLT") : to;
}

// The prefixes pad it to the 16 bytes that the linker needs to rewrite it into a quicker model.
static char *write_tls_call(char *to, Global *global) {
  to =
      code_options.intel_syntax ? WRITE(to, "\tdata16\tlea\trdi, ") : WRITE(to, "\tdata16\tleaq\t");
  to = write_global(to, global, 0);
  to = code_options.intel_syntax ? WRITE(to, "@tlsgd[rip]") : WRITE(to, "@tlsgd(%rip), %rdi");
  return WRITE(to, "\n\t.value\t0x6666\n\trex64\n\tcall\t__tls_get_addr@PLT");
}

static char *write_absolute_address(char *to, const Machine *move) {
  if (!code_options.intel_syntax)
    return write_register(
        WRITE(write_global(WRITE(to, "\tmovabsq\t$"), move->place.global, 0), ", "),
        move->registers[RESULT], 8);
  to = write_register(WRITE(to, "\tmovabs\t"), move->registers[RESULT], 8);
  return write_global(WRITE(to, ", OFFSET FLAT:"), move->place.global, 0);
}

static Machine as_exclusive_or(Register reg) {
  return reg >= XMM0 ? machine_of(M_FXOR, ir_vector_of(IR_F32, 16), reg, reg, reg)
                     : machine_of(M_XOR, IR_I32, reg, reg, reg);
}

static char *write_instruction(Printer *printer, char *to, const Machine *machine) {
  switch (machine->opcode) {
  case M_LOCAL_LABEL:
    return WRITE(write_label(printer, to, LABEL_IN_BLOCK, machine->immediate), ":");
  case M_LOCAL_JUMP:
    to = stpcpy(WRITE(to, "\tj"), condition_names[machine->condition]);
    return write_label(printer, WRITE(to, "\t"), LABEL_IN_BLOCK, machine->immediate);
  case M_JUMP_TO_LOCAL:
    return write_label(printer, WRITE(to, "\tjmp\t"), LABEL_IN_BLOCK, machine->immediate);
  case M_TLS_CALL:
    return write_tls_call(to, machine->place.global);
  case M_CALL:
  case M_TAIL_CALL:
  case M_TABLE_JUMP:
  case M_INDIRECT_JUMP:
    return write_transfer(printer, to, machine);
  case M_ZERO: {
    Machine exclusive_or = as_exclusive_or(machine->registers[RESULT]);
    return write_instruction(printer, to, &exclusive_or);
  }
  default:
    if (machine->opcode == M_MOVE_ABSOLUTE && !machine->has_immediate)
      return write_absolute_address(to, machine);
    return write_operands(printer, write_mnemonic(printer, to, machine), machine);
  }
}

static void put_variable_name(const Printer *printer, const Machine *machine) {
  Text name = variable_at(printer->function->ir, &machine->place);
  if (name.length)
    put_format(printer->out, "\t# %.*s", TEXT_ARGUMENTS(name));
}

void print_instruction(Printer *printer, const Machine *machine) {
  annotate(printer, machine);
  switch (machine->opcode) {
  case M_BIND:
  case M_UNREACHABLE:
    break;
  case M_DIRECTIVE:
    put_string(printer->out, machine->text);
    break;
  case M_ASM:
  case M_TIED_ASM:
    print_asm(printer, machine);
    break;
  default: {
    char *to = write_instruction(printer, buffer_reserve(printer->out, room_for(&machine->place)),
                                 machine);
    buffer_commit(printer->out, to);
    if (code_options.verbose_assembly)
      put_variable_name(printer, machine);
    put_char(printer->out, '\n');
    if (machine->opcode == M_CALL && printer->function->frame.cleanup_list)
      mark_end_of_call(printer);
  }
  }
}
