// Preprocessing tokens, and the gaps that macro expansion leaves between them.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"
#include "common/c/punctuators.h"

// The kinds below PUNCTUATOR_COUNT are punctuators.
enum {
  TOKEN_NAME = PUNCTUATOR_COUNT,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_OTHER,     // A stray character, or an unclosed quote and the rest of its line.
  TOKEN_COMMENT,   // Only under -C.
  TOKEN_PARAMETER, // These two stand only in a macro's body.
  TOKEN_OPTIONAL,  // __VA_OPT__
  TOKEN_END,       // Of a file, a directive or a macro's argument.
};

enum {
  AFTER_SPACE = 1 << 0,
  STARTS_LINE = 1 << 1,
  NEVER_EXPANDS = 1 << 2, // A macro's name, met within that macro's own expansion.
  STRINGIZED = 1 << 3,    // The operand of #.
  PASTED_TO_NEXT = 1 << 4,
  PREDEFINED = 1 << 5, // Spelt by the preprocessor, not in any file.
  FROM_MACRO = 1 << 6,
  // A name that is not ASCII, or a token that holds a newline. Neither can just be copied out.
  PRINTS_SPECIALLY = 1 << 7,
  NEWLY_PASTED = 1 << 8,
  TRACED = 1 << 9, // For a message: see TRACE.
};

// The digits that a line marker adds: none, "3", or "3 4".
typedef enum { ORIGIN_USER, ORIGIN_SYSTEM_PRAGMA, ORIGIN_SYSTEM } Origin;

// Where an expansion or an argument begins or ends, the space before the next token is decided by
// what was replaced, not by that token. GNU cpp has a rule for a whole run of such edges: the first
// beginning decides, except that an end cancels a decision for no space. Every run acts like one
// of these five, so a token carries the run before it in a byte.
typedef enum {
  GAP_NONE,
  GAP_END,             // The next token decides.
  GAP_TIGHT,           // What was replaced had no space before it.
  GAP_SPACED,          // It had.
  GAP_SPACED_THEN_END, // These two differ from GAP_SPACED only after GAP_TIGHT.
  GAP_END_THEN_SPACED,
  GAP_COUNT
} Gap;

extern const uint8_t joined_gaps[GAP_COUNT][8];

static inline Gap join_gaps(Gap first, Gap second) {
  return joined_gaps[first][second];
}

typedef struct {
  const char *spelling; // Followed by at least 16 readable bytes.
  uint32_t length;
  union {
    uint32_t name;      // Of a name: its number, or 0 if it is plainly no macro's.
    uint32_t parameter; // Of a parameter: its place in the list.
    uint32_t span;      // Of `(` in an argument, or __VA_OPT__: how far ahead its `)` is.
  };
  uint32_t line, column; // For a token from a macro, those of the name that was expanded.
  uint16_t flags;
  uint8_t kind;
  uint8_t plain_run;  // In a macro's body: how many tokens from here on are simply copied.
  uint8_t gap;        // A Gap.
  uint8_t origin;     // The Origin of the file that spells it.
  uint16_t expansion; // The first that it came through, as record_expansion numbers them, or 0.
} Token;

typedef Vector(Token) TokenList;

static inline Text token_text(const Token *token) {
  return (Text){token->spelling, token->length};
}

#define TOKEN_ARGUMENTS(token) (int)(token)->length, (token)->spelling

// 0 for a token that is no name. It takes no branch, which would be guessed wrong half the time.
static inline uint32_t name_of(const Token *token) {
  return token->name & -(uint32_t)(token->kind == TOKEN_NAME);
}

// The gap at the start of whatever replaces `token`.
static inline Gap gap_in_place_of(const Token *token) {
  return token->flags & AFTER_SPACE ? GAP_SPACED : GAP_TIGHT;
}

static inline bool is_spaced(Gap gap, unsigned flags) {
  return gap <= GAP_END ? flags & AFTER_SPACE : gap != GAP_TIGHT;
}

static inline bool has_space_before(const Token *token) {
  return is_spaced(token->gap, token->flags);
}

static inline bool is_plain_string(const Token *token) {
  return token->kind == TOKEN_STRING && token->spelling[0] == '"';
}

// A copy of `text` that lives until exit, with the padding that scanners need.
Text padded_copy(Text text);

// Whether the two, written side by side, might be read back as something else.
bool would_merge(uint8_t first_kind, char first_start, const Token *second);
