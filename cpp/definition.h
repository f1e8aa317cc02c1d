// The part of a #define after the macro's name.
#pragma once

#include "cpp/macro.h"

// Returns false after an error.
bool read_definition(Macro *macro, const Token *name);

void lex_deferred_body(Macro *macro);

// Call this before looking at a macro's body.
static inline void complete_macro(Macro *macro) {
  if (UNLIKELY(macro->deferred_body))
    lex_deferred_body(macro);
}
