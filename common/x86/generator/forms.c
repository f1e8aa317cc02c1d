// Turns a row into forms: one for each encoding, vector length and operand size that it covers.
#include "common/x86/generator/table.h"

#include <ctype.h>
#include <stdlib.h>

// A way to encode a row.
typedef struct {
  const char *name;
  Encoding encoding;
  unsigned vector_size;
} Variant;

// A note names every variant whose name starts with it. The first serves rows that name none.
static const Variant variants[] = {
    {"", ENCODING_LEGACY, 0},       {"mmx", ENCODING_LEGACY, 8},    {"sse", ENCODING_LEGACY, 16},
    {"vex128", ENCODING_VEX, 16},   {"vex256", ENCODING_VEX, 32},   {"xop128", ENCODING_XOP, 16},
    {"xop256", ENCODING_XOP, 32},   {"evex128", ENCODING_EVEX, 16}, {"evex256", ENCODING_EVEX, 32},
    {"evex512", ENCODING_EVEX, 64},
};

static const struct {
  const char *name;
  uint32_t flag;
} flag_notes[] = {
    {"alias", FORM_ALIAS},
    {"only64", FORM_ONLY_64},
    {"not64", FORM_NOT_64},
    {"lock", FORM_LOCK},
    {"rep", FORM_REP},
    {"repz", FORM_REPZ},
    {"branch", FORM_BRANCH},
    {"relax", FORM_RELAX},
    {"indirect", FORM_INDIRECT},
    {"quiet", FORM_QUIET},
    {"suffixed", FORM_SUFFIXED},
    {"sameorder", FORM_SAME_ORDER},
    {"swapped", FORM_SWAPPED},
    {"wait", FORM_WAIT},
    {"round", FORM_ROUND},
    {"sae", FORM_SAE},
    {"nomask", FORM_NO_MASK},
    {"explicitvex", FORM_EXPLICIT_VEX},
    {"load", FORM_LOAD},
    {"norexw", FORM_NO_REX_W},
    {"unwritten", FORM_UNWRITTEN},
    {"scalar", FORM_SCALAR},
    {"release", FORM_RELEASE},
    {"anysize", FORM_ANY_SIZE},
    {"lengthsuffix", FORM_LENGTH_SUFFIX},
    {"fallback", FORM_FALLBACK},
    {"twin", FORM_HAS_VEX_TWIN},
    {"named", FORM_NAMED_WHEN_BAD},
    {"NP", FORM_NO_PREFIX},
    {"NR", FORM_NO_REPEAT},
};

enum { W_IGNORED = -1 };

// What a row's words say, beyond what goes straight into the form.
typedef struct {
  Form form;
  const char *att_name;
  uint8_t bytes[5];
  unsigned byte_count;
  unsigned variants; // A bit for each.
  int w, evex_w;
  unsigned element_size, fixed_size;
  bool is_sized, is_narrow, is_stack, broadcasts, is_elementwise, has_intel_suffix;
} Description;

// HH, HH+n or HH+8n; or n alone.
static unsigned parse_number(const char *word, unsigned number) {
  char *rest;
  unsigned value = strtoul(word, &rest, 16);
  if (!*rest)
    return value;
  unsigned factor = *rest == '+' && isdigit(rest[1]) ? strtoul(rest + 1, NULL, 10) : 1;
  return value + factor * number;
}

static bool is_byte(const char *word) {
  return strspn(word, "0123456789ABCDEF") == 2 && (!word[2] || word[2] == '+');
}

static const char *after(const char *word, const char *prefix) {
  return string_starts_with(word, prefix) ? word + strlen(prefix) : NULL;
}

// A word such as e32: `prefix` and a number of bits. Returns the bytes, or 0 for any other word.
static unsigned size_after(const char *word, const char *prefix) {
  const char *digits = after(word, prefix);
  return digits && isdigit(*digits) ? strtoul(digits, NULL, 10) / 8 : 0;
}

