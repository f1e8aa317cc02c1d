// Prints an instruction's operands, and notes which of its prefixes they account for.
#pragma once

#include "objdump/x86/print.h"

typedef struct {
  const Decoded *decoded;
  bool is_intel;
  uint8_t rex_used; // The bits of the REX prefix that have had an effect; REX itself if any has.
  bool uses_segment, uses_address_size;
  bool shows_size; // An operand is a register that makes a size suffix needless.
} Printer;

// Copies a literal, and returns the new end.
#define WRITE(to, literal) \
  ((char *)memcpy(to, "" literal, sizeof(literal) - 1) + sizeof(literal) - 1)

// Leaves out a branch's target.
char *write_operands(char *to, Printer *printer);

char *write_mask(char *to, const Printer *printer);
char *write_memory(char *to, Printer *printer, const OperandType *type);
