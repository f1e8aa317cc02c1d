// C17 6.7: the specifiers that start a declaration, and the type that they add up to.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

// The type specifiers seen so far.
typedef struct {
  Type *core; // int, char, double, a tag, a typedef...
  bool takes_modifiers;
  uint8_t longs;
  bool is_short, is_signed, is_unsigned, is_complex;
  bool says_auto;
} TypeWords;

static const TypeKind core_kinds[] = {
    [TOKEN_VOID] = TYPE_VOID,         [TOKEN_BOOL] = TYPE_BOOL,
    [TOKEN_CHAR] = TYPE_CHAR,         [TOKEN_INT] = TYPE_INT,
    [TOKEN_INT128] = TYPE_INT128,     [TOKEN_FLOAT] = TYPE_FLOAT,
    [TOKEN_DOUBLE] = TYPE_DOUBLE,     [TOKEN_FLOAT16] = TYPE_FLOAT16,
    [TOKEN_FLOAT32] = TYPE_FLOAT32,   [TOKEN_FLOAT32X] = TYPE_FLOAT32X,
    [TOKEN_FLOAT64] = TYPE_FLOAT64,   [TOKEN_FLOAT64X] = TYPE_FLOAT64X,
    [TOKEN_FLOAT128] = TYPE_FLOAT128,
};

static bool has_modifier(const TypeWords *words) {
  return words->longs || words->is_short || words->is_signed || words->is_unsigned ||
         words->is_complex;
}

static void set_core(TypeWords *words, Type *type, bool takes_modifiers, Position position) {
  if (words->core && !is_error(words->core) && !is_error(type))
    error_at(position, "two or more data types in declaration specifiers");
  words->core = type;
  words->takes_modifiers = takes_modifiers;
}

static void set_modifier(bool *flag) {
  if (*flag)
    error_at(token.position, "duplicate '%s'", spell_name(token.name));
  *flag = true;
  advance();
}

static Type *refuse_pair(Position position, const char *modifier, const char *other) {
  error_at(position, "both '%s' and '%s' in declaration specifiers", modifier, other);
  return BASIC_TYPE(ERROR);
}

static Type *apply_size_and_sign(const TypeWords *words, Type *type, Position position) {
  const char *size = words->longs ? "long" : words->is_short ? "short" : NULL;
  const char *sign = words->is_unsigned ? "unsigned" : words->is_signed ? "signed" : NULL;
  if (words->longs && words->is_short)
    return refuse_pair(position, "long", "short");
  if (words->is_signed && words->is_unsigned)
    return refuse_pair(position, "signed", "unsigned");
  if (size && type->kind == TYPE_INT)
    type = &basic_types[words->is_short    ? TYPE_SHORT
                        : words->longs > 1 ? TYPE_LONG_LONG
                                           : TYPE_LONG];
  else if (words->longs == 1 && type->kind == TYPE_DOUBLE)
    type = BASIC_TYPE(LONG_DOUBLE);
  else if (size)
    return refuse_pair(position, words->longs > 1 ? "long long" : size, spell_type(type));
  if (!sign)
    return type;
  if (!is_integer(type) || type->kind == TYPE_BOOL)
    return refuse_pair(position, sign, spell_type(type));
  return type->kind == TYPE_CHAR ? integer_of_size(1, words->is_unsigned)
                                 : with_sign(type, words->is_unsigned);
}

static Type *add_up(const TypeWords *words, Position position) {
  Type *type = words->core;
  if (!has_modifier(words) || (type && is_error(type)))
    return type;
  if (type && !words->takes_modifiers) {
    error_at(position, "two or more data types in declaration specifiers");
    return BASIC_TYPE(ERROR);
  }
  bool is_integer_implied = words->is_short || words->is_signed || words->is_unsigned ||
                            words->longs || !words->is_complex;
  if (!type && !is_integer_implied)
    report_extension(position, "ISO C does not support plain 'complex' meaning 'double complex'");
  if (!type)
    type = is_integer_implied ? BASIC_TYPE(INT) : BASIC_TYPE(DOUBLE);
  type = apply_size_and_sign(words, type, position);
  if (!words->is_complex || is_error(type))
    return type;
  if (!is_real(type) || type->kind == TYPE_BOOL || type->kind == TYPE_BIT_INT)
    return refuse_pair(position, "complex", spell_type(type));
  if (is_integer(type))
    report_extension(position, "ISO C does not support complex integer types");
  return complex_of(type);
}