static bool read_encoding_word(Description *row, const char *word, unsigned number) {
  const char *value;
  if (is_byte(word) && row->byte_count < COUNT_OF(row->bytes)) {
    row->bytes[row->byte_count++] = parse_number(word, number);
  } else if (string_equal(word, "/r")) {
    row->form.modrm_use = MODRM_OPERANDS;
  } else if ((value = after(word, "/"))) {
    row->form.modrm_use = MODRM_DIGIT;
    row->form.modrm = parse_number(value, number) << 3;
  } else if ((value = after(word, "last="))) {
    row->form.flags |= FORM_LAST_BYTE;
    row->form.last_byte = parse_number(value, number);
  } else if ((value = after(word, "map"))) {
    row->form.map = strtoul(value, NULL, 10);
  } else if (string_equal(word, "W0") || string_equal(word, "W1")) {
    row->w = row->evex_w = word[1] - '0';
  } else if (string_equal(word, "EW0") || string_equal(word, "EW1")) {
    row->evex_w = word[2] - '0';
  } else if (string_equal(word, "ov") || string_equal(word, "oz")) {
    *(word[1] == 'v' ? &row->is_sized : &row->is_narrow) = true;
  } else if (size_after(word, "o")) {
    row->fixed_size = size_after(word, "o");
  } else if (size_after(word, "a")) {
    row->form.address_size = size_after(word, "a");
  } else {
    return false;
  }
  return true;
}

static bool read_listed_note(Description *row, const char *word) {
  for (size_t i = 0; i < COUNT_OF(flag_notes); i++) {
    if (string_equal(word, flag_notes[i].name)) {
      row->form.flags |= flag_notes[i].flag;
      return true;
    }
  }
  unsigned named = 0;
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    named |= string_starts_with(variants[i].name, word) << i;
  row->variants |= named;
  return named;
}

static void read_note(Description *row, const char *word) {
  const char *value;
  if ((value = after(word, "att=")))
    row->att_name = value;
  else if ((value = after(word, "suffix=")))
    strncpy(row->form.suffix, value, sizeof row->form.suffix - 1);
  else if (size_after(word, "e"))
    row->element_size = size_after(word, "e");
  else if (string_equal(word, "default64"))
    row->is_stack = true;
  else if (string_equal(word, "bcst"))
    row->broadcasts = true;
  else if (string_equal(word, "elementwise"))
    row->is_elementwise = true;
  else if (string_equal(word, "intelsuffix"))
    row->has_intel_suffix = true;
  else if (!read_listed_note(row, word))
    reject_row("unknown word '%s'", word);
}

// The bytes are a mandatory prefix, an escape to a map, the opcode and a ModRM byte; only the
// opcode is always there.
static void interpret_bytes(Description *row) {
  const uint8_t *next = row->bytes, *end = next + row->byte_count;
  Form *form = &row->form;
  if (next == end)
    reject_row("no opcode");
  if (end - next > 1 && (*next == 0x66 || *next == 0xf3 || *next == 0xf2)) {
    form->prefix = *next == 0x66 ? MANDATORY_66 : *next == 0xf3 ? MANDATORY_F3 : MANDATORY_F2;
    next++;
  }
  if (end - next > 1 && *next == 0x0f && !form->map) {
    next++;
    form->map = *next == 0x38 ? MAP_0F38 : *next == 0x3a ? MAP_0F3A : MAP_0F;
    next += form->map != MAP_0F;
  }
  form->opcode = *next++;
  if (next < end) {
    form->modrm_use = MODRM_FIXED;
    form->modrm = *next;
  }
}

static Description describe(const Row *row) {
  Description description = {.w = W_IGNORED, .evex_w = W_IGNORED};
  vector_each (word, &row->words)
    if (!read_encoding_word(&description, *word, row->number))
      read_note(&description, *word);
  interpret_bytes(&description);
  if (!description.element_size)
    description.element_size = description.evex_w == 1 ? 8 : 4;
  return description;
}

