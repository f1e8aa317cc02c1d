// The directives that fill a section: with numbers, strings, padding, files and relocations.
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/expression.h"
#include "as/fixups.h"
#include "as/lines.h"
#include "as/options.h"
#include "as/scan.h"
#include "as/x86/nops.h"
#include "as/x86/syntax.h"
#include "libelf-lite/relocation_types.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static void emit_checked_number(uint64_t number, unsigned size) {
  uint64_t lost = size < 8 ? -1ull << size * 8 : 0;
  if (UNLIKELY(number & lost && -number & lost))
    warning("value 0x%lx truncated to 0x%lx", number, number & ~lost);
  emit_number(number, size);
}

void directive_integers(int size) {
  statement_is_repeatable = true;
  if (at_statement_end())
    return;
  do {
    ExpressionContext context = {.allows_specifier = true};
    Value value = parse_expression_in(&context);
    if (is_constant(value) && !context.specifier) {
      emit_checked_number(value.addend, size);
      continue;
    }
    uint8_t type = context.specifier ? specifier_type(context.specifier, size) : R_X86_64_NONE;
    add_fixup(current_place(), value, size)->type = type;
    emit_number(0, size);
  } while (accept(','));
}

// A number too wide for an expression may stand alone, or after a minus sign.
static bool parse_lone_wide_number(Uint128 *number) {
  const char *start = cursor;
  bool is_negative = accept('-');
  if (is_digit(peek())) {
    Uint128 magnitude = parse_wide_number();
    *number = is_negative ? -magnitude : magnitude;
    if (magnitude >> 64 && (at_statement_end() || *cursor == ','))
      return true;
  }
  cursor = start;
  return false;
}

// GNU as fills the upper half with ones if the first operand is negated, whatever the value.
static Uint128 parse_widened_expression(void) {
  bool starts_negated = cursor[strspn(cursor, " \t([+~")] == '-';
  return (starts_negated ? (Uint128)UINT64_MAX << 64 : 0) | (uint64_t)parse_absolute();
}

void directive_octa(int unused) {
  (void)unused;
  do {
    Uint128 number;
    if (!parse_lone_wide_number(&number))
      number = parse_widened_expression();
    emit_number(number, 8);
    emit_number(number >> 64, 8);
  } while (accept(','));
}

// Whether the expression just read from `start` is one number, and negative only by its top bit.
// As a signed LEB128 number, that has the bytes of the unsigned one.
static bool is_wrapped_number(Value value, const char *start) {
  start = after_spaces(start);
  return value.addend < 0 && is_digit(*start) && after_spaces(after_name(start)) == cursor;
}

void directive_leb128(int is_signed) {
  statement_is_repeatable = true;
  do {
    const char *start = cursor;
    Value value = parse_expression();
    if (!is_constant(value))
      add_tail(is_signed ? TAIL_SLEB128 : TAIL_ULEB128, value);
    else if (is_signed && !is_wrapped_number(value, start))
      put_sleb128(&current->bytes, value.addend);
    else
      put_uleb128(&current->bytes, value.addend);
  } while (accept(','));
}

// A 16-bit format with that many bits of fraction, rounded to nearest.
static uint16_t short_float_bits(long double number, int fraction_bits) {
  int bias = (1 << (14 - fraction_bits)) - 1;
  uint16_t sign = signbit(number) ? 0x8000 : 0, infinity = (2 * bias + 1) << fraction_bits;
  if (!isfinite(number))
    return sign | (isnan(number) ? 0x7fff : infinity);
  if (number == 0)
    return sign;
  int exponent = MAX(ilogbl(number), 1 - bias);
  long scaled = lrintl(scalbnl(fabsl(number), fraction_bits - exponent));
  return sign | MIN(((long)(exponent + bias - 1) << fraction_bits) + scaled, infinity);
}

static bool is_zero_or_infinite(long double number) {
  return number == 0 || isinf(number);
}

