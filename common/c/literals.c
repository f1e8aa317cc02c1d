// Scanning and decoding character constants and string literals.
#include "common/c/literals.h"

#include "common/c/characters.h"

enum { LONGEST_RAW_DELIMITER = 16 };

bool is_literal_prefix(Text name, char quote, Dialect dialect) {
  if (quote == '"' && name.bytes[name.length - 1] == 'R' && dialect_has_raw_strings(dialect))
    name.length--;
  if (name.length == 0 || text_equal(name, TEXT("L")))
    return true;
  if (text_equal(name, TEXT("u8")))
    return quote == '"' ? dialect_has_unicode_literals(dialect) : dialect.standard >= STANDARD_C23;
  return (text_equal(name, TEXT("u")) || text_equal(name, TEXT("U"))) &&
         dialect_has_unicode_literals(dialect);
}

const char *find_closing_quote(const char *quote, const char *end) {
  for (const char *cursor = quote + 1; cursor < end;) {
    __m128i bytes = load_16_bytes(cursor);
    __m128i others = _mm_or_si128(bytes_equal(bytes, '\\'), bytes_equal(bytes, '\n'));
    unsigned found = _mm_movemask_epi8(_mm_or_si128(others, bytes_equal(bytes, *quote)));
    if (!found) {
      cursor += 16;
      continue;
    }
    cursor += __builtin_ctz(found);
    if (*cursor != '\\')
      return MIN(cursor, end);
    cursor += cursor[1] == '\n' ? 1 : 2;
  }
  return end;
}

const char *find_raw_string_end(const char *quote, const char *end) {
  size_t length = strcspn(quote + 1, "()\\ \t\v\f\n");
  if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
    return NULL;
  char closer[LONGEST_RAW_DELIMITER + 2] = ")";
  memcpy(closer + 1, quote + 1, length);
  closer[length + 1] = '"';
  const char *body = quote + length + 2;
  const char *found = memmem(body, end - body, closer, length + 2);
  return found ? found + length + 2 : NULL;
}

Encoding literal_encoding(Text spelling) {
  switch (spelling.bytes[0]) {
  case 'L':
    return ENCODING_WIDE;
  case 'U':
    return ENCODING_UTF32;
  case 'u':
    return spelling.bytes[1] == '8' ? ENCODING_UTF8 : ENCODING_UTF16;
  default:
    return ENCODING_PLAIN;
  }
}

typedef struct {
  const char *cursor, *end;
  unsigned unit_size;
  Buffer *units;
  LiteralProblem *problem;
} Decoder;

static void note_problem(LiteralProblem *problem, unsigned severity, const char *message) {
  if (severity > problem->severity)
    *problem = (LiteralProblem){severity, message, NULL};
}

static void put_unit(Decoder *decoder, uint32_t unit) {
  put_bytes(decoder->units, &unit, decoder->unit_size);
}

static void put_code_point(Decoder *decoder, uint32_t code_point) {
  if (decoder->unit_size == 1) {
    buffer_commit(decoder->units, write_utf8(buffer_reserve(decoder->units, 6), code_point));
  } else if (decoder->unit_size == 2 && code_point >= 0x10000) {
    put_unit(decoder, 0xd800 + ((code_point - 0x10000) >> 10));
    put_unit(decoder, 0xdc00 + (code_point & 0x3ff));
  } else {
    put_unit(decoder, code_point);
  }
}

// Copies the text up to `stop`, which has no escapes.
static void decode_plain_text(Decoder *decoder, const char *stop) {
  if (decoder->unit_size == 1) {
    put_text(decoder->units, text_between(decoder->cursor, stop));
    decoder->cursor = stop;
  }
  while (decoder->cursor < stop) {
    uint32_t code_point = 0;
    unsigned length = decode_utf8(decoder->cursor, &code_point);
    if (!length)
      note_problem(decoder->problem, LITERAL_ERROR,
                   "converting to execution character set: "
                   "Invalid or incomplete multibyte or wide character");
    put_code_point(decoder, code_point);
    decoder->cursor += MAX(length, 1);
  }
}

static void decode_numeric_escape(Decoder *decoder, bool is_hex) {
  const char *start = decoder->cursor, *cursor = start;
  uint64_t value = 0, excess = 0;
  for (; is_hex ? is_hex_digit(*cursor) : cursor < start + 3 && *cursor >= '0' && *cursor <= '7';
       cursor++) {
    value = value << (is_hex ? 4 : 3) | digit_value(*cursor);
    excess |= value >> (8 * decoder->unit_size);
  }
  if (cursor == start)
    note_problem(decoder->problem, LITERAL_ERROR, "\\x used with no following hex digits");
  if (excess)
    note_problem(decoder->problem, LITERAL_VIOLATION,
                 is_hex ? "hex escape sequence out of range"
                        : "octal escape sequence out of range");
  put_unit(decoder, (uint32_t)value);
  decoder->cursor = cursor;
}

