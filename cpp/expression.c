// The integer expressions of #if, evaluated as they are parsed, by precedence climbing.
#include "cpp/expression.h"

#include "common/base/threads.h"
#include "common/c/literals.h"
#include "common/c/numbers.h"
#include "cpp/expand.h"
#include "cpp/messages.h"
#include "cpp/options.h"

enum { USUAL_DEEPEST_NESTING = 200, DEEPEST_NESTING = 10000 };

// C17 6.10.1p4: every type acts as intmax_t or uintmax_t.
typedef struct {
  uint64_t bits;
  bool is_unsigned;
} Value;

typedef struct {
  const Token *directive;
  Token token;         // The next one.
  Token last_operator; // The one whose operand is awaited; TOKEN_END at the start.
  unsigned unevaluated, depth;
  unsigned token_count; // `defined NAME` counts as one.
  uint32_t tested_name;
  bool has_failed;
} Parser;

enum { COMMA_PRECEDENCE = 1, CONDITIONAL_PRECEDENCE };

static const uint8_t precedences[TOKEN_END + 1] = {
    [PUNCTUATOR_COMMA] = COMMA_PRECEDENCE,
    [PUNCTUATOR_QUESTION] = CONDITIONAL_PRECEDENCE,
    [PUNCTUATOR_OR] = 3,
    [PUNCTUATOR_AND] = 4,
    [PUNCTUATOR_BAR] = 5,
    [PUNCTUATOR_CARET] = 6,
    [PUNCTUATOR_AMPERSAND] = 7,
    [PUNCTUATOR_EQUAL] = 8,
    [PUNCTUATOR_NOT_EQUAL] = 8,
    [PUNCTUATOR_LESS] = 9,
    [PUNCTUATOR_GREATER] = 9,
    [PUNCTUATOR_LESS_EQUAL] = 9,
    [PUNCTUATOR_GREATER_EQUAL] = 9,
    [PUNCTUATOR_SHIFT_LEFT] = 10,
    [PUNCTUATOR_SHIFT_RIGHT] = 10,
    [PUNCTUATOR_PLUS] = 11,
    [PUNCTUATOR_MINUS] = 11,
    [PUNCTUATOR_STAR] = 12,
    [PUNCTUATOR_SLASH] = 12,
    [PUNCTUATOR_PERCENT] = 12,
};

static Value truth(bool condition) {
  return (Value){condition, false};
}

static void advance(Parser *parser) {
  if (parser->has_failed)
    return;
  next_token(&parser->token);
  parser->token_count++;
}

static void take_operator(Parser *parser) {
  parser->last_operator = parser->token;
  advance(parser);
}

// Only the first fault is reported. After it, the line seems to have ended.
#define FAIL(parser, place, ...)           \
  do {                                     \
    if (!(parser)->has_failed)             \
      error_at(TRACE(place), __VA_ARGS__); \
    (parser)->has_failed = true;           \
    (parser)->token.kind = TOKEN_END;      \
  } while (0)

static bool starts_operand(uint8_t kind) {
  return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER ||
         kind == PUNCTUATOR_LEFT_PAREN || kind == PUNCTUATOR_NOT || kind == PUNCTUATOR_TILDE;
}

static bool is_valid_token(uint8_t kind) {
  return starts_operand(kind) || precedences[kind] || kind == PUNCTUATOR_RIGHT_PAREN ||
         kind == PUNCTUATOR_COLON || kind == TOKEN_END;
}

// For a token that cannot follow a complete operand, where `wanted` was to come.
static void report_misfit(Parser *parser, const Token *opener, uint8_t wanted) {
  const Token token = parser->token;
  if (!is_valid_token(token.kind))
    FAIL(parser, &token, "token \"%.*s\" is not valid in preprocessor expressions",
         TOKEN_ARGUMENTS(&token));
  else if (starts_operand(token.kind))
    FAIL(parser, &token, "missing binary operator before token \"%.*s\"", TOKEN_ARGUMENTS(&token));
  else if (wanted == PUNCTUATOR_COLON)
    FAIL(parser, &token, "'?' without following ':'");
  else if (token.kind == PUNCTUATOR_COLON)
    FAIL(parser, &token, " ':' without preceding '?'");
  else if (wanted == PUNCTUATOR_RIGHT_PAREN)
    FAIL(parser, opener, "missing ')' in expression");
  else
    FAIL(parser, &token, "missing '(' in expression");
}

