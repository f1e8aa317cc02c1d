// The scanner. Its input has been through cpp, so directives are only line markers and pragmas.
#include "cc1/front/tokens.h"

#include "cc1/diagnostics.h"
#include "cc1/front/pragmas.h"
#include "cc1/options.h"
#include "common/base/stream.h"
#include "common/c/characters.h"
#include "common/c/literals.h"
#include "common/c/numbers.h"

_Static_assert((int)TOKEN_NUMBER == (int)PUNCTUATOR_COUNT, "punctuators keep their numbers");

Token token;
Position previous_token_end;

static Token lookahead;
static bool has_lookahead;
static const char *cursor;
static const char *obeyed_up_to; // Directives and stray bytes before this have been dealt with.
static unsigned punctuator_spellings_allowed;

static const char *source_end(void) {
  return source_text.bytes + source_text.length;
}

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

// ---- Directives ----

static const char *skip_blanks(const char *at) {
  while (is_blank(*at))
    at++;
  return at;
}

static const char *find_line_end(const char *at) {
  const char *newline = memchr(at, '\n', source_end() - at);
  return newline ? newline : source_end();
}

static bool starts_line(const char *at) {
  while (at > source_text.bytes && is_blank(at[-1]))
    at--;
  return at == source_text.bytes || at[-1] == '\n';
}

// # LINE "FILE" FLAGS
static void read_line_marker(const char *at, const char *line_end) {
  uint32_t line = 0;
  for (; is_digit(*at); at++)
    line = line * 10 + digit_value(*at);
  Text name = {0};
  at = skip_blanks(at);
  if (*at == '"') {
    name = text_between(at, MIN(find_closing_quote(at, line_end) + 1, line_end));
    at += name.length;
  }
  MarkerKind kind = MARKER_PLAIN;
  bool is_system = false;
  for (; at < line_end; at++) {
    kind = *at == '1' ? MARKER_ENTERS_FILE : *at == '2' ? MARKER_LEAVES_FILE : kind;
    is_system |= *at == '3';
  }
  if (kind == MARKER_PLAIN && is_system && line_end[-1] == '3')
    kind = MARKER_SYSTEM_PRAGMA;
  add_line_marker(position_of(line_end + 1), line, name, kind, is_system);
}

// Returns the end of the line that the `#` starts.
static const char *obey_directive(const char *hash) {
  const char *line_end = find_line_end(hash);
  if (hash < obeyed_up_to)
    return line_end;
  obeyed_up_to = line_end;
  const char *start = skip_blanks(hash + 1);
  if (is_digit(*start)) {
    read_line_marker(start, line_end);
    return line_end;
  }
  Text word = text_between(start, skip_name_characters(start));
  const char *rest = skip_blanks(start + word.length);
  if (text_equal(word, TEXT("line")))
    read_line_marker(rest, line_end);
  else if (text_equal(word, TEXT("pragma")))
    obey_pragma(text_between(rest, line_end));
  else if (text_equal(word, TEXT("ident")) || text_equal(word, TEXT("sccs")))
    obey_ident(text_between(rest, line_end));
  else if (word.length && !text_equal(word, TEXT("define")) && !text_equal(word, TEXT("undef")))
    fatal_at(position_of(hash), "stray '#%.*s' in program: cc1 reads the output of cpp",
             TEXT_ARGUMENTS(word));
  return line_end;
}

// ---- Tokens ----

// Comments survive `cpp -C`. Returns `at` if none starts there.
static const char *skip_comment(const char *at) {
  if (at[1] == '/' && (dialect_allows(language.dialect, STANDARD_C99) || at[2] != '*'))
    return find_line_end(at);
  if (at[1] != '*')
    return at;
  read_rest(&source_text);
  const char *close = memmem(at + 2, source_end() - at - 2, "*/", 2);
  if (!close)
    fatal_at(position_of(at), "unterminated comment");
  return close + 2;
}

static const char *skip_stray_character(const char *at) {
  uint32_t code_point = (uint8_t)*at;
  unsigned length = code_point < 0x80 ? 1 : decode_utf8(at, &code_point);
  Position position = position_of(at);
  if (at < obeyed_up_to)
    return at + MAX(length, 1);
  obeyed_up_to = at + 1;
  if (code_point >= 0x2018 && code_point <= 0x201f)
    error_at(position, "stray '%.3s' in program: a typographic quotation mark, where C needs %s",
             at, code_point < 0x201c ? "'" : "\"");
  else if (length > 1)
    error_at(position, "stray '%.*s' (U+%04X) in program", length, at, code_point);
  else if (*at > ' ' && *at < 0x7f)
    error_at(position, "stray '%c' in program", *at);
  else
    error_at(position, "stray '\\%o' in program", (uint8_t)*at);
  return at + MAX(length, 1);
}

static const char *scan_literal(Token *to, const char *quote, bool is_raw) {
  to->kind = *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  if (is_raw)
    read_rest(&source_text);
  const char *end = is_raw ? find_raw_string_end(quote, source_end())
                           : find_closing_quote(quote, source_end()) + 1;
  if (!end || end > source_end() || end[-1] != *quote)
    fatal_at(position_of(quote), "missing terminating %c character", *quote);
  return end;
}

