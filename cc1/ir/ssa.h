// Making SSA form out of variables that are assigned in several places.
#pragma once

#include "cc1/ir/cfg.h"

typedef struct {
  IrType type;
  bool may_be_unset;  // It may be read on a path that never assigns it.
  uint32_t described; // The IrVariable to bind to each new value, or 0.
} Variable;

// A value can be made a member of a variable. Its instruction then assigns the variable, and an
// operand that names it reads whatever was assigned last. Starts as `{0}`.
typedef struct {
  Vector(Variable) variables;
  IndexVector memberships; // By value: the variable's index plus one, or 0.
} Variables;

uint32_t add_variable(Variables *variables, Variable variable);
void add_member(Variables *variables, Value value, uint32_t variable);

static inline uint32_t membership_of(const Variables *variables, Value value) {
  return value < variables->memberships.count ? variables->memberships.items[value] : 0;
}

// Adds the phis, makes each operand name the one value that reaches it, and removes every IR_COPY.
void make_ssa(IrFunction *function, const Variables *variables);
