// The cursor, and the smallest pieces of a statement: spaces, names, punctuation and strings.
#include "as/scan.h"

#include "as/diagnostics.h"

#include <ctype.h>

const char *cursor = "", *statement_start = "";
bool statement_is_repeatable;

const uint8_t character_kinds[256] = {
    ['a' ... 'z'] = CHARACTER_NAME,
    ['A' ... 'Z'] = CHARACTER_NAME,
    [0x80 ... 0xff] = CHARACTER_NAME,
    ['0' ... '9'] = CHARACTER_NAME | CHARACTER_DIGIT,
    ['_'] = CHARACTER_NAME,
    ['.'] = CHARACTER_NAME,
    ['$'] = CHARACTER_NAME,
    [' '] = CHARACTER_SPACE,
    ['\t'] = CHARACTER_SPACE,
    ['\r'] = CHARACTER_SPACE,
    ['\f'] = CHARACTER_SPACE,
    ['\0'] = CHARACTER_END,
    ['\n'] = CHARACTER_END,
    [';'] = CHARACTER_END,
    ['#'] = CHARACTER_END,
    [','] = CHARACTER_SEPARATOR,
    ['('] = CHARACTER_SEPARATOR,
    [')'] = CHARACTER_SEPARATOR,
};

const char *after_many_spaces(const char *from) {
  while (is_space(*from++))
    from += __builtin_ctzll(~byte_mask(bytes_equal(load_16_bytes(from), ' ')));
  return from - 1;
}

void expect(char character) {
  if (!accept(character))
    reject("expected `%c' but found %s", character,
           at_statement_end() ? "the end of the line" : format_string("`%c'", *cursor));
}

bool is_word(Text text, const char *word) {
  for (size_t i = 0; i < text.length; i++)
    if (lower_case(text.bytes[i]) != word[i])
      return false;
  return !word[text.length];
}

bool accept_word(const char *word) {
  const char *start = after_spaces(cursor), *end = after_name(start);
  if (!is_word(text_between(start, end), word))
    return false;
  cursor = end;
  return true;
}

Text lower_case_word(Text word, char storage[LONGEST_KEYWORD]) {
  if (word.length > LONGEST_KEYWORD)
    return word;
  for (size_t i = 0; i < word.length; i++)
    storage[i] = lower_case(word.bytes[i]);
  return (Text){storage, word.length};
}

static Text parse_quoted_name(void) {
  char *name = allocate(skip_quoted(cursor) - cursor), *to = name;
  for (cursor++; *cursor != '"'; *to++ = *cursor++) {
    if (!*cursor || *cursor == '\n')
      reject("missing closing `\"'");
    cursor += cursor[0] == '\\' && (cursor[1] == '"' || cursor[1] == '\\');
  }
  cursor++;
  return text_between(name, to);
}

Text parse_name(void) {
  Text name = peek() == '"' ? parse_quoted_name() : is_digit(*cursor) ? TEXT("") : scan_word();
  if (!name.length)
    reject("expected symbol name");
  return name;
}

static inline const char *decode_octal(const char *digits, char *character) {
  unsigned value = digits[0] - '0', count = 1;
  for (; count < 3 && is_digit(digits[count]); count++)
    value = value * 8 + (digits[count] - '0');
  *character = (char)value;
  return digits + count;
}

char parse_character(void) {
  if (*cursor != '\\' || !cursor[1] || cursor[1] == '\n')
    return *cursor++;
  cursor++;
  if (is_digit(*cursor)) {
    char character;
    cursor = decode_octal(cursor, &character);
    return character;
  }
  if (lower_case(*cursor) == 'x') {
    unsigned value = 0;
    for (cursor++; isxdigit((uint8_t)*cursor); cursor++)
      value = value * 16 + (is_digit(*cursor) ? *cursor - '0' : lower_case(*cursor) - 'a' + 10);
    return (char)value;
  }
  static const char letters[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";
  const char *letter = strchr(letters, *cursor++);
  return letter ? meanings[letter - letters] : cursor[-1];
}

// Appends plain characters, or else octal escapes, up to 16 of them. Returns false if there is
// none.
static inline bool copy_string_piece(Buffer *buffer) {
  const char *from = cursor;
  char *start = buffer_reserve(buffer, sizeof(__m128i)), *to = start;
  while (from[0] == '\\' && is_digit(from[1]) && to < start + sizeof(__m128i))
    from = decode_octal(from + 1, to++);
  if (to == start) {
    __m128i bytes = load_16_bytes(from);
    __m128i marks = _mm_or_si128(bytes_equal(bytes, '"'), bytes_equal(bytes, '\\'));
    __m128i ends = _mm_or_si128(bytes_equal(bytes, '\n'), bytes_equal(bytes, 0));
    unsigned plain = __builtin_ctz(_mm_movemask_epi8(_mm_or_si128(marks, ends)) | 1 << 16);
    _mm_storeu_si128((__m128i *)to, bytes);
    to += plain;
    from += plain;
  }
  buffer_commit(buffer, to);
  cursor = from;
  return to > start;
}

void parse_string(Buffer *to) {
  if (!accept('"'))
    reject("expected a string in quotes");
  while (*cursor != '"') {
    if (copy_string_piece(to))
      continue;
    if (*cursor == '\n' || cursor >= source_end)
      reject("missing closing `\"'");
    put_char(to, parse_character());
  }
  cursor++;
}

const char *parse_c_string(void) {
  Buffer string = {0};
  parse_string(&string);
  put_char(&string, '\0');
  return string.bytes;
}

const char *skip_quoted(const char *from) {
  char quote = *from++;
  while (*from && *from != '\n' && (*from != '"' || quote != '"')) {
    from += from[0] == '\\' && from[1] && from[1] != '\n' ? 2 : 1;
    if (quote == '\'')
      break;
  }
  return from + (*from == quote);
}

const char *find_statement_end(const char *from) {
  while (!is_statement_end(*from))
    from = *from == '"' || *from == '\'' ? skip_quoted(from) : from + 1;
  return from;
}

Text take_rest_of_statement(void) {
  const char *start = after_spaces(cursor), *end = cursor = find_statement_end(start);
  while (end > start && is_space(end[-1]))
    end--;
  return text_between(start, end);
}

Text scannable_copy(Text text) {
  char *copy = allocate(text.length + sizeof(__m128i));
  return (Text){text.length ? memcpy(copy, text.bytes, text.length) : copy, text.length};
}

Text lasting_text(Text text) {
  return source_is_transient ? scannable_copy(text) : text;
}
