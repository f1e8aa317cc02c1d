// The table of names.
#include "cpp/names.h"

#include "common/base/bytes.h"
#include "cpp/token.h"

NameTable name_table;
NameVector names;
uint8_t *notable_bits;

// The spelling is copied to lie beside the macro that may follow, and one cache miss serves both.
static uint32_t add_name(Text spelling, uint32_t hash) {
  char *copy = allocate(align_up(spelling.length + 16, 8));
  copy_loosely(copy, spelling.bytes, spelling.length);
  vector_push(&names, (Name){0});
  return name_table_intern_hashed(&name_table, (Text){copy, spelling.length}, hash);
}

uint32_t intern_name(Text spelling) {
  uint32_t hash = hash_text(spelling);
  uint32_t number = name_table_find_hashed(&name_table, spelling, hash);
  return LIKELY(number != NO_NAME) ? number : add_name(spelling, hash);
}

uint32_t name_number(const char *spelling) {
  return intern_name(padded_copy(text_of(spelling)));
}

static void mark_notable(uint32_t name) {
  uint32_t bit = notable_bit(name_spelling(name));
  notable_bits[bit / 8] |= 1 << (bit % 8);
}

void set_macro(uint32_t name, Macro *macro) {
  name_at(name)->macro = macro;
  mark_notable(name);
}

void set_needs_check(uint32_t name) {
  name_at(name)->needs_check = true;
  mark_notable(name);
}

void start_names(void) {
  const size_t expected = 4000;
  notable_bits = pages_allocate(1 << (NOTABLE_BITS_LOG2 - 3));
  name_table_reserve(&name_table, expected);
  vector_reserve(&names, expected);
  name_number("");
  name_number("defined");
  name_number("__VA_ARGS__");
  name_number("__VA_OPT__");
  set_needs_check(NAME_VA_ARGS);
  set_needs_check(NAME_VA_OPT);
}
