// C17 6.7.2.1 to 6.7.2.3: structs, unions, enums and their tags.
#include "cc1/front/layout.h"
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

uint32_t tags_defined;

// ---- Members ----

typedef struct {
  Vector(Member) members;
  Expr *array_lengths;
} MemberList;

static void set_bit_width(Member *member, Expr *given, const Specifiers *specifiers) {
  const char *name = spell_name(member->name);
  Position position = member->position;
  Expr *width = fold_fully(to_value(given), FOLD_STRICTLY);
  Type *type = member->type;
  if (is_error(width->type) || is_error(type))
    return;
  if (!is_integer_constant(width))
    error_at(position, "bit-field '%s' width not an integer constant", name);
  else if (!is_integer(type) || !type->is_complete)
    error_at(position, "bit-field '%s' has invalid type", name);
  else if (type->qualifiers & QUALIFIER_ATOMIC)
    error_at(position, "bit-field '%s' has atomic type", name);
  else if (is_negative_constant(width))
    error_at(position, "negative width in bit-field '%s'", name);
  else if (width->constant.bits > type->width)
    error_at(position, "width of '%s' exceeds its type", name);
  else if (!width->constant.bits && member->name)
    error_at(position, "zero width for bit-field '%s'", name);
  else if (specifiers->alignment)
    error_at(position, "alignment specified for bit-field '%s'", name);
  else
    member->is_bit_field = true;
  if (member->is_bit_field)
    check_strict_constant(given, position, "width of bit-field '%s'", member->name);
  member->bit_width = member->is_bit_field ? width->constant.bits : 0;
  if (language.bit_fields_are_unsigned && member->is_bit_field && !specifiers->says_signed &&
      type->kind != TYPE_ENUM)
    member->type = with_qualifiers(with_sign(type, true), type->qualifiers);
}

static void check_member_type(Member *member) {
  const Type *type = member->type;
  if (is_function(type))
    error_at(member->position, "field '%s' declared as a function", spell_name(member->name));
  else if (is_void(type))
    error_at(member->position, "variable or field '%s' declared void", spell_name(member->name));
  else if (!type->is_complete && !is_array(type))
    error_at(member->position, "field '%s' has incomplete type", spell_name(member->name));
  else if (type->has_variable_size)
    unsupported_at(member->position, "a variable-length array in a struct or union");
  else
    return;
  member->type = BASIC_TYPE(ERROR);
}

static void add_member(MemberList *list, const Specifiers *specifiers, Declarator *declarator,
                       Expr *width) {
  Member member = {
      .name = declarator->name,
      .type = declarator->type,
      .position = declarator->position,
      .alignment = MAX(specifiers->alignment, requested_alignment(declarator->attributes)),
      .attributes = attribute_set(declarator->attributes),
  };
  member.is_packed = member.attributes & ATTRIBUTE_BIT(PACKED);
  check_member_type(&member);
  if (specifiers->is_implicit_int)
    pedantic_at(WARN_IMPLICIT_INT, member.position, "type defaults to 'int' in declaration of '%s'",
                spell_name(member.name));
  if (!keeps_alignment(specifiers, member.type))
    error_at(member.position, "'_Alignas' specifiers cannot reduce alignment of '%s'",
             spell_name(member.name));
  if (width)
    set_bit_width(&member, width, specifiers);
  if (declarator->array_lengths)
    list->array_lengths = new_sequence(list->array_lengths, declarator->array_lengths);
  vector_push_in(&tree_arena, &list->members, member);
}

static void add_anonymous_member(MemberList *list, const Specifiers *specifiers) {
  Type *type = specifiers->type;
  bool is_anonymous = is_record(type) && specifiers->names_tag && !type->tag->name;
  if (!is_anonymous && !(language.has_microsoft_extensions && is_record(type))) {
    if (!is_error(type))
      pedantic_at(WARN_ALWAYS, token.position, "declaration does not declare anything");
    return;
  }
  require_standard(STANDARD_C11, token.position, "unnamed structs/unions");
  Declarator declarator = {.type = type, .position = specifiers->position};
  declarator.attributes = specifiers->attributes;
  add_member(list, specifiers, &declarator, NULL);
}

// C17 6.7.2.1: declarator | [declarator] ":" constant-expression
static void parse_member_declarator(MemberList *list, const Specifiers *specifiers) {
  Declarator declarator = {.type = specifiers->type, .position = token.position};
  declarator.attributes = specifiers->attributes;
  if (token.kind != TOKEN_COLON)
    parse_declarator(specifiers, NAME_REQUIRED, &declarator);
  Expr *width = accept(TOKEN_COLON) ? parse_conditional() : NULL;
  finish_declarator(specifiers, &declarator);
  add_member(list, specifiers, &declarator, width);
}

