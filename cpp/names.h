// Each distinct name has a number, under which is kept all that the preprocessor knows of it.
#pragma once

#include "common/base/names.h"

typedef struct Macro Macro;

typedef struct {
  Macro *macro;
  uint32_t parameter_plus_one; // While a macro that has this parameter is being defined.
  uint8_t directive_plus_one;  // Its row in the table of directives.
  bool is_expanding;
  bool is_poisoned;
  bool needs_check; // Poisoned, or allowed only in a variadic macro.
} Name;

// The first numbers. 0 belongs to no name, so that it can mean "none".
enum { NAME_DEFINED = 1, NAME_VA_ARGS, NAME_VA_OPT };

extern NameTable name_table;
typedef Vector(Name) NameVector;
extern NameVector names;

void start_names(void);

// The spelling must be padded.
uint32_t intern_name(Text spelling);

// Most names in running text are no macro's, and a table of bits says so far sooner than the table
// of names can. A name's bit is set once it has needed the preprocessor's attention.
enum { NOTABLE_BITS_LOG2 = 18 };
extern uint8_t *notable_bits;

// The spelling is padded, and not empty.
static inline uint32_t notable_bit(Text spelling) {
  size_t width = MIN(spelling.length, sizeof(uint64_t));
  uint64_t tail = load64(spelling.bytes + spelling.length - width) << (64 - 8 * width);
  uint64_t key = (tail ^ tail >> 32) + (spelling.length << 8) + (uint8_t)spelling.bytes[0];
  return key * 0x9e3779b97f4a7c15 >> (64 - NOTABLE_BITS_LOG2);
}

static inline bool may_be_notable(Text spelling) {
  uint32_t bit = notable_bit(spelling);
  return notable_bits[bit / 8] >> (bit % 8) & 1;
}

void set_macro(uint32_t name, Macro *macro);
void set_needs_check(uint32_t name);

// The same as intern_name, for a spelling with no padding.
uint32_t name_number(const char *spelling);

// Valid until the next name is interned.
static inline Name *name_at(uint32_t number) {
  return &names.items[number];
}

static inline Text name_spelling(uint32_t number) {
  return name_table.names.items[number];
}
