// Prints assembly source with random operands for every form in the instruction table.
//
// usage: draw_instructions SEED att|intel 16|32|64 DRAWS
#include "common/x86/instructions.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_intel;
static unsigned code_size;

// What was drawn for one instruction.
typedef struct {
  const Form *form;
  bool uses_memory, broadcasts, rounds;
  unsigned mask, address_size;
  uint32_t vectors_taken; // Some instructions need all their vector registers to differ.
} Draw;

static unsigned below(unsigned limit) {
  return (unsigned)random() % limit;
}

static void print_register(OperandClass class, unsigned number) {
  printf("%s%s", is_intel ? "" : "%", register_names[class][number]);
}

static unsigned draw_number(Draw *draw, OperandClass class) {
  static const uint8_t counts[] = {
      [CLASS_SEGMENT] = 6, [CLASS_CONTROL] = 5, [CLASS_DEBUG] = 8, [CLASS_X87] = 8,
      [CLASS_MMX] = 8,     [CLASS_MASK] = 8,    [CLASS_TILE] = 8,  [CLASS_BOUND] = 4};
  bool is_evex = draw->form->encoding == ENCODING_EVEX;
  if (!is_vector_class(class) && class != CLASS_TILE)
    return below(counts[class] ?: code_size == 8 ? 16 : class == CLASS_GPR8 ? 4 : 8);
  unsigned number;
  do
    number = below(code_size != 8 || class == CLASS_TILE ? 8 : is_evex ? 32 : 16);
  while (draw->vectors_taken & 1u << number);
  draw->vectors_taken |= 1u << number;
  return number;
}

static void print_size(const Draw *draw, const OperandType *type) {
  static const char *const names[] = {
      [1] = "BYTE",   [2] = "WORD",     [4] = "DWORD",    [6] = "FWORD",   [8] = "QWORD",
      [10] = "TBYTE", [16] = "XMMWORD", [32] = "YMMWORD", [64] = "ZMMWORD"};
  if (is_intel && type->size)
    printf("%s PTR ", names[draw->broadcasts ? draw->form->broadcast : type->size]);
}

static void print_memory(Draw *draw, const OperandType *type) {
  static const int displacements[] = {0, 1, -1, 64, 127, 128, -128, -129, 256, 1024, 8128, 8192};
  OperandClass class = general_class(draw->address_size);
  unsigned base = draw->address_size == 2 ? GPR_BX + 2 * below(2) : draw_number(draw, class);
  bool has_index = type->slot == SLOT_VSIB || below(2);
  OperandClass index_class = type->slot == SLOT_VSIB ? type->class : class;
  unsigned index = draw->address_size == 2 ? GPR_SI + below(2) : draw_number(draw, index_class);
  unsigned scale = draw->address_size == 2 ? 1 : 1 << below(4);
  int displacement = displacements[below(COUNT_OF(displacements))];
  print_size(draw, type);
  printf(is_intel ? "%d[" : "%d(", displacement);
  print_register(class, base);
  if (has_index) {
    printf(is_intel ? "+" : ",");
    print_register(index_class, index + (index == GPR_SP && type->slot != SLOT_VSIB));
    if (scale > 1)
      printf(is_intel ? "*%u" : ",%u", scale);
  }
  printf(is_intel ? "]" : ")");
  if (draw->broadcasts)
    printf("{1to%u}", type->size / draw->form->broadcast);
}

static void print_immediate(const OperandType *type) {
  int64_t bits = (int64_t)((uint64_t)random() << 33 ^ random());
  unsigned width = type->slot == SLOT_NIBBLE ? 2 : type->size * 8 - 1;
  int64_t value = type->slot == SLOT_ONE ? 1 : (int64_t)(bits & ((1ull << width) - 1));
  printf("%s%ld", is_intel ? "" : "$", type->slot == SLOT_SIGNED_BYTE ? -value : value);
}

static void print_operand(Draw *draw, const OperandType *type) {
  if (type->accepts == 1 << CLASS_IMMEDIATE) {
    print_immediate(type);
  } else if (type->slot == SLOT_RELATIVE) {
    printf(".+%u", below(100));
  } else if (type->slot == SLOT_OFFSET) {
    printf("%s0x%s", is_intel ? "ds:" : "", code_size == 8 ? "123456789a" : "1234");
  } else if (type->slot == SLOT_SOURCE || type->slot == SLOT_DESTINATION) {
    print_size(draw, type);
    printf(is_intel ? "[" : "(");
    print_register(general_class(code_size), type->number);
    printf(is_intel ? "]" : ")");
  } else if (type->accepts & 1 << CLASS_MEMORY && draw->uses_memory) {
    print_memory(draw, type);
  } else if (type->slot == SLOT_FIXED || type->slot == SLOT_PORT) {
    print_register(type->class, type->number);
  } else if (type->class == CLASS_X87) {
    printf("%sst(%u)", is_intel ? "" : "%", 1 + below(7));
  } else {
    print_register(type->class, draw_number(draw, type->class));
  }
}

