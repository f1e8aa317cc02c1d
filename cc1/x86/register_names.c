// Reading the names of registers: in asm statements, and where a symbol would be taken for one.
#include "cc1/x86/register_names.h"

#include "common/c/characters.h"

#include <ctype.h>
#include <stdlib.h>

// Whether `name` is the prefix, a number below `limit`, and nothing else but one of `suffixes`.
static bool is_numbered(const char *name, const char *prefix, unsigned long limit,
                        const char *suffixes, unsigned long *number) {
  if (!string_starts_with(name, prefix) || !is_digit(name[strlen(prefix)]))
    return false;
  char *end;
  *number = strtoul(name + strlen(prefix), &end, 10);
  return *number < limit && (!*end || (!end[1] && strchr(suffixes, *end)));
}

static HardRegister find_legacy_register(const char *name) {
  static const char names[][5][4] = {
      {"rax", "eax", "ax", "al", "ah"}, {"rcx", "ecx", "cx", "cl", "ch"},
      {"rdx", "edx", "dx", "dl", "dh"}, {"rbx", "ebx", "bx", "bl", "bh"},
      {"rsp", "esp", "sp", "spl"},      {"rbp", "ebp", "bp", "bpl"},
      {"rsi", "esi", "si", "sil"},      {"rdi", "edi", "di", "dil"},
  };
  for (size_t index = 0; index < COUNT_OF(names); index++)
    for (size_t width = 0; width < COUNT_OF(names[0]); width++)
      if (*name && string_equal(name, names[index][width]))
        return RAX + index;
  return NO_REGISTER;
}

static bool find_real_register(const char *name, HardRegister *hard) {
  unsigned long number;
  *hard = find_legacy_register(name);
  if (is_numbered(name, "r", 16, "bwd", &number) && number >= 8)
    *hard = RAX + number;
  else if (*name && strchr("xyz", *name) && is_numbered(name + 1, "mm", 32, "", &number))
    *hard = number < 16 ? XMM0 + number : NO_REGISTER;
  else if (string_equal(name, "st"))
    *hard = ST0;
  else if (is_numbered(name, "st(", 8, ")", &number))
    *hard = number < 2 ? ST0 + number : NO_REGISTER;
  else if (!*hard)
    return is_numbered(name, "mm", 8, "", &number) || is_numbered(name, "k", 8, "", &number);
  return true;
}

bool find_register(const char *name, HardRegister *hard) {
  name += *name == '%' || *name == '#';
  return find_real_register(name, hard) || string_equal(name, "cc") ||
         string_equal(name, "flags") || string_equal(name, "fpsr") || string_equal(name, "dirflag");
}

// ---- Intel syntax ----

enum { KEYWORD_SIZE = sizeof "xmmword" };

// Beside the registers that asm statements know.
// clang-format off
static const char intel_keywords[][KEYWORD_SIZE] = {
  "byte", "word", "dword", "fword", "qword", "mmword", "tbyte", "oword",
  "xmmword", "ymmword", "zmmword", "near", "far", "short", "offset", "flat",
  "and", "or", "xor", "not", "mod", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge",
  "cs", "ds", "es", "fs", "gs", "ss", "rip", "eip", "riz", "eiz", "axl", "bxl", "cxl", "dxl",
};
// clang-format on

static const struct {
  const char *prefix;
  unsigned count;
} system_registers[] = {{"cr", 16}, {"dr", 16}, {"db", 16}, {"bnd", 4}, {"tmm", 8}};

bool is_intel_keyword(Text name) {
  char word[KEYWORD_SIZE] = {0};
  if (name.length >= sizeof word)
    return false;
  for (size_t i = 0; i < name.length; i++)
    word[i] = (char)tolower((unsigned char)name.bytes[i]);
  for (size_t i = 0; i < COUNT_OF(intel_keywords); i++)
    if (string_equal(word, intel_keywords[i]))
      return true;
  unsigned long number;
  for (size_t i = 0; i < COUNT_OF(system_registers); i++)
    if (is_numbered(word, system_registers[i].prefix, system_registers[i].count, "", &number))
      return true;
  HardRegister hard;
  return find_real_register(word, &hard);
}
