// Removing /* comments */.
#include "as/comments.h"

#include "as/scan.h"
#include "common/base/stream.h"

// Steps over a string, a character constant, a line comment or one other character.
static const char *skip_token(const char *from) {
  if (*from == '#')
    return from + strcspn(from, "\n");
  return *from == '"' || *from == '\'' ? skip_quoted(from) : from + 1;
}

// Removes /* comments */ in place, so that no scanner has to know of them. The line ends inside
// one move to the end of its last line, which keeps later lines' numbers.
static Text remove_block_comments(Text text) {
  const char *from = text.bytes, *end = from + text.length;
  char *to = (char *)text.bytes;
  size_t held_lines = 0;
  while (from < end) {
    if (from[0] == '/' && from[1] == '*') {
      const char *close = memmem(from + 2, end - from - 2, "*/", 2);
      for (close = close ? close + 2 : end; from < close; from++)
        held_lines += *from == '\n';
      *to++ = ' ';
      continue;
    }
    for (; *from == '\n' && held_lines; held_lines--)
      *to++ = '\n';
    for (const char *next = skip_token(from); from < next;)
      *to++ = *from++;
  }
  memset(to, 0, end - to);
  return text_between(text.bytes, to);
}

// Compilers write few stars, so those are looked for.
static bool may_have_block_comment(Text text) {
  const char *end = text.bytes + text.length;
  for (const char *star = text.bytes; (star = find_character(star, end, '*')) < end; star++) {
    if (star == text.bytes || star[-1] != '/')
      continue;
    const char *token = memrchr(text.bytes, '\n', star - text.bytes) ?: text.bytes;
    while (token < star - 1)
      token = skip_token(token);
    if (token == star - 1)
      return true;
    star = token - 1;
  }
  return false;
}

Text without_block_comments(Text text, bool is_outermost) {
  if (!may_have_block_comment(text))
    return text;
  if (is_outermost) // The comment may go on beyond what has arrived.
    read_rest(&text);
  return remove_block_comments(text);
}
