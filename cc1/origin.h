// Where a token of the preprocessed text stands in the user's own file.
//
// The preprocessed text keeps lines, but loses columns, comments and macros. These functions open
// the file that the line markers name, so call them only when there is something to report.
#pragma once

#include "cc1/source.h"
#include "common/c/diagnostic.h"

typedef struct {
  bool is_known;        // False if the file cannot be read, or does not match.
  bool is_argument;     // The user wrote it, but as an argument of `macro`.
  Place place;          // Of the token; or of `macro`, if its body supplied the token.
  uint32_t last_column; // Where that ends.
  Text macro;           // The outermost one around the token; empty if there is none.
  Place macro_place;
} Origin;

// The position may also be inside a token, or just after one.
Origin find_origin(Position position);

// Moves an origin that is in a macro's body to the #define that spells the token, if it is found
// outside the system's headers. Returns whether it was. One thread at a time.
bool move_to_definition(Origin *origin, Position position);

// Both are also true when there is no telling, so that a warning which a macro excuses is dropped.
bool may_be_in_macro(Position position);
bool may_be_from_macro_body(Position position);

// Whether a comment just before the token contains `word`, in any case; or there is no telling.
bool may_follow_comment(Position position, const char *word);

// The length of the preprocessed token there.
uint32_t token_length_at(Position position);