// C23 6.7.2: "_BitInt" "(" constant-expression ")"
static Type *parse_bit_int(void) {
  Position position = advance();
  require_standard(STANDARD_C23, position, "'_BitInt'");
  expect(TOKEN_LEFT_PAREN);
  Expr *width = require_integer_constant(
      parse_conditional(), "'_BitInt' argument is not an integer constant expression");
  expect(TOKEN_RIGHT_PAREN);
  if (!width)
    return BASIC_TYPE(ERROR);
  if ((Int128)width->constant.bits < 1)
    error_at(position, "'_BitInt' argument is not a positive integer constant expression");
  else if (width->constant.bits > WIDEST_BIT_INT)
    unsupported_at(position, "'_BitInt' wider than %d bits", WIDEST_BIT_INT);
  else
    return bit_int_type(width->constant.bits, false);
  return BASIC_TYPE(ERROR);
}

static Type *parse_inner_type_name(Specifiers *specifiers) {
  TypeName name = parse_type_name();
  if (name.array_lengths)
    specifiers->array_lengths = new_sequence(specifiers->array_lengths, name.array_lengths);
  return name.type;
}

// C23 6.7.2.5: ("typeof" | "typeof_unqual") "(" (expression | type-name) ")"
static Type *parse_typeof(Specifiers *specifiers) {
  bool keeps_qualifiers = token.kind == TOKEN_TYPEOF;
  advance();
  expect(TOKEN_LEFT_PAREN);
  Type *type;
  if (starts_type_name(&token)) {
    type = parse_inner_type_name(specifiers);
  } else {
    Expr *expr = parse_unevaluated(parse_expression);
    if (is_bit_field(expr))
      error_at(expr->position, "'typeof' applied to a bit-field");
    type = expr->is_lvalue ? expr->type : expr->type->unqualified;
    if (type->is_variably_modified)
      specifiers->array_lengths = new_sequence(specifiers->array_lengths, expr);
  }
  expect(TOKEN_RIGHT_PAREN);
  return keeps_qualifiers ? type : with_qualifiers(type, 0);
}

// C17 6.7.2.4: "_Atomic" "(" type-name ")"
static Type *parse_atomic_type(Specifiers *specifiers) {
  Position position = advance();
  expect(TOKEN_LEFT_PAREN);
  Type *type = parse_inner_type_name(specifiers);
  expect(TOKEN_RIGHT_PAREN);
  if (type->qualifiers && !is_array(type))
    error_at(position, "'_Atomic' applied to a qualified type");
  return qualify_checked(type, QUALIFIER_ATOMIC, position);
}

static uint32_t alignment_of_type_name(void) {
  TypeName name = parse_type_name();
  return check_measurable("_Alignas", &name, NULL) ? standard_alignment(name.type) : 0;
}

// C17 6.7.5: "_Alignas" "(" (type-name | constant-expression) ")"
static void parse_alignas(Specifiers *specifiers) {
  require_standard(STANDARD_C11, advance(), "'_Alignas'");
  expect(TOKEN_LEFT_PAREN);
  uint32_t alignment =
      starts_type_name(&token) ? alignment_of_type_name() : check_alignment(parse_conditional());
  specifiers->alignment = MAX(specifiers->alignment, alignment);
  expect(TOKEN_RIGHT_PAREN);
}

static void set_storage(Specifiers *specifiers, StorageClass storage, bool follows_type) {
  if (follows_type || specifiers->qualifiers)
    warning_at(WARN_OLD_STYLE_DECLARATION, specifiers->position,
               "'%s' is not at beginning of declaration", spell_name(token.name));
  if (specifiers->storage == storage)
    error_at(token.position, "duplicate '%s'", spell_name(token.name));
  else if (specifiers->storage)
    error_at(token.position, "multiple storage classes in declaration specifiers");
  else
    specifiers->storage = storage;
  advance();
}

static bool has_no_meaning(const Token *at) {
  return at->kind == TOKEN_IDENTIFIER && !at->name->declaration;
}

