// Padding that can be executed: as few instructions as will fill it, the same that GNU as picks.
#include "as/x86/nops.h"

// By length. From three bytes on they are `nop` with ever longer addresses and prefixes.
static const char nops[][12] = {
    "",
    "\x90",
    "\x66\x90",
    "\x0f\x1f\x00",
    "\x0f\x1f\x40\x00",
    "\x0f\x1f\x44\x00\x00",
    "\x66\x0f\x1f\x44\x00\x00",
    "\x0f\x1f\x80\x00\x00\x00\x00",
    "\x0f\x1f\x84\x00\x00\x00\x00\x00",
    "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
    "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
    "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
};

// 16-bit code may meet a processor with no long `nop`, so it adds zero to si.
static const char nops_16[][12] = {"", "\x90", "\x66\x90", "\x8d\x74\x00", "\x8d\xb4\x00\x00"};

unsigned longest_nop(unsigned code_size) {
  return (code_size == 2 ? COUNT_OF(nops_16) : COUNT_OF(nops)) - 1;
}

// Returns the jump's length.
static unsigned write_jump_over(char *to, uint64_t size, unsigned code_size) {
  if (size - 2 <= INT8_MAX) {
    to[0] = (char)SHORT_JUMP_OPCODE;
    to[1] = (char)(size - 2);
    return 2;
  }
  unsigned length = 0;
  if (code_size == 2)
    to[length++] = 0x66;
  to[length++] = (char)LONG_JUMP_OPCODE;
  store32(to + length, size - length - 4);
  return length + 4;
}

void write_nops(char *to, uint64_t size, unsigned code_size, unsigned longest) {
  const char *end = to + size;
  unsigned most_executed = code_size == 2 ? 2 : 7;
  if (size / longest_nop(code_size) > most_executed)
    to += write_jump_over(to, size, code_size);
  while (to < end) {
    unsigned length = MIN((uint64_t)(end - to), longest ?: longest_nop(code_size));
    to = mempcpy(to, (code_size == 2 ? nops_16 : nops)[length], length);
  }
}
