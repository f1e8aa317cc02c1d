// C17 7.21.6: the format strings of the printf and scanf families, against their arguments.
#include "cc1/front/warnings/checks.h"
#include "common/c/characters.h"

// What the `format` attribute says. Arguments count from 1; `first` is 0 for a va_list.
typedef struct {
  bool is_scanf;
  uint32_t format, first;
} Convention;

typedef struct {
  const Expr *call, *literal;
  Convention convention;
  const char *cursor;
  uint32_t next;      // The index of the argument that the next directive takes.
  uint32_t most_used; // One more than the highest index taken.
  bool is_numbered;   // Some directive says %1$d.
  bool has_given_up;
} Reader;

typedef enum {
  SIZE_PLAIN,
  SIZE_HH,
  SIZE_H,
  SIZE_LL,
  SIZE_L,
  SIZE_BIG_L,
  SIZE_J,
  SIZE_Z,
  SIZE_T
} Size;

typedef struct {
  const char *start, *size_start;
  char flags[12];
  uint32_t number; // In %NUMBER$, or 0.
  Size size;
  bool has_precision, allocates;
} Directive;

static const struct {
  char spelling[3];
  TypeKind integer;
} sizes[] = {
    [SIZE_PLAIN] = {"", TYPE_INT}, [SIZE_HH] = {"hh", TYPE_SIGNED_CHAR},
    [SIZE_H] = {"h", TYPE_SHORT},  [SIZE_LL] = {"ll", TYPE_LONG_LONG},
    [SIZE_L] = {"l", TYPE_LONG},   [SIZE_BIG_L] = {"L", TYPE_LONG_LONG},
    [SIZE_J] = {"j", TYPE_LONG},   [SIZE_Z] = {"z", TYPE_LONG},
    [SIZE_T] = {"t", TYPE_LONG},
};

typedef enum {
  TAKES_SIGNED,
  TAKES_UNSIGNED,
  TAKES_REAL,
  TAKES_CHARACTER,
  TAKES_STRING,
  TAKES_POINTER,
  TAKES_COUNTER,
  TAKES_NOTHING,
} Takes;

typedef struct {
  char letters[10], printf_flags[10]; // A `.` among the flags allows a precision.
  Takes takes;
} Conversion;

static const Conversion conversions[] = {
    {"di", "-+ 0'I.", TAKES_SIGNED},   {"u", "-0'I.", TAKES_UNSIGNED},
    {"oxXbB", "-0#.", TAKES_UNSIGNED}, {"fFgGeEaA", "-+ 0#'I.", TAKES_REAL},
    {"cC", "-", TAKES_CHARACTER},      {"sS[", "-.", TAKES_STRING},
    {"p", "-", TAKES_POINTER},         {"n", "", TAKES_COUNTER},
    {"m", "-#.", TAKES_NOTHING},
};

static const char *family(const Reader *reader) {
  return reader->convention.is_scanf ? "gnu_scanf" : "gnu_printf";
}

// ---- Places in the literal ----

// How many characters of the source one byte of the string was written with; 0 if that is unclear.
static size_t written_length(const char *at) {
  if (*at != '\\')
    return 1;
  if (at[1] == 'x')
    return 2 + strspn(at + 2, "0123456789abcdefABCDEF");
  if (at[1] == 'u' || at[1] == 'U')
    return 0;
  return 1 + MAX(MIN(strspn(at + 1, "01234567"), 3), 1);
}

// Where a byte of the format was written, or else where the literal starts.
static Position position_in_literal(const Reader *reader, const char *byte) {
  Position start = reader->literal->position;
  const char *at = text_at(start);
  if (*at++ != '"')
    return start;
  for (const char *decoded = reader->literal->text.bytes;; decoded++) {
    while (*at == '"') {
      at += 1 + strspn(at + 1, " \n");
      if (*at++ != '"')
        return start;
    }
    if (decoded == byte)
      return position_of(at);
    if (!written_length(at))
      return start;
    at += written_length(at);
  }
}

// The directive up to the character just read.
static Position blame(const Reader *reader, const Directive *directive) {
  Position last = position_in_literal(reader, reader->cursor - 1);
  if (last == reader->literal->position)
    return last;
  return with_range(last, position_in_literal(reader, directive->start), last);
}

// ---- Arguments ----