// C17 6.4.3. `start` is the backslash.
static void decode_universal_escape(Decoder *decoder, const char *start) {
  uint32_t value = 1;
  int length = decode_universal_name(start, &value);
  const char *complaint = NULL;
  if (!length) {
    for (length = 2; is_hex_digit(start[length]);)
      length++;
    complaint = format_string("incomplete universal character name %.*s", length, start);
  } else if ((value < 0xa0 && value != '$' && value != '@' && value != '`') ||
             (value >= 0xd800 && value <= 0xdfff) || value >> 31) {
    complaint = format_string("%.*s is not a valid universal character", length, start);
  } else if (value > 0x10ffff) {
    note_problem(decoder->problem, LITERAL_VIOLATION,
                 format_string("%.*s is outside the UCS codespace", length, start));
  }
  if (complaint)
    note_problem(decoder->problem, LITERAL_ERROR, complaint);
  put_code_point(decoder, value);
  decoder->cursor = start + length;
}

static void decode_escape(Decoder *decoder) {
  static const char simple_escapes[128] = {
      ['a'] = '\a', ['b'] = '\b',  ['f'] = '\f', ['n'] = '\n', ['r'] = '\r',  ['t'] = '\t',
      ['v'] = '\v', ['\''] = '\'', ['"'] = '"',  ['?'] = '?',  ['\\'] = '\\',
  };
  const char *start = decoder->cursor;
  uint8_t letter = start[1];
  decoder->cursor += 2;
  if (letter < 128 && simple_escapes[letter]) {
    put_unit(decoder, simple_escapes[letter]);
  } else if (letter == 'x' || (letter >= '0' && letter <= '7')) {
    decoder->cursor -= letter != 'x';
    decode_numeric_escape(decoder, letter == 'x');
  } else if (letter == 'u' || letter == 'U') {
    decode_universal_escape(decoder, start);
  } else if (letter == 'e' || letter == 'E') {
    note_problem(decoder->problem, LITERAL_PEDANTIC,
                 letter == 'e' ? "non-ISO-standard escape sequence, '\\e'"
                               : "non-ISO-standard escape sequence, '\\E'");
    put_unit(decoder, 033);
  } else {
    bool is_tolerated = letter && strchr("([{%", letter);
    const char *format = letter > ' ' && letter < 127 ? "unknown escape sequence: '\\%c'"
                                                      : "unknown escape sequence: '\\%03o'";
    note_problem(decoder->problem, is_tolerated ? LITERAL_PEDANTIC : LITERAL_VIOLATION,
                 format_string(format, letter));
    put_unit(decoder, letter);
  }
}

void decode_string(Text spelling, Encoding encoding, Buffer *units, LiteralProblem *problem) {
  const char *last = spelling.bytes + spelling.length - 1, *quote = spelling.bytes;
  while (*quote != *last)
    quote++;
  Decoder decoder = {quote + 1, last, encoding_unit_size(encoding), units, problem};
  if (quote > spelling.bytes && quote[-1] == 'R') {
    size_t fence = strcspn(decoder.cursor, "(") + 1;
    decoder.cursor += fence;
    decode_plain_text(&decoder, last - fence);
    return;
  }
  while (decoder.cursor < last) {
    const char *backslash = memchr(decoder.cursor, '\\', last - decoder.cursor);
    decode_plain_text(&decoder, backslash ? backslash : last);
    if (backslash)
      decode_escape(&decoder);
  }
}

int64_t decode_character(Text spelling, bool char_is_unsigned, LiteralProblem *problem) {
  static _Thread_local Buffer units;
  Encoding encoding = literal_encoding(spelling);
  unsigned unit_size = encoding_unit_size(encoding);
  units.length = 0;
  decode_string(spelling, encoding, &units, problem);
  size_t count = units.length / unit_size;
  if (count == 0) {
    note_problem(problem, LITERAL_ERROR, "empty character constant");
    return 0;
  }
  if (count > (encoding == ENCODING_PLAIN ? 4 : 1))
    note_problem(problem, encoding == ENCODING_UTF8 ? LITERAL_ERROR : LITERAL_WARNING,
                 "character constant too long for its type");
  else if (count > 1 && problem->severity < LITERAL_WARNING)
    *problem = (LiteralProblem){LITERAL_WARNING, "multi-character character constant", "multichar"};

  uint32_t value = 0;
  if (encoding != ENCODING_PLAIN) {
    memcpy(&value, units.bytes + units.length - unit_size, unit_size);
    return encoding == ENCODING_WIDE ? (int64_t)(int32_t)value : (int64_t)value;
  }
  for (size_t i = 0; i < count; i++)
    value = value << 8 | (uint8_t)units.bytes[i];
  return count == 1 && !char_is_unsigned ? (int8_t)value : (int32_t)value;
}
