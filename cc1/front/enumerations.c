// C17 6.7.2.2: the constants of an enum, and the type that holds them.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

typedef struct {
  Type *type;
  Vector(Declaration *) enumerators;
  Int128 next, least, greatest;
  Type *next_type;
} Enumeration;

static bool fits_in(const Type *type, Int128 value) {
  return (Int128)wrap_to(type, value) == value && !(type->is_unsigned && value < 0);
}

static void declare_enumerator(Enumeration *list, Name *name, Position position,
                               const Attribute *attributes) {
  Int128 value = list->next;
  Type *type = list->type->tag->has_fixed_type   ? list->type
               : fits_in(BASIC_TYPE(INT), value) ? BASIC_TYPE(INT)
                                                 : list->next_type;
  if (type != BASIC_TYPE(INT) && language.dialect.standard < STANDARD_C23)
    report_extension(position, "ISO C restricts enumerator values to range of 'int'");
  Declaration *enumerator = NEW(Declaration);
  *enumerator =
      (Declaration){DECLARED_ENUMERATOR, .position = position, .name = name, .type = type};
  enumerator->value = keep_expr(new_integer(type, value, position));
  enumerator->value->is_enumerator = true;
  enumerator->value->source_type = list->type;
  apply_declaration_attributes(enumerator, attributes);
  report_redeclaration(enumerator);
  bind_declaration(name, enumerator);
  list->least = list->enumerators.count ? MIN(list->least, value) : value;
  list->greatest = list->enumerators.count ? MAX(list->greatest, value) : value;
  list->next = (Int128)((Uint128)value + 1);
  list->next_type = type;
  vector_push_in(&tree_arena, &list->enumerators, enumerator);
}

// C17 6.7.2.2: identifier [attributes] ["=" constant-expression]
static void parse_enumerator(Enumeration *list) {
  Position position = token.position;
  Name *name = expect_identifier();
  Attribute *attributes = parse_gnu_attributes(parse_standard_attributes(NULL));
  bool is_fixed = list->type->tag->has_fixed_type;
  if (accept(TOKEN_ASSIGN)) {
    Expr *given = to_value(parse_conditional()), *value = fold_fully(given, FOLD_STRICTLY);
    if (is_integer_constant(value)) {
      check_strict_constant(given, position, "enumerator value for '%s'", name);
      list->next = (Int128)value->constant.bits;
      list->next_type = promoted_type(value->type);
    } else if (!is_error(value->type)) {
      error_at(position, "enumerator value for '%s' is not an integer constant", spell_name(name));
    }
  } else if (!is_fixed && !fits_in(list->next_type, list->next)) {
    if (language.dialect.standard < STANDARD_C23 || list->next_type->size >= 8)
      error_at(position, "overflow in enumeration values");
    list->next_type = integer_of_size(8, list->next_type->is_unsigned);
  }
  if (is_fixed && !fits_in(list->type, list->next))
    error_at(position, "enumerator value outside the range of underlying type");
  declare_enumerator(list, name, position, attributes);
}

void set_underlying_type(Type *type, Type *underlying) {
  type->base = underlying->unqualified;
  type->size = underlying->size;
  type->alignment = underlying->alignment;
  type->width = underlying->width;
  type->is_unsigned = underlying->is_unsigned;
  complete_tagged_type(type);
}

static Type *smallest_type_for(const Enumeration *list, bool is_packed) {
  for (unsigned size = is_packed ? 1 : 4; size < 16; size *= 2) {
    Type *type = integer_of_size(size, list->least >= 0);
    if (fits_in(type, list->least) && fits_in(type, list->greatest))
      return type;
  }
  pedantic_at(WARN_ALWAYS, list->type->tag->position,
              "enumeration values exceed range of largest integer");
  return BASIC_TYPE(LONG_LONG);
}

void define_enum(Type *type, Attribute *attributes) {
  Enumeration list = {.type = type, .next_type = BASIC_TYPE(INT)};
  if (token.kind == TOKEN_RIGHT_BRACE)
    error_at(token.position, "empty enum is invalid");
  while (token.kind != TOKEN_RIGHT_BRACE) {
    parse_enumerator(&list);
    if (!accept(TOKEN_COMMA) && token.kind != TOKEN_RIGHT_BRACE)
      syntax_error("',' or '}'");
  }
  advance();
  attributes = parse_gnu_attributes(attributes);
  Tag *tag = type->tag;
  tags_defined++;
  tag->attributes = attribute_set(attributes);
  type->may_alias = tag->attributes & ATTRIBUTE_BIT(MAY_ALIAS);
  tag->count = list.enumerators.count;
  tag->enumerators =
      arena_copy(&permanent_arena, list.enumerators.items, tag->count * sizeof(Declaration *));
  if (tag->has_fixed_type)
    return;
  bool is_packed = language.enums_are_short || tag->attributes & ATTRIBUTE_BIT(PACKED);
  set_underlying_type(type, apply_type_attributes(smallest_type_for(&list, is_packed), attributes));
  bool all_fit = fits_in(BASIC_TYPE(INT), list.least) && fits_in(BASIC_TYPE(INT), list.greatest);
  vector_each (each, &list.enumerators)
    if ((*each)->type != BASIC_TYPE(INT) || (!all_fit && language.dialect.standard >= STANDARD_C23))
      (*each)->type = (*each)->value->type = type;
}

// C23 6.7.2.2: ":" specifier-qualifier-list
Type *parse_underlying_type(void) {
  if (token.kind != TOKEN_COLON || !starts_type_name(peek()))
    return NULL;
  require_standard(STANDARD_C23, advance(), "specifying 'enum' underlying types");
  Specifiers specifiers;
  parse_specifiers(&specifiers, NULL);
  Type *type = specifiers.type;
  if (is_integer(type) && type->kind != TYPE_ENUM && type->kind != TYPE_BIT_INT)
    return type;
  if (!is_error(type))
    error_at(specifiers.position, "invalid 'enum' underlying type");
  return BASIC_TYPE(INT);
}
