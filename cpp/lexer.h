// Splitting the current file into preprocessing tokens.
#pragma once

#include "cpp/token.h"

typedef struct {
  bool in_directive; // A newline is TOKEN_END, and is not passed.
  bool in_expanded_pragma;
  bool is_skipping;    // In a group that #if leaves out.
  bool keeps_comments; // They are tokens, rather than space.
  bool allows_va_args, allows_poisoned;
  bool has_poisoned_names; // Then no text can be skimmed.
  bool in_arguments;       // A newline counts as a space.
  unsigned punctuator_spellings;
} Lexer;

extern Lexer lexer;

// GNU cpp marks the edges of expansions only in what it is going to print.
static inline bool keeps_gaps(void) {
  return !lexer.in_directive || lexer.in_expanded_pragma;
}

void lex_token(Token *token);

// If the next token is <NAME>, takes it whole, as a string.
bool lex_angled_name(Token *token);

// Reads one token from the start of padded text that is in no file. Returns its end.
const char *scan_lone_token(Text text, Token *token);
