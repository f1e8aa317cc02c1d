// Selects asm statements.
//
// A simple one, such as an intrinsic, is an ordinary machine instruction with a result, two sources
// and an address or a third source, which the allocator places. Any other gets hard registers here,
// with moves in and out that the allocator mostly removes.
#include "cc1/diagnostics.h"
#include "cc1/x86/select/selector.h"

typedef struct {
  Selector *selector;
  const AsmStatement *statement;
  AsmLocation *locations;
  Value values[MOST_ASM_OPERANDS]; // An input's value or address, or an output's result.
  Value label_result;
  Implicit *implicit;
  Machine machine;
} AsmPlan;

static bool is_register_output(const AsmOperand *operand) {
  return operand->is_output && !operand->is_memory;
}

static bool is_register_input(const AsmPlan *plan, uint32_t i) {
  return !plan->statement->operands[i].is_output && plan->locations[i].kind == ASM_IN_REGISTER;
}

static bool match_immediate(const Selector *selector, const AsmOperand *operand, Value value,
                            AsmLocation *location) {
  const Instruction *instruction = look(selector, value);
  int64_t integer = 0;
  if (operand->allows_symbol &&
      (instruction->opcode == IR_OFFSET || instruction->opcode == IR_ADD) &&
      is_integer_value(selector->ir, instruction->operands[1], &integer))
    instruction = look(selector, instruction->operands[0]);
  if (instruction->opcode == IR_GLOBAL && operand->allows_symbol) {
    location->address.place = (Place){PLACE_GLOBAL, .global = instruction->global};
    location->immediate = integer;
    return code_options.pic == PIC_NONE || !operand->registers;
  }
  if (!operand->allows_immediate || !is_integer_value(selector->ir, value, &integer))
    return false;
  uint64_t without_sign = (uint64_t)integer & ir_mask(look(selector, value)->type);
  bool fits = integer >= operand->least && integer <= operand->greatest;
  location->immediate = fits ? integer : (int64_t)without_sign;
  return location->immediate >= operand->least && location->immediate <= operand->greatest;
}

static void classify_operands(AsmPlan *plan, Value value) {
  Selector *selector = plan->selector;
  const Value *next_operand = operands_of(selector->ir, look(selector, value));
  uint32_t result_count = 0;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    const AsmOperand *operand = &plan->statement->operands[i];
    AsmLocation *location = &plan->locations[i];
    plan->values[i] = is_register_output(operand) ? find_result(selector, value, result_count++)
                                                  : *next_operand++;
    if (operand->is_memory) {
      location->kind = ASM_IN_MEMORY;
      location->address = match_address(selector, plan->values[i], 0);
    } else if (!operand->is_output && !operand->tied_to_plus_one &&
               match_immediate(selector, operand, plan->values[i], location)) {
      location->kind = ASM_IMMEDIATE;
    }
  }
  if (plan->statement->label_count)
    plan->label_result = find_result(selector, value, result_count);
}

static bool is_wanted(const AsmPlan *plan, Value result) {
  return plan->selector->machine->value_registers[result];
}

// ---- Statements that fit a machine instruction ----

static bool takes_any_register(const AsmOperand *operand) {
  RegisterSet all = uses_vector_register(operand->type) ? VECTOR_REGISTERS : GENERAL_REGISTERS;
  return operand->type != IR_I128 && operand->type != IR_F80 && (operand->registers & all) == all;
}

static bool is_simple(const AsmPlan *plan) {
  unsigned outputs = 0, inputs = 0, addresses = 0;
  bool is_early = false, has_tie = false;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    const AsmOperand *operand = &plan->statement->operands[i];
    const AsmLocation *location = &plan->locations[i];
    addresses += location->address.base || location->address.index;
    if (location->kind != ASM_IN_REGISTER)
      continue;
    if (!operand->tied_to_plus_one && !takes_any_register(operand))
      return false;
    *(operand->is_output ? &outputs : &inputs) += 1;
    is_early |= operand->is_early_clobber;
    has_tie |= operand->tied_to_plus_one != 0;
  }
  return outputs <= 1 && inputs + addresses <= 3 && addresses <= 1 && !(is_early && has_tie) &&
         !plan->statement->clobbers && !plan->statement->label_count;
}

