// Skipping comments, line splices and the groups that #if leaves out, 16 bytes at a time.
#include "cpp/comments.h"

#include "common/c/characters.h"
#include "common/c/literals.h"
#include "cpp/lexer.h"
#include "cpp/messages.h"
#include "cpp/options.h"

Token token_at(const char *cursor) {
  return (Token){.line = source.line, .column = cursor - source.line_start + 1};
}

unsigned splice_length(const char *cursor) {
  if (*cursor != '\\')
    return 0;
  const char *after = cursor + 1;
  while (is_blank(*after))
    after++;
  return *after == '\n' ? after + 1 - cursor : 0;
}

const char *look_past_splices(const char *cursor) {
  for (unsigned length; (length = splice_length(cursor));)
    cursor += length;
  return cursor;
}

void count_lines(const char *start, const char *end) {
  while ((start = memchr(start, '\n', end - start)))
    begin_line(++start);
}

static unsigned mask_of(__m128i matches) {
  return _mm_movemask_epi8(matches);
}

// `block` holds a newline for each bit of `newlines`.
static void count_marked_lines(const char *block, unsigned newlines) {
  for (; newlines; newlines &= newlines - 1)
    begin_line(block + __builtin_ctz(newlines) + 1);
}

// The next `*` before a slash or a backslash, or slash before a `*`; or a place past the end.
static const char *find_comment_mark(const char *cursor) {
  for (const char *end = source.end; cursor < end; cursor += 16) {
    __m128i bytes = load_16_bytes(cursor), next = load_16_bytes(cursor + 1);
    __m128i may_close = _mm_or_si128(bytes_equal(next, '/'), bytes_equal(next, '\\'));
    __m128i closes = _mm_and_si128(bytes_equal(bytes, '*'), may_close);
    __m128i opens = _mm_and_si128(bytes_equal(bytes, '/'), bytes_equal(next, '*'));
    unsigned marks = mask_of(_mm_or_si128(closes, opens));
    count_marked_lines(cursor, mask_of(bytes_equal(bytes, '\n')) & (marks - 1) & ~marks);
    if (marks)
      return cursor + __builtin_ctz(marks);
  }
  return cursor;
}

static const char *skip_block_comment(const char *slash, const char *star) {
  Token opening = token_at(slash);
  if (star != slash + 1)
    count_lines(slash, star);
  for (const char *mark = star + 1; (mark = find_comment_mark(mark)) < source.end; mark++) {
    if (LIKELY(mark[1] == '/'))
      return mark + 2;
    const char *next = look_past_splices(mark + 1);
    if (*mark == '*' && *next == '/') {
      count_lines(mark, next);
      return next + 1;
    }
    if (*mark == '/' && mark[2] != '/') {
      Token place = token_at(mark);
      warning_at(WARN_COMMENT, &place, "\"/*\" within comment");
    }
  }
  error_at(&opening, "unterminated comment");
  return source.end;
}

static bool ends_in_splice(const char *newline) {
  do
    newline--;
  while (is_blank(*newline));
  return *newline == '\\';
}

static const char *skip_line_comment(const char *slash) {
  Token opening = token_at(slash);
  const char *end = memchr(slash, '\n', source.end - slash) ?: source.end;
  while (end < source.end && ends_in_splice(end) && end + 1 < source.end) {
    begin_line(++end);
    const char *start = end;
    end = memchr(start, '\n', source.end - start) ?: source.end;
    if (start + strspn(start, " \t\v\f") == end) // A blank line cannot borrow the last backslash.
      break;
  }
  if (source.line != opening.line)
    warning_at(WARN_COMMENT, &opening, "multi-line comment");
  return end;
}

// C89 has no `//` comments: `a //* b */ c` divides. Elsewhere GCC takes one with a complaint.
static bool allows_line_comment(const char *slash, const char *second) {
  static bool has_complained;
  if (options.dialect.standard >= STANDARD_C99 || options.is_assembly || source.origin)
    return true;
  bool strict = options.dialect.strict;
  if (strict && (second[1] == '*' || lexer.in_directive || lexer.is_skipping))
    return false;
  if ((strict || options.pedantic) && !has_complained) {
    Token place = token_at(slash);
    const char *message = "C++ style comments are not allowed in ISO C90";
    if (strict)
      error_at(&place, "%s", message);
    if (strict || pedantic_at(WARN_PEDANTIC, &place, "%s", message))
      note_at((Place){source.name, place.line, place.column},
              "(this will be reported only once per input file)");
    has_complained = true;
  }
  return true;
}

const char *skip_comment(const char *slash) {
  const char *second = LIKELY(slash[1] != '\\') ? slash + 1 : look_past_splices(slash + 1);
  if (*second == '*')
    return skip_block_comment(slash, second);
  return *second == '/' && allows_line_comment(slash, second) ? skip_line_comment(slash) : NULL;
}

// The next character that could hide a newline, or that is one.
static const char *find_line_mark(const char *cursor) {
  for (;; cursor += 16) {
    __m128i bytes = load_16_bytes(cursor);
    __m128i quotes = _mm_or_si128(bytes_equal(bytes, '"'), bytes_equal(bytes, '\''));
    __m128i slashes = _mm_or_si128(bytes_equal(bytes, '/'), bytes_equal(bytes, '\\'));
    __m128i ends = _mm_or_si128(bytes_equal(bytes, '\n'), bytes_equal(bytes, '\0'));
    unsigned marks = mask_of(_mm_or_si128(_mm_or_si128(quotes, slashes), ends));
    if (marks)
      return cursor + __builtin_ctz(marks);
  }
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

void skip_to_directive(void) {
  const char *cursor = source.cursor;
  for (bool starts_line = false; cursor < source.end;) {
    if (starts_line) {
      while (*cursor == ' ' || *cursor == '\t' || *cursor == '\f' || *cursor == '\v')
        cursor++;
      if (*cursor == '#' || (*cursor == '%' && cursor[1] == ':'))
        break;
    }
    const char *mark = find_line_mark(cursor), *end = NULL;
    starts_line &= mark == cursor;
    if (*mark == '\n') {
      begin_line(end = mark + 1);
      starts_line = true;
    } else if (*mark == '/') {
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
  source.cursor = MIN(cursor, source.end);
  source.next_flags = STARTS_LINE;
}
