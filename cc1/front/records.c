// C17 6.7.2.1: the members of a struct or union.
#include "cc1/front/layout.h"
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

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
  // With no declarator to take them, attributes before the keyword are ignored, as in GCC.
  Declarator declarator = {.type = type, .position = specifiers->position};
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

void define_record(Type *record, Attribute *attributes, Specifiers *specifiers) {
  Tag *tag = record->tag;
  MemberList list = {0};
  parse_items(TOKEN_RIGHT_BRACE, parse_member_declaration, &list);
  LayoutRules rules = {.most_alignment = pragmas.most_alignment}; // Before a later pragma is read.
  advance();
  attributes = join_attributes(attributes, parse_gnu_attributes(NULL));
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
  rules.least_alignment = last_alignment(attributes);
  rules.microsoft_bit_fields = tag->attributes & ATTRIBUTE_BIT(MS_STRUCT);
  if (!lay_out_record(record, rules))
    error_at(tag->position, "type %s is too large", quote_type(record));
}
