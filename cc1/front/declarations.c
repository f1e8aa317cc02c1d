// C17 6.7: the grammar of a declaration, and what each declarator defines.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

// C17 6.7.10: "_Static_assert" "(" constant-expression ["," string-literal] ")" ";"
void parse_static_assertion(void) {
  Position position = advance();
  require_standard(STANDARD_C11, position, "'_Static_assert'");
  expect(TOKEN_LEFT_PAREN);
  Expr *given = parse_assignment();
  Expr *value = require_integer_constant(given, "expression in static assertion is not constant");
  if (value)
    check_strict_constant(given, given->position, "expression in static assertion", NULL);
  Text message = {0};
  if (accept(TOKEN_COMMA)) {
    if (token.kind != TOKEN_STRING)
      syntax_error("string literal");
    message = parse_string()->text;
  } else {
    require_standard(STANDARD_C23, position, "omitting the string in '_Static_assert'");
  }
  expect(TOKEN_RIGHT_PAREN);
  if (value && !value->constant.bits && message.bytes)
    error_at(position, "static assertion failed: \"%s\"", message.bytes);
  else if (value && !value->constant.bits)
    error_at(position, "static assertion failed");
  expect(TOKEN_SEMICOLON);
}

void push_guard(Declaration *declaration, Expr *cleanup) {
  Guard *guard = NEW_NODE(Guard);
  *guard = (Guard){context.guard, declaration, cleanup, .depth = 1};
  guard->depth += context.guard ? context.guard->depth : 0;
  context.guard = guard;
}

static Expr *make_cleanup_call(Declaration *variable) {
  Position position = variable->position;
  Declaration *function = details_of(variable)->cleanup;
  if (!function || variable->is_static || variable->kind != DECLARED_VARIABLE)
    return NULL;
  Expr **arguments = NEW_NODE(Expr *);
  *arguments = make_address(new_reference(variable, position), position);
  return make_call(new_reference(function, position), arguments, 1, position);
}

static void append_declaration(StmtList *statements, Declaration *declaration, Expr *lengths) {
  Stmt *stmt = new_stmt(STMT_DECLARATION, declaration->position);
  stmt->declaration = declaration;
  stmt->expression = lengths;
  Expr *cleanup = declaration->details ? make_cleanup_call(declaration) : NULL;
  if (cleanup || declaration->type->is_variably_modified) {
    push_guard(declaration, cleanup);
    stmt->guard = context.guard;
  }
  if (declaration->is_static && !(declaration->type->qualifiers & QUALIFIER_CONST))
    note_use_in_inline(declaration, declaration->position);
  append_stmt(statements, stmt);
}

static void require_complete_object(Declaration *variable) {
  const Type *type = variable->type;
  if (type->is_complete)
    return;
  error_at(variable->position,
           is_void(type)    ? "variable or field '%s' declared void"
           : is_array(type) ? "array size missing in '%s'"
                            : "storage size of '%s' isn't known",
           spell_name(variable->name));
  variable->type = BASIC_TYPE(ERROR);
}

// Returns false, after saying why, if the initialiser has nothing to go in.
static bool can_be_initialized(const Declaration *declaration, const Specifiers *specifiers) {
  Position position = declaration->position;
  const Type *type = declaration->type;
  const char *complaint = NULL;
  if (declaration->kind == DECLARED_TYPEDEF)
    complaint = "typedef '%s' is initialized (use '__typeof__' instead)";
  else if (declaration->kind == DECLARED_FUNCTION)
    complaint = "function '%s' is initialized like a variable";
  else if (specifiers->storage == STORAGE_EXTERN && context.function)
    complaint = "'%s' has both 'extern' and initializer";
  else if (!type->is_complete && !is_array(type))
    complaint = "variable '%s' has initializer but incomplete type";
  else if (specifiers->storage == STORAGE_EXTERN && !(type->qualifiers & QUALIFIER_CONST))
    warning_at(WARN_ALWAYS, position, "'%s' initialized and declared 'extern'",
               spell_name(declaration->name));
  if (complaint)
    error_at(position, complaint, spell_name(declaration->name));
  return !complaint;
}

static void parse_variable_initializer(Declaration *declaration, const Specifiers *specifiers) {
  if (can_be_initialized(declaration, specifiers))
    parse_initializer(declaration);
  else
    parse_initializer(new_hidden_variable(BASIC_TYPE(ERROR), declaration->position, false));
}

// The initialiser comes first, since it gives the type.
static Declaration *parse_inferred(const Specifiers *specifiers, Declarator *declarator) {
  if (declarator->type != specifiers->type)
    error_at(declarator->position, "'__auto_type' requires a plain identifier as declarator");
  if (!accept(TOKEN_ASSIGN)) {
    error_at(declarator->position, "'__auto_type' requires an initialized data declaration");
    abandon_item();
  }
  Expr *value = parse_assignment();
  if (is_bit_field(value))
    error_at(value->position, "'__auto_type' used with a bit-field initializer");
  value = to_value(value);
  Type *type = value->type->unqualified;
  if (type->is_variably_modified) { // The lengths may be computed inside the initialiser.
    Declaration *holder = new_hidden_variable(type, value->position, false);
    declarator->array_lengths =
        make_assignment(new_reference(holder, value->position), value, value->position);
    value = new_reference(holder, value->position);
  }
  declarator->type = qualify_checked(type, specifiers->qualifiers, declarator->position);
  Declaration *variable = declare(specifiers, declarator, WITH_INITIALIZER);
  if (can_be_initialized(variable, specifiers))
    initialize_with(variable, NULL, value);
  return variable;
}