static void assign_role(AsmPlan *plan, uint32_t i, Role role, Register reg) {
  plan->locations[i].kind = ASM_IN_ROLE;
  plan->locations[i].role = role;
  plan->machine.registers[role] = reg;
}

static void assign_address(AsmPlan *plan, uint32_t i, Address address) {
  plan->machine.registers[BASE] = address.base;
  plan->machine.registers[INDEX] = address.index;
  plan->locations[i] = (AsmLocation){ASM_IN_MEMORY, BASE, address};
}

// Lets set_source decide, as it would for an instruction of the selector's own.
static void assign_source(AsmPlan *plan, uint32_t i, Role *next_role) {
  const AsmOperand *operand = &plan->statement->operands[i];
  Machine probe = machine_of(M_VAND, operand->type, 0, 0, 0);
  if (operand->may_fold_load)
    set_source(plan->selector, &probe, SECOND, plan->values[i]);
  else
    probe.registers[SECOND] = use(plan->selector, plan->values[i]);
  if (probe.memory == SECOND)
    assign_address(plan, i, (Address){probe.place, probe.registers[BASE], probe.registers[INDEX]});
  else
    assign_role(plan, i, (*next_role)++, probe.registers[SECOND]);
}

static void plan_simple(AsmPlan *plan) {
  Selector *selector = plan->selector;
  const AsmOperand *operands = plan->statement->operands;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++)
    if (operands[i].tied_to_plus_one)
      plan->machine.opcode = M_TIED_ASM;
  Role next_role = plan->machine.opcode == M_TIED_ASM ? SECOND : FIRST;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    Address address = plan->locations[i].address;
    if (address.base || address.index) {
      assign_address(plan, i, address);
    } else if (is_register_output(&operands[i])) {
      plan->machine.type = register_type(operands[i].type);
      plan->implicit->has_early_result = operands[i].is_early_clobber;
      assign_role(plan, i, RESULT,
                  plan->values[i] ? define(selector, plan->values[i])
                                  : new_virtual(selector->machine, operands[i].type));
    } else if (operands[i].tied_to_plus_one) {
      assign_role(plan, i, FIRST, use(selector, plan->values[i]));
      plan->locations[i].role = RESULT;
    } else if (is_register_input(plan, i)) {
      assign_source(plan, i, &next_role);
    }
  }
}

static void select_simple(AsmPlan *plan) {
  Selector *selector = plan->selector;
  plan_simple(plan);
  Register result = plan->machine.registers[RESULT];
  bool gives_flag = false;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++)
    gives_flag |= plan->statement->operands[i].flag_condition[0] != 0;
  if (gives_flag) // It sets only a byte.
    plan->machine.registers[RESULT] = new_virtual(selector->machine, IR_I32);
  emit(selector, plan->machine);
  if (gives_flag)
    emit_operation(selector, M_ZERO_EXTEND_8, IR_I32, result, plan->machine.registers[RESULT], 0);
}

// ---- Statements on hard registers ----

static RegisterSet bits_of(const AsmOperand *operand, HardRegister hard) {
  return REGISTER_BIT(hard) | (operand->type == IR_I128 ? REGISTER_BIT(RDX) : 0);
}

static HardRegister pick_register(AsmPlan *plan, RegisterSet allowed, RegisterSet taken) {
  RegisterSet usable = plan->selector->machine->allocatable | X87_REGISTERS;
  RegisterSet choices = allowed & ~taken & ~plan->statement->clobbers & usable;
  if (choices)
    return preferred_register(choices);
  if (is_power_of_two(allowed) && !(allowed & taken)) // A register that the statement names itself.
    return floor_log2(allowed);
  error_at(plan->selector->position,
           allowed ? "'asm' operand has impossible constraints" : "impossible constraint in 'asm'");
  return RAX;
}

