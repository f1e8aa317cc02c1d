// C17 6.4.4 and 6.4.5: the types and values of constants and string literals.
#include "common/c/literals.h"
#include "cc1/front/machine.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "common/c/characters.h"
#include "common/c/numbers.h"

#include <stdlib.h>

// ---- Numbers ----

static unsigned significant_bits(Uint128 value) {
  uint64_t high = value >> 64;
  return high ? 65 + floor_log2(high) : value ? 1 + floor_log2(value) : 0;
}

// The first of the types that the suffix allows that can hold the value.
static Type *integer_type(const Number *number, Position position) {
  unsigned bits = significant_bits(number->value);
  if (number->is_bit_precise) {
    unsigned width = MAX(bits, 1) + !number->is_unsigned;
    if (width > WIDEST_BIT_INT || number->overflowed)
      unsupported_at(position, "'_BitInt' wider than %d bits", WIDEST_BIT_INT);
    return bit_int_type(MIN(width, WIDEST_BIT_INT), number->is_unsigned);
  }
  for (TypeKind kind = TYPE_INT + 2 * number->long_count; kind <= TYPE_UNSIGNED_LONG_LONG; kind++) {
    Type *type = &basic_types[kind];
    bool is_allowed =
        type->is_unsigned ? number->is_unsigned || number->base != 10 : !number->is_unsigned;
    if (is_allowed && bits + !type->is_unsigned <= type->width && !number->overflowed)
      return type;
  }
  if (bits > 64 || number->overflowed) {
    pedantic_at(WARN_ALWAYS, position, "integer constant is too large for its type");
    return BASIC_TYPE(UNSIGNED_LONG);
  }
  (language.dialect.standard < STANDARD_C99 ? warning_at : pedantic_at)(
      WARN_ALWAYS, position, "integer constant is so large that it is unsigned");
  return language.dialect.standard < STANDARD_C99 ? BASIC_TYPE(UNSIGNED_LONG) : BASIC_TYPE(INT128);
}

static Type *floating_type(Text suffix) {
  static const struct {
    char suffix[8];
    TypeKind kind;
  } suffixes[] = {
      {"", TYPE_DOUBLE},     {"f", TYPE_FLOAT},       {"l", TYPE_LONG_DOUBLE},
      {"d", TYPE_DOUBLE},    {"w", TYPE_LONG_DOUBLE}, {"q", TYPE_FLOAT128},
      {"f16", TYPE_FLOAT16}, {"f32", TYPE_FLOAT32},   {"f32x", TYPE_FLOAT32X},
      {"f64", TYPE_FLOAT64}, {"f64x", TYPE_FLOAT64X}, {"f128", TYPE_FLOAT128},
  };
  for (size_t index = 0; index < COUNT_OF(suffixes); index++)
    if (strlen(suffixes[index].suffix) == suffix.length &&
        strncasecmp(suffixes[index].suffix, suffix.bytes, suffix.length) == 0)
      return &basic_types[suffixes[index].kind];
  return NULL;
}

// Each format has its own reader, since rounding twice can give the wrong neighbour.
static _Float128 read_real(Text digits, IrType format) {
  char *plain = arena_allocate(&tree_arena, digits.length + 1), *end = plain;
  for (size_t index = 0; index < digits.length; index++)
    if (digits.bytes[index] != '\'')
      *end++ = digits.bytes[index];
  switch (format) {
  case IR_F32:
    return strtof(plain, NULL);
  case IR_F64:
    return strtod(plain, NULL);
  case IR_F80:
    return strtold(plain, NULL);
  default:
    return real_constant(format, strtof128(plain, NULL)).real;
  }
}

static bool is_imaginary_letter(char letter) {
  return (letter | 0x20) == 'i' || (letter | 0x20) == 'j';
}

static Expr *make_floating(Number *number, Position position) {
  Text suffix = number->suffix;
  number->is_imaginary = suffix.length && (is_imaginary_letter(suffix.bytes[0]) ||
                                           is_imaginary_letter(suffix.bytes[suffix.length - 1]));
  if (number->is_imaginary)
    suffix = (Text){suffix.bytes + is_imaginary_letter(suffix.bytes[0]), suffix.length - 1};
  Type *type = floating_type(suffix);
  if (!type) {
    if (suffix.length == 2 && (suffix.bytes[0] | 0x20) == 'd')
      unsupported_at(position, "decimal floating point");
    else
      error_at(position, "invalid suffix \"%.*s\" on floating constant",
               TEXT_ARGUMENTS(number->suffix));
    return new_error(position);
  }
  if (suffix.length && type->kind != TYPE_FLOAT && (*suffix.bytes | 0x20) != 'l')
    report_extension(position, "non-standard suffix on floating constant");
  if (!suffix.length && language.constants_are_single)
    type = BASIC_TYPE(FLOAT);
  if (type->kind == TYPE_FLOAT16 && !number->is_imaginary)
    return with_excess_precision(
        new_real(BASIC_TYPE(FLOAT), read_real(number->digits, IR_F32), position));
  _Float128 value = read_real(number->digits, scalar_ir_type(type));
  if (__builtin_isinf(value))
    warning_at(WARN_OVERFLOW, position, "floating constant exceeds range of %s", quote_type(type));
  return new_real(type, value, position);
}