static bool matches(const Type *given, const Type *wanted, bool is_top) {
  if (is_pointer(wanted))
    return is_pointer(given) &&
           (is_void(wanted->base) || matches(given->base, wanted->base, false));
  if (!is_integer(wanted) || !is_integer(given))
    return given->kind == wanted->kind;
  if (is_top && given->is_bit_field_type)
    return true;
  given = given->kind == TYPE_ENUM && given->base ? given->base : given;
  if (is_character(given) || is_character(wanted) || is_boolean(given))
    return is_character(given) && is_character(wanted);
  return given->kind != TYPE_BIT_INT &&
         with_sign((Type *)given, true)->kind == with_sign((Type *)wanted, true)->kind;
}

// `what` is "format '%d'" or the like, made only if it is needed.
static const char *describe(const Reader *reader, const Directive *directive) {
  if (!directive->size_start)
    return reader->cursor[-2] == '.' ? "field precision specifier '.*'"
                                     : "field width specifier '*'";
  return format_string("format '%%%.*s'",
                       TEXT_ARGUMENTS(text_between(directive->size_start, reader->cursor)));
}

static void take_argument(Reader *reader, const Directive *directive, uint32_t number,
                          const Type *wanted) {
  if (!reader->convention.first)
    return;
  uint32_t index = number ? reader->convention.first + number - 2 : reader->next++;
  reader->most_used = MAX(reader->most_used, index + 1);
  if (index >= reader->call->argument_count) {
    warning_at(WARN_FORMAT, blame(reader, directive), "%s expects a matching %s argument",
               describe(reader, directive), quote_type(wanted));
    return;
  }
  const Expr *argument = reader->call->arguments[index];
  const Type *given = argument->type;
  if (!matches(given, wanted, true))
    warning_at(WARN_FORMAT, blame(reader, directive),
               "%s expects argument of type %s, but argument %u has type %s",
               describe(reader, directive), quote_type(wanted), index + 1,
               quote_type(given->unqualified));
  else if (reader->convention.is_scanf && given->base->qualifiers & QUALIFIER_CONST)
    warning_at(WARN_FORMAT, reader->literal->position, "writing into constant object (argument %u)",
               index + 1);
}

// Null if the size does not go with the conversion.
static Type *converted_type(const Directive *directive, Takes takes, char letter, bool is_stored) {
  Size size = directive->size;
  bool is_wide = size == SIZE_L || letter == 'C' || letter == 'S';
  Type *integer = &basic_types[sizes[size].integer];
  if (takes <= TAKES_UNSIGNED)
    return with_sign(is_stored ? integer : promoted_type(integer),
                     takes == TAKES_UNSIGNED && (is_stored || integer->size >= 4));
  if (takes == TAKES_COUNTER)
    return integer;
  if (takes == TAKES_REAL && size == SIZE_BIG_L)
    return BASIC_TYPE(LONG_DOUBLE);
  if (size != SIZE_PLAIN && (size != SIZE_L || takes == TAKES_POINTER))
    return NULL;
  if (takes == TAKES_REAL)
    return is_stored && size == SIZE_PLAIN ? BASIC_TYPE(FLOAT) : BASIC_TYPE(DOUBLE);
  if (takes == TAKES_POINTER)
    return pointer_to(BASIC_TYPE(VOID));
  return is_wide || !is_stored ? BASIC_TYPE(INT) : BASIC_TYPE(CHAR);
}

// ---- Directives ----

static uint32_t read_digits(Reader *reader) {
  uint32_t value = 0;
  while (is_digit(*reader->cursor))
    value = MIN(value, MIB) * 10 + digit_value(*reader->cursor++);
  return value;
}

static uint32_t read_argument_number(Reader *reader) {
  const char *start = reader->cursor;
  uint32_t number = read_digits(reader);
  bool is_number = number && *reader->cursor == '$';
  reader->cursor = is_number ? reader->cursor + 1 : start;
  reader->is_numbered |= is_number;
  return is_number ? number : 0;
}

static void read_width(Reader *reader, const Directive *directive) {
  if (*reader->cursor != '*' || reader->convention.is_scanf) {
    read_digits(reader);
    return;
  }
  reader->cursor++;
  take_argument(reader, directive, read_argument_number(reader), BASIC_TYPE(INT));
}

static Size read_size(Reader *reader) {
  char letter = *reader->cursor;
  if (letter == 'q' || letter == 'Z') {
    reader->cursor++;
    return letter == 'q' ? SIZE_LL : SIZE_Z;
  }
  for (Size size = SIZE_HH; size < COUNT_OF(sizes); size++) {
    const char *spelling = sizes[size].spelling;
    if (letter == spelling[0] && (!spelling[1] || reader->cursor[1] == spelling[1])) {
      reader->cursor += strlen(spelling);
      return size;
    }
  }
  return SIZE_PLAIN;
}

