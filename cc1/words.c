// Cuts text into tokens roughly, for a look at the user's own file.
#include "cc1/words.h"

#include "common/c/literals.h"
#include "common/c/punctuators.h"

enum { MOST_LINES_OF_CALL = 100 };

const char *end_of_word(const char *at) {
  if (*at == '"' || *at == '\'') {
    const char *close = find_closing_quote(at, strchrnul(at, '\n'));
    return close + (*close == *at);
  }
  if (!is_in_name(*at))
    return at + scan_punctuator(at, 0).length;
  for (bool is_number = is_digit(*at); is_in_name(*at) || (is_number && *at == '.');)
    at++;
  return at;
}

void read_words(Words *words, const char *line_start, const char *at, uint32_t line,
                bool follows_calls) {
  const char *comment_end = at;
  uint32_t depth = 0;
  for (uint32_t last_line = line + MOST_LINES_OF_CALL; *at;) {
    if (*at == '\n') {
      bool is_spliced = at > line_start && (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\'));
      if (line == last_line || !(is_spliced || at < comment_end || (follows_calls && depth)))
        return;
      line++;
      line_start = ++at;
    } else if (at < comment_end || is_blank(*at) || *at == '\r' || *at == '\\') {
      at++;
    } else if (at[0] == '/' && at[1] == '/') {
      at = strchrnul(at, '\n');
    } else if (at[0] == '/' && at[1] == '*') {
      const char *close = strstr(at + 2, "*/");
      comment_end = close ? close + 2 : at + strlen(at);
    } else {
      Text text = text_between(at, end_of_word(at));
      depth += (*at == '(') - (*at == ')' && depth);
      vector_push(words, (Word){text, line, at - line_start + 1});
      at += text.length;
    }
  }
}

const char *start_of_code(Text line) {
  const char *close = memmem(line.bytes, line.length, "*/", 2);
  if (!close)
    return line.bytes;
  size_t before = close - line.bytes;
  return memmem(line.bytes, before, "/*", 2) || memmem(line.bytes, before, "//", 2) ? line.bytes
                                                                                    : close + 2;
}

uint32_t end_of_call(const Words *words, uint32_t name) {
  if (name + 1 == words->count || !is_sign(&words->items[name + 1], '('))
    return 0;
  for (uint32_t index = name + 1, depth = 0; index < words->count; index++) {
    depth += is_sign(&words->items[index], '(') - is_sign(&words->items[index], ')');
    if (!depth)
      return index + 1;
  }
  return words->count;
}
