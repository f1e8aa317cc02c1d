// Feeds the parser its tokens. Plain names, numbers and punctuators are scanned here, and the rest
// in scanner.c.
#include "cc1/front/tokens.h"

#include "cc1/front/scanner.h"
#include "cc1/options.h"
#include "common/c/characters.h"
#include "common/c/numbers.h"

_Static_assert((int)TOKEN_NUMBER == (int)PUNCTUATOR_COUNT, "punctuators keep their numbers");

Token token;
Position previous_token_end;

static Token lookahead;
static bool has_lookahead;
static const char *cursor;

// ---- Keywords ----

typedef enum { EVERYWHERE, IN_C99, IN_C23, IN_GNU, IN_GNU_OR_C99, IN_GNU_OR_C23 } Availability;

static const struct {
  TokenKind kind : 8;
  Availability where : 8;
  char spelling[22];
} keywords[] = {
#define KEYWORD(name, spelling, where) {TOKEN_##name, where, spelling},
#define SYNONYM KEYWORD
#include "cc1/front/keywords.def"
#undef KEYWORD
#undef SYNONYM
};

static bool is_available(Availability where) {
  Standard standard = language.dialect.standard;
  bool is_gnu = language.has_gnu_keywords;
  const bool available[] = {
      [EVERYWHERE] = true,
      [IN_C99] = standard >= STANDARD_C99,
      [IN_C23] = standard >= STANDARD_C23,
      [IN_GNU] = is_gnu,
      [IN_GNU_OR_C99] = is_gnu || standard >= STANDARD_C99,
      [IN_GNU_OR_C23] = is_gnu || standard >= STANDARD_C23,
  };
  return available[where];
}

const char *spell_token_kind(TokenKind kind) {
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (keywords[index].kind == kind)
      return keywords[index].spelling;
  return punctuator_spellings[kind];
}

// ---- Scanning ----

// A token is one character long unless its first one's look is among those of the next one.
enum { LOOK_ALWAYS = 1, LOOK_IF_CONTINUED = 2, LOOK_NAME = 4 };

static uint8_t looks[256], followers[256];
static const bool may_extend_name[256] = {
    ['"'] = true, ['\''] = true, ['\\'] = true, [0x80 ... 0xff] = true};

static void classify_characters(void) {
  for (unsigned byte = 0; byte < COUNT_OF(looks); byte++) {
    looks[byte] = is_name_start((char)byte)  ? LOOK_NAME
                  : single_punctuators[byte] ? 0
                                             : LOOK_ALWAYS;
    followers[byte] = LOOK_ALWAYS | (continues_punctuator[byte] ? LOOK_IF_CONTINUED : 0);
  }
  for (const char *first = "!%&*+-:<=>^|"; *first; first++)
    looks[(uint8_t)*first] = LOOK_IF_CONTINUED;
  looks['#'] = looks['.'] = looks['/'] = LOOK_ALWAYS;
}

static inline void finish_token(Token *to, const char *start, const char *end) {
  cursor = end;
  to->position = position_of(start);
  to->end = to->position + (Position)(end - start);
}

// These two are kept out of line, so that the path of one-character punctuators has no registers to
// save.
__attribute__((noinline)) static void scan_slowly(Token *to, const char *at) {
  if (is_digit(*at)) {
    to->kind = TOKEN_NUMBER;
    finish_token(to, at, scan_pp_number(at, language.dialect));
  } else if (at[0] == '-' && at[1] == '>') {
    to->kind = TOKEN_ARROW;
    finish_token(to, at, at + 2);
  } else {
    cursor = scan_token(to, at);
  }
}

// A quote or a character beyond ASCII may make the name part of something longer.
__attribute__((noinline)) static void scan_name(Token *to, const char *at) {
  size_t length;
  to->name = intern_name_at(at, &length);
  to->kind = to->name->token_kind;
  finish_token(to, at, at + length);
  if (UNLIKELY(may_extend_name[(uint8_t)at[length]]))
    cursor = scan_token(to, at);
}

// Lines are indented by any amount, so a loop over the spaces would end unforeseen.
static inline const char *skip_line_start(const char *at) {
  __builtin_prefetch(at + 512);
  for (;; at += 16) {
    __m128i bytes = load_16_bytes(at);
    unsigned others =
        _mm_movemask_epi8(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\n'))) ^ 0xffff;
    if (LIKELY(others))
      return at + __builtin_ctz(others);
  }
}

static inline void scan(Token *to) {
  const char *at = cursor;
  at += *at == ' ';
  if (UNLIKELY(*at == ' ' || *at == '\n'))
    at = skip_line_start(at);
  unsigned look = looks[(uint8_t)*at];
  if (look == LOOK_NAME) {
    scan_name(to, at);
  } else if (!(look & followers[(uint8_t)at[1]])) {
    to->kind = single_punctuators[(uint8_t)*at];
    finish_token(to, at, at + 1);
  } else {
    scan_slowly(to, at);
  }
}

// ---- Taking tokens ----

Position advance(void) {
  Position position = token.position;
  previous_token_end = token.end;
  if (has_lookahead) {
    token = lookahead;
    has_lookahead = false;
  } else {
    scan(&token);
  }
  return position;
}

const Token *peek(void) {
  if (!has_lookahead)
    scan(&lookahead);
  has_lookahead = true;
  return &lookahead;
}

void rewind_to(Position position) {
  cursor = text_at(position);
  has_lookahead = false;
  token.end = position;
  advance();
}

void start_scanning(void) {
  classify_characters();
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (is_available(keywords[index].where))
      intern_name(text_of(keywords[index].spelling))->token_kind = keywords[index].kind;
  rewind_to(position_of(source_text.bytes));
}

bool skip_braces_quickly(void) {
  const char *end = find_end_of_braces(text_at(token.end));
  if (end)
    rewind_to(position_of(end));
  return end;
}