static Draw draw_shape(const Form *form) {
  Draw draw = {form, .address_size = form->address_size ?: code_size};
  bool needs_mask = false;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const OperandType *type = form_operand(form, i);
    if (type->accepts & 1 << CLASS_MEMORY)
      draw.uses_memory = type->accepts == 1 << CLASS_MEMORY || below(2);
    needs_mask |= type->slot == SLOT_VSIB;
  }
  if (needs_mask && draw.address_size == 2)
    draw.address_size = 4;
  if (form->encoding == ENCODING_EVEX && !(form->flags & FORM_NO_MASK) && (needs_mask || below(2)))
    draw.mask = 1 + below(7);
  draw.broadcasts = draw.uses_memory && form->broadcast && below(2);
  draw.rounds = !draw.uses_memory && form->flags & (FORM_ROUND | FORM_SAE) && below(2);
  return draw;
}

static void print_operands(Draw *draw) {
  static const char *const modes[] = {"{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"};
  const Form *form = draw->form;
  const char *mode = form->flags & FORM_SAE ? "{sae}" : modes[below(4)];
  for (unsigned i = 0; i < form->operand_count; i++) {
    bool is_reversed = !is_intel && !(form->flags & FORM_SAME_ORDER);
    unsigned index = is_reversed ? form->operand_count - 1 - i : i;
    const OperandType *type = form_operand(form, index);
    bool rounds = draw->rounds && type->slot == SLOT_RM && index;
    bool mode_is_after = is_intel || is_general_class(type->class);
    printf("%s%s%s", i ? ", " : " ", rounds && !mode_is_after ? mode : "",
           rounds && !mode_is_after ? ", " : "");
    printf("%s", form->flags & FORM_INDIRECT && !is_intel ? "*" : "");
    print_operand(draw, type);
    if (rounds && mode_is_after)
      printf(", %s", mode);
    if (!index && draw->mask) {
      bool can_zero = is_vector_class(type->class) && !(type->accepts & 1 << CLASS_MEMORY) &&
                      form_operand(form, form->operand_count - 1)->slot != SLOT_VSIB;
      printf("{%sk%u}%s", is_intel ? "" : "%", draw->mask, can_zero && below(2) ? "{z}" : "");
    }
  }
}

// A suffix is written where no operand gives the size.
static const char *suffix_for(const Draw *draw) {
  const Form *form = draw->form;
  bool has_sized_operand = false;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const OperandType *type = form_operand(form, i);
    bool is_memory = type->accepts & 1 << CLASS_MEMORY && draw->uses_memory;
    has_sized_operand |= is_memory ? is_intel && type->size : type->tells_size;
  }
  bool is_needed = form->flags & FORM_SUFFIXED && !is_intel && form->name != form->att_name;
  if (!is_needed && (has_sized_operand || draw->broadcasts || (is_intel && form->operand_count)))
    return "";
  return is_intel && form->suffix[0] == 'l' ? "d" : form->suffix;
}

// An encoding that no text asks for.
static void print_bytes(const Form *form) {
  static const char *const prefixes[] = {"", "0x66,", "0xf3,", "0xf2,"};
  if (form->encoding != ENCODING_LEGACY)
    return;
  printf("\t.byte %s%s%s%s%u", form->address_size ? "0x67," : "",
         form->size == 2 ? "0x66," : prefixes[form->prefix], form->w ? "0x48," : "",
         form->map ? "0x0f," : "", form->opcode);
  printf(",%u; .fill 8, 1, 0x90\n", form->modrm);
}

static void print_form(const Form *form) {
  Draw draw = draw_shape(form);
  const char *name = instruction_names + (is_intel ? form->name : form->att_name);
  printf("\t%s%s%s", form->flags & FORM_EXPLICIT_VEX ? "{vex} " : "", name, suffix_for(&draw));
  print_operands(&draw);
  printf("\n");
}

int main(int argc, char **argv) {
  if (argc != 5)
    return 2;
  srandom(strtoul(argv[1], NULL, 10));
  is_intel = string_equal(argv[2], "intel");
  code_size = strtoul(argv[3], NULL, 10) / 8;
  printf("%s\n.code%u\n", is_intel ? ".intel_syntax noprefix" : "", code_size * 8);
  for (const Form *form = forms; form < forms + form_count; form++) {
    bool is_mpx = form->map == MAP_0F && (form->opcode & ~1) == 0x1a; // It has no 16-bit forms.
    if (form->flags & (code_size == 8 ? FORM_NOT_64 : FORM_ONLY_64) || (is_mpx && code_size == 2))
      continue;
    if (form->flags & FORM_UNWRITTEN)
      print_bytes(form);
    else
      for (unsigned long draws = strtoul(argv[4], NULL, 10); draws; draws--)
        print_form(form);
  }
  return 0;
}