static bool uses_width(const Row *row, char letter) {
  vector_each (operand, &row->operands)
    if (operand_width_letter(*operand) == letter)
      return true;
  return false;
}

static Sizing sizing_of(const Row *row, const Description *description) {
  if (description->is_stack)
    return SIZING_STACK;
  if (description->is_narrow)
    return SIZING_NARROW;
  if (description->is_sized || description->fixed_size || uses_width(row, 'v'))
    return SIZING_FULL;
  return uses_width(row, 'y') ? SIZING_WIDE : uses_width(row, 'z') ? SIZING_NARROW : SIZING_NONE;
}

static void add_operands(TableForm *result, const Row *row, const Widths *widths) {
  Form *form = &result->form;
  vector_each (notation, &row->operands) {
    OperandType type = parse_operand_type(*notation, widths);
    if (type.slot == SLOT_VVVV && form->encoding == ENCODING_LEGACY)
      continue; // Before VEX, the destination is also the first source.
    if (form->sizing != SIZING_NONE) {
      char letter = operand_width_letter(*notation);
      type.tells_size &= letter && letter != 'a';
    }
    if (form->flags & FORM_LENGTH_SUFFIX)
      type.tells_size = type.slot == SLOT_RM;
    if (form->operand_count == MOST_OPERANDS)
      reject_row("too many operands");
    result->operands[form->operand_count++] = type;
  }
}

static unsigned tail_size_of(const TableForm *source) {
  unsigned size = (source->form.flags & FORM_LAST_BYTE) != 0;
  for (unsigned i = 0; i < source->form.operand_count; i++) {
    const OperandType *type = &source->operands[i];
    if (type->slot == SLOT_OFFSET)
      return TAIL_IS_ADDRESS;
    if (type->slot == SLOT_IMMEDIATE || type->slot == SLOT_SIGNED_BYTE ||
        type->slot == SLOT_RELATIVE)
      size += type->size;
    size += type->slot == SLOT_IS4;
  }
  return size;
}

static void choose_suffix(TableForm *result, bool is_vector) {
  Form *form = &result->form;
  if (!form->size && !is_vector && form->operand_count) {
    for (unsigned i = 0; i < MIN(form->operand_count, 2); i++) {
      const OperandType *type = &result->operands[i];
      bool is_string = type->slot == SLOT_SOURCE || type->slot == SLOT_DESTINATION;
      if ((type->class == CLASS_GPR8 && type->tells_size) || (is_string && type->size == 1))
        form->size = 1;
    }
    if (form->size)
      result->operands[0].tells_size &= result->operands[0].class == CLASS_GPR8;
  }
  // Only the longest source narrows to ymm, so that form needs no suffix.
  if (result->operands[0].class == CLASS_YMM)
    form->flags &= ~FORM_LENGTH_SUFFIX;
  if (form->suffix[0] == '-')
    form->suffix[0] = '\0';
  else if (form->flags & FORM_LENGTH_SUFFIX)
    form->suffix[0] = "xyz"[form->length];
  else if (!form->suffix[0] && form->size)
    form->suffix[0] = "bwlq"[floor_log2(form->size)];
}

static void finish_evex(TableForm *result, const Description *description, unsigned vector_size) {
  Form *form = &result->form;
  if (form->encoding != ENCODING_EVEX || (vector_size != 64 && !(form->flags & FORM_SCALAR)))
    form->flags &= ~(FORM_ROUND | FORM_SAE);
  if (form->encoding != ENCODING_EVEX)
    return;
  form->flags &= ~FORM_EXPLICIT_VEX;
  form->broadcast = description->broadcasts ? description->element_size : 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const OperandType *type = &result->operands[i];
    if (type->accepts & 1 << CLASS_MEMORY && type->size)
      form->scale_log2 =
          floor_log2(description->is_elementwise ? description->element_size : type->size);
  }
}

