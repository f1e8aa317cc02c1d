// Gives an asm statement's operands hard registers, where the allocator cannot be left to: it has
// too many operands, names registers, or clobbers some. The allocator removes most of the moves in
// and out.
#include "cc1/diagnostics.h"
#include "cc1/ir/sort.h"
#include "cc1/x86/select/asm_plan.h"

// ---- Choosing the registers ----

// Where the upper half of an __int128 goes, as in GCC.
static HardRegister partner_of(HardRegister hard) {
  return hard == RAX ? RDX : hard + 1;
}

static RegisterSet bits_of(const AsmOperand *operand, HardRegister hard) {
  return REGISTER_BIT(hard) | (operand->type == IR_I128 ? REGISTER_BIT(partner_of(hard)) : 0);
}

// The x87's registers are a stack, so there a clobber only says what the statement pops.
static RegisterSet free_registers(const AsmPlan *plan, RegisterSet taken) {
  RegisterSet usable = plan->selector->machine->allocatable & ~plan->statement->clobbers;
  return (usable | X87_REGISTERS) & ~taken;
}

static HardRegister pick_register(AsmPlan *plan, RegisterSet allowed, RegisterSet taken) {
  RegisterSet choices = allowed & free_registers(plan, taken);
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
    return allowed & (REGISTER_BIT(RAX) | REGISTER_BIT(RSI) | REGISTER_BIT(R8) | REGISTER_BIT(R10) |
                      REGISTER_BIT(R12) | REGISTER_BIT(R14));
  if (operand->type == IR_F80)
    return allowed & X87_REGISTERS;
  if (uses_vector_register(operand->type) && allowed & VECTOR_REGISTERS)
    return allowed & VECTOR_REGISTERS;
  return allowed & GENERAL_REGISTERS ? allowed & GENERAL_REGISTERS : allowed;
}

static bool is_read(const AsmStatement *statement, uint32_t i) {
  for (uint32_t other = 0; other < statement->operand_count; other++)
    if (statement->operands[other].tied_to_plus_one == i + 1)
      return true;
  return !statement->operands[i].is_output;
}

static RegisterSet taken_from(const AsmPlan *plan, uint32_t i, RegisterSet early) {
  const AsmOperand *operand = &plan->statement->operands[i];
  // An x87 output goes on top of the inputs that stay, so it overwrites none.
  bool is_stacked = operand->type == IR_F80;
  RegisterSet taken = operand->is_output ? plan->implicit->writes | plan->pointing
                      : is_stacked       ? 0
                                         : early;
  if (is_read(plan->statement, i) || (operand->is_early_clobber && !is_stacked))
    taken |= plan->implicit->reads;
  if (operand->type == IR_I128)
    each_register (hard, suitable_registers(operand))
      taken |=
          free_registers(plan, taken) & REGISTER_BIT(partner_of(hard)) ? 0 : REGISTER_BIT(hard);
  return taken;
}

// Without optimisation, each mention of a variable is a load of its own.
static bool is_same_input(const Selector *selector, Value a, Value b) {
  const Instruction *first = look(selector, a), *second = look(selector, b);
  return a == b || (first->opcode == IR_LOAD && second->opcode == IR_LOAD &&
                    first->type == second->type && first->operands[0] == second->operands[0] &&
                    first->access.offset == second->access.offset &&
                    selector->facts[a].epoch == selector->facts[b].epoch);
}

// A register that another input has brought the same value to, if there is one.
static HardRegister find_twin_input(const AsmPlan *plan, uint32_t i, RegisterSet allowed) {
  for (uint32_t other = 0; is_register_input(plan, i) && other < plan->statement->operand_count;
       other++) {
    HardRegister hard = plan->locations[other].address.base;
    if (hard && is_register_input(plan, other) && allowed & REGISTER_BIT(hard) &&
        is_same_input(plan->selector, plan->values[i], plan->values[other]))
      return hard;
  }
  return NO_REGISTER;
}

static void spill_operand(AsmPlan *plan, uint32_t i) {
  IrType type = MAX(plan->statement->operands[i].type, IR_I64);
  Value slot = new_spill_slot(plan->selector->machine, type);
  plan->locations[i] =
      (AsmLocation){ASM_IN_MEMORY, .address = slot_address(plan->selector->ir, slot)};
  plan->is_spilled[i] = true;
}

static void assign_register(AsmPlan *plan, uint32_t i, RegisterSet *early) {
  const AsmOperand *operand = &plan->statement->operands[i];
  Implicit *implicit = plan->implicit;
  RegisterSet allowed = suitable_registers(operand), taken = taken_from(plan, i, *early);
  bool is_short = !(allowed & free_registers(plan, taken));
  if (is_short && operand->may_spill) {
    spill_operand(plan, i);
    return;
  }
  HardRegister twin = is_short ? find_twin_input(plan, i, allowed) : NO_REGISTER;
  HardRegister hard = plan->locations[i].address.base = twin ?: pick_register(plan, allowed, taken);
  if (hard == RBP && is_read(plan->statement, i) &&
      plan->selector->machine->frame.uses_frame_pointer)
    error_at(plan->selector->position, "'asm' takes a register that this function's frame needs");
  implicit->reads |= is_read(plan->statement, i) ? bits_of(operand, hard) : 0;
  implicit->writes |= operand->is_output ? bits_of(operand, hard) : 0;
  *early |= operand->is_early_clobber ? bits_of(operand, hard) : 0;
}

