// Macros: their definitions, and the directives that make and remove them.
#pragma once

#include "common/c/diagnostic.h"
#include "cpp/names.h"
#include "cpp/token.h"

// Replaces the name of a macro that is computed, such as __LINE__. It returns false if the name is
// to stand for nothing.
typedef bool MacroFunction(Token *token);

struct Macro {
  MacroFunction *compute;
  const Token *body;
  uint32_t length, parameter_count;
  bool is_function_like, is_variadic;
  bool needs_substitution; // Otherwise the body is its own expansion.
  bool was_used, is_predefined;
  uint8_t origin;            // An Origin.
  const char *deferred_body; // Its text, of `length` bytes, until that has been made into tokens.
  uint32_t deferred_line, deferred_offset; // Where that text starts.
  const uint32_t *parameters;              // Their names.
  Place place;
};

// Each reads the rest of its directive.
void define_macro(const Token *directive);
void undefine_macro(const Token *directive);

// Reads the name after #ifdef and its like. Returns false, after an error, if there is none.
bool read_macro_name(const Token *directive, Token *name);

// Whether it is defined, which counts as a use.
bool test_macro(uint32_t name);

// These work as -D and -U do, with a space in place of the `=`.
void define_from_text(Text text);
void undefine_from_text(Text text);

// Each of the padded text's lines is a definition.
void define_from_lines(Text lines);

void warn_of_unused_macros(void);