bool at_unknown_type_name(void) {
  return has_no_meaning(&token) && (peek()->kind == TOKEN_IDENTIFIER || peek()->kind == TOKEN_STAR);
}

static bool starts_type_name_spelled(const Name *name) {
  return starts_type_name(&(Token){.kind = name->token_kind, .name = (Name *)name});
}

static Type *report_unknown_type(void) {
  const Name *name = token.name;
  const char *spelling = spell_name(name), *guess;
  if (name->tagged)
    error_at(token.position, "unknown type name '%s'; use '%s' keyword to refer to the type",
             spelling, tag_keyword(name->tagged));
  else if (!is_standard_name(name) && (guess = suggest_name(name, starts_type_name_spelled)))
    error_at(with_fix(token.position, guess), "unknown type name '%s'; did you mean '%s'?",
             spelling, guess);
  else
    error_at(token.position, "unknown type name '%s'", spelling);
  note_standard_header(name, token.position);
  return BASIC_TYPE(ERROR);
}

static bool parse_named_type(Specifiers *specifiers, TypeWords *words) {
  if (words->core || has_modifier(words) || specifiers->infers_type)
    return false;
  if (is_typedef_name(token.name)) {
    Declaration *definition = token.name->declaration;
    definition->is_used = true;
    check_deprecation(definition, token.position);
    words->core = definition->type;
    specifiers->says_signed = definition->says_signed;
  } else if (at_unknown_type_name() ||
             (context.in_prototype && has_no_meaning(&token) && specifiers->is_empty)) {
    words->core = report_unknown_type();
  } else {
    return false;
  }
  advance();
  return true;
}

static bool parse_type_specifier(Specifiers *specifiers, TypeWords *words) {
  Position position = token.position;
  switch (token.kind) {
  case TOKEN_VOID ... TOKEN_FLOAT128:
    if (token.kind == TOKEN_INT128)
      report_extension(position, "ISO C does not support '__int128' types");
    else if (token.kind >= TOKEN_FLOAT16 && token.name->text.bytes[1] == 'F' && is_pedantic())
      pedantic_at(WARN_PEDANTIC, position, "ISO C does not support the '%s' type",
                  spell_name(token.name));
    set_core(words, &basic_types[core_kinds[token.kind]], true, position);
    advance();
    return true;
  case TOKEN_LONG:
    if (++words->longs > 2)
      error_at(position, "'long long long' is too long");
    else if (words->longs == 2 && !extension_depth)
      pedantic_at(WARN_LONG_LONG, position, "ISO C90 does not support 'long long'");
    advance();
    return true;
  case TOKEN_SHORT:
    set_modifier(&words->is_short);
    return true;
  case TOKEN_SIGNED:
    set_modifier(&words->is_signed);
    return true;
  case TOKEN_UNSIGNED:
    set_modifier(&words->is_unsigned);
    return true;
  case TOKEN_COMPLEX:
    set_modifier(&words->is_complex);
    return true;
  case TOKEN_BIT_INT:
    set_core(words, parse_bit_int(), true, position);
    return true;
  case TOKEN_FOREIGN_TYPE:
    unsupported_at(position, "'%s'", spell_name(token.name));
    set_core(words, BASIC_TYPE(ERROR), true, advance());
    return true;
  case TOKEN_STRUCT ... TOKEN_ENUM:
    set_core(words, parse_tagged_type(specifiers), false, position);
    return true;
  case TOKEN_TYPEOF ... TOKEN_TYPEOF_UNQUAL:
    set_core(words, parse_typeof(specifiers), false, position);
    return true;
  case TOKEN_IDENTIFIER:
    return parse_named_type(specifiers, words);
  default:
    return false;
  }
}

unsigned qualifier_of_token(TokenKind kind) {
  return kind >= TOKEN_CONST && kind <= TOKEN_ATOMIC ? 1 << (kind - TOKEN_CONST) : 0;
}

