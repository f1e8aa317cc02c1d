// Turns the notation of an operand, such as `rmv` or `xm/2`, into an OperandType.
#include "common/x86/generator/table.h"

#include <ctype.h>
#include <stdlib.h>

// Stand-ins for a class that the width decides.
enum { GENERAL = CLASS_IMMEDIATE + 1, VECTOR };

typedef struct {
  const char *stem;
  OperandSlot slot;
  unsigned class;
  enum { NEVER, MAY_BE, MUST_BE } memory;
  unsigned number;
} Stem;

// clang-format off
static const Stem stems[] = {
  {"r",     SLOT_REG,         GENERAL,         NEVER,   0},
  {"rm",    SLOT_RM,          GENERAL,         MAY_BE,  0},
  {"rb",    SLOT_RM,          GENERAL,         NEVER,   0},
  {"rr",    SLOT_REG_RM,      GENERAL,         NEVER,   0},
  {"ro",    SLOT_OPCODE,      GENERAL,         NEVER,   0},
  {"rx",    SLOT_VVVV,        GENERAL,         NEVER,   0},
  {"m",     SLOT_RM,          CLASS_NONE,      MUST_BE, 0},
  {"x",     SLOT_REG,         VECTOR,          NEVER,   0},
  {"xm",    SLOT_RM,          VECTOR,          MAY_BE,  0},
  {"xb",    SLOT_RM,          VECTOR,          NEVER,   0},
  {"xx",    SLOT_VVVV,        VECTOR,          NEVER,   0},
  {"xi",    SLOT_IS4,         VECTOR,          NEVER,   0},
  {"mx",    SLOT_RM,          VECTOR,          MUST_BE, 0},
  {"vsib",  SLOT_VSIB,        VECTOR,          MUST_BE, 0},
  {"mm",    SLOT_REG,         CLASS_MMX,       NEVER,   0},
  {"mmb",   SLOT_RM,          CLASS_MMX,       NEVER,   0},
  {"k",     SLOT_REG,         CLASS_MASK,      NEVER,   0},
  {"kb",    SLOT_RM,          CLASS_MASK,      NEVER,   0},
  {"kx",    SLOT_VVVV,        CLASS_MASK,      NEVER,   0},
  {"t",     SLOT_REG,         CLASS_TILE,      NEVER,   0},
  {"tb",    SLOT_RM,          CLASS_TILE,      NEVER,   0},
  {"tx",    SLOT_VVVV,        CLASS_TILE,      NEVER,   0},
  {"bnd",   SLOT_REG,         CLASS_BOUND,     NEVER,   0},
  {"bndb",  SLOT_RM,          CLASS_BOUND,     NEVER,   0},
  {"sreg",  SLOT_REG,         CLASS_SEGMENT,   NEVER,   0},
  {"cr",    SLOT_REG,         CLASS_CONTROL,   NEVER,   0},
  {"dr",    SLOT_REG,         CLASS_DEBUG,     NEVER,   0},
  {"sti",   SLOT_RM,          CLASS_X87,       NEVER,   0},
  {"st",    SLOT_FIXED,       CLASS_X87,       NEVER,   0},
  {"acc",   SLOT_FIXED,       GENERAL,         NEVER,   GPR_AX},
  {"al",    SLOT_FIXED,       CLASS_GPR8,      NEVER,   GPR_AX},
  {"ax",    SLOT_FIXED,       CLASS_GPR16,     NEVER,   GPR_AX},
  {"eax",   SLOT_FIXED,       CLASS_GPR32,     NEVER,   GPR_AX},
  {"ebx",   SLOT_FIXED,       CLASS_GPR32,     NEVER,   GPR_BX},
  {"cl",    SLOT_FIXED,       CLASS_GPR8,      NEVER,   GPR_CX},
  {"ecx",   SLOT_FIXED,       CLASS_GPR32,     NEVER,   GPR_CX},
  {"edx",   SLOT_FIXED,       CLASS_GPR32,     NEVER,   GPR_DX},
  {"rax",   SLOT_FIXED,       CLASS_GPR64,     NEVER,   GPR_AX},
  {"rcx",   SLOT_FIXED,       CLASS_GPR64,     NEVER,   GPR_CX},
  {"rdx",   SLOT_FIXED,       CLASS_GPR64,     NEVER,   GPR_DX},
  {"dx",    SLOT_PORT,        CLASS_GPR16,     NEVER,   GPR_DX},
  {"xmm0",  SLOT_FIXED,       CLASS_XMM,       NEVER,   0},
  {"es",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_ES},
  {"cs",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_CS},
  {"ss",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_SS},
  {"ds",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_DS},
  {"fs",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_FS},
  {"gs",    SLOT_FIXED,       CLASS_SEGMENT,   NEVER,   SEGMENT_GS},
  {"1",     SLOT_ONE,         CLASS_IMMEDIATE, NEVER,   0},
  {"imm",   SLOT_IMMEDIATE,   CLASS_IMMEDIATE, NEVER,   0},
  {"simm",  SLOT_SIGNED_BYTE, CLASS_IMMEDIATE, NEVER,   0},
  {"imm4",  SLOT_NIBBLE,      CLASS_IMMEDIATE, NEVER,   0},
  {"rel",   SLOT_RELATIVE,    CLASS_NONE,      MUST_BE, 0},
  {"moffs", SLOT_OFFSET,      CLASS_NONE,      MUST_BE, 0},
  {"src",   SLOT_SOURCE,      CLASS_NONE,      MUST_BE, GPR_SI},
  {"table", SLOT_SOURCE,      CLASS_NONE,      MUST_BE, GPR_BX},
  {"dst",   SLOT_DESTINATION, CLASS_NONE,      MUST_BE, GPR_DI},
};
// clang-format on

