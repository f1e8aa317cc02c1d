// Scanning and decoding numbers.
#include "common/c/numbers.h"

#include "common/c/characters.h"

static char lower_case(char letter) {
  return (char)(letter | 0x20);
}

static bool sign_continues_number(char previous, Dialect dialect) {
  return lower_case(previous) == 'e' ||
         (lower_case(previous) == 'p' && dialect_allows(dialect, STANDARD_C99));
}

const char *scan_pp_number(const char *cursor, Dialect dialect) {
  for (cursor++;;) {
    char next = *cursor;
    if (is_name_character(next) || next == '.' ||
        ((next == '+' || next == '-') && sign_continues_number(cursor[-1], dialect))) {
      cursor++;
    } else if (next == '\'' && dialect.standard >= STANDARD_C23 && is_name_character(cursor[1])) {
      cursor += 2;
    } else if (UNLIKELY(next == '\\' || next < 0) && dialect.standard >= STANDARD_C99) {
      uint32_t code_point;
      unsigned length = scan_extended_name_character(cursor, &code_point);
      if (!length)
        return cursor;
      cursor += length;
    } else {
      return cursor;
    }
  }
}

static bool decode_integer_suffix(Number *number) {
  const char *cursor = number->suffix.bytes, *end = cursor + number->suffix.length;
  for (; cursor < end; cursor++) {
    bool has_width = number->long_count || number->is_bit_precise;
    char letter = lower_case(*cursor), next = cursor + 1 < end ? cursor[1] : 0;
    if (letter == 'u' && !number->is_unsigned) {
      number->is_unsigned = true;
    } else if ((letter == 'i' || letter == 'j') && !number->is_imaginary) {
      number->is_imaginary = true;
    } else if (letter == 'l' && !has_width) {
      number->long_count = next == *cursor ? 2 : 1;
      cursor += number->long_count - 1;
    } else if (letter == 'w' && next == (*cursor == 'w' ? 'b' : 'B') && !has_width) {
      number->is_bit_precise = true;
      cursor++;
    } else {
      return false;
    }
  }
  return true;
}

// Skips digits, and the separators that stand between two of them.
static const char *skip_digits(const char *cursor, const char *end, unsigned class) {
  const char *start = cursor;
  while (cursor < end && (character_is(*cursor, class) ||
                          (*cursor == '\'' && cursor > start && character_is(cursor[1], class))))
    cursor++;
  return cursor;
}

// `cursor` is past the whole part, which `has_digits` unless the number starts with its dot.
static const char *decode_floating(Text spelling, const char *cursor, bool has_digits,
                                   Number *number) {
  const char *end = spelling.bytes + spelling.length;
  bool is_hex = number->base == 16;
  number->is_floating = true;
  if (number->base == 2)
    return "invalid prefix \"0b\" for floating constant";
  number->base = is_hex ? 16 : 10;
  if (*cursor == '.') {
    const char *fraction = cursor + 1;
    cursor = skip_digits(fraction, end, is_hex ? CHARACTER_HEX_DIGIT : CHARACTER_DIGIT);
    has_digits |= cursor > fraction;
  }
  if (cursor < end && *cursor == '.')
    return "too many decimal points in number";
  if (!has_digits)
    return "no digits in hexadecimal floating constant";
  if (cursor < end && lower_case(*cursor) == (is_hex ? 'p' : 'e')) {
    cursor++;
    cursor += cursor < end && (*cursor == '+' || *cursor == '-');
    if (cursor == end || !is_digit(*cursor))
      return "exponent has no digits";
    cursor = skip_digits(cursor, end, CHARACTER_DIGIT);
  } else if (is_hex) {
    return "hexadecimal floating constants require an exponent";
  }
  number->digits = text_between(spelling.bytes, cursor);
  number->suffix = text_between(cursor, end);
  return NULL;
}

static const char *accumulate_digits(const char *cursor, const char *end, Number *number) {
  for (; cursor < end; cursor++) {
    if (*cursor == '\'')
      continue;
    unsigned digit = digit_value(*cursor);
    if (digit >= number->base)
      return format_string("invalid digit \"%c\" in %s constant", *cursor,
                           number->base == 2 ? "binary" : "octal");
    if (UNLIKELY(number->value >> 120))
      number->overflowed |= number->value > (~(Uint128)0 - digit) / number->base;
    number->value = number->value * number->base + digit;
  }
  return NULL;
}

const char *decode_number(Text spelling, Number *number) {
  const char *start = spelling.bytes, *end = start + spelling.length;
  *number = (Number){.base = *start == '0' ? 8 : 10};
  if (*start == '0' && spelling.length > 2) {
    if (lower_case(start[1]) == 'x' && (is_hex_digit(start[2]) || start[2] == '.'))
      number->base = 16;
    else if (lower_case(start[1]) == 'b' && (start[2] == '0' || start[2] == '1'))
      number->base = 2;
    start += number->base == 8 ? 0 : 2;
  }

  bool is_hex = number->base == 16;
  const char *cursor = skip_digits(start, end, is_hex ? CHARACTER_HEX_DIGIT : CHARACTER_DIGIT);
  if (cursor < end && (*cursor == '.' || lower_case(*cursor) == (is_hex ? 'p' : 'e')))
    return decode_floating(spelling, cursor, cursor > start, number);

  number->digits = text_between(spelling.bytes, cursor);
  number->suffix = text_between(cursor, end);
  const char *problem = accumulate_digits(start, cursor, number);
  if (!problem && !decode_integer_suffix(number))
    return format_string("invalid suffix \"%.*s\" on integer constant",
                         TEXT_ARGUMENTS(number->suffix));
  return problem;
}
