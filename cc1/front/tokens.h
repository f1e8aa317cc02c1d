// The tokens of preprocessed C, which the parser takes one at a time.
#pragma once

#include "cc1/front/names.h"
#include "common/c/punctuators.h"

// clang-format off
typedef enum {
  TOKEN_END,
#define X(name, spelling) TOKEN_##name,
  PUNCTUATORS(X)
#undef X
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_IDENTIFIER,
#define KEYWORD(name, spelling, where) TOKEN_##name,
#define SYNONYM(name, spelling, where)
#include "cc1/front/keywords.def"
#undef KEYWORD
#undef SYNONYM
  TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct {
  TokenKind kind;
  Position position;
  Position end;
  Name *name; // Of an identifier or a keyword.
} Token;

// The next token that the parser has not yet taken.
extern Token token;

// Where the one before it ended, which is where a missing `;` belongs.
extern Position previous_token_end;

void start_scanning(void);

// Takes the current token, and returns its position.
Position advance(void);

// The token after the current one.
const Token *peek(void);

// Makes the token at `position` current. Directives that were passed before are not obeyed again.
void rewind_to(Position position);

// From a `{`, moves past its `}` without scanning the tokens between. Returns false, having not
// moved, if they hold a directive other than a line marker or the braces never balance.
bool skip_braces_quickly(void);

static inline Text token_text(const Token *of) {
  return (Text){text_at(of->position), of->end - of->position};
}

// "while", ";"
const char *spell_token_kind(TokenKind kind);
