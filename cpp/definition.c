// Reading a macro's parameters and body (C17 6.10.3).
//
// Few of the macros that headers define are ever used. So a body in which there can be no fault to
// report is only split into tokens when it is first needed.
#include "cpp/definition.h"

#include "common/c/characters.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/skim.h"
#include "cpp/source.h"

// The definition being read.
static IndexVector parameters;
static TokenList body;

// ---- Parameters ----

static bool add_parameter(const Token *token, uint32_t name) {
  if (name_at(name)->parameter_plus_one) {
    error_at(token, "duplicate macro parameter \"%.*s\"", TOKEN_ARGUMENTS(token));
    return false;
  }
  vector_push(&parameters, name);
  name_at(name)->parameter_plus_one = parameters.count;
  return true;
}

static bool expected(const char *what, const Token *token) {
  if (token->kind == TOKEN_END)
    error_at(token, "expected %s before end of line", strchr(what, ',') ? "')'" : what);
  else
    error_at(token, "expected %s, found \"%.*s\"", what, TOKEN_ARGUMENTS(token));
  return false;
}

static bool read_ellipsis(Macro *macro, const Token *ellipsis, bool is_named) {
  macro->is_variadic = true;
  if (is_named)
    pedantic_at(WARN_VARIADIC_MACROS, ellipsis, "ISO C does not permit named variadic macros");
  else if (options.dialect.standard < STANDARD_C99 && !options.is_assembly)
    pedantic_at(WARN_VARIADIC_MACROS, ellipsis, "anonymous variadic macros were introduced in C99");
  lexer.allows_va_args = true;
  Token token;
  lex_token(&token);
  if (token.kind != PUNCTUATOR_RIGHT_PAREN)
    error_at(&token, "expected ')' after \"...\"");
  return token.kind == PUNCTUATOR_RIGHT_PAREN &&
         (is_named || add_parameter(ellipsis, NAME_VA_ARGS));
}

// C17 6.10: "(" [name {"," name}] ["," "..."] ")", and GNU's name "..."
static bool read_parameters(Macro *macro) {
  for (Token token;;) {
    lex_token(&token);
    if (token.kind == PUNCTUATOR_RIGHT_PAREN && !parameters.count)
      return true;
    if (token.kind == PUNCTUATOR_ELLIPSIS)
      return read_ellipsis(macro, &token, false);
    if (token.kind != TOKEN_NAME)
      return expected("parameter name", &token);
    if (!add_parameter(&token, token.name))
      return false;
    lex_token(&token);
    if (token.kind == PUNCTUATOR_ELLIPSIS)
      return read_ellipsis(macro, &token, true);
    if (token.kind == PUNCTUATOR_RIGHT_PAREN)
      return true;
    if (token.kind != PUNCTUATOR_COMMA)
      return expected("',' or ')'", &token);
  }
}

// ---- The body ----

// Finds the `)` of the __VA_OPT__ at `first`.
static bool measure_optional(Token *first, const Token *end) {
  const char *problem = "unterminated __VA_OPT__";
  Token *token = first + 1;
  if (token < end && token->kind != PUNCTUATOR_LEFT_PAREN) {
    error_at(first, "__VA_OPT__ must be followed by an open parenthesis");
    return false;
  }
  for (unsigned depth = 0; token < end && token->kind != TOKEN_OPTIONAL; token++) {
    depth += token->kind == PUNCTUATOR_LEFT_PAREN;
    if (token->kind != PUNCTUATOR_RIGHT_PAREN || --depth)
      continue;
    first->span = token - first;
    if (!((first[1].flags | token[-1].flags) & PASTED_TO_NEXT))
      return true;
    problem = "'##' cannot appear at either end of __VA_OPT__";
    break;
  }
  if (token < end && token->kind == TOKEN_OPTIONAL)
    error_at(token, "__VA_OPT__ may not appear in a __VA_OPT__");
  else
    error_at(first, "%s", problem);
  return false;
}

static bool measure_optionals(void) {
  vector_each (token, &body)
    if (token->kind == TOKEN_OPTIONAL && !measure_optional(token, body.items + body.count))
      return false;
  return true;
}

