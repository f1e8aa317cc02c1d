// Parsing expressions.
#pragma once

#include "as/values.h"

// A relocation asked for by name, as in `puts@PLT`.
typedef struct {
  const char *name;
  uint8_t type32, type64; // R_X86_64_NONE for a size that has none.
  bool needs_got;
} Specifier;

// What has a meaning inside an expression besides the usual.
typedef struct {
  bool allows_specifier;
  const Specifier *specifier; // Out: the one that was found.
  bool is_intel_operand;      // Operators may be words, and a product ends before a register.
  const char *address_start;  // Of an AT&T operand that is not an immediate.
  unsigned depth;
} ExpressionContext;

// How tightly operators bind. Unlike C's, the bitwise ones bind more tightly than + and -.
typedef enum {
  BINDS_NOT,
  BINDS_LOGICAL_OR,
  BINDS_LOGICAL_AND,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_BITWISE,
  BINDS_PRODUCT,
  BINDS_UNARY,
} Binding;

// Takes operators that bind at least as tightly as `weakest`.
Value parse_operators(ExpressionContext *context, Binding weakest);

static inline Value parse_expression_in(ExpressionContext *context) {
  return parse_operators(context, BINDS_LOGICAL_OR);
}

Value parse_expression(void);

// An expression whose value must be known now.
int64_t parse_absolute(void);

// The same after a comma; `otherwise` if there is no comma, or nothing after it.
int64_t parse_optional_absolute(int64_t otherwise);

// A number of up to 128 bits, with no operators.
Uint128 parse_wide_number(void);

// The relocation type for `size` bytes. Rejects the statement if there is none.
uint8_t specifier_type(const Specifier *specifier, unsigned size);

#define GOT_SYMBOL_NAME "_GLOBAL_OFFSET_TABLE_"