bool peek_small_integer(uint32_t *value) {
  Text text = token_text(&token);
  bool is_hex = text.length > 2 && text.bytes[0] == '0' && text.bytes[1] == 'x';
  if (token.kind != TOKEN_NUMBER || text.length > 9 ||
      (text.bytes[0] == '0' && text.length > 1 && !is_hex))
    return false;
  *value = 0;
  for (size_t index = is_hex ? 2 : 0; index < text.length; index++) {
    char digit = text.bytes[index];
    if (!(is_hex ? is_hex_digit(digit) : is_digit(digit)))
      return false;
    *value = *value * (is_hex ? 16 : 10) + digit_value(digit);
  }
  return true;
}

Expr *parse_number(void) {
  uint32_t small;
  if (peek_small_integer(&small))
    return new_integer(BASIC_TYPE(INT), small, advance());
  Number number;
  const char *fault = decode_number(token_text(&token), &number);
  Position position = advance();
  if (fault) {
    error_at(position, "%s", fault);
    return new_error(position);
  }
  if (number.base == 2 && language.dialect.standard < STANDARD_C23)
    report_extension(position, "binary constants are a C2X feature or GCC extension");
  Expr *value = number.is_floating
                    ? make_floating(&number, position)
                    : new_integer(integer_type(&number, position), number.value, position);
  if (!number.is_imaginary || is_error(value->type))
    return value;
  report_extension(position, "imaginary constants are a GCC extension");
  return new_binary(EXPR_COMPLEX, complex_of(value->type),
                    new_expr(EXPR_CONSTANT, value->type, position), value, position);
}

// ---- Characters and strings ----

static void report_problem(const LiteralProblem *problem, Position position) {
  if (problem->severity == LITERAL_ERROR)
    error_at(position, "%s", problem->message);
  else if (problem->severity == LITERAL_VIOLATION)
    pedantic_at(WARN_ALWAYS, position, "%s", problem->message);
  else if (problem->severity == LITERAL_WARNING)
    warning_at(problem->option ? WARN_MULTICHAR : WARN_ALWAYS, position, "%s", problem->message);
  else if (problem->severity == LITERAL_PEDANTIC)
    report_extension(position, problem->message);
}

static Type *unit_type(Encoding encoding) {
  static const TypeKind kinds[] = {
      [ENCODING_PLAIN] = TYPE_CHAR,
      [ENCODING_UTF8] = TYPE_UNSIGNED_CHAR,
      [ENCODING_UTF16] = TYPE_UNSIGNED_SHORT,
      [ENCODING_UTF32] = TYPE_UNSIGNED,
      [ENCODING_WIDE] = TYPE_INT,
  };
  bool is_plain = encoding == ENCODING_UTF8 && language.dialect.standard < STANDARD_C23;
  return &basic_types[is_plain ? TYPE_CHAR : kinds[encoding]];
}

Expr *parse_character(void) {
  Text spelling = token_text(&token);
  LiteralProblem problem = {0};
  int64_t value = decode_character(spelling, language.char_is_unsigned, &problem);
  report_problem(&problem, token.position);
  Encoding encoding = literal_encoding(spelling);
  return new_integer(encoding ? unit_type(encoding) : BASIC_TYPE(INT), value, advance());
}

// Short strings of one length share a type, which is larger than they are.
static Type *string_type(Type *unit, uint64_t length) {
  static Type *shared[128];
  if (length >= COUNT_OF(shared))
    return array_of(unit, length);
  if (!shared[length] || shared[length]->base != unit)
    shared[length] = array_of(unit, length);
  return shared[length];
}

// C17 5.1.1.2: adjacent literals are one, with the prefix that any of them has.
Expr *parse_string(void) {
  static Vector(Token) run;
  static Buffer units;
  Encoding encoding = ENCODING_PLAIN;
  for (run.count = 0; token.kind == TOKEN_STRING; advance()) {
    Encoding own = literal_encoding(token_text(&token));
    if (own && encoding && own != encoding)
      error_at(token.position, "unsupported non-standard concatenation of string literals");
    encoding = own ? own : encoding;
    vector_push(&run, token);
  }
  units.length = 0;
  vector_each (each, &run) {
    LiteralProblem problem = {0};
    decode_string(token_text(each), encoding, &units, &problem);
    report_problem(&problem, each->position);
  }
  Type *unit = unit_type(encoding);
  put_repeated(&units, 0, unit->size);
  if (may_warn(WARN_WRITE_STRINGS))
    unit = add_qualifiers(unit, QUALIFIER_CONST);
  Expr *string =
      new_expr(EXPR_STRING, string_type(unit, units.length / unit->size), run.items[0].position);
  string->text = (Text){arena_copy(&permanent_arena, units.bytes, units.length), units.length};
  string->is_lvalue = true;
  return string;
}

Text parse_string_text(void) {
  if (token.kind != TOKEN_STRING)
    syntax_error("string literal");
  const Expr *string = parse_string();
  if (string->type->base->size > 1)
    error_at(string->position, "a wide string is invalid in this context");
  return (Text){string->text.bytes, string->text.length - 1};
}
