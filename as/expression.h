// Parsing expressions.
#pragma once

#include "as/scan.h"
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
  bool is_intel_operand;      // A product ends before a register, and no register is a symbol.
  const char *address_start;  // Of an AT&T operand that is not an immediate.
  unsigned depth, deferred_depth;
} ExpressionContext;

// How tightly operators bind. Unlike C's, the bitwise ones bind more tightly than + and -.
typedef enum {
  BINDS_LOGICAL_OR,
  BINDS_LOGICAL_AND,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_BITWISE,
  BINDS_PRODUCT,
} Precedence;

// Takes operators that bind at least as tightly as `weakest`.
Value parse_operators(ExpressionContext *context, Precedence weakest);

// Most expressions are only a small number.
static inline Value parse_expression_in(ExpressionContext *context) {
  const char *start = cursor + is_space(*cursor);
  bool is_negative = *start == '-';
  uint32_t number;
  const char *end = after_small_number(start + is_negative, &number);
  if (end && UNLIKELY(is_space(*end)))
    end = after_many_spaces(end);
  if (!end || !ends_expression(*end))
    return parse_operators(context, BINDS_LOGICAL_OR);
  cursor = end;
  return constant(is_negative ? -(int64_t)number : number);
}

// The value of a name that has just been scanned.
Value symbol_in_expression(ExpressionContext *context, Text name);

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
