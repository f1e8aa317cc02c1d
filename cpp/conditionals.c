// #if and its family (C17 6.10.1).
#include "cpp/conditionals.h"

#include "cpp/directives.h"
#include "cpp/expression.h"
#include "cpp/lexer.h"
#include "cpp/macro.h"
#include "cpp/messages.h"
#include "cpp/source.h"

typedef struct {
  Text last_word; // Of its latest directive.
  uint32_t line;
  uint32_t guard; // The macro that it tests, if it may be the file's include guard.
  bool is_nested_in_skipped;
  bool is_decided; // No later group can be taken.
  bool has_else;
} Conditional;

static Vector(Conditional) conditionals;

// A test also gives the name that the condition requires to be undefined, if that is all it does.
typedef bool Test(const Token *directive, uint32_t *guard);

static bool test_defined(const Token *directive, uint32_t *guard) {
  Token name;
  *guard = 0;
  if (!read_macro_name(directive, &name))
    return false;
  expect_end_of_line(directive);
  return test_macro(name.name);
}

static bool test_undefined(const Token *directive, uint32_t *guard) {
  Token name;
  if (!read_macro_name(directive, &name))
    return false;
  expect_end_of_line(directive);
  *guard = name.name;
  return !test_macro(name.name);
}

static void open_conditional(const Token *directive, Test *test) {
  Conditional conditional = {token_text(directive), directive->line,
                             .is_nested_in_skipped = lexer.is_skipping};
  bool starts_file = guard_watch.holds && !guard_watch.name;
  bool is_taken = !lexer.is_skipping && test(directive, &conditional.guard);
  conditional.guard = starts_file ? conditional.guard : 0;
  conditional.is_decided = is_taken || lexer.is_skipping;
  vector_push(&conditionals, conditional);
  lexer.is_skipping = !is_taken;
}

// Null, after an error, if this file has none open.
static Conditional *innermost(const Token *directive) {
  if (conditionals.count > source.outer_conditionals)
    return &vector_last(&conditionals);
  error_at(directive, "#%.*s without #if", TOKEN_ARGUMENTS(directive));
  return NULL;
}

// A null `test` stands for #else.
static Conditional *continue_conditional(const Token *directive, Test *test) {
  Conditional *conditional = innermost(directive);
  if (!conditional)
    return NULL;
  if (conditional->has_else) {
    error_at(directive, "#%.*s after #else", TOKEN_ARGUMENTS(directive));
    error_at(WHOLE_LINE(conditional->line), "the conditional began here");
  }
  conditional->last_word = token_text(directive);
  conditional->has_else = !test;
  lexer.is_skipping = conditional->is_decided;
  if (test && !conditional->is_decided)
    lexer.is_skipping = !test(directive, &conditional->guard);
  conditional->is_decided |= !lexer.is_skipping;
  conditional->guard = 0;
  return conditional;
}

static void warn_of_label(const Token *directive, const Conditional *conditional) {
  if (conditional->is_nested_in_skipped || *source.cursor == '\n')
    return;
  Token token;
  lex_token(&token);
  if (token.kind != TOKEN_END)
    pedantic_at(WARN_ENDIF_LABELS, &token, "extra tokens at end of #%.*s directive",
                TOKEN_ARGUMENTS(directive));
}

void run_if(const Token *directive) {
  open_conditional(directive, evaluate_condition);
}

void run_ifdef(const Token *directive) {
  open_conditional(directive, test_defined);
}

void run_ifndef(const Token *directive) {
  open_conditional(directive, test_undefined);
}

void run_elif(const Token *directive) {
  continue_conditional(directive, evaluate_condition);
}

void run_elifdef(const Token *directive) {
  continue_conditional(directive, test_defined);
}

void run_elifndef(const Token *directive) {
  continue_conditional(directive, test_undefined);
}

void run_else(const Token *directive) {
  const Conditional *conditional = continue_conditional(directive, NULL);
  if (conditional)
    warn_of_label(directive, conditional);
}

void run_endif(const Token *directive) {
  const Conditional *conditional = innermost(directive);
  if (!conditional)
    return;
  warn_of_label(directive, conditional);
  lexer.is_skipping = conditional->is_nested_in_skipped;
  if (--conditionals.count == source.outer_conditionals && conditional->guard)
    guard_watch = (GuardWatch){true, conditional->guard};
}

uint32_t open_conditional_count(void) {
  return conditionals.count;
}

void close_conditionals(uint32_t count) {
  while (conditionals.count > count) {
    const Conditional *conditional = &vector_pop(&conditionals);
    error_at(WHOLE_LINE(conditional->line), "unterminated #%.*s",
             TEXT_ARGUMENTS(conditional->last_word));
  }
}