static void emit_float(int format, char **end) {
  unsigned size = format == FLOAT_BFLOAT16 ? 2 : format;
  errno = 0;
  long double precise = strtold(cursor, end);
  Text spelling = text_between(cursor, *end);
  if (memchr(spelling.bytes, 'x', spelling.length) || memchr(spelling.bytes, 'X', spelling.length))
    reject("hexadecimal floating-point constants are not supported");
  union {
    uint16_t half;
    float single;
    double twice;
    long double extended;
    uint8_t bytes[16];
  } number = {.extended = precise};
  bool is_nan = isnan(precise), is_extreme = is_zero_or_infinite(precise);
  bool is_meant_to_be_extreme = is_extreme && errno != ERANGE;
  if (size == 2) {
    int fraction_bits = format == FLOAT_BFLOAT16 ? 7 : 10;
    number.half = short_float_bits(precise, fraction_bits);
    uint16_t magnitude = number.half & INT16_MAX;
    is_extreme = !magnitude || magnitude == short_float_bits(INFINITY, fraction_bits);
  } else if (size == 4) {
    number.single = strtof(cursor, NULL);
    is_extreme = is_zero_or_infinite(number.single);
  } else if (size == 8) {
    number.twice = strtod(cursor, NULL);
    is_extreme = is_zero_or_infinite(number.twice);
  }
  if (is_extreme && !is_meant_to_be_extreme)
    reject("cannot create floating-point number: %.*s is out of range", TEXT_ARGUMENTS(spelling));
  if (is_nan) // GNU's has every bit of the fraction set.
    memset(number.bytes, 0xff, size - 1);
  put_bytes(&current->bytes, number.bytes, size);
}

void directive_floats(int format) {
  if (at_statement_end())
    return;
  do {
    // A number may start with 0 and any letter, as in 0f1.5. So 0x10 is ten.
    if (peek() == '0' && isalpha((uint8_t)cursor[1]))
      cursor += 2;
    char *end = (char *)cursor;
    if (!at_statement_end())
      emit_float(format, &end);
    if (end <= cursor)
      reject("bad floating-point constant");
    cursor = end;
  } while (accept(','));
}

static void emit_wide_string(int width) {
  Buffer characters = {0};
  parse_string(&characters);
  for (size_t i = 0; i < characters.length; i++)
    emit_number((uint8_t)characters.bytes[i], width);
  buffer_free(&characters);
}

void directive_string(int width) {
  if (at_statement_end())
    return;
  do {
    do { // Strings with nothing between them are one.
      if (width > 1)
        emit_wide_string(width);
      else
        parse_string(&current->bytes);
    } while (peek() == '"');
    emit_number(0, width);
  } while (accept(','));
}

static void emit_copies(Value count, uint32_t pattern, unsigned pattern_size) {
  if (!is_constant(count)) {
    Fragment *space = add_tail(TAIL_SPACE, count);
    space->pattern = pattern;
    space->pattern_size = pattern_size;
  } else if (count.addend < 0) {
    warning("repeat count is negative, ignored");
  } else {
    emit_fill(count.addend, pattern, pattern_size);
  }
}

void directive_space(int unit) {
  Value count = parse_expression();
  uint64_t pattern = parse_optional_absolute(0);
  if (pattern && current->section->type == SHT_NOBITS) {
    warning("ignoring fill value in section `%.*s'", TEXT_ARGUMENTS(current->section->key.name));
    pattern = 0;
  }
  if (unit == 8 && pattern > UINT32_MAX)
    reject("a fill value wider than 32 bits is not supported");
  emit_copies(count, pattern, unit);
}

// .fill count, size, pattern
void directive_fill(int unused) {
  (void)unused;
  Value count = parse_expression();
  int64_t size = parse_optional_absolute(1), pattern = parse_optional_absolute(0);
  if (size > 8)
    warning(".fill size clamped to 8");
  if (size < 0)
    warning("size negative; .fill ignored");
  if (size > 0)
    emit_copies(count, pattern, MIN(size, 8));
}

// .nops size, longest instruction
void directive_nops(int unused) {
  (void)unused;
  Value size = parse_expression();
  int64_t longest = parse_optional_absolute(0);
  if (longest < 0 || longest > (int64_t)longest_nop(syntax.code_size))
    reject("invalid single nop size: %ld (expect within [0, %u])", longest,
           longest_nop(syntax.code_size));
  Fragment *nops = add_tail(TAIL_SPACE, size);
  nops->pattern = longest;
  nops->code_size = syntax.code_size;
}

