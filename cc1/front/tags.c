// C17 6.7.2.3: the tags of structs, unions and enums.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

uint32_t tags_defined;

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
