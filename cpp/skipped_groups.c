// Passing over a group that #if leaves out, where only comments, literals and `#` matter.
#include "cpp/skipped_groups.h"

#include "common/c/literals.h"
#include "cpp/comments.h"
#include "cpp/lexer.h"

// What may start a directive, or hide one.
static inline __m128i are_skipping_marks(__m128i bytes) {
  __m128i signs = _mm_or_si128(bytes_either(bytes, '"', '#'), bytes_either(bytes, '%', '\''));
  return _mm_or_si128(signs, _mm_or_si128(are_slashes(bytes), bytes_equal(bytes, '\\')));
}

// A quote that is not closed, that follows R, or that may separate digits, is left to the lexer.
static const char *skip_quoted(const char *quote) {
  const char *closing = find_closing_quote(quote, source.end), *start = quote;
  while (start > source.line_start && is_name_character(start[-1]))
    start--;
  if (*closing == *quote && start == quote)
    return closing + 1;
  Token token;
  source.cursor = start;
  do
    lex_token(&token);
  while (source.cursor <= quote);
  return source.cursor;
}

static const char *skip_blanks(const char *cursor) {
  for (cursor += count_blanks(cursor); is_blank(*cursor);)
    cursor++;
  return cursor;
}

// The name of each conditional directive starts with `i` or `e`.
static bool may_start_conditional(const char *mark) {
  if (*mark != '#')
    return *mark == '%' && mark[1] == ':';
  char initial = mark[1 + count_blanks(mark + 1)];
  return initial == 'i' || initial == 'e' || !is_name_start(initial);
}

void skip_to_directive(void) {
  const char *cursor = source.cursor;
  for (bool starts_line = false;;) {
    const char *mark = advance_to(cursor, are_skipping_marks), *end = NULL;
    if (mark >= source.end) {
      cursor = source.end;
      break;
    }
    starts_line = (starts_line | (source.line_start > cursor)) &&
                  skip_blanks(MAX(cursor, source.line_start)) == mark;
    if (starts_line && may_start_conditional(mark)) {
      cursor = mark;
      break;
    }
    if (*mark == '/') {
      end = skip_comment(mark);
    } else if (*mark == '\\' && splice_length(mark)) {
      begin_line(end = mark + splice_length(mark));
    } else if (*mark == '"' || *mark == '\'') {
      end = skip_quoted(mark);
      starts_line = false;
    }
    starts_line &= end != NULL;
    cursor = end ?: mark + 1;
  }
  source.cursor = cursor;
  source.next_flags = STARTS_LINE;
}