// Members of one record share the register that points to it.
static void assign_base(AsmPlan *plan, uint32_t i) {
  Address *address = &plan->locations[i].address;
  plan->bases[i] = address->index ? NO_REGISTER : address->base;
  for (uint32_t other = 0; plan->bases[i] && other < i; other++)
    if (plan->bases[other] == plan->bases[i]) {
      address->base = plan->locations[other].address.base;
      return;
    }
  HardRegister hard =
      pick_register(plan, GENERAL_REGISTERS, plan->implicit->reads | plan->implicit->writes);
  plan->implicit->reads |= REGISTER_BIT(hard);
  plan->pointing |= REGISTER_BIT(hard);
  *address = (Address){plan->bases[i] ? address->place : (Place){0}, hard};
}

// Those with the fewest choices choose first, and those that memory would suit last.
static uint64_t turn_to_choose(const AsmOperand *operand) {
  if (operand->is_memory || operand->may_spill)
    return REGISTER_COUNT + 1 + operand->may_spill;
  return operand->flag_condition[0] ? REGISTER_COUNT
                                    : __builtin_popcountll(suitable_registers(operand));
}

static void assign_registers(AsmPlan *plan) {
  const AsmOperand *operands = plan->statement->operands;
  uint64_t keys[MOST_ASM_OPERANDS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    const AsmLocation *location = &plan->locations[i];
    if (location->kind == ASM_IN_REGISTER ? !operands[i].tied_to_plus_one
                                          : location->address.base || location->address.index)
      keys[count++] = turn_to_choose(&operands[i]) << 32 | i;
  }
  sort_keys(keys, count);
  RegisterSet early = 0;
  for (uint32_t k = 0; k < count; k++) {
    if (operands[(uint32_t)keys[k]].is_memory)
      assign_base(plan, (uint32_t)keys[k]);
    else
      assign_register(plan, (uint32_t)keys[k], &early);
  }
  for (uint32_t i = 0; i < plan->statement->operand_count; i++)
    if (operands[i].tied_to_plus_one) {
      plan->locations[i] = plan->locations[operands[i].tied_to_plus_one - 1];
      plan->is_spilled[i] = plan->is_spilled[operands[i].tied_to_plus_one - 1];
    }
}

// ---- Moving the operands in and out ----

static bool is_wanted(const AsmPlan *plan, Value result) {
  return plan->selector->machine->value_registers[result];
}

static void transfer(Selector *selector, IrType type, Register to, Register from,
                     HardRegister hard) {
  if ((hard >= XMM0) == uses_vector_register(type))
    emit_move(selector, type, to, from);
  else
    emit_operation(selector, transfer_for(type), register_type(type), to, from, 0);
}

static void move_inputs(AsmPlan *plan) {
  Selector *selector = plan->selector;
  uint32_t count = plan->statement->operand_count;
  RegisterPair sources[MOST_ASM_OPERANDS] = {0};
  for (uint32_t i = 0; i < count; i++) {
    Register hard = plan->locations[i].address.base;
    IrType type = plan->statement->operands[i].type;
    if (is_register_output(&plan->statement->operands[i]))
      continue;
    if (plan->is_spilled[i])
      emit(selector, machine_store(register_type(type), plan->locations[i].address,
                                   use(selector, plan->values[i])));
    if (!hard || hard >= ST0)
      continue;
    if (plan->bases[i])
      sources[i].low = plan->bases[i];
    else if (look(selector, plan->values[i])->type == IR_I128)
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
      emit_move(selector, IR_I64, partner_of(hard), sources[i].high);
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
    if (!is_register_output(operand) || !hard || hard >= ST0 || !is_wanted(plan, plan->values[i]))
      continue;
    Register result = define(selector, plan->values[i]);
    if (operand->type == IR_I128)
      emit_move(selector, IR_I64, result + 1, partner_of(hard));
    if (operand->flag_condition[0])
      emit_operation(selector, M_ZERO_EXTEND_8, IR_I32, result, hard, 0);
    else
      transfer(selector, operand->type == IR_I128 ? IR_I64 : operand->type, result, hard, hard);
  }
  if (plan->label_result)
    emit_move(selector, IR_I32, define(selector, plan->label_result),
              plan->implicit->label_register);
  for (uint32_t i = 0; i < plan->statement->operand_count; i++) {
    const AsmOperand *operand = &plan->statement->operands[i];
    if (plan->is_spilled[i] && operand->is_output && is_wanted(plan, plan->values[i]))
      emit(selector, machine_load(register_type(operand->type), define(selector, plan->values[i]),
                                  plan->locations[i].address));
  }
}

void select_on_hard_registers(AsmPlan *plan) {
  const AsmStatement *statement = plan->statement;
  Implicit *implicit = plan->implicit;
  assign_registers(plan);
  if (statement->label_count) {
    implicit->label_register = pick_register(plan, GENERAL_REGISTERS, implicit->writes);
    implicit->writes |= REGISTER_BIT(implicit->label_register);
  }
  move_inputs(plan);
  RegisterSet x87_inputs = implicit->reads & X87_REGISTERS,
              allocatable = plan->selector->machine->allocatable;
  implicit->reads &= allocatable;
  implicit->writes = (implicit->writes | statement->clobbers) & allocatable;
  emit(plan->selector, plan->machine);
  move_outputs(plan);
  empty_x87_stack(plan, x87_inputs);
}
