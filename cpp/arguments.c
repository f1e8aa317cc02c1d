// Matching the arguments of a macro's call to its parameters (C17 6.10.3p4).
#include "cpp/arguments.h"

#include "cpp/messages.h"
#include "cpp/options.h"

// Divides the tokens at their commas, counts the pieces, and returns the closing `)`.
static const Token *split_at_commas(Invocation *invocation, const Token *token, uint32_t *count) {
  const Macro *macro = invocation->macro;
  uint32_t most = macro->is_variadic ? macro->parameter_count : UINT32_MAX;
  for (const Token *start = token;; token++) {
    if (token->kind == PUNCTUATOR_LEFT_PAREN) {
      token += token->span;
    } else if (token->kind == PUNCTUATOR_RIGHT_PAREN ||
               (token->kind == PUNCTUATOR_COMMA && *count + 1 < most)) {
      if (!*count || *count < macro->parameter_count)
        invocation->arguments[*count] = (MacroArgument){.tokens = start, .count = token - start};
      ++*count;
      if (token->kind == PUNCTUATOR_RIGHT_PAREN)
        return token;
      start = token + 1;
    }
  }
}

static bool check_argument_count(Invocation *invocation, uint32_t given, const Token *paren) {
  const Macro *macro = invocation->macro;
  uint32_t wanted = macro->parameter_count;
  bool is_empty = given == 1 && !invocation->arguments[0].count;
  if (given == wanted || (is_empty && !wanted)) {
    invocation->arguments[0].is_absent =
        is_empty && macro->is_variadic && (!options.dialect.strict || options.is_assembly);
    return true;
  }
  if (macro->is_variadic && given + 1 == wanted) {
    if (options.pedantic && options.dialect.strict && !options.is_final_c23 && !macro->origin)
      pedantic_at(WARN_PEDANTIC, paren,
                  "ISO C99 requires at least one argument for the \"...\" in a variadic macro");
    invocation->arguments[given] = (MacroArgument){.tokens = paren, .is_absent = true};
    return true;
  }
  if (given < wanted)
    error_at(paren, "macro \"%.*s\" requires %u arguments, but only %u given",
             TOKEN_ARGUMENTS(invocation->name), wanted, given);
  else
    error_at(paren, "macro \"%.*s\" passed %u arguments, but takes just %u",
             TOKEN_ARGUMENTS(invocation->name), given, wanted);
  if (macro->place.line)
    note_at(macro->place, "macro \"%.*s\" defined here", TOKEN_ARGUMENTS(invocation->name));
  return false;
}

bool split_arguments(Invocation *invocation, const Token **next) {
  uint32_t count = 0;
  const Token *paren = split_at_commas(invocation, *next, &count);
  *next = paren + 1;
  return check_argument_count(invocation, count, paren);
}
