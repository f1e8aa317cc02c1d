// Selects asm statements.
//
// A simple one, such as an intrinsic, is an ordinary machine instruction with a result, two sources
// and an address or a third source, which the allocator places. Any other goes to asm_registers.c.
#include "cc1/x86/select/asm_plan.h"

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

// ---- Statements that fit a machine instruction ----

static bool takes_any_register(const AsmOperand *operand) {
  RegisterSet all = uses_vector_register(operand->type) ? VECTOR_REGISTERS : GENERAL_REGISTERS;
  return operand->type != IR_I128 && operand->type != IR_F80 && (operand->registers & all) == all;
}

// The allocator moves a tied input as if it had the output's type.
static bool fits_tied_output(const AsmStatement *statement, const AsmOperand *input) {
  IrType output = statement->operands[input->tied_to_plus_one - 1].type;
  return statement->intrinsic ||
         (uses_vector_register(input->type) == uses_vector_register(output) &&
          ir_size(input->type) <= ir_size(register_type(output)));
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
    if (operand->tied_to_plus_one ? !fits_tied_output(plan->statement, operand)
                                  : !takes_any_register(operand))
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
  if (is_simple(&plan))
    select_simple(&plan);
  else
    select_on_hard_registers(&plan);
}