// The operators # and ## become flags on their operands. `token` is the body's first.
static bool read_body(Macro *macro, Token token) {
  for (token.flags &= ~AFTER_SPACE;; lex_token(&token)) {
    if (token.kind == TOKEN_NAME && name_at(token.name)->parameter_plus_one) {
      token.kind = TOKEN_PARAMETER;
      token.parameter = name_at(token.name)->parameter_plus_one - 1;
    } else if (token.kind == TOKEN_NAME && token.name == NAME_VA_OPT && macro->is_variadic) {
      token.kind = TOKEN_OPTIONAL;
    }
    bool is_replaced = token.kind == TOKEN_PARAMETER || token.kind == TOKEN_OPTIONAL;
    macro->needs_substitution |= is_replaced || token.kind == PUNCTUATOR_PASTE;

    Token *last = body.count ? &vector_last(&body) : NULL;
    if (last && last->kind == PUNCTUATOR_HASH && macro->is_function_like) {
      if (is_replaced) {
        token.flags = (token.flags & ~AFTER_SPACE) | (last->flags & AFTER_SPACE) | STRINGIZED;
        body.count--;
      } else if (!options.is_assembly) {
        error_at(last, "'#' is not followed by a macro parameter");
        return false;
      }
    }
    bool ends_in_paste = token.kind == TOKEN_END && last && (last->flags & PASTED_TO_NEXT);
    if (ends_in_paste || (token.kind == PUNCTUATOR_PASTE && !last)) {
      error_at(&token, "'##' cannot appear at either end of a macro expansion");
      return false;
    }
    if (token.kind == TOKEN_END)
      return !macro->is_variadic || measure_optionals();
    if (token.kind == PUNCTUATOR_PASTE)
      last->flags |= PASTED_TO_NEXT;
    else
      vector_push(&body, token);
  }
}

static void measure_plain_runs(void) {
  unsigned run = 0;
  for (uint32_t i = body.count; i-- > 0;) {
    Token *token = &body.items[i];
    bool is_plain =
        token->kind < TOKEN_PARAMETER && !(token->flags & (PASTED_TO_NEXT | PREDEFINED));
    run = is_plain ? MIN(run + 1, (unsigned)UINT8_MAX) : 0;
    token->plain_run = run;
  }
}

static const Token *keep_body(void) {
  enum { LONGEST_COPIED_BODY = 4096 };
  TokenList kept = body;
  if (kept.count <= LONGEST_COPIED_BODY)
    return arena_copy(&permanent_arena, kept.items, kept.count * sizeof(Token));
  body = (TokenList){0};
  return kept.items;
}

static bool lex_body(Macro *macro, const Token *first) {
  body.count = 0;
  if (!read_body(macro, *first))
    return false;
  if (macro->is_predefined) {
    macro->needs_substitution = true;
    vector_each (token, &body)
      token->flags |= PREDEFINED;
  } else if (macro->needs_substitution) {
    measure_plain_runs();
  }
  macro->length = body.count;
  macro->body = keep_body();
  return true;
}

static void forget_parameters(const uint32_t *list, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    name_at(list[i])->parameter_plus_one = 0;
}

void lex_deferred_body(Macro *macro) {
  Source outer = source;
  Lexer outer_lexer = lexer;
  source = source_for_text((Text){macro->deferred_body, macro->length});
  source.origin = macro->origin;
  source.line = macro->deferred_line;
  source.line_start -= macro->deferred_offset;
  macro->deferred_body = NULL;
  lexer.in_directive = lexer.allows_poisoned = true; // No name was poisoned when it was defined.
  lexer.keeps_comments = false;
  for (uint32_t i = 0; i < macro->parameter_count; i++)
    name_at(macro->parameters[i])->parameter_plus_one = i + 1;
  Token first;
  lex_token(&first);
  lex_body(macro, &first);
  forget_parameters(macro->parameters, macro->parameter_count);
  source = outer;
  lexer = outer_lexer;
}

static bool defer_body(Macro *macro) {
  const char *start = source.cursor;
  macro->deferred_line = source.line;
  macro->deferred_offset = start - source.line_start;
  if (!skim_macro_body())
    return false;
  macro->deferred_body = start;
  macro->length = source.cursor + 1 - start;
  return true;
}

// ---- The whole ----

static void warn_of_missing_space(const Token *name) {
  if (options.dialect.standard >= STANDARD_C99)
    pedantic_at(WARN_ALWAYS, name, "ISO C99 requires whitespace after the macro name");
  else
    warning_at(WARN_ALWAYS, name, "missing whitespace after the macro name");
}

static bool read_parameters_and_body(Macro *macro, const Token *name) {
  if ((is_blank(*source.cursor) || *source.cursor == '\n') && defer_body(macro))
    return true;
  Token token;
  lexer.keeps_comments = options.keeps_macro_comments;
  lex_token(&token);
  if (token.kind == PUNCTUATOR_LEFT_PAREN && !(token.flags & AFTER_SPACE)) {
    macro->is_function_like = true;
    lexer.keeps_comments = false;
    if (!read_parameters(macro))
      return false;
    if (defer_body(macro))
      return true;
    lexer.keeps_comments = options.keeps_macro_comments;
    lex_token(&token);
  } else if (token.kind != TOKEN_END && !(token.flags & AFTER_SPACE) && !options.is_assembly) {
    warn_of_missing_space(name);
  }
  return lex_body(macro, &token);
}

bool read_definition(Macro *macro, const Token *name) {
  parameters.count = 0;
  bool is_valid = read_parameters_and_body(macro, name);
  lexer.allows_va_args = lexer.keeps_comments = false;
  forget_parameters(parameters.items, parameters.count);
  macro->parameter_count = parameters.count;
  macro->parameters =
      arena_copy(&permanent_arena, parameters.items, parameters.count * sizeof(uint32_t));
  return is_valid;
}