static void report_missing_operand(Parser *parser) {
  const Token token = parser->token, *last = &parser->last_operator;
  bool follows_paren = last->kind == PUNCTUATOR_LEFT_PAREN, is_first = last->kind == TOKEN_END;
  if (token.kind == PUNCTUATOR_HASH)
    FAIL(parser, &token, "assertions are not supported; test a macro");
  else if (!is_valid_token(token.kind))
    report_misfit(parser, last, TOKEN_END);
  else if (follows_paren && token.kind == PUNCTUATOR_RIGHT_PAREN)
    FAIL(parser, &token, "missing expression between '(' and ')'");
  else if (is_first && token.kind == TOKEN_END)
    FAIL(parser, &token, "#%.*s with no expression", TOKEN_ARGUMENTS(parser->directive));
  else if (!follows_paren && !is_first)
    FAIL(parser, &token, "operator '%.*s' has no right operand", TOKEN_ARGUMENTS(last));
  else if (token.kind != TOKEN_END && token.kind != PUNCTUATOR_RIGHT_PAREN)
    FAIL(parser, &token, "operator '%.*s' has no left operand", TOKEN_ARGUMENTS(&token));
  else
    report_misfit(parser, last, follows_paren ? PUNCTUATOR_RIGHT_PAREN : TOKEN_END);
}

// ---- Operands ----

static Value number_value(const Token *token) {
  Number number;
  const char *problem = decode_number(token_text(token), &number);
  if (!problem && (number.is_floating || number.is_imaginary))
    problem = number.is_floating ? "floating constant in preprocessor expression"
                                 : "imaginary number in preprocessor expression";
  if (problem) {
    error_at(TRACE(token), "%s", problem);
    return truth(false);
  }
  Value value = {(uint64_t)number.value, number.is_unsigned};
  if (number.overflowed || number.value >> 64) {
    pedantic_at(WARN_ALWAYS, token, "integer constant is too large for its type");
  } else if (value.bits >> 63 && !value.is_unsigned) {
    if (number.base == 10)
      pedantic_at(WARN_ALWAYS, token, "integer constant is so large that it is unsigned");
    value.is_unsigned = true;
  }
  return value;
}

static Value character_value(const Token *token) {
  LiteralProblem problem = {0};
  bool char_is_unsigned = options.settings[SETTING_UNSIGNED_CHAR];
  int64_t value = decode_character(token_text(token), char_is_unsigned, &problem);
  if (problem.severity == LITERAL_ERROR)
    error_at(token, "%s", problem.message);
  else if (problem.severity >= LITERAL_WARNING)
    warning_at(problem.option ? WARN_MULTICHAR : WARN_ALWAYS, token, "%s", problem.message);
  Encoding encoding = literal_encoding(token_text(token));
  bool is_unsigned =
      encoding == ENCODING_PLAIN ? char_is_unsigned && !problem.option : encoding != ENCODING_WIDE;
  return (Value){value, is_unsigned};
}

// "defined" name | "defined" "(" name ")"
static Value parse_defined(Parser *parser) {
  Token name, last;
  next_unexpanded_token(&name);
  bool has_parens = name.kind == PUNCTUATOR_LEFT_PAREN;
  if (has_parens)
    next_unexpanded_token(&name);
  if (name.kind != TOKEN_NAME) {
    error_at(&name, "operator \"defined\" requires an identifier");
    return truth(false);
  }
  if (has_parens && (next_unexpanded_token(&last), last.kind != PUNCTUATOR_RIGHT_PAREN)) {
    error_at(&last, "missing ')' after \"defined\"");
    return truth(false);
  }
  if (parser->token.flags & FROM_MACRO)
    pedantic_at(WARN_EXPANSION_TO_DEFINED, &parser->token,
                "this use of \"defined\" may not be portable");
  parser->tested_name = name.name;
  return truth(test_macro(name.name));
}