// A name with characters beyond ASCII is kept as UTF-8, however they were written.
static const char *scan_extended_name(Token *to, const char *at) {
  Buffer spelling = {0};
  for (;;) {
    uint32_t code_point = (uint8_t)*at;
    unsigned length = is_name_character(*at) ? 1 : scan_extended_name_character(at, &code_point);
    if (!length)
      break;
    buffer_commit(&spelling, write_utf8(buffer_reserve(&spelling, 6), code_point));
    at += length;
  }
  to->name = intern_name(text_of(text_to_string(buffer_text(&spelling))));
  to->kind = to->name->token_kind;
  buffer_free(&spelling);
  return at;
}

static inline const char *scan_name(Token *to, const char *start) {
  const char *end = skip_name_characters(start);
  Text text = text_between(start, end);
  if (UNLIKELY(*end == '"' || *end == '\'') && is_literal_prefix(text, *end, language.dialect))
    return scan_literal(to, end, end[-1] == 'R');
  if (UNLIKELY(*end == '\\' || *end & 0x80))
    return scan_extended_name(to, start);
  to->name = intern_name(text);
  to->kind = to->name->token_kind;
  return end;
}

// All but names. Returns null after moving `cursor` past something that is no token.
static const char *scan_other_token(Token *to, const char *at) {
  if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    to->kind = TOKEN_NUMBER;
    return scan_pp_number(at, language.dialect);
  }
  if (*at == '"' || *at == '\'')
    return scan_literal(to, at, false);
  if (at >= source_end()) {
    to->kind = TOKEN_END;
    cursor = at;
    return read_more(&source_text) ? NULL : at;
  }
  if (*at == '/' && (cursor = skip_comment(at)) != at)
    return NULL;
  if (single_punctuators[(uint8_t)*at] && *at != '#') {
    ScannedPunctuator punctuator = scan_punctuator(at, punctuator_spellings_allowed);
    to->kind = (TokenKind)punctuator.kind;
    return at + punctuator.length;
  }
  uint32_t code_point;
  if (*at == '#' && starts_line(at))
    cursor = obey_directive(at);
  else if (scan_extended_name_character(at, &code_point))
    return scan_extended_name(to, at);
  else
    cursor = is_blank(*at) || *at == '\r' ? at + 1 : skip_stray_character(at);
  return NULL;
}

static inline void finish_token(Token *to, const char *start, const char *end) {
  cursor = end;
  to->position = position_of(start);
  to->end = to->position + (Position)(end - start);
}

// Kept out of line, so that the path of one-character punctuators has no registers to save.
__attribute__((noinline)) static void scan_slowly(Token *to, const char *at) {
  const char *end;
  while (!(end = is_name_start(*at) ? scan_name(to, at) : scan_other_token(to, at)))
    for (at = cursor; *at == ' ' || *at == '\n';)
      at++;
  finish_token(to, at, end);
}

static inline void scan(Token *to) {
  const char *at = cursor;
  at += *at == ' ';
  while (UNLIKELY(*at == ' ' || *at == '\n'))
    at++;
  TokenKind kind = single_punctuators[(uint8_t)*at];
  if (kind && *at != '#' && *at != '.' && *at != '/' && !continues_punctuator[(uint8_t)at[1]]) {
    to->kind = kind;
    finish_token(to, at, at + 1);
  } else {
    scan_slowly(to, at);
  }
}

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
  reserve_names(source_text.length);
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (is_available(keywords[index].where))
      intern_name(text_of(keywords[index].spelling))->token_kind = keywords[index].kind;
  punctuator_spellings_allowed = dialect_punctuators(language.dialect);
  obeyed_up_to = source_text.bytes;
  rewind_to(position_of(source_text.bytes));
}

// The next brace, quote, `#`, `/`, `%` or zero byte.
static const char *find_structure(const char *at) {
  for (;; at += 16) {
    __m128i bytes = load_16_bytes(at);
    __m128i braces = _mm_or_si128(bytes_equal(bytes, '{'), bytes_equal(bytes, '}'));
    __m128i others = _mm_or_si128(bytes_equal(bytes, '/'), bytes_equal(bytes, 0));
    __m128i found = _mm_or_si128(_mm_or_si128(braces, others), bytes_between(bytes, '"', '\''));
    unsigned mask = _mm_movemask_epi8(found);
    if (mask)
      return at + __builtin_ctz(mask);
  }
}

bool skip_braces_quickly(void) {
  const char *at = text_at(token.end);
  for (unsigned depth = 1; depth; at++) {
    at = find_structure(at);
    if (*at == '{' || *at == '}') {
      depth += *at == '{' ? 1 : -1;
    } else if (*at == '#' && at[1] == ' ' && is_digit(at[2])) {
      at = obey_directive(at);
    } else if (*at == '"' || *at == '\'') {
      if (is_name_character(at[-1]))
        return false; // Perhaps a raw string or a digit separator.
      at = find_closing_quote(at, source_end());
    } else if (*at == '/') {
      at = MAX(skip_comment(at) - 1, at);
    } else if (at == source_end() && read_more(&source_text)) {
      at--;
    } else if (!*at || *at == '#' || (*at == '%' && (at[-1] == '<' || at[1] == '>'))) {
      return false;
    }
  }
  rewind_to(position_of(at));
  return true;
}
