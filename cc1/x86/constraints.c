// Reads asm constraints.
#include "cc1/x86/constraints.h"

#include "common/c/characters.h"

#define ONLY(name) REGISTER_BIT(name)
#define HIGH_BYTE_REGISTERS (ONLY(RAX) | ONLY(RBX) | ONLY(RCX) | ONLY(RDX))

static const RegisterSet register_letters[128] = {
    ['r'] = GENERAL_REGISTERS,
    ['q'] = GENERAL_REGISTERS,
    ['l'] = GENERAL_REGISTERS,
    ['g'] = GENERAL_REGISTERS,
    ['p'] = GENERAL_REGISTERS,
    ['Q'] = HIGH_BYTE_REGISTERS,
    ['R'] = HIGH_BYTE_REGISTERS | ONLY(RSI) | ONLY(RDI) | ONLY(RBP),
    ['U'] = GENERAL_REGISTERS & CALLER_SAVED,
    ['a'] = ONLY(RAX),
    ['b'] = ONLY(RBX),
    ['c'] = ONLY(RCX),
    ['d'] = ONLY(RDX),
    ['S'] = ONLY(RSI),
    ['D'] = ONLY(RDI),
    ['A'] = ONLY(RAX) | ONLY(RDX),
    ['x'] = VECTOR_REGISTERS,
    ['v'] = VECTOR_REGISTERS,
    ['f'] = X87_REGISTERS,
    ['t'] = ONLY(ST0),
    ['u'] = ONLY(ST1),
};

static const struct {
  char letter;
  bool allows_symbol;
  int64_t least, greatest;
} immediate_letters[] = {
    {'i', true, INT64_MIN, INT64_MAX},
    {'s', true, INT64_MIN, INT64_MAX},
    {'X', true, INT64_MIN, INT64_MAX},
    {'n', false, INT64_MIN, INT64_MAX},
    {'g', false, INT32_MIN, INT32_MAX},
    {'e', false, INT32_MIN, INT32_MAX},
    {'Z', false, 0, UINT32_MAX},
    {'L', false, 0xff, UINT32_MAX},
    {'I', false, 0, 31},
    {'J', false, 0, 63},
    {'K', false, -128, 127},
    {'M', false, 0, 3},
    {'N', false, 0, 255},
    {'O', false, 0, 127},
};

static bool read_immediate_letter(AsmOperand *operand, char letter) {
  for (size_t index = 0; index < COUNT_OF(immediate_letters); index++) {
    if (immediate_letters[index].letter != letter)
      continue;
    int64_t least = immediate_letters[index].least, greatest = immediate_letters[index].greatest;
    operand->least = operand->allows_immediate ? MIN(operand->least, least) : least;
    operand->greatest = operand->allows_immediate ? MAX(operand->greatest, greatest) : greatest;
    operand->allows_symbol |= immediate_letters[index].allows_symbol;
    return operand->allows_immediate = true;
  }
  return false;
}

static void read_letter(Constraint *constraint, char letter) {
  AsmOperand *operand = &constraint->operand;
  RegisterSet registers = register_letters[letter & 127];
  bool is_memory = strchr("moV<>g", letter);
  operand->registers |= registers;
  operand->is_early_clobber |= letter == '&';
  constraint->allows_memory |= is_memory;
  constraint->allows_anything |= letter == 'X';
  if (letter == 'y' || letter == 'k')
    constraint->unsupported = letter == 'y' ? "y" : "k";
  else if (!read_immediate_letter(operand, letter) && !registers && !is_memory &&
           !strchr("=+&%*?!^$ \tEFGC", letter))
    constraint->unknown = letter;
}

unsigned count_alternatives(const char *text) {
  unsigned count = 1;
  for (; *text; text++)
    count += *text == ',';
  return count;
}

Constraint read_constraint(const char *text, unsigned alternative) {
  Constraint constraint = {.is_read_too = strchr(text, '+')};
  if (string_starts_with(text, "=@cc") &&
      strlen(text + 4) < sizeof constraint.operand.flag_condition) {
    memcpy(constraint.operand.flag_condition, text + 4, strlen(text + 4));
    constraint.operand.registers = GENERAL_REGISTERS;
    return constraint;
  }
  for (; alternative && strchr(text, ','); alternative--)
    text = strchr(text, ',') + 1;
  for (; *text && *text != ',' && *text != '#'; text++) {
    if (is_digit(*text) || *text == '[') {
      constraint.tie = *text == '[' ? (Text){text + 1, strcspn(text + 1, "]")}
                                    : (Text){text, strspn(text, "0123456789")};
      text = constraint.tie.bytes + constraint.tie.length;
      text -= *text != ']';
    } else if (*text == 'Y' && text[1] == 'k') {
      constraint.unsupported = "Yk";
      text++;
    } else if (*text == 'Y' && text[1]) {
      constraint.operand.registers |= *++text == 'z' ? ONLY(XMM0) : VECTOR_REGISTERS;
    } else {
      read_letter(&constraint, *text);
    }
  }
  return constraint;
}

bool is_memory_only_constraint(const char *text) {
  for (unsigned alternative = count_alternatives(text); alternative--;) {
    Constraint constraint = read_constraint(text, alternative);
    if (!constraint.allows_memory || constraint.operand.registers || constraint.tie.length)
      return false;
  }
  return true;
}