static void add_form(Table *table, const Row *row, const Description *description,
                     const Variant *variant, Widths widths) {
  TableForm result = {.form = description->form, .name = row->mnemonic};
  Form *form = &result.form;
  form->encoding = variant->encoding;
  form->length = variant->vector_size / 32;
  form->sizing = sizing_of(row, description);
  form->size = widths.operand_size;
  form->address_size = widths.address_size;
  if (form->encoding == ENCODING_LEGACY && variant->vector_size) {
    result.name += result.name[0] == 'v';
    form->flags &= ~FORM_LENGTH_SUFFIX;
    form->prefix = widths.is_mmx && form->prefix == MANDATORY_66 ? MANDATORY_NONE : form->prefix;
    form->flags |= form->prefix == MANDATORY_NONE ? FORM_NO_PREFIX : 0;
  }
  result.att_name = description->att_name ? description->att_name : result.name;
  result.has_intel_suffix = description->has_intel_suffix;

  int w = form->encoding == ENCODING_EVEX ? description->evex_w : description->w;
  if (form->sizing == SIZING_FULL || form->sizing == SIZING_WIDE)
    w = form->size == 8;
  else if (form->encoding == ENCODING_LEGACY && description->w == 1 &&
           form->prefix == MANDATORY_NONE)
    form->flags |= FORM_ONLY_64;
  form->w = w == 1;
  form->flags |= w == W_IGNORED ? FORM_IGNORES_W : 0;
  if (form->size == 8 || form->address_size == 8 || (form->w && form->encoding == ENCODING_LEGACY))
    form->flags |= FORM_ONLY_64;
  if ((form->sizing == SIZING_STACK && form->size == 4) || form->address_size == 2)
    form->flags |= FORM_NOT_64;

  add_operands(&result, row, &widths);
  if (!(result.operands[0].accepts & 1 << CLASS_MEMORY) && !(form->flags & FORM_ALIAS))
    form->flags &= ~FORM_LOCK;
  form->tail_size = tail_size_of(&result);
  choose_suffix(&result, variant->vector_size);
  finish_evex(&result, description, variant->vector_size);
  if (!(form->flags & FORM_ONLY_64 && form->flags & FORM_NOT_64))
    vector_push(&table->forms, result);
}

static void add_forms_of_variant(Table *table, const Row *row, const Description *description,
                                 const Variant *variant) {
  // Each set of sizes has a bit for each size in bytes; 1 stands for no size.
  static const unsigned sizes_by_sizing[] = {[SIZING_NONE] = 1,
                                             [SIZING_FULL] = 8 | 4 | 2,
                                             [SIZING_NARROW] = 4 | 2,
                                             [SIZING_STACK] = 8 | 4 | 2,
                                             [SIZING_WIDE] = 8 | 4};
  unsigned sizes = description->fixed_size ?: sizes_by_sizing[sizing_of(row, description)];
  unsigned addresses = description->form.address_size ?: uses_width(row, 'a') ? 8 | 4 | 2 : 1;
  Widths widths = {.vector_size = variant->vector_size,
                   .element_size = description->element_size,
                   .is_mmx = variant->vector_size == 8,
                   .is_scalar = description->form.flags & FORM_SCALAR};
  if (widths.is_scalar && variant->vector_size > 16)
    return;
  for (unsigned size = 8; size; size /= 2) {
    for (unsigned address = 8; address; address /= 2) {
      widths.operand_size = size & ~1;
      widths.address_size = address & ~1;
      if (sizes & size && addresses & address)
        add_form(table, row, description, variant, widths);
    }
  }
}

void add_forms_of_row(Table *table, const Row *row) {
  Description description = describe(row);
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    if ((description.variants ?: 1) & 1 << i)
      add_forms_of_variant(table, row, &description, &variants[i]);
}