// C17 6.7.2.1: specifier-qualifier-list [member-declarator {"," member-declarator}] ";"
static void parse_member_declaration(void *argument) {
  MemberList *list = argument;
  if (accept(TOKEN_EXTENSION)) {
    extension_depth++;
    while (accept(TOKEN_EXTENSION))
      continue;
    parse_member_declaration(list);
    extension_depth--;
    return;
  }
  if (token.kind == TOKEN_SEMICOLON) {
    report_extension(advance(), "extra semicolon in struct or union specified");
    return;
  }
  if (token.kind == TOKEN_STATIC_ASSERT) {
    parse_static_assertion();
    return;
  }
  if (!starts_type_name(&token) && !at_standard_attributes() && !at_unknown_type_name())
    syntax_error("specifier-qualifier-list");
  Specifiers specifiers;
  parse_specifiers(&specifiers, NULL);
  if (specifiers.storage || specifiers.is_inline || specifiers.is_thread_local)
    error_at(specifiers.position, "storage class specified for structure field");
  if (specifiers.array_lengths)
    list->array_lengths = new_sequence(list->array_lengths, specifiers.array_lengths);
  if (token.kind == TOKEN_SEMICOLON || token.kind == TOKEN_RIGHT_BRACE)
    add_anonymous_member(list, &specifiers);
  else
    do
      parse_member_declarator(list, &specifiers);
    while (accept(TOKEN_COMMA));
  if (token.kind == TOKEN_RIGHT_BRACE)
    pedantic_at(WARN_ALWAYS, token.position, "no semicolon at end of struct or union");
  else if (!accept(TOKEN_SEMICOLON))
    report_missing(TOKEN_SEMICOLON, "':', ',', ';', '}' or '__attribute__'");
}

static void check_repeat(const Member *member, void *mark) {
  if (member->name->mark == *(uint32_t *)mark)
    error_at(member->position, "duplicate member '%s'", spell_name(member->name));
  member->name->mark = *(uint32_t *)mark;
}

// C17 6.7.2.1p3
void check_flexible_nesting(const Type *type, Position position) {
  if (is_record(type) && type->tag->is_flexible)
    report_extension(position, "invalid use of structure with flexible array member");
}

static void check_members(const Type *record) {
  Tag *tag = record->tag;
  uint32_t value_count = 0;
  uint32_t mark = ++tags_defined;
  visit_named_members(tag, check_repeat, &mark);
  for (uint32_t index = 0; index < tag->count; index++) {
    const Member *member = &tag->members[index];
    value_count += holds_value(member);
    if (record->kind == TYPE_STRUCT)
      check_flexible_nesting(member->type, member->position);
    else
      tag->is_flexible |= is_record(member->type) && member->type->tag->is_flexible;
    if (member->type->is_variably_modified)
      report_extension(member->position,
                       "a member of a structure or union cannot have a variably modified type");
    if (member->type->is_complete)
      continue;
    tag->is_flexible = true;
    if (record->kind == TYPE_UNION)
      error_at(member->position, "flexible array member in union");
    else if (index + 1 < tag->count)
      error_at(member->position, "flexible array member not at end of struct");
    else if (value_count == 1)
      error_at(member->position, "flexible array member in a struct with no named members");
  }
  if (!value_count && is_pedantic())
    pedantic_at(WARN_PEDANTIC, tag->position, "%s has no %smembers", tag_keyword(record),
                tag->count ? "named " : "");
}

static void define_record(Type *record, Attribute *attributes, Specifiers *specifiers) {
  Tag *tag = record->tag;
  MemberList list = {0};
  parse_items(TOKEN_RIGHT_BRACE, parse_member_declaration, &list);
  LayoutRules rules = {.most_alignment = pragmas.most_alignment}; // Before a later pragma is read.
  advance();
  attributes = parse_gnu_attributes(attributes);
  if (list.array_lengths)
    specifiers->array_lengths = new_sequence(specifiers->array_lengths, list.array_lengths);

  tag->attributes = attribute_set(attributes);
  tag->count = list.members.count;
  tag->members = arena_copy(&permanent_arena, list.members.items, tag->count * sizeof(Member));
  for (uint32_t index = 0; index < tag->count; index++)
    tag->members[index].is_packed |=
        tag->attributes & ATTRIBUTE_BIT(PACKED) || language.packs_every_struct;
  check_members(record);
  record->may_alias = tag->attributes & ATTRIBUTE_BIT(MAY_ALIAS);
  record->is_transparent = tag->attributes & ATTRIBUTE_BIT(TRANSPARENT_UNION) &&
                           record->kind == TYPE_UNION && tag->count;
  rules.least_alignment = requested_alignment(attributes);
  rules.microsoft_bit_fields = tag->attributes & ATTRIBUTE_BIT(MS_STRUCT);
  if (!lay_out_record(record, rules))
    error_at(tag->position, "type %s is too large", quote_type(record));
}

// ---- Enumerations ----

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

