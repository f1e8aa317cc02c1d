// Reports syntax errors, and finds the place to go on from.
#include "cc1/front/parser.h"

#include "common/base/message.h"

#include <setjmp.h>

Context context;
uint32_t nesting, extension_depth;

typedef struct Recovery {
  jmp_buf jump;
  struct Recovery *outer;
  volatile Position item_start;
  Guard *volatile guard; // Earlier items of a block add to these.
} Recovery;

static Recovery *recovery;

static const char *describe_next_token(void) {
  Text text = token_text(&token);
  switch (token.kind) {
  case TOKEN_END:
    return "at end of input";
  case TOKEN_NUMBER:
    return "before numeric constant";
  case TOKEN_STRING:
    return "before string constant";
  case TOKEN_CHARACTER:
    return format_string("before %.*s", TEXT_ARGUMENTS(text));
  default:
    return format_string("before '%.*s'%s", TEXT_ARGUMENTS(text),
                         token.kind < TOKEN_NUMBER ? " token" : "");
  }
}

static void report_expected(Position position, const char *expected) {
  // One bad token ends every construct that is open around it.
  static Position last_blamed;
  if (token.position != last_blamed)
    error_at(token.kind == TOKEN_END ? previous_token_end - 1 : position, "expected %s %s",
             expected, describe_next_token());
  last_blamed = token.position;
}

void abandon_item(void) {
  _longjmp(recovery->jump, 1);
}

void syntax_error(const char *expected) {
  report_expected(token.position, expected);
  abandon_item();
}

void report_missing(TokenKind kind, const char *expected) {
  bool belongs_to_previous = kind == TOKEN_SEMICOLON || kind == TOKEN_RIGHT_PAREN ||
                             kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_COMMA ||
                             kind == TOKEN_COLON;
  if (expected)
    report_expected(token.position, expected);
  else
    report_expected(belongs_to_previous ? with_fix(previous_token_end, spell_token_kind(kind))
                                        : token.position,
                    format_string("'%s'", spell_token_kind(kind)));
  bool starts_line = memchr(text_at(previous_token_end), '\n', token.position - previous_token_end);
  if (kind != TOKEN_SEMICOLON || !(starts_line || token.kind == TOKEN_RIGHT_BRACE))
    abandon_item();
}

Name *expect_identifier(void) {
  if (token.kind != TOKEN_IDENTIFIER)
    syntax_error("identifier");
  Name *name = token.name;
  advance();
  return name;
}

void skip_to_closing_parenthesis(void) {
  for (unsigned depth = 1; depth; advance()) {
    if (token.kind == TOKEN_END)
      syntax_error("')'");
    depth += (token.kind == TOKEN_LEFT_PAREN) - (token.kind == TOKEN_RIGHT_PAREN);
  }
}

static bool continues_after_brace(void) {
  return token.kind == TOKEN_SEMICOLON || token.kind == TOKEN_COMMA || token.kind == TOKEN_ELSE ||
         token.kind == TOKEN_RIGHT_PAREN;
}

// Reads the item again, counting brackets, up to the first `;` or `}` that ends it after the error.
static void skip_item(Position start, TokenKind closer) {
  Position error = token.position;
  rewind_to(start);
  unsigned semicolons_in_header = 0;
  for (unsigned braces = 0; token.kind != TOKEN_END;) {
    TokenKind kind = token.kind;
    if (kind == closer && !braces)
      return;
    bool is_past = advance() >= error;
    if (kind == TOKEN_LEFT_BRACE) {
      braces++;
      semicolons_in_header = 0;
    } else if (kind == TOKEN_RIGHT_BRACE) {
      braces -= braces > 0;
      if (!braces && is_past && !continues_after_brace())
        return;
    } else if (kind == TOKEN_FOR && !braces) {
      semicolons_in_header = 2;
    } else if (kind == TOKEN_SEMICOLON && !braces) {
      if (semicolons_in_header)
        semicolons_in_header--;
      else if (is_past && token.kind != TOKEN_ELSE && token.kind != TOKEN_RIGHT_PAREN)
        return;
    }
  }
}

void parse_items(TokenKind closer, void parse_item(void *), void *argument) {
  const Context outer_context = context;
  const uint32_t outer_nesting = nesting, outer_extension = extension_depth, depth = scope_depth;
  Recovery here;
  here.outer = recovery;
  if (_setjmp(here.jump)) {
    if (token.kind == TOKEN_END) {
      finish_diagnostics();
      stop_if_errors();
    }
    while (scope_depth > depth)
      leave_scope();
    context = outer_context;
    context.guard = here.guard;
    nesting = outer_nesting;
    extension_depth = outer_extension;
    skip_item(here.item_start, closer);
  }
  recovery = &here;
  while (token.kind != closer) {
    here.item_start = token.position;
    here.guard = context.guard;
    if (token.kind == TOKEN_END)
      syntax_error("declaration or statement");
    parse_item(argument);
  }
  recovery = here.outer;
}

void report_extension(Position position, const char *message) {
  if (!extension_depth)
    pedantic_at(WARN_PEDANTIC, position, "%s", message);
}

void require_standard(Standard standard, Position position, const char *feature) {
  Standard chosen = language.dialect.standard;
  if (chosen >= standard || extension_depth)
    return;
  if (standard == STANDARD_C23)
    pedantic_at(WARN_PEDANTIC, position, "ISO C does not support %s before C2X", feature);
  else
    pedantic_at(WARN_PEDANTIC, position, "ISO C%s does not support %s",
                chosen < STANDARD_C99 ? "90" : "99", feature);
}
