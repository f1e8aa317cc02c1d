// Prints a decoded instruction in AT&T or Intel syntax, as GNU objdump does.
#pragma once

#include "objdump/x86/decode.h"

typedef struct {
  uint8_t code_size; // 2, 4 or 8.
  bool is_intel;
  bool always_has_suffix;
} X86Dialect;

// An address that the text refers to. It always comes last, so the caller appends it with its name.
typedef struct {
  bool is_present;
  uint64_t address;
} Reference;

// The room that print_instruction needs.
enum { LONGEST_INSTRUCTION_TEXT = 320 };

// Returns the end of the text.
char *print_instruction(char *to, const Decoded *decoded, X86Dialect dialect, uint64_t address,
                        Reference *reference);
