// The stream of tokens that is left once directives are obeyed and macros are replaced.
#pragma once

#include "cpp/macro.h"

// The next token, with macros expanded. It is TOKEN_END at the end of the directive being read, if
// there is one, and otherwise at the end of the file at the bottom of the stack.
void next_token(Token *token);

// The same, but a macro's name is left as it is.
void next_unexpanded_token(Token *token);

// Prints all that next_token would give.
void print_all_tokens(void);

// Whether the next token will come straight from the file, with no gap before it.
bool is_reading_file(void);

// A directive may interrupt the reading of a macro's arguments, and _Pragma an expansion. Between
// these two calls, expansion starts afresh; what is left unread at the second is dropped.
typedef struct {
  uint32_t floor;
  uint8_t reading, gap;
} Interruption;

Interruption interrupt_expansion(void);
void resume_expansion(Interruption interruption);

// The line that __LINE__ gives for this token.
uint32_t line_for_macro(const Token *token);

// Whether an argument is being expanded ahead of its substitution.
bool is_expanding_argument(void);

// ---- For substitution ----

typedef struct {
  const Token *tokens; // As written.
  uint32_t count;
  uint32_t expanded_start, expanded_count; // In the invocation's `expanded`.
  uint8_t gap_after;                       // A Gap, after the expanded tokens.
  enum { ARGUMENT_AS_WRITTEN, ARGUMENT_HAS_NO_MACROS, ARGUMENT_EXPANDED } state : 8;
  bool is_absent; // Variable arguments that were left out, rather than empty.
} MacroArgument;

typedef struct {
  const Token *name;
  const Macro *macro;
  MacroArgument *arguments; // One for each parameter, and at least one.
  TokenList written, expanded;
  uint16_t expansion; // From record_expansion.
} Invocation;

// The argument's tokens with their macros expanded. They are valid until the next call.
const Token *expanded_argument(Invocation *invocation, MacroArgument *argument);

// Ends the program if a list has grown past what any real program needs.
void check_list_length(const TokenList *list, const Token *name);
