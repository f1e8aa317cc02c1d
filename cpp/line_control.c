// #line (C17 6.10.4) and line markers.
#include "cpp/line_control.h"

#include "common/c/characters.h"
#include "common/c/literals.h"
#include "cpp/directives.h"
#include "cpp/expand.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"
#include "cpp/source.h"

static bool read_line_number(const Token *token, const char *after, uint32_t *line) {
  uint64_t value = 0;
  uint32_t length = 0;
  for (; token->kind == TOKEN_NUMBER && length < token->length; length++) {
    if (is_digit(token->spelling[length]))
      value = MIN(value * 10 + digit_value(token->spelling[length]), (uint64_t)1 << 32);
    else if (token->spelling[length] != '\'')
      break;
  }
  if (token->kind == TOKEN_END)
    error_at(token, "unexpected end of file after %s", after);
  else if (length != token->length)
    error_at(token, "\"%.*s\" after %s is not a positive integer", TOKEN_ARGUMENTS(token), after);
  else if (value >> 32 || (options.pedantic && after[1] && (!value || value > INT32_MAX)))
    pedantic_at(WARN_ALWAYS, token, "line number out of range");
  *line = (uint32_t)value;
  return length && length == token->length;
}

// Leaves `name` alone if the line has none.
static bool read_file_name(const char **name) {
  Token token;
  next_token(&token);
  if (is_plain_string(&token)) {
    Buffer bytes = {0};
    decode_string(token_text(&token), ENCODING_PLAIN, &bytes, &(LiteralProblem){0});
    *name = padded_copy(buffer_text(&bytes)).bytes;
    buffer_free(&bytes);
  } else if (token.kind != TOKEN_END) {
    error_at(&token, "\"%.*s\" is not a valid filename", TOKEN_ARGUMENTS(&token));
    return false;
  }
  return true;
}

void run_line(const Token *directive) {
  Token number;
  uint32_t line;
  const char *name = source.name;
  next_token(&number);
  if (!read_line_number(&number, "#line", &line) || !read_file_name(&name))
    return;
  expect_end_after_macros(directive);
  finish_line();
  renumber_next_line(line, name, source.origin, MARKER_PLAIN);
}

// "#" number [name [1 | 2] [3 [4]]]
void run_line_marker(const Token *number) {
  uint32_t line;
  const char *name = source.name;
  pedantic_at(WARN_PEDANTIC, number, "style of line directive is a GCC extension");
  if (!read_line_number(number, "#", &line) || !read_file_name(&name))
    return;
  MarkerKind kind = MARKER_PLAIN;
  Origin origin = name == source.name ? source.origin : ORIGIN_USER;
  for (Token flag; lex_token(&flag), flag.kind != TOKEN_END;) {
    int digit = flag.length == 1 ? flag.spelling[0] - '0' : 0;
    if (digit == 1 || digit == 2)
      kind = digit == 1 ? MARKER_ENTERS : MARKER_LEAVES;
    else if (digit == 3 || digit == 4)
      origin = digit == 3 ? ORIGIN_SYSTEM_PRAGMA : ORIGIN_SYSTEM;
    else
      error_at(&flag, "invalid flag \"%.*s\" in line directive", TOKEN_ARGUMENTS(&flag));
  }
  if (kind == MARKER_LEAVES && include_chain.count && !*name)
    name = vector_last(&include_chain).file;
  if (kind == MARKER_LEAVES &&
      (!include_chain.count || !string_equal(name, vector_last(&include_chain).file)))
    warning_at(WARN_ALWAYS, number, "file \"%s\" linemarker ignored due to incorrect nesting",
               name);
  else
    renumber_next_line(line, name, origin, kind);
}