static const Stem *find_stem(const char *notation) {
  const Stem *best = NULL;
  for (const Stem *stem = stems; stem < stems + COUNT_OF(stems); stem++)
    if (*notation == *stem->stem && string_starts_with(notation, stem->stem) &&
        (!best || strlen(stem->stem) > strlen(best->stem)))
      best = stem;
  if (!best)
    reject_row("unknown operand '%s'", notation);
  return best;
}

char operand_width_letter(const char *notation) {
  char letter = notation[strlen(find_stem(notation)->stem)];
  if (letter == 'p')
    return 'z';
  return letter && strchr("vyza", letter) ? letter : '\0';
}

static unsigned parse_width(const char *width, const Stem *stem, const Widths *widths) {
  bool is_element = widths->is_scalar && stem->memory != NEVER;
  switch (*width) {
  case '\0':
  case '+':
    return stem->class != VECTOR ? 0 : is_element ? widths->element_size : widths->vector_size;
  case '/':
    return widths->vector_size / strtoul(width + 1, NULL, 10);
  case 'e':
    return widths->element_size;
  case 'a':
    return widths->address_size;
  case 'v':
  case 'y':
    return widths->operand_size;
  case 'z':
    return MIN(widths->operand_size, 4);
  case 'p':
    return MIN(widths->operand_size, 4) + 2;
  default:
    if (!isdigit(*width))
      reject_row("unknown width '%s'", width);
    return strtoul(width, NULL, 10) / 8;
  }
}

static OperandClass class_at_width(const Stem *stem, unsigned size, const Widths *widths) {
  if (stem->class == GENERAL)
    return general_class(size);
  if (stem->class != VECTOR)
    return stem->class;
  return widths->is_mmx ? CLASS_MMX : size <= 16 ? CLASS_XMM : size == 32 ? CLASS_YMM : CLASS_ZMM;
}

OperandType parse_operand_type(const char *notation, const Widths *widths) {
  const Stem *stem = find_stem(notation);
  const char *width = notation + strlen(stem->stem);
  unsigned size = parse_width(width, stem, widths);
  OperandType type = {.slot = stem->slot, .number = stem->number};
  type.class = class_at_width(stem, size, widths);
  if (stem->memory != MUST_BE)
    type.accepts |= 1 << type.class;
  if (stem->memory != NEVER)
    type.accepts |= 1 << CLASS_MEMORY;
  if (stem->memory != NEVER || type.class == CLASS_IMMEDIATE)
    type.size = stem->slot == SLOT_VSIB ? widths->element_size : size;
  type.tells_size = stem->class == GENERAL || (type.class == CLASS_GPR8 && type.number == GPR_AX);

  const char *memory = strchr(width, '+');
  if (memory) {
    type.accepts |= 1 << CLASS_MEMORY;
    type.size = parse_operand_type(memory + 1, widths).size;
  }
  return type;
}
