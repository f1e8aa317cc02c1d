// The syntax and mode in force, and the names of registers.
#include "as/x86/syntax.h"

#include "as/diagnostics.h"
#include "as/line_cache.h"
#include "as/scan.h"
#include "as/symbols.h"

Syntax syntax = {.code_size = 8, .stack_size = 8};

static Register register_named(Text name) {
  enum { LONGEST_NAME = 5 };
  if (name.length > LONGEST_NAME)
    return (Register){0};
  Register reg = find_register(name);
  char storage[LONGEST_KEYWORD];
  if (UNLIKELY(!reg.class))
    reg = find_register(lower_case_word(name, storage));
  if (UNLIKELY(syntax.code_size != 8)) {
    bool is_new_byte = reg.class == CLASS_GPR8 && reg.number >= 4 && reg.number < HIGH_BYTE;
    bool is_extended = reg.class != CLASS_GPR8 && reg.class != CLASS_CONTROL && reg.number >= 8;
    bool is_wide =
        reg.class == CLASS_GPR64 || (reg.class == CLASS_POINTER && reg.number != POINTER_EIZ);
    if (is_new_byte || is_extended || is_wide)
      return (Register){0};
  }
  return reg;
}

void define_register_alias(Text name, Register reg) {
  Symbol *symbol = symbol_at(symbol_to_define(name));
  symbol->kind = SYMBOL_REGISTER;
  symbol->offset = reg.class << 8 | reg.number;
  symbol->can_be_redefined = true;
  syntax.has_register_aliases = true;
  forget_lines();
}

Register register_alias(Text name) {
  const Symbol *symbol = symbol_at(find_symbol(name));
  if (symbol->kind != SYMBOL_REGISTER)
    return (Register){0};
  return (Register){symbol->offset >> 8, symbol->offset & 0xff};
}

static uint8_t parse_stack_position(void) {
  if (!accept('('))
    return 0;
  char digit = peek();
  if (digit < '0' || digit > '7')
    reject("bad register name `%%st(%c'", is_statement_end(digit) ? ' ' : digit);
  cursor++;
  expect(')');
  return digit - '0';
}

Register parse_any_register(void) {
  bool has_prefix = accept('%');
  if (!has_prefix && !syntax.has_naked_registers && !syntax.has_register_aliases)
    return (Register){0};
  const char *start = cursor;
  Text name = scan_word();
  Register reg = has_prefix || syntax.has_naked_registers ? register_named(name) : (Register){0};
  if (UNLIKELY(reg.class == CLASS_X87))
    reg.number = parse_stack_position();
  if (reg.class)
    return reg;
  if (has_prefix)
    reject("bad register name `%%%.*s'", TEXT_ARGUMENTS(name));
  if (syntax.has_register_aliases)
    reg = register_alias(name);
  if (!reg.class)
    cursor = start;
  return reg;
}

bool is_register_at(const char *text) {
  const char *saved = cursor;
  cursor = text;
  bool is_register = peek() == '%' || parse_register().class;
  cursor = saved;
  return is_register;
}

void directive_syntax(int is_intel) {
  syntax.is_intel = is_intel;
  syntax.has_naked_registers = accept_word("noprefix");
  accept_word("prefix");
  forget_lines();
}

void directive_code(int code_size) {
  syntax.code_size = code_size == CODE_16_WITH_32_BIT_STACK ? 2 : code_size;
  syntax.stack_size = code_size == CODE_16_WITH_32_BIT_STACK ? 4 : code_size;
  forget_lines();
}
