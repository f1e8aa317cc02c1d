// Passing over macro bodies and arguments without splitting them into tokens.
#include "cpp/skim.h"

#include "common/c/blocks.h"
#include "common/c/literals.h"
#include "cpp/comments.h"
#include "cpp/lexer.h"
#include "cpp/options.h"

// Finds what may start a comment, literal, splice, trigraph, # or __VA_ARGS__, or end a line.
static inline __m128i find_marks(const char *cursor) {
  __m128i bytes = load_16_bytes(cursor), next = load_16_bytes(cursor + 1);
  __m128i signs = _mm_or_si128(bytes_either(bytes, '"', '#'), bytes_either(bytes, '%', '\''));
  __m128i slashes = _mm_or_si128(bytes_either(bytes, '/', '?'), bytes_equal(bytes, '\\'));
  __m128i ends = _mm_or_si128(are_newlines(bytes), bytes_equal(bytes, '\0'));
  __m128i variadic = _mm_and_si128(bytes_equal(bytes, 'V'), bytes_equal(next, 'A'));
  return _mm_or_si128(_mm_or_si128(signs, slashes), _mm_or_si128(ends, variadic));
}

static inline __m128i find_marks_and_separators(const char *cursor) {
  __m128i bytes = load_16_bytes(cursor);
  return _mm_or_si128(find_marks(cursor),
                      _mm_or_si128(bytes_either(bytes, '(', ')'), bytes_equal(bytes, ',')));
}

static inline __attribute__((always_inline)) const char *next_mark(const char *cursor,
                                                                   __m128i (*find)(const char *)) {
  uint64_t marks;
  while (!(marks = byte_mask(find(cursor))))
    cursor += 16;
  return cursor + __builtin_ctzll(marks);
}

static const char *pass_quiet_comment(const char *slash) {
  if (slash[1] == '/') {
    const char *end = memchr(slash, '\n', source.end - slash);
    bool is_quiet = end && !memchr(slash, '\\', end - slash);
    return is_quiet && options.dialect.standard >= STANDARD_C99 ? end : NULL;
  }
  const char *mark = advance_to_slash(slash + 2);
  return mark < source.end && mark > slash + 2 && mark[-1] == '*' ? mark + 1 : NULL;
}

static const char *pass_quiet_literal(const char *quote) {
  const char *closing = find_closing_quote(quote, source.end);
  bool is_quiet =
      *closing == *quote && !is_name_character(quote[-1]) && !memchr(quote, '?', closing - quote);
  return is_quiet ? closing + 1 : NULL;
}

// Returns null if the mark does need the lexer.
static const char *pass_mark(const char *mark) {
  switch (*mark) {
  case '/':
    return mark[1] == '*' || mark[1] == '/' ? pass_quiet_comment(mark) : mark + 1;
  case '\\': // A splice with space beside it joins no tokens.
    if (mark[1] != '\n' || mark + 2 >= source.end || !(is_blank(mark[-1]) || is_blank(mark[2])))
      return NULL;
    begin_line(mark + 2);
    return mark + 2;
  case '"':
  case '\'':
    return pass_quiet_literal(mark);
  case 'V': // __VA_ARGS__ or __VA_OPT__
    return mark[2] == '_' ? NULL : mark + 1;
  case '?':
    return mark[1] == '?' ? NULL : mark + 1;
  case '%':
    return mark[1] == ':' ? NULL : mark + 1;
  default:
    return NULL;
  }
}

// Returns the end of the body, or null.
static const char *pass_body(void) {
  const char *cursor = source.cursor;
  while (cursor && *(cursor = next_mark(cursor, find_marks)) != '\n')
    cursor = pass_mark(cursor);
  return cursor;
}

// Returns the end of the closing `)`, or null.
static const char *pass_arguments(uint32_t count) {
  uint32_t depth = 1, commas = 0;
  for (const char *cursor = source.cursor; cursor;) {
    const char *mark = next_mark(cursor, find_marks_and_separators);
    cursor = mark + 1;
    depth += (*mark == '(') - (*mark == ')');
    commas += (*mark == ',') & (depth == 1);
    if (!depth)
      return commas + 1 == count ? cursor : NULL;
    if (*mark == '\n')
      begin_line(cursor);
    else if ((*mark < '(') | (*mark > ','))
      cursor = pass_mark(mark);
  }
  return NULL;
}

// A `count` of 0 stands for a macro's body.
static bool skim(uint32_t count) {
  const char *line_start = source.line_start;
  uint32_t line = source.line;
  const char *end = lexer.has_poisoned_names ? NULL : count ? pass_arguments(count) : pass_body();
  if (end) {
    source.cursor = end;
  } else {
    source.line_start = line_start;
    source.line = line;
  }
  return end;
}

bool skim_macro_body(void) {
  return !options.keeps_macro_comments && skim(0);
}

bool skim_arguments(uint32_t count) {
  return count && !lexer.in_directive && skim(count);
}
