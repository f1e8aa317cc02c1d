// The kinds of space that are too rare to be passed inline.
#include "cpp/spaces.h"

#include "cpp/messages.h"

const uint8_t space_kinds[256] = {
    [' '] = SPACE_BLANK, ['\t'] = SPACE_BLANK, ['\n'] = SPACE_NEWLINE, ['/'] = SPACE_SLASH,
    ['\\'] = SPACE_ODD,  ['\0'] = SPACE_ODD,   ['\f'] = SPACE_ODD,     ['\v'] = SPACE_ODD,
};

const char *pass_splice(const char *backslash) {
  const char *end = backslash + splice_length(backslash);
  Token place = token_at(backslash);
  if (end > backslash + 2)
    warning_at(WARN_ALWAYS, &place, "backslash and newline separated by space");
  if (end == source.end)
    pedantic_at(WARN_ALWAYS, &place, "backslash-newline at end of file");
  begin_line(end);
  return end;
}

const char *skip_odd_space(const char *cursor, unsigned *flags) {
  if (*cursor == '\\')
    return splice_length(cursor) ? pass_splice(cursor) : cursor;
  if (cursor >= source.end)
    return cursor;
  *flags |= AFTER_SPACE;
  if (*cursor)
    return cursor + 1;
  Token place = token_at(cursor);
  warning_at(WARN_ALWAYS, &place, "null character(s) ignored");
  while (cursor < source.end && (!*cursor || is_blank(*cursor)))
    cursor++;
  return cursor;
}