static void set_assembler_name(Declaration *declaration, Text label) {
  const char *earlier = details_of(declaration)->assembler_name;
  if (declaration->kind == DECLARED_TYPEDEF)
    return;
  if (earlier && !string_equal(earlier, label.bytes))
    warning_at(WARN_PRAGMAS, declaration->position,
               "'asm' declaration ignored due to conflict with previous rename");
  else if (!declaration->is_static && !declaration->is_register)
    warning_at(WARN_ALWAYS, declaration->position,
               "ignoring 'asm' specifier for non-static local variable '%s'",
               spell_name(declaration->name));
  else
    rename_symbol(declaration, label.bytes);
}

static void finish_file_scope(Declaration *declaration, const Specifiers *specifiers,
                              bool was_initialized) {
  if (declaration->kind == DECLARED_TYPEDEF)
    return;
  if (specifiers->storage == STORAGE_STATIC && is_array(declaration->type) &&
      !declaration->type->is_complete && is_pedantic())
    error_at(declaration->position, "array size missing in '%s'", spell_name(declaration->name));
  else if (details_of(declaration)->alias_target)
    remember_alias(declaration);
  else if (was_initialized && declaration->kind == DECLARED_VARIABLE)
    emit_variable(declaration);
  else if (declaration->kind == DECLARED_VARIABLE && specifiers->storage != STORAGE_EXTERN)
    remember_tentative(declaration);
}

// C17 6.7: declarator [asm-label] [attributes] ["=" initializer], after the declarator.
static void finish_init_declarator(StmtList *statements, const Specifiers *specifiers,
                                   Declarator *declarator) {
  Text label = token.kind == TOKEN_ASM ? parse_simple_asm() : (Text){0};
  finish_declarator(specifiers, declarator);
  if (declarator->prototype)
    check_not_definition(declarator->prototype, declarator->position);
  bool is_initialized = token.kind == TOKEN_ASSIGN;
  Declaration *declaration =
      specifiers->infers_type
          ? parse_inferred(specifiers, declarator)
          : declare(specifiers, declarator, is_initialized ? WITH_INITIALIZER : JUST_DECLARED);
  if (label.bytes)
    set_assembler_name(declaration, label);
  if (!specifiers->infers_type && accept(TOKEN_ASSIGN))
    parse_variable_initializer(declaration, specifiers);
  else if (specifiers->is_constexpr && !is_initialized)
    error_at(declarator->position, "'constexpr' requires an initialized data declaration");
  if (!statements) {
    finish_file_scope(declaration, specifiers, is_initialized);
  } else if (!declaration->linkage) {
    if (declaration->kind == DECLARED_VARIABLE && !is_initialized)
      require_complete_object(declaration);
    append_declaration(statements, declaration, declarator->array_lengths);
  }
  if (declaration->linkage && declaration->global)
    emit_update(declaration);
}

static bool starts_definition(const Declarator *declarator) {
  const Prototype *prototype = declarator->prototype;
  return prototype && (token.kind == TOKEN_LEFT_BRACE ||
                       (prototype->is_identifier_list && prototype->parameters.count &&
                        starts_declaration(&token) && token.kind != TOKEN_ATTRIBUTE));
}

static void append_lengths(StmtList *statements, Expr *lengths) {
  if (!statements || !lengths)
    return;
  Stmt *stmt = new_stmt(STMT_EXPRESSION, lengths->position);
  stmt->expression = lengths;
  append_stmt(statements, stmt);
}

// C17 6.7: declaration-specifiers [init-declarator {"," init-declarator}] ";"
// C17 6.9.1: declaration-specifiers declarator {declaration} compound-statement
void parse_declaration(StmtList *statements, Attribute *attributes) {
  if (token.kind == TOKEN_STATIC_ASSERT) {
    parse_static_assertion();
    return;
  }
  uint32_t tags_before = tags_defined;
  Specifiers specifiers;
  parse_specifiers(&specifiers, attributes);
  append_lengths(statements, specifiers.array_lengths);
  if (accept(TOKEN_SEMICOLON)) {
    check_empty_declaration(&specifiers);
    return;
  }
  Declarator declarator;
  parse_declarator(&specifiers, NAME_REQUIRED, &declarator);
  if (starts_definition(&declarator)) {
    if (statements) {
      unsupported_at(declarator.position, "nested functions");
      declare(&specifiers, &declarator, JUST_DECLARED);
      abandon_item();
    }
    parse_function_definition(&specifiers, &declarator, tags_defined == tags_before && !attributes);
    return;
  }
  if (token.kind != TOKEN_ASSIGN && token.kind != TOKEN_COMMA && token.kind != TOKEN_SEMICOLON &&
      token.kind != TOKEN_ASM && token.kind != TOKEN_ATTRIBUTE) {
    declare(&specifiers, &declarator, JUST_DECLARED);
    report_missing(TOKEN_SEMICOLON, "'=', ',', ';', 'asm' or '__attribute__'");
    return;
  }
  if (specifiers.is_empty && !statements)
    pedantic_at(WARN_ALWAYS, declarator.position, "data definition has no type or storage class");
  finish_init_declarator(statements, &specifiers, &declarator);
  while (accept(TOKEN_COMMA)) {
    Specifiers own = specifiers;
    own.attributes = parse_gnu_attributes(specifiers.attributes);
    parse_declarator(&own, NAME_REQUIRED, &declarator);
    finish_init_declarator(statements, &own, &declarator);
  }
  if (!accept(TOKEN_SEMICOLON))
    report_missing(TOKEN_SEMICOLON, "',' or ';'");
}