// Of the registers that a constraint allows, those of the kind that suits the operand's type.
static RegisterSet suitable_registers(const AsmOperand *operand) {
  RegisterSet allowed = operand->flag_condition[0] ? GENERAL_REGISTERS : operand->registers;
  if (operand->type == IR_I128)
    return REGISTER_BIT(RAX);
  if (operand->type == IR_F80)
    return allowed & X87_REGISTERS;
  if (uses_vector_register(operand->type) && allowed & VECTOR_REGISTERS)
    return allowed & VECTOR_REGISTERS;
  return allowed & GENERAL_REGISTERS ? allowed & GENERAL_REGISTERS : allowed;
}

static void assign_register(AsmPlan *plan, uint32_t i, RegisterSet *early) {
  const AsmOperand *operand = &plan->statement->operands[i];
  Implicit *implicit = plan->implicit;
  bool is_tied_to = false;
  for (uint32_t other = 0; other < plan->statement->operand_count; other++)
    is_tied_to |= plan->statement->operands[other].tied_to_plus_one == i + 1;
  bool is_read = !operand->is_output || is_tied_to;
  RegisterSet taken = (operand->is_output ? implicit->writes : *early) |
                      (is_read || operand->is_early_clobber ? implicit->reads : 0);
  HardRegister hard = plan->locations[i].address.base =
      pick_register(plan, suitable_registers(operand), taken);
  implicit->reads |= is_read ? bits_of(operand, hard) : 0;
  implicit->writes |= operand->is_output ? bits_of(operand, hard) : 0;
  *early |= operand->is_early_clobber ? bits_of(operand, hard) : 0;
}

static uint64_t count_choices(const AsmOperand *operand) {
  return operand->flag_condition[0] ? REGISTER_COUNT : __builtin_popcountll(operand->registers);
}

// Those with the fewest choices choose first.
static void assign_registers(AsmPlan *plan) {
  const AsmOperand *operands = plan->statement->operands;
  uint64_t keys[MOST_ASM_OPERANDS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++)
    if (plan->locations[i].kind == ASM_IN_REGISTER && !operands[i].tied_to_plus_one)
      keys[count++] = count_choices(&operands[i]) << 32 | i;
  sort_keys(keys, count);
  RegisterSet early = 0;
  for (uint32_t k = 0; k < count; k++)
    assign_register(plan, (uint32_t)keys[k], &early);
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    Address *address = &plan->locations[i].address;
    if (operands[i].tied_to_plus_one) {
      address->base = plan->locations[operands[i].tied_to_plus_one - 1].address.base;
    } else if (plan->locations[i].kind == ASM_IN_MEMORY && (address->base || address->index)) {
      HardRegister hard =
          pick_register(plan, GENERAL_REGISTERS, plan->implicit->reads | plan->implicit->writes);
      plan->implicit->reads |= REGISTER_BIT(hard);
      *address = (Address){.base = hard};
    }
  }
}

static void transfer(Selector *selector, IrType type, Register to, Register from,
                     HardRegister hard) {
  if ((hard >= XMM0) == uses_vector_register(type))
    emit_move(selector, type, to, from);
  else
    emit_operation(selector, ir_size(type) == 8 ? M_TRANSFER_64 : M_TRANSFER_32,
                   register_type(type), to, from, 0);
}

