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

// The spelling must live until exit.
static inline uint32_t intern_name(Text spelling) {
  uint32_t number = name_table_intern_hashed(&name_table, spelling, hash_text(spelling));
  if (UNLIKELY(number == names.count))
    vector_push(&names, (Name){0});
  return number;
}

// For all but the lexer's own loop.
uint32_t name_number(const char *spelling);

// Valid until the next name is interned.
static inline Name *name_at(uint32_t number) {
  return &names.items[number];
}

static inline Text name_spelling(uint32_t number) {
  return name_table.names.items[number];
}