void directive_nop(int unused) {
  (void)unused;
  int64_t size = at_statement_end() ? 1 : parse_absolute();
  if (instruction_needs_row)
    add_row_for_instruction();
  emit_fill(MAX(size, 1), NOP_OPCODE, 1);
}

// .balign alignment, pattern, most padding
void directive_align(int pattern_size) {
  enum { LARGEST_LOGARITHM = 62 };
  const int64_t no_pattern = INT64_MIN;
  uint64_t alignment = at_statement_end() || *cursor == ',' ? 0 : parse_absolute();
  if (pattern_size & ALIGN_BY_LOGARITHM) {
    if (alignment > LARGEST_LOGARITHM)
      reject("alignment too large");
    alignment = 1ull << alignment;
    pattern_size -= ALIGN_BY_LOGARITHM;
  }
  if (alignment && (!is_power_of_two(alignment) || alignment > 1ull << LARGEST_LOGARITHM))
    reject("alignment not a power of 2");
  int64_t pattern = parse_optional_absolute(no_pattern), most = parse_optional_absolute(0);
  bool wants_nops = pattern == no_pattern || (pattern_size == 1 && (uint8_t)pattern == NOP_OPCODE);
  if (wants_nops && current->section->flags & SHF_EXECINSTR) {
    pattern = options.pads_with_plain_nops ? NOP_OPCODE : 0;
    pattern_size = options.pads_with_plain_nops;
  } else if (pattern == no_pattern) {
    pattern_size = 1;
  }
  emit_alignment(alignment ?: 1, pattern, pattern_size, most, syntax.code_size);
}

void directive_origin(int unused) {
  (void)unused;
  Value target = parse_expression();
  uint8_t pattern = parse_optional_absolute(0);
  if (current->section->is_absolute) {
    if (!is_constant(target))
      reject("only constant offsets supported in absolute section");
    add_tail(TAIL_NONE, target);
    vector_last(&fragments).shift = target.addend - current->bytes.length;
    return;
  }
  Fragment *origin = add_tail(TAIL_ORIGIN, target);
  origin->pattern = pattern;
  origin->pattern_size = 1;
}

// .incbin "file", skip, count
void directive_incbin(int unused) {
  (void)unused;
  const char *name = parse_c_string(), *path;
  uint64_t skip = parse_optional_absolute(0), count = parse_optional_absolute(0);
  Text contents = read_included_file(name, &path);
  if (skip > contents.length || count > contents.length - skip)
    reject("skip (%ld) or count (%ld) invalid for file size (%zu)", skip, count, contents.length);
  put_bytes(&current->bytes, contents.bytes + skip, count ?: contents.length - skip);
}

static uint8_t parse_relocation_name(void) {
  static const struct {
    const char *name;
    uint8_t type;
  } generic[] = {{"BFD_RELOC_NONE", R_X86_64_NONE},
                 {"BFD_RELOC_8", R_X86_64_8},
                 {"BFD_RELOC_16", R_X86_64_16},
                 {"BFD_RELOC_32", R_X86_64_32},
                 {"BFD_RELOC_64", R_X86_64_64}};
  const char *name = text_to_string(scan_word());
  for (size_t i = 0; i < COUNT_OF(generic); i++)
    if (!strcasecmp(name, generic[i].name))
      return generic[i].type;
  for (unsigned type = 0; type < RELOCATION_TYPE_COUNT; type++)
    if (relocation_types[type].name && !strcasecmp(name, relocation_types[type].name))
      return type;
  reject("unrecognized reloc type");
}

// .reloc offset, type, value
void directive_reloc(int unused) {
  (void)unused;
  Value offset = parse_expression();
  expect(',');
  uint8_t type = parse_relocation_name();
  Value value = accept(',') ? parse_expression() : constant(0);
  if (is_constant(offset))
    offset.plus = section_symbol(current->section);
  SymbolId label = new_nameless_symbol(SYMBOL_UNDEFINED, 0, 0);
  assign_symbol(label, offset);
  add_explicit_relocation(label, type, value);
}