static void move_inputs(AsmPlan *plan) {
  Selector *selector = plan->selector;
  uint32_t count = plan->statement->operand_count;
  RegisterPair sources[MOST_ASM_OPERANDS] = {0};
  for (uint32_t i = 0; i < count; i++) {
    Register hard = plan->locations[i].address.base;
    if (!hard || hard >= ST0 || is_register_output(&plan->statement->operands[i]))
      continue;
    if (look(selector, plan->values[i])->type == IR_I128)
      sources[i] = use_pair(selector, plan->values[i]);
    else
      sources[i].low = use(selector, plan->values[i]);
  }
  for (Register hard = ST1; hard >= ST0; hard--)
    for (uint32_t i = 0; i < count; i++)
      if (is_register_input(plan, i) && plan->locations[i].address.base == hard)
        push_x87(selector, plan->values[i]);
  for (uint32_t i = 0; i < count; i++) {
    Register hard = plan->locations[i].address.base;
    if (sources[i].high)
      emit_move(selector, IR_I64, RDX, sources[i].high);
    if (sources[i].low)
      transfer(selector, sources[i].high ? IR_I64 : look(selector, plan->values[i])->type, hard,
               sources[i].low, hard);
  }
}

static void empty_x87_stack(AsmPlan *plan, RegisterSet inputs) {
  for (Register hard = ST0; hard <= ST1; hard++)
    for (uint32_t i = 0; i < plan->statement->operand_count; i++)
      if (is_register_output(&plan->statement->operands[i]) &&
          plan->locations[i].address.base == hard) {
        if (plan->values[i])
          pop_x87(plan->selector, x87_home(plan->selector, plan->values[i]));
        else
          emit_operation(plan->selector, M_X87_DROP, IR_F80, 0, 0, 0);
      }
  for (Register hard = ST0; hard <= ST1; hard++)
    if (inputs & REGISTER_BIT(hard) && !plan->statement->pops_x87[hard - ST0])
      emit_operation(plan->selector, M_X87_DROP, IR_F80, 0, 0, 0);
}

static void move_outputs(AsmPlan *plan) {
  Selector *selector = plan->selector;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    const AsmOperand *operand = &plan->statement->operands[i];
    Register hard = plan->locations[i].address.base;
    if (!is_register_output(operand) || hard >= ST0 || !is_wanted(plan, plan->values[i]))
      continue;
    Register result = define(selector, plan->values[i]);
    if (operand->type == IR_I128)
      emit_move(selector, IR_I64, result + 1, RDX);
    if (operand->flag_condition[0])
      emit_operation(selector, M_ZERO_EXTEND_8, IR_I32, result, hard, 0);
    else
      transfer(selector, operand->type == IR_I128 ? IR_I64 : operand->type, result, hard, hard);
  }
  if (plan->label_result)
    emit_move(selector, IR_I32, define(selector, plan->label_result),
              plan->implicit->label_register);
}

void select_asm(Selector *selector, Value value) {
  const AsmStatement *statement = look(selector, value)->assembly;
  if (statement->vex_form && selector->machine->uses_vex)
    statement = statement->vex_form;
  Implicit *implicit = SCRATCH(Implicit, 1);
  implicit->statement = statement;
  implicit->locations = SCRATCH(AsmLocation, statement->operand_count);
  AsmPlan plan = {selector, statement, implicit->locations, .implicit = implicit,
                  .machine = machine_of(M_ASM, IR_I64, 0, 0, 0)};
  plan.machine.implicit = implicit;
  classify_operands(&plan, value);
  if (is_simple(&plan)) {
    select_simple(&plan);
    return;
  }
  assign_registers(&plan);
  if (statement->label_count) {
    implicit->label_register = pick_register(&plan, GENERAL_REGISTERS, implicit->writes);
    implicit->writes |= REGISTER_BIT(implicit->label_register);
  }
  move_inputs(&plan);
  RegisterSet x87_inputs = implicit->reads & X87_REGISTERS,
              allocatable = selector->machine->allocatable;
  implicit->reads &= allocatable;
  implicit->writes = (implicit->writes | statement->clobbers) & allocatable;
  emit(selector, plan.machine);
  move_outputs(&plan);
  empty_x87_stack(&plan, x87_inputs);
}
