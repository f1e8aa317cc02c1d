// What the rest of `as` knows of x86: the syntax and mode in force, registers, and instructions.
#pragma once

#include "as/scan.h"
#include "common/x86/instructions.h"

typedef struct {
  bool is_intel;
  bool has_naked_registers; // They need no %.
  bool has_register_aliases;
  uint8_t code_size;  // 2, 4 or 8: the bytes in an address.
  uint8_t stack_size; // The bytes that a push moves by default.
} Syntax;

extern Syntax syntax;

// Takes a register if one is at the cursor; otherwise returns one of CLASS_NONE.
Register parse_any_register(void);

// The same, with a short cut for a register as compilers write it.
static inline Register parse_register(void) {
  if (*cursor == '%' && syntax.code_size == 8) {
    const char *end = after_name(cursor + 1);
    Register reg = find_register(text_between(cursor + 1, end));
    if (LIKELY(reg.class && reg.class != CLASS_X87)) {
      cursor = end;
      return reg;
    }
  }
  return parse_any_register();
}

bool is_register_at(const char *text);

// A symbol may stand for a register, as after `counter = %ecx`. Any other name has CLASS_NONE.
void define_register_alias(Text name, Register reg);
Register register_alias(Text name);

// `word` is the first of the statement: a prefix or the mnemonic. It is empty before a `{`.
void assemble_instruction(Text word);

enum { CODE_16_WITH_32_BIT_STACK = 3 };

void directive_syntax(int is_intel);
void directive_code(int code_size);
