// The expansions that a token has come through, for the notes that say "in expansion of macro".
#pragma once

#include "cpp/macro.h"

typedef struct {
  const Macro *macro;
  const char *name; // Where the use of it is spelt.
  uint32_t name_length;
  uint16_t outer; // The `expansion` of that use.
} Expansion;

// Those of the directive or the outermost macro that is being read.
typedef Vector(Expansion) ExpansionVector;
extern ExpansionVector expansions;

// Returns the number for its tokens to carry: 0 once there are too many to tell apart.
static inline uint16_t record_expansion(const Macro *macro, const Token *name) {
  if (UNLIKELY(expansions.count >= UINT16_MAX))
    return 0;
  *vector_extend(&expansions) = (Expansion){macro, name->spelling, name->length, name->expansion};
  return expansions.count;
}

bool find_in_body(const Macro *macro, const char *spelling, Place *place);

// Where the token is spelt, in a macro's body or in the file. False if it is in neither.
bool find_spelling(const Token *token, Place *place);

// Prints a note for each expansion that the token came through, from the innermost outwards.
void note_expansions(const Token *token);