static Value name_value(Parser *parser) {
  const Token *token = &parser->token;
  if (token->name == NAME_DEFINED)
    return parse_defined(parser);
  bool is_true = text_equal(token_text(token), TEXT("true"));
  if (options.dialect.standard >= STANDARD_C23 &&
      (is_true || text_equal(token_text(token), TEXT("false"))))
    return truth(is_true);
  if (!parser->unevaluated)
    warning_at(WARN_UNDEF, TRACE(token), "\"%.*s\" is not defined, evaluates to 0",
               TOKEN_ARGUMENTS(token));
  return truth(false);
}

// ---- Operators ----

static void warn_of_overflow(const Parser *parser, bool overflows) {
  if (overflows && !parser->unevaluated)
    pedantic_at(WARN_ALWAYS, &parser->token, "integer overflow in preprocessor expression");
}

static Value shift(const Parser *parser, bool goes_left, Value value, Value count) {
  if (!count.is_unsigned && count.bits >> 63) {
    goes_left = !goes_left;
    count.bits = -count.bits;
  }
  Int128 wide = value.is_unsigned ? (Int128)value.bits : (int64_t)value.bits;
  unsigned places = MIN(count.bits, 64U);
  wide = goes_left ? (Int128)((Uint128)wide << places) : wide >> places;
  warn_of_overflow(parser, !value.is_unsigned && wide != (int64_t)wide);
  return (Value){(uint64_t)wide, value.is_unsigned};
}

// Works in 128 bits, where either kind of operand fits and a signed overflow can be seen.
static Value apply(const Parser *parser, const Token *sign, Value left, Value right) {
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  Int128 a = is_unsigned ? (Int128)left.bits : (int64_t)left.bits;
  Int128 b = is_unsigned ? (Int128)right.bits : (int64_t)right.bits, result;
  switch (sign->kind) {
  case PUNCTUATOR_COMMA:
    return right;
  case PUNCTUATOR_OR:
    return truth(a || b);
  case PUNCTUATOR_AND:
    return truth(a && b);
  case PUNCTUATOR_EQUAL:
  case PUNCTUATOR_NOT_EQUAL:
    return truth((a == b) == (sign->kind == PUNCTUATOR_EQUAL));
  case PUNCTUATOR_LESS:
  case PUNCTUATOR_GREATER_EQUAL:
    return truth((a < b) == (sign->kind == PUNCTUATOR_LESS));
  case PUNCTUATOR_GREATER:
  case PUNCTUATOR_LESS_EQUAL:
    return truth((a > b) == (sign->kind == PUNCTUATOR_GREATER));
  case PUNCTUATOR_SHIFT_LEFT:
  case PUNCTUATOR_SHIFT_RIGHT:
    return shift(parser, sign->kind == PUNCTUATOR_SHIFT_LEFT, left, right);
  case PUNCTUATOR_BAR:
    result = a | b;
    break;
  case PUNCTUATOR_CARET:
    result = a ^ b;
    break;
  case PUNCTUATOR_AMPERSAND:
    result = a & b;
    break;
  case PUNCTUATOR_PLUS:
    result = a + b;
    break;
  case PUNCTUATOR_MINUS:
    result = a - b;
    break;
  case PUNCTUATOR_STAR:
    result = (Int128)((Uint128)a * (Uint128)b);
    break;
  default:
    if (!b && !parser->unevaluated && !parser->has_failed)
      error_at(TRACE(sign), "division by zero in #if");
    result = !b ? a : sign->kind == PUNCTUATOR_SLASH ? a / b : a % b;
  }
  warn_of_overflow(parser, !is_unsigned && result != (int64_t)result);
  return (Value){(uint64_t)result, is_unsigned};
}

// ---- Grammar ----

