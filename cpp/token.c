// How gaps join, and which tokens must be kept apart.
#include "cpp/token.h"

#include "common/base/input.h"
#include "common/c/characters.h"

#define END GAP_END
#define TIGHT GAP_TIGHT
#define SPACED GAP_SPACED
#define SPACED_END GAP_SPACED_THEN_END
#define END_SPACED GAP_END_THEN_SPACED

// clang-format off
const uint8_t joined_gaps[GAP_COUNT][8] = {
  // first, then:  none        END         TIGHT       SPACED      SPACED_END  END_SPACED
  [GAP_NONE]   = {GAP_NONE,   END,        TIGHT,      SPACED,     SPACED_END, END_SPACED},
  [END]        = {END,        END,        TIGHT,      END_SPACED, END_SPACED, END_SPACED},
  [TIGHT]      = {TIGHT,      END,        TIGHT,      TIGHT,      END,        END_SPACED},
  [SPACED]     = {SPACED,     SPACED_END, SPACED,     SPACED,     SPACED_END, END_SPACED},
  [SPACED_END] = {SPACED_END, SPACED_END, SPACED,     END_SPACED, END_SPACED, END_SPACED},
  [END_SPACED] = {END_SPACED, END_SPACED, END_SPACED, END_SPACED, END_SPACED, END_SPACED},
};
// clang-format on

Text padded_copy(Text text) {
  char *copy = allocate(text.length + INPUT_PADDING);
  if (text.length)
    memcpy(copy, text.bytes, text.length);
  return (Text){copy, text.length};
}

// The first characters of the punctuators that GNU cpp keeps apart from each kind of token.
static const char merging_followers[TOKEN_END + 1][5] = {
    [PUNCTUATOR_ASSIGN] = "=",     [PUNCTUATOR_NOT] = "=",        [PUNCTUATOR_STAR] = "=",
    [PUNCTUATOR_CARET] = "=",      [PUNCTUATOR_SHIFT_LEFT] = "=", [PUNCTUATOR_SHIFT_RIGHT] = "=",
    [PUNCTUATOR_GREATER] = "=>",   [PUNCTUATOR_LESS] = "=<%:",    [PUNCTUATOR_PLUS] = "=+",
    [PUNCTUATOR_MINUS] = "=->",    [PUNCTUATOR_SLASH] = "=/*",    [PUNCTUATOR_PERCENT] = "=:>",
    [PUNCTUATOR_AMPERSAND] = "=&", [PUNCTUATOR_BAR] = "=|",       [PUNCTUATOR_COLON] = ":>",
    [PUNCTUATOR_ARROW] = "*",      [PUNCTUATOR_DOT] = ".%",       [PUNCTUATOR_HASH] = "#%",
    [PUNCTUATOR_LESS_EQUAL] = ">", [TOKEN_NUMBER] = ".+-",
};

bool would_merge(uint8_t first_kind, char first_start, const Token *second) {
  char start = second->spelling[0];
  if (second->kind < PUNCTUATOR_COUNT) {
    const char *followers = merging_followers[first_kind];
    return followers[0] == start || followers[1] == start || followers[2] == start ||
           followers[3] == start;
  }
  switch (first_kind) {
  case TOKEN_NAME:
    if (second->kind == TOKEN_NUMBER)
      return skip_name_characters(second->spelling) >= second->spelling + second->length;
    return second->kind == TOKEN_NAME ||
           (second->kind != TOKEN_OTHER && (start == '\'' || start == '"'));
  case TOKEN_NUMBER:
    return second->kind == TOKEN_NUMBER || second->kind == TOKEN_NAME ||
           (second->kind == TOKEN_CHARACTER && start == '\'');
  case PUNCTUATOR_DOT:
    return second->kind == TOKEN_NUMBER;
  default:
    return first_kind == TOKEN_OTHER && first_start == '\\' && second->kind == TOKEN_NAME;
  }
}