static bool parse_other_specifier(Specifiers *specifiers, TypeWords *words) {
  switch (token.kind) {
  case TOKEN_CONST ... TOKEN_ATOMIC:
    if (token.kind == TOKEN_ATOMIC && peek()->kind == TOKEN_LEFT_PAREN) {
      Position position = token.position;
      set_core(words, parse_atomic_type(specifiers), false, position);
      return true;
    }
    if (specifiers->qualifiers & qualifier_of_token(token.kind) &&
        would_warn(WARN_DUPLICATE_DECL_SPECIFIER, token.position) &&
        !may_be_in_macro(token.position))
      warning_at(WARN_DUPLICATE_DECL_SPECIFIER, token.position,
                 "duplicate '%s' declaration specifier", spell_name(token.name));
    specifiers->qualifiers |= qualifier_of_token(token.kind);
    break;
  case TOKEN_TYPEDEF ... TOKEN_REGISTER:
    set_storage(specifiers, STORAGE_TYPEDEF + (token.kind - TOKEN_TYPEDEF),
                words->core || has_modifier(words));
    return true;
  case TOKEN_ALIGNAS:
    parse_alignas(specifiers);
    return true;
  case TOKEN_ATTRIBUTE:
    specifiers->attributes = parse_gnu_attributes(specifiers->attributes);
    return true;
  case TOKEN_LEFT_BRACKET:
    if (!at_standard_attributes())
      return false;
    specifiers->attributes = parse_standard_attributes(specifiers->attributes);
    return true;
  case TOKEN_AUTO:
    words->says_auto = true;
    break;
  case TOKEN_AUTO_TYPE:
    specifiers->infers_type = true;
    break;
  case TOKEN_CONSTEXPR:
    specifiers->is_constexpr = true;
    break;
  case TOKEN_THREAD_LOCAL:
    if (specifiers->is_thread_local)
      error_at(token.position, "duplicate '_Thread_local' or '__thread'");
    specifiers->is_thread_local = true;
    break;
  case TOKEN_INLINE:
    specifiers->is_inline = true;
    break;
  case TOKEN_NORETURN:
    specifiers->is_noreturn = true;
    break;
  default:
    return false;
  }
  advance();
  return true;
}

Type *qualify_checked(Type *type, unsigned qualifiers, Position position) {
  if (!qualifiers || is_error(type))
    return type;
  const Type *element = type;
  while (is_array(element))
    element = element->base;
  if (qualifiers & QUALIFIER_RESTRICT && (!is_pointer(element) || is_function(element->base)))
    error_at(position, "invalid use of 'restrict'");
  if (qualifiers & QUALIFIER_ATOMIC && (is_array(type) || is_function(type))) {
    error_at(position, "'_Atomic'-qualified %s type", is_array(type) ? "array" : "function");
    return type;
  }
  if (is_function(type))
    report_extension(position, "ISO C forbids qualified function types");
  return is_function(type) ? type : add_qualifiers(type, qualifiers);
}

// Since C23, `auto` with no type asks for that of the initialiser.
static void interpret_auto(Specifiers *specifiers, bool has_type) {
  if (!has_type && language.dialect.standard >= STANDARD_C23)
    specifiers->infers_type = true;
  else if (specifiers->storage)
    error_at(specifiers->position, "multiple storage classes in declaration specifiers");
  else
    specifiers->storage = STORAGE_AUTO;
}

void parse_specifiers(Specifiers *specifiers, Attribute *earlier) {
  *specifiers = (Specifiers){.attributes = earlier, .position = token.position, .is_empty = true};
  TypeWords words = {0};
  nest();
  while (parse_type_specifier(specifiers, &words) || parse_other_specifier(specifiers, &words))
    specifiers->is_empty = false;
  unnest();
  Type *type = add_up(&words, specifiers->position);
  if (type && type->kind == TYPE_BIT_INT && type->width == 1 && !type->is_unsigned)
    error_at(specifiers->position, "'signed _BitInt' argument must be at least 2");
  if (specifiers->is_thread_local && specifiers->storage == STORAGE_TYPEDEF)
    error_at(specifiers->position, "'_Thread_local' used with 'typedef'");
  if (words.says_auto)
    interpret_auto(specifiers, type);
  if (type && specifiers->infers_type)
    error_at(specifiers->position, "two or more data types in declaration specifiers");
  specifiers->is_implicit_int = !type && !specifiers->infers_type;
  specifiers->says_signed |= words.is_signed;
  specifiers->type = type ? type : BASIC_TYPE(INT);
  if (!specifiers->infers_type)
    specifiers->type =
        qualify_checked(specifiers->type, specifiers->qualifiers, specifiers->position);
}
