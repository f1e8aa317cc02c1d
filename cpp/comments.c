// Skipping comments and line splices.
#include "cpp/comments.h"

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
  const char *end = find_character(slash, source.end, '\n');
  while (end + 1 < source.end && splice_ending_at(end)) {
    begin_line(++end);
    end = find_character(end, source.end, '\n');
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
