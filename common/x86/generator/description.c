// Reads the words of a row's encoding and notes, which notation.table explains.
#include "common/x86/generator/description.h"

#include <ctype.h>
#include <stdlib.h>

// A note names every variant whose name starts with it. The first serves rows that name none.
const Variant variants[VARIANT_COUNT] = {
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

Description describe_row(const Row *row) {
  Description description = {.w = W_IGNORED, .evex_w = W_IGNORED};
  vector_each (word, &row->words)
    if (!read_encoding_word(&description, *word, row->number))
      read_note(&description, *word);
  interpret_bytes(&description);
  if (!description.element_size)
    description.element_size = description.evex_w == 1 ? 8 : 4;
  return description;
}
