// Skipping comments, line splices and the groups that #if leaves out.
#include "cpp/comments.h"

#include "common/c/literals.h"
#include "cpp/blocks.h"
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

const char *splice_ending_at(const char *newline) {
  const char *cursor = newline;
  while (cursor > source.start && is_blank(cursor[-1]))
    cursor--;
  return cursor > source.start && cursor[-1] == '\\' ? cursor - 1 : NULL;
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

// The next character that passes the test, or a place past the file's end. Counts the lines passed.
static inline __attribute__((always_inline)) const char *advance_to(const char *cursor,
                                                                    ByteTest *test) {
  for (; cursor < source.end; cursor += BLOCK_SIZE) {
    uint64_t marks = test_block(cursor, test);
    uint64_t newlines = test_block(cursor, are_newlines) & bits_before_first(marks);
    const char *line_start = cursor + floor_log2(newlines | 1) + 1;
    source.line += count_bits(newlines);
    source.line_start = newlines ? line_start : source.line_start;
    if (marks)
      return cursor + __builtin_ctzll(marks);
  }
  return cursor;
}

static inline __m128i are_slashes(__m128i bytes) {
  return bytes_equal(bytes, '/');
}

const char *advance_to_slash(const char *cursor) {
  return advance_to(cursor, are_slashes);
}

// The last character before `cursor` that is not part of a splice.
static const char *look_before_splices(const char *cursor) {
  for (const char *splice; cursor[-1] == '\n' && (splice = splice_ending_at(cursor - 1));)
    cursor = splice;
  return cursor - 1;
}

static const char *skip_block_comment(const char *slash, const char *star) {
  Token opening = token_at(slash);
  if (star != slash + 1)
    count_lines(slash, star);
  for (const char *mark = star + 1; (mark = advance_to_slash(mark)) < source.end; mark++) {
    const char *before = look_before_splices(mark);
    if (LIKELY(*before == '*' && before != star))
      return mark + 1;
    if (mark[1] == '*' && mark[2] != '/') {
      Token place = token_at(mark);
      warning_at(WARN_COMMENT, &place, "\"/*\" within comment");
    }
  }
  error_at(&opening, "unterminated comment");
  return source.end;
}

static const char *skip_line_comment(const char *slash) {
  Token opening = token_at(slash);
  const char *end = memchr(slash, '\n', source.end - slash) ?: source.end;
  while (end + 1 < source.end && splice_ending_at(end)) {
    begin_line(++end);
    end = memchr(end, '\n', source.end - end) ?: source.end;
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