static void set_underlying_type(Type *type, Type *underlying) {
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

static void define_enum(Type *type, Attribute *attributes) {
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

// C23 6.7.2.2: ":" specifier-qualifier-list. Null if the colon is a bit-field's, or absent.
static Type *parse_underlying_type(void) {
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

// ---- Tags ----

static Type *declare_tag(TypeKind kind, Name *name, Position position) {
  Type *type = new_tagged_type(kind, name, position);
  if (name)
    bind_tag(name, type);
  if (context.in_prototype && name)
    warning_at(WARN_ALWAYS, position,
               "'%s %s' declared inside parameter list will not be visible outside of this "
               "definition or declaration",
               tag_keyword(type), spell_name(name));
  return type;
}

// `is_local` rules out a tag of an outer scope.
static Type *find_or_declare_tag(TypeKind kind, Name *name, Position position, bool is_local) {
  Type *known = name ? name->tagged : NULL;
  if (!known || (is_local && name->tag_depth != scope_depth))
    return declare_tag(kind, name, position);
  if (known->kind == kind)
    return known;
  error_at(position, "'%s' defined as wrong kind of tag", spell_name(name));
  return declare_tag(kind, name, position);
}

static void report_tag_redefinition(const Type *earlier, Position position) {
  const char *name = spell_name(earlier->tag->name);
  if (earlier->tag->is_being_defined)
    error_at(position, "nested redefinition of '%s %s'", tag_keyword(earlier), name);
  else
    error_at(position, "%s of '%s %s'", is_record(earlier) ? "redefinition" : "redeclaration",
             tag_keyword(earlier), name);
  note_at(earlier->tag->position, "originally defined here");
}

static bool has_definition(const Type *type) {
  return type->tag->is_being_defined || (is_record(type) ? type->is_complete : type->tag->count);
}

// From the `{`. C23 lets a definition be repeated if it says the same.
static Type *define_tag(Type *type, Position position, Attribute *attributes,
                        Specifiers *specifiers) {
  Type *earlier = has_definition(type) ? type : NULL;
  bool may_repeat = earlier && language.dialect.standard >= STANDARD_C23 && is_record(type) &&
                    !type->tag->is_being_defined;
  if (earlier && !may_repeat)
    report_tag_redefinition(earlier, position);
  if (earlier)
    type = new_tagged_type(type->kind, type->tag->name, position);
  type->tag->position = position;
  type->tag->is_being_defined = true;
  advance();
  if (is_record(type))
    define_record(type, attributes, specifiers);
  else
    define_enum(type, attributes);
  type->tag->is_being_defined = false;
  if (may_repeat && !are_compatible(earlier, type))
    report_tag_redefinition(earlier, position);
  if (token.kind >= TOKEN_VOID && token.kind <= TOKEN_TYPEOF) {
    error_at(token.position, "expected ';', identifier or '(' before '%s'", spell_name(token.name));
    note_at(with_fix(previous_token_end, ";"), "the definition needs a ';' here");
    return BASIC_TYPE(ERROR);
  }
  return may_repeat ? earlier : type;
}

// ("struct" | "union" | "enum") [attributes] [identifier] [underlying-type] ["{" ... "}"]
Type *parse_tagged_type(Specifiers *specifiers) {
  TypeKind kind = token.kind == TOKEN_ENUM    ? TYPE_ENUM
                  : token.kind == TOKEN_UNION ? TYPE_UNION
                                              : TYPE_STRUCT;
  advance();
  specifiers->names_tag = true;
  Attribute *attributes = parse_gnu_attributes(parse_standard_attributes(NULL));
  Position position = token.position;
  Name *name = token.kind == TOKEN_IDENTIFIER ? expect_identifier() : NULL;
  Type *underlying = kind == TYPE_ENUM ? parse_underlying_type() : NULL;
  bool has_body = token.kind == TOKEN_LEFT_BRACE;
  if (!name && !has_body)
    syntax_error("'{'");
  bool stands_alone = token.kind == TOKEN_SEMICOLON && specifiers->is_empty && kind != TYPE_ENUM;
  Type *type = find_or_declare_tag(kind, name, position, has_body || stands_alone || underlying);
  if (underlying && type->base && !are_compatible_unqualified(type->base, underlying))
    error_at(position, "'enum' underlying type incompatible with previous declaration");
  if (underlying) {
    type->tag->has_fixed_type = true;
    set_underlying_type(type, underlying);
  }
  specifiers->defines_tag = has_body;
  if (has_body)
    return define_tag(type, position, attributes, specifiers);
  if (kind == TYPE_ENUM && !type->is_complete)
    report_extension(position, "ISO C forbids forward references to 'enum' types");
  if (type->tag->attributes & ATTRIBUTE_BIT(DEPRECATED))
    warning_at(WARN_DEPRECATED_DECLARATIONS, position, "'%s' is deprecated", spell_name(name));
  return type;
}
