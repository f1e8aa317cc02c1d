// What an asm statement's constraint letters mean on x86-64.
#pragma once

#include "cc1/x86/inline_asm.h"
#include "cc1/x86/register_names.h"

typedef struct {
  AsmOperand operand; // Its registers, its range of immediates, and its flag condition.
  bool allows_memory;
  bool is_read_too;        // "+"
  bool allows_anything;    // "X"
  Text tie;                // The number or name of the output that it must match; may be empty.
  const char *unsupported; // A letter that is valid in GCC, but not here.
  char unknown;
} Constraint;

// Commas divide a constraint into alternatives, counted from 0.
unsigned count_alternatives(const char *text);
Constraint read_constraint(const char *text, unsigned alternative);

bool is_memory_only_constraint(const char *text);