static Value parse_binary(Parser *parser, unsigned least_precedence);

static Value parse_enclosed(Parser *parser, uint8_t closer) {
  Token opener = parser->token;
  take_operator(parser);
  Value value = parse_binary(parser, COMMA_PRECEDENCE);
  if (parser->token.kind != closer)
    report_misfit(parser, &opener, closer);
  return value;
}

// unary = ("+" | "-" | "~" | "!") unary | "(" expression ")" | number | character | name
static Value parse_unary(Parser *parser) {
  uint8_t kind = parser->token.kind;
  Value value = {0};
  if (kind == PUNCTUATOR_PLUS || kind == PUNCTUATOR_MINUS || kind == PUNCTUATOR_TILDE ||
      kind == PUNCTUATOR_NOT) {
    take_operator(parser);
    value = parse_binary(parser, UINT8_MAX);
    if (kind == PUNCTUATOR_MINUS)
      return apply(parser, &(Token){.kind = kind}, truth(false), value);
    value.bits = kind == PUNCTUATOR_TILDE ? ~value.bits : value.bits;
    return kind == PUNCTUATOR_NOT ? truth(!value.bits) : value;
  }
  if (kind == PUNCTUATOR_LEFT_PAREN)
    value = parse_enclosed(parser, PUNCTUATOR_RIGHT_PAREN);
  else if (kind == TOKEN_NUMBER)
    value = number_value(&parser->token);
  else if (kind == TOKEN_CHARACTER)
    value = character_value(&parser->token);
  else if (kind == TOKEN_NAME)
    value = name_value(parser);
  else
    report_missing_operand(parser);
  advance(parser);
  return value;
}

// conditional = binary "?" expression ":" conditional
static Value parse_choice(Parser *parser, bool condition) {
  parser->unevaluated += !condition;
  Value first = parse_enclosed(parser, PUNCTUATOR_COLON);
  parser->unevaluated += condition - !condition;
  take_operator(parser);
  Value second = parse_binary(parser, CONDITIONAL_PRECEDENCE);
  parser->unevaluated -= condition;
  return (Value){condition ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static Value parse_binary(Parser *parser, unsigned least_precedence) {
  if (++parser->depth > DEEPEST_NESTING + 1)
    fatal_at(&parser->token, "#if expression nested more than %d deep", DEEPEST_NESTING);
  if (parser->depth == USUAL_DEEPEST_NESTING)
    allow_deep_recursion();
  Value left = parse_unary(parser);
  while (precedences[parser->token.kind] >= least_precedence) {
    Token sign = parser->token;
    if (sign.kind == PUNCTUATOR_QUESTION) {
      left = parse_choice(parser, left.bits);
      continue;
    }
    bool is_decided = sign.kind == (left.bits ? PUNCTUATOR_OR : PUNCTUATOR_AND);
    parser->unevaluated += is_decided;
    take_operator(parser);
    Value right = parse_binary(parser, precedences[sign.kind] + 1);
    parser->unevaluated -= is_decided;
    left = apply(parser, &sign, left, right);
  }
  parser->depth--;
  return left;
}

bool evaluate_condition(const Token *directive, uint32_t *guard) {
  Parser parser = {.directive = directive, .token.kind = TOKEN_END};
  take_operator(&parser);
  bool is_negated = parser.token.kind == PUNCTUATOR_NOT;
  Value value = parse_binary(&parser, COMMA_PRECEDENCE);
  if (parser.token.kind != TOKEN_END)
    report_misfit(&parser, directive, TOKEN_END);
  *guard = is_negated && parser.token_count == 3 ? parser.tested_name : 0;
  return value.bits && !parser.has_failed;
}

bool evaluate_parenthesized(const Token *directive, int64_t *value) {
  Parser parser = {.directive = directive, .token = *directive};
  parser.token.kind = PUNCTUATOR_LEFT_PAREN;
  *value = (int64_t)parse_enclosed(&parser, PUNCTUATOR_RIGHT_PAREN).bits;
  return !parser.has_failed;
}
