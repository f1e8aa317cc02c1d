// Scans any one token. The input has been through cpp, so directives are only line markers and
// pragmas.
#include "cc1/front/scanner.h"

#include "cc1/diagnostics.h"
#include "cc1/front/pragmas.h"
#include "cc1/options.h"
#include "common/base/stream.h"
#include "common/c/characters.h"
#include "common/c/literals.h"
#include "common/c/numbers.h"

static const char *cursor;
static Position obeyed_up_to; // Directives and stray bytes before this have been dealt with.

static const char *source_end(void) {
  return source_text.bytes + source_text.length;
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
  if (position_of(hash) < obeyed_up_to)
    return line_end;
  obeyed_up_to = position_of(line_end);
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
  if (position < obeyed_up_to)
    return at + MAX(length, 1);
  obeyed_up_to = position + 1;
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

static const char *scan_name(Token *to, const char *start) {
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
    ScannedPunctuator punctuator = scan_punctuator(at, dialect_punctuators(language.dialect));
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

const char *scan_token(Token *to, const char *at) {
  for (;; at = cursor) {
    while (*at == ' ' || *at == '\n')
      at++;
    const char *end = is_name_start(*at) ? scan_name(to, at) : scan_other_token(to, at);
    if (!end)
      continue;
    to->position = position_of(at);
    to->end = position_of(end);
    return end;
  }
}

// ---- Skipping a body ----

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

const char *find_end_of_braces(const char *at) {
  for (unsigned depth = 1; depth; at++) {
    at = find_structure(at);
    if (*at == '{' || *at == '}') {
      depth += *at == '{' ? 1 : -1;
    } else if (*at == '#' && at[1] == ' ' && is_digit(at[2])) {
      at = obey_directive(at);
    } else if (*at == '"' || *at == '\'') {
      if (is_name_character(at[-1]))
        return NULL; // Perhaps a raw string or a digit separator.
      at = find_closing_quote(at, source_end());
    } else if (*at == '/') {
      at = MAX(skip_comment(at) - 1, at);
    } else if (at == source_end() && read_more(&source_text)) {
      at--;
    } else if (!*at || *at == '#' || (*at == '%' && (at[-1] == '<' || at[1] == '>'))) {
      return NULL;
    }
  }
  return at;
}
