// Finds an intrinsic's row by name, and reads its signature the first time that it is used.
#include "cc1/x86/intrinsics/rows.h"

#include "cc1/x86/shuffles.h"
#include "common/base/buffer.h"

#include <pthread.h>
#include <stdlib.h>

#define FEATURE_ANY FEATURE_COUNT
#define ROW(name, ...) {{#name, sizeof #name - 1}, __VA_ARGS__},

static const IntrinsicRow rows[] = {
#define PLAIN(name, forms, feature, signature, meaning, detail) \
  ROW(name, forms, FEATURE_##feature, MEANS_##meaning, detail, signature)
#define OTHER(name, forms, feature, signature, constraints, text) \
  ROW(name, forms, FEATURE_##feature, MEANS_INSTRUCTION, 0, signature, constraints, text)
#define NAMED(name, forms, feature, signature, constraints) \
  OTHER(name, forms, feature, signature, constraints, "v" #name)
#define EFFECT(name, forms, feature, signature, constraints, text) \
  ROW(name, forms, FEATURE_##feature, MEANS_EFFECT, 0, signature, constraints, text)
#include "cc1/x86/intrinsics.def"
};

// clang-format off
static const IntrinsicForm forms[] = {
  {ONE,          16, ""},
  {XMM_128,      16, "128"},
  {YMM_AVX,      32, "256",      FEATURE_BIT(AVX)},
  {YMM_AVX2,     32, "256",      FEATURE_BIT(AVX2)},
  {ZMM,          64, "512_mask", FEATURE_BIT(AVX512F)},
  {ZMM_IN_PLACE, 64, "512_mask", FEATURE_BIT(AVX512F)},
  {ZMM_ZEROING,  64, "512_maskz", FEATURE_BIT(AVX512F)},
  {MASKED,       64, "_mask"},
  {MMX,          8,  ""},
  {MMX_TWICE,    8,  ""},
  {MMX_JOINED,   8,  ""},
  {MMX_HIGH,     8,  ""},
};

static const struct {
  char word[10], mode[3];
  IrType type;
} scalars[] = {
  {"char",      "qi", IR_I8},
  {"short",     "hi", IR_I16},
  {"int",       "si", IR_I32},
  {"unsigned",  "si", IR_I32},
  {"long long", "di", IR_I64},
  {"float",     "sf", IR_F32},
  {"double",    "df", IR_F64},
};
// clang-format on

static IrType scalar_type(Text words, bool is_mode) {
  for (size_t i = 0; i < COUNT_OF(scalars); i++)
    if (text_ends_with(words, text_of(is_mode ? scalars[i].mode : scalars[i].word)))
      return scalars[i].type;
  return IR_VOID;
}

// Also appends the type as the front end spells it.
static IntrinsicType read_type(Text words, unsigned width, Buffer *spelling) {
  if (text_ends_with(words, TEXT(" *"))) {
    size_t start = text_starts_with(words, TEXT("const ")) ? strlen("const ") : 0;
    Buffer unused = {0};
    Text pointee = text_between(words.bytes + start, words.bytes + words.length - 2);
    IntrinsicType type = {IR_POINTER, read_type(pointee, width, &unused).type, .is_pointer = true};
    buffer_free(&unused);
    put_string(spelling, start ? "const void *" : "void *");
    return type;
  }
  bool is_scale = text_equal(words, TEXT("scale"));
  if (is_scale || text_starts_with(words, TEXT("imm"))) {
    put_string(spelling, "int");
    return (IntrinsicType){IR_I32, .is_scale = is_scale,
                           .immediate_bits = is_scale ? 4 : strtoul(words.bytes + 3, NULL, 10)};
  }
  IrType element = scalar_type(words, true);
  if (!element) {
    put_text(spelling, words);
    return (IntrinsicType){scalar_type(words, false)};
  }
  unsigned stated = strtoul(words.bytes + 1, NULL, 10) * ir_size(element);
  unsigned size = stated && width > 8 ? stated : width;
  put_format(spelling, "v%u%.2s", size / ir_size(element), words.bytes + words.length - 2);
  return (IntrinsicType){ir_vector_of(element, MAX(size, 16)), .is_mmx = size == 8};
}

static void read_signature(Intrinsic *intrinsic) {
  const char *start = intrinsic->row->signature, *cursor = strchr(start, '(');
  unsigned width = intrinsic->form->width;
  Buffer spelling = {0};
  Text result = text_between(start, cursor++);
  intrinsic->result = read_type(result, width, &spelling);
  put_char(&spelling, '(');
  while (*cursor != ')') {
    const char *end = cursor + strcspn(cursor, ",)");
    put_string(&spelling, intrinsic->parameter_count ? ", " : "");
    intrinsic->parameters[intrinsic->parameter_count++] =
        read_type(text_between(cursor, end), width, &spelling);
    cursor = *end == ',' ? end + 2 : end;
  }
  if (intrinsic->form->bit & (ZMM | MASKED)) {
    put_string(&spelling, ", ");
    read_type(result, width, &spelling);
  }
  if (intrinsic->form->bit & ANY_MASKED)
    put_string(&spelling,
               ir_lanes(intrinsic->result.type) > 8 ? ", unsigned short" : ", unsigned char");
  put_char(&spelling, ')');
  intrinsic->signature = text_to_string(buffer_text(&spelling));
  buffer_free(&spelling);
}

static const Intrinsic *make_intrinsic(const IntrinsicRow *row, const IntrinsicForm *form) {
  Intrinsic *intrinsic = NEW(Intrinsic);
  intrinsic->name =
      format_string(INTRINSIC_PREFIX "%.*s%s", TEXT_ARGUMENTS(row->name), form->suffix);
  intrinsic->row = row;
  intrinsic->form = form;
  intrinsic->needs =
      form->needs | (row->feature == FEATURE_ANY ? 0 : (FeatureSet)1 << row->feature);
  read_signature(intrinsic);
  write_statement(intrinsic);
  return intrinsic;
}

// Each is made only once, since the optimiser knows equal calls by their statement's address.
static const Intrinsic *intrinsic_for(size_t row, size_t form) {
  static const Intrinsic *made[COUNT_OF(rows)][COUNT_OF(forms)];
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (!made[row][form])
    made[row][form] = make_intrinsic(&rows[row], &forms[form]);
  pthread_mutex_unlock(&lock);
  return made[row][form];
}

const Intrinsic *find_intrinsic(Text name) {
  for (size_t row = 0; row < COUNT_OF(rows); row++) {
    if (!name.length || *name.bytes != *rows[row].name.bytes ||
        !text_starts_with(name, rows[row].name))
      continue;
    Text suffix = text_after(name, rows[row].name.length);
    for (size_t form = 0; form < COUNT_OF(forms); form++)
      if (rows[row].forms & forms[form].bit && text_equal(suffix, text_of(forms[form].suffix)))
        return intrinsic_for(row, form);
  }
  return NULL;
}

bool intrinsic_has_effects(const Intrinsic *intrinsic) {
  return intrinsic->row->meaning == MEANS_EFFECT || intrinsic->row->meaning == MEANS_CARRY;
}
