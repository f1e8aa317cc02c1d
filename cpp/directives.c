// The table of directives, and the few that belong to no family.
#include "cpp/directives.h"

#include "cpp/conditionals.h"
#include "cpp/embed.h"
#include "cpp/expand.h"
#include "cpp/includes.h"
#include "cpp/lexer.h"
#include "cpp/line_control.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/pragmas.h"
#include "cpp/printer.h"
#include "cpp/skipped_groups.h"

void finish_line(void) {
  for (Token token; *source.cursor != '\n' && (lex_token(&token), token.kind != TOKEN_END);)
    continue;
}

static void warn_of_extra_token(const Token *directive, const Token *token) {
  if (token->kind != TOKEN_END)
    pedantic_at(WARN_ALWAYS, token, "extra tokens at end of #%.*s directive",
                TOKEN_ARGUMENTS(directive));
}

void expect_end_of_line(const Token *directive) {
  Token token;
  lex_token(&token);
  warn_of_extra_token(directive, &token);
}

void expect_end_after_macros(const Token *directive) {
  Token token;
  next_token(&token);
  warn_of_extra_token(directive, &token);
}

void put_rest_of_line(Buffer *buffer) {
  size_t start = buffer->length;
  for (Token token; lex_token(&token), token.kind != TOKEN_END;) {
    if ((token.flags & AFTER_SPACE) && buffer->length > start)
      put_char(buffer, ' ');
    if (token.kind == TOKEN_NAME)
      put_name(buffer, token.name);
    else
      put_text(buffer, token_text(&token));
  }
}

static const char *rest_of_line(void) {
  Buffer text = {0};
  put_rest_of_line(&text);
  put_char(&text, '\0');
  return text.bytes;
}

static void run_error(const Token *directive) {
  error_at(directive, "#error %s", rest_of_line());
}

static void run_warning(const Token *directive) {
  warning_at(WARN_CPP, directive, "#warning %s", rest_of_line());
}

static void run_ident(const Token *directive) {
  Token string;
  next_token(&string);
  if (!is_plain_string(&string)) {
    error_at(&string, "invalid #%.*s directive", TOKEN_ARGUMENTS(directive));
    return;
  }
  put_format(begin_directive_line(directive->line), "#ident %.*s", TOKEN_ARGUMENTS(&string));
  end_directive_line();
  expect_end_of_line(directive);
}

static void run_assertion(const Token *directive) {
  error_at(directive, "#%.*s is not supported; use a macro", TOKEN_ARGUMENTS(directive));
}

enum {
  OPENS_GROUP = 1,  // It leaves the watch for an include guard alone.
  CONDITIONAL = 2,  // It counts even in a group that is skipped.
  EXTENSION = 4,    // -pedantic warns of it,
  FROM_C23 = 8,     // but not in C23.
  STRICTLY_C23 = 16 // Earlier strict dialects do not know it at all.
};

static const struct {
  char name[14];
  uint8_t traits;
  void (*run)(const Token *directive);
} directives[] = {
    {"define", 0, define_macro},
    {"undef", 0, undefine_macro},
    {"include", 0, run_include},
    {"include_next", EXTENSION, run_include_next},
    {"import", EXTENSION, run_import},
    {"embed", EXTENSION | FROM_C23, run_embed},
    {"if", CONDITIONAL | OPENS_GROUP, run_if},
    {"ifdef", CONDITIONAL | OPENS_GROUP, run_ifdef},
    {"ifndef", CONDITIONAL | OPENS_GROUP, run_ifndef},
    {"elif", CONDITIONAL, run_elif},
    {"elifdef", CONDITIONAL | STRICTLY_C23, run_elifdef},
    {"elifndef", CONDITIONAL | STRICTLY_C23, run_elifndef},
    {"else", CONDITIONAL, run_else},
    {"endif", CONDITIONAL, run_endif},
    {"line", 0, run_line},
    {"error", 0, run_error},
    {"warning", EXTENSION | FROM_C23, run_warning},
    {"pragma", 0, run_pragma},
    {"ident", EXTENSION, run_ident},
    {"sccs", EXTENSION, run_ident},
    {"assert", 0, run_assertion},
    {"unassert", 0, run_assertion},
};

void start_directives(void) {
  for (size_t i = 0; i < COUNT_OF(directives); i++) {
    if ((directives[i].traits & STRICTLY_C23) && !dialect_allows(options.dialect, STANDARD_C23))
      continue;
    if (directives[i].run == run_embed && options.is_assembly)
      continue;
    uint32_t name = name_number(directives[i].name);
    name_at(name)->directive_plus_one = i + 1;
  }
}

static void report_unknown_directive(const Token *word) {
  Suggestion suggestion = {.word = token_text(word)};
  for (size_t i = 0; word->kind == TOKEN_NAME && i < COUNT_OF(directives); i++)
    suggestion_consider(&suggestion, text_of(directives[i].name));
  const char *near = suggestion.best.length ? suggestion.best.bytes : NULL;
  const char *message =
      format_string("invalid preprocessing directive #%.*s%s", TOKEN_ARGUMENTS(word),
                    near ? format_string("; did you mean #%s?", near) : "");
  report_at(word, (Diagnostic){SEVERITY_ERROR, .message = message, .fix = near});
}

// Reads what follows the `#`. Returns false if it is no directive's name.
static bool dispatch(const Token *hash) {
  Token word;
  lex_token(&word);
  unsigned row_plus_one = word.kind == TOKEN_NAME ? name_at(word.name)->directive_plus_one : 0;
  unsigned traits = row_plus_one ? directives[row_plus_one - 1].traits : 0;
  if (word.kind == TOKEN_END || (lexer.is_skipping && !(traits & CONDITIONAL)))
    return true;
  guard_watch.holds &= (traits & OPENS_GROUP) != 0;
  word.line = hash->line;
  if ((traits & EXTENSION) && !((traits & FROM_C23) && options.dialect.standard >= STANDARD_C23))
    pedantic_at(WARN_PEDANTIC, &word, "#%.*s is a GCC extension", TOKEN_ARGUMENTS(&word));
  if (row_plus_one)
    directives[row_plus_one - 1].run(&word);
  else if (options.is_assembly)
    return false;
  else if (word.kind == TOKEN_NUMBER)
    run_line_marker(&word);
  else
    report_unknown_directive(&word);
  return true;
}

static void skip_groups(void) {
  while (lexer.is_skipping) {
    Token hash;
    skip_to_directive();
    lex_token(&hash);
    if (hash.kind == TOKEN_END)
      lexer.is_skipping = false; // The end of the file is reported as an unterminated group.
    else if (hash.kind == PUNCTUATOR_HASH)
      dispatch(&hash);
  }
}

bool run_directive(const Token *hash) {
  Source after_hash = source;
  bool was_in_arguments = lexer.in_arguments;
  if (was_in_arguments)
    pedantic_at(WARN_PEDANTIC, hash,
                "embedding a directive within macro arguments is not portable");
  Interruption interruption = interrupt_expansion();
  lexer.in_directive = true;
  lexer.keeps_comments = false;

  bool is_directive = dispatch(hash);
  skip_groups();
  if (is_directive)
    finish_line();
  else
    source = after_hash;

  lexer.in_directive = false;
  lexer.in_arguments = was_in_arguments;
  lexer.keeps_comments = options.keeps_comments;
  resume_expansion(interruption);
  finish_include();
  return is_directive;
}