// "%" [number "$"] flags [width] ["." precision] [size], up to the conversion's letter.
static Directive read_directive(Reader *reader) {
  bool is_scanf = reader->convention.is_scanf;
  Directive directive = {.start = reader->cursor++};
  directive.number = read_argument_number(reader);
  size_t flags = strspn(reader->cursor, is_scanf ? "*'I" : "-+ 0#'I");
  memcpy(directive.flags, reader->cursor, MIN(flags, sizeof directive.flags - 1));
  reader->cursor += flags;
  read_width(reader, &directive);
  directive.has_precision = !is_scanf && *reader->cursor == '.';
  directive.allocates = is_scanf && *reader->cursor == 'm';
  reader->cursor += directive.has_precision || directive.allocates;
  if (directive.has_precision)
    read_width(reader, &directive);
  directive.size_start = reader->cursor;
  directive.size = read_size(reader);
  return directive;
}

static const Conversion *find_conversion(const Reader *reader, char letter) {
  if (letter == (reader->convention.is_scanf ? 'm' : '['))
    return NULL;
  for (size_t index = 0; index < COUNT_OF(conversions); index++)
    if (strchr(conversions[index].letters, letter))
      return &conversions[index];
  return NULL;
}

static void check_printf_flags(const Reader *reader, const Directive *directive,
                               const Conversion *conversion) {
  char letter = reader->cursor[-1];
  for (const char *flag = directive->flags; *flag; flag++)
    if (!strchr(conversion->printf_flags, *flag))
      warning_at(WARN_FORMAT, blame(reader, directive),
                 "'%c' flag used with '%%%c' gnu_printf format", *flag, letter);
  if (directive->has_precision && !strchr(conversion->printf_flags, '.'))
    warning_at(WARN_FORMAT, blame(reader, directive),
               "precision used with '%%%c' gnu_printf format", letter);
  if (strchr(directive->flags, '0') && strchr(directive->flags, '-'))
    warning_at(WARN_FORMAT, blame(reader, directive),
               "'0' flag ignored with '-' flag in gnu_printf format");
}

// From after the `[`: ["^"] ["]"] characters "]"
static void skip_scan_set(Reader *reader, const Directive *directive) {
  const char *at = reader->cursor + (*reader->cursor == '^');
  at = strchr(at + (*at == ']'), ']');
  if (at)
    reader->cursor = at + 1;
  else
    warning_at(WARN_FORMAT, blame(reader, directive), "no closing ']' for '%%[' format");
}

static void check_conversion_letter(Reader *reader, const Directive *directive, char letter) {
  const Conversion *conversion = find_conversion(reader, letter);
  if (!conversion) {
    reader->has_given_up = strchr("HD", letter); // The sizes of decimal floating types.
    if (!reader->has_given_up)
      warning_at(WARN_FORMAT, blame(reader, directive),
                 letter >= ' ' && letter <= '~'
                     ? "unknown conversion type character '%c' in format"
                     : "unknown conversion type character '\\x%02x' in format",
                 (uint8_t)letter);
    return;
  }
  bool is_scanf = reader->convention.is_scanf;
  if (!is_scanf)
    check_printf_flags(reader, directive, conversion);
  Takes takes = conversion->takes;
  bool is_by_address = is_scanf || takes == TAKES_STRING || takes == TAKES_COUNTER;
  Type *type = converted_type(directive, takes, letter, is_by_address);
  if (!type) {
    warning_at(WARN_FORMAT, blame(reader, directive),
               "use of '%s' length modifier with '%c' type character has either no effect or "
               "undefined behavior",
               sizes[directive->size].spelling, letter);
    reader->has_given_up = true;
  } else if (takes != TAKES_NOTHING && !strchr(directive->flags, '*')) {
    type = is_by_address ? pointer_to(type) : type;
    take_argument(reader, directive, directive->number,
                  directive->allocates ? pointer_to(type) : type);
  }
  if (letter == '[')
    skip_scan_set(reader, directive);
}

static void check_directive(Reader *reader) {
  Directive directive = read_directive(reader);
  char letter = *reader->cursor;
  reader->cursor += letter != 0;
  if (letter && letter != '%')
    check_conversion_letter(reader, &directive, letter);
  else if (reader->cursor > directive.start + (letter ? 2 : 1))
    warning_at(WARN_FORMAT, blame(reader, &directive), "conversion lacks type at end of format");
  else if (!letter)
    warning_at(WARN_FORMAT, blame(reader, &directive), "spurious trailing '%%' in format");
}

// ---- Whole formats ----

typedef struct {
  const Expr *extra; // A literal that leaves arguments over.
  bool uses_all, has_unknown;
} Outcome;

