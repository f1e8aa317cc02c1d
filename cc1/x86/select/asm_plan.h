// An asm statement while it is being selected: what each operand is, and where it goes.
#pragma once

#include "cc1/x86/select/selector.h"

typedef struct {
  Selector *selector;
  const AsmStatement *statement;
  AsmLocation *locations;
  Value values[MOST_ASM_OPERANDS];    // An input's value or address, or an output's result.
  Register bases[MOST_ASM_OPERANDS];  // What a memory operand's hard register gets, if not that.
  bool is_spilled[MOST_ASM_OPERANDS]; // No register was left for it, so it has a slot.
  RegisterSet pointing;               // Those that address memory operands.
  Value label_result;
  Implicit *implicit;
  Machine machine;
} AsmPlan;

static inline bool is_register_output(const AsmOperand *operand) {
  return operand->is_output && !operand->is_memory;
}

static inline bool is_register_input(const AsmPlan *plan, uint32_t i) {
  return !plan->statement->operands[i].is_output && plan->locations[i].kind == ASM_IN_REGISTER;
}

// For a statement that does not fit one machine instruction.
void select_on_hard_registers(AsmPlan *plan);
