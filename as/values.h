// Arithmetic on values, now if the operands are known and otherwise once addresses are.
#pragma once

#include "as/symbols.h"

typedef enum {
  OPERATOR_NONE,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_OR,
  OPERATOR_OR_NOT,
  OPERATOR_XOR,
  OPERATOR_AND,
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_OR_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_OR_EQUAL,
  OPERATOR_LOGICAL_AND,
  OPERATOR_LOGICAL_OR,
} Operator;

typedef enum {
  PHASE_READING, // The distance between two labels is known only within a run of fragments.
  PHASE_LAYOUT,  // Every distance in a section has a value, which may yet change.
  PHASE_FINAL,   // What still has no value is an error.
} Phase;

extern Phase phase;

static inline Value constant(int64_t number) {
  return (Value){.addend = number};
}

Value combine(Operator operation, Value left, Value right);

// Replaces all that has become known. A symbol that stands for an undefined one gives way to it.
Value reduce_symbolic(Value value);

static inline Value reduce(Value value) {
  return is_constant(value) ? value : reduce_symbolic(value);
}

// Gives a symbol that is not yet defined the value.
void assign_symbol(SymbolId id, Value value);

// The same, but the symbol stays a mere reference even to a target that is defined.
void assign_reference(SymbolId id, SymbolId target);

// Turns each named formula that can be into a label or a constant.
void settle_formulas(void);
