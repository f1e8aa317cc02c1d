// Operands in AT&T syntax: %register, $immediate and segment:displacement(base, index, scale).
#include "as/diagnostics.h"
#include "as/scan.h"
#include "as/x86/instruction.h"

static inline void parse_value(Operand *operand) {
  ExpressionContext context = {.allows_specifier = true};
  if (operand->class == CLASS_MEMORY)
    context.address_start = cursor;
  operand->starts_with_name = context.address_start && is_name_start(*cursor);
  operand->value = parse_expression_in(&context);
  operand->specifier = context.specifier;
}

// A parenthesis may also start the displacement.
static bool at_base_and_index(void) {
  if (peek() != '(')
    return false;
  const char *next = after_spaces(cursor + 1);
  return *next == '%' || *next == ',' || is_register_at(next);
}

static void parse_base_and_index(Operand *operand) {
  operand->base = parse_register();
  if (accept(',')) {
    operand->index = parse_register();
    if (!operand->index.class || accept(','))
      operand->scale_log2 = peek() == ')' ? 0 : scale_logarithm(parse_expression());
  }
  if (!accept(')'))
    reject("expecting `,' or `)' after a base or index register");
}

bool parse_att_target(Operand *operand) {
  const char *name = cursor;
  if (!is_name_start(*name) || *name == '$' || syntax.has_naked_registers ||
      syntax.has_register_aliases)
    return false;
  const char *end = after_name(name);
  if (*end != '\n')
    return false;
  cursor = end;
  ExpressionContext context = {.allows_specifier = true, .address_start = name};
  *operand = (Operand){CLASS_MEMORY, .starts_with_name = true};
  operand->value = symbol_in_expression(&context, text_between(name, end));
  operand->specifier = context.specifier;
  return true;
}

void parse_att_operand(Operand *operand) {
  if (UNLIKELY(*cursor == '*')) {
    operand->is_indirect = true;
    cursor = after_spaces(cursor + 1);
  }
  if (*cursor == '$') {
    cursor++;
    operand->class = CLASS_IMMEDIATE;
    parse_value(operand);
    return;
  }
  Register reg = *cursor == '-' ? (Register){0} : parse_register();
  if (reg.class && (reg.class != CLASS_SEGMENT || !accept(':'))) {
    operand->class = reg.class;
    operand->number = reg.number;
    return;
  }
  operand->class = CLASS_MEMORY;
  operand->segment = reg;
  if (reg.class)
    operand->is_indirect |= accept('*');
  if (!at_base_and_index())
    parse_value(operand);
  if (!accept('('))
    return;
  parse_base_and_index(operand);
  // A port is written as if it were an address.
  if (operand->base.class == CLASS_GPR16 && operand->base.number == GPR_DX && !operand->index.class)
    *operand = (Operand){.class = CLASS_GPR16, .number = GPR_DX};
}