static void check_literal(const Expr *call, Convention convention, const Expr *literal,
                          Outcome *outcome) {
  Reader reader = {call, literal, convention, literal->text.bytes, convention.first - 1};
  reader.most_used = reader.next;
  if (literal->text.length == 1)
    warning_at(WARN_FORMAT_ZERO_LENGTH, literal->position, "zero-length %s format string",
               family(&reader));
  while (!reader.has_given_up && *(reader.cursor = strchrnul(reader.cursor, '%')))
    check_directive(&reader);
  if (!reader.has_given_up && reader.cursor + 1 < literal->text.bytes + literal->text.length)
    warning_at(WARN_FORMAT_CONTAINS_NUL, position_in_literal(&reader, reader.cursor),
               "embedded '\\0' in format");
  if (convention.first && reader.most_used < call->argument_count && !reader.has_given_up &&
      !reader.is_numbered && literal->text.length > 1)
    outcome->extra = literal;
  else
    outcome->uses_all = true;
}

// A constant array may hold a format as surely as a literal does.
static bool may_be_constant_text(const Expr *format) {
  const Expr *object = object_pointed_into(format);
  if (!object)
    return format->kind == EXPR_CONSTANT ||
           (format->kind == EXPR_NAME && format->type->qualifiers & QUALIFIER_CONST &&
            format->declaration->initializer);
  return object->kind != EXPR_NAME
             ? object->kind == EXPR_STRING
             : object->declaration->initializer && object->type->qualifiers & QUALIFIER_CONST;
}

// Looks through `?:`, and through functions such as gettext that return a format like the one
// given.
static void check_candidates(const Expr *call, Convention convention, const Expr *format,
                             Outcome *outcome) {
  format = strip_conversions(format);
  const Declaration *translator = format->kind == EXPR_CALL ? named_function(format->callee) : NULL;
  uint32_t passed = translator ? details_of(translator)->format_arg : 0;
  if (format->kind == EXPR_CONDITIONAL) {
    bool is_known = is_constant(format->left),
         holds = is_known && is_nonzero_constant(format->left);
    if (!is_known || holds)
      check_candidates(call, convention, format->right, outcome);
    if (!holds)
      check_candidates(call, convention, format->third, outcome);
  } else if (passed && passed <= format->argument_count) {
    outcome->uses_all |= format->argument_count > 2; // ngettext has a second format.
    check_candidates(call, convention, format->arguments[passed - 1], outcome);
  } else if (format->kind == EXPR_ADDRESS && format->left->kind == EXPR_STRING &&
             format->left->type->base->size == 1) {
    check_literal(call, convention, format->left, outcome);
  } else {
    outcome->uses_all = true;
    outcome->has_unknown |= !may_be_constant_text(format);
  }
}

// In the library, the format is the last named parameter, or the one before the va_list.
static bool find_convention(const Declaration *callee, const char *library_name,
                            Convention *convention) {
  const Details *details = details_of(callee);
  Text style = details->format_style ? details->format_style->text
                                     : text_of(library_name ? library_name : "");
  convention->is_scanf = memmem(style.bytes, style.length, "scanf", strlen("scanf"));
  if (!convention->is_scanf && !memmem(style.bytes, style.length, "printf", strlen("printf")))
    return false;
  const Type *type = callee->type;
  if (details->format_style) {
    convention->format = details->format_index;
    convention->first = details->first_formatted;
  } else if (type->has_prototype) {
    convention->format = type->parameter_count - !type->is_variadic;
    convention->first = type->is_variadic ? convention->format + 1 : 0;
  }
  return convention->format;
}

void check_format(const Expr *call, const Declaration *callee, const char *library_name) {
  Convention convention = {0};
  if (!find_convention(callee, library_name, &convention) ||
      convention.format > call->argument_count ||
      call->arguments[call->argument_count - 1]->kind == EXPR_BUILTIN) // __builtin_va_arg_pack
    return;
  const Expr *format = call->arguments[convention.format - 1];
  Outcome outcome = {0};
  check_candidates(call, convention, format, &outcome);
  if (outcome.extra && !outcome.uses_all)
    warning_at(WARN_FORMAT_EXTRA_ARGS, outcome.extra->position, "too many arguments for format");
  if (!outcome.has_unknown || !convention.first)
    return;
  if (call->argument_count >= convention.first)
    warning_at(WARN_FORMAT_NONLITERAL, call->position,
               "format not a string literal, argument types not checked");
  else
    warning_at(may_warn(WARN_FORMAT_SECURITY) ? WARN_FORMAT_SECURITY : WARN_FORMAT_NONLITERAL,
               call->position, "format not a string literal and no format arguments");
}
