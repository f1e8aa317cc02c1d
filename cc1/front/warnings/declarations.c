// Declarations that hide another, repeat another, or say less than they could.
#include "cc1/front/warnings/checks.h"

static void check_shadowing(const Declaration *newer) {
  const Declaration *hidden = newer->name ? newer->name->declaration : NULL;
  if (!hidden || !hidden->position || newer->linkage || declared_in_this_scope(newer->name) ||
      is_in_system_header(hidden->position) || is_error(hidden->type))
    return;
  bool is_callable = is_function_pointer(newer->type);
  if (hidden->kind == DECLARED_FUNCTION && !is_callable)
    return;
  if (warning_at(WARN_SHADOW, newer->position, "declaration of '%s' shadows a %s",
                 spell_name(newer->name),
                 hidden->is_parameter             ? "parameter"
                 : newer->name->declaration_depth ? "previous local"
                                                  : "global declaration"))
    note_at(hidden->position, "shadowed declaration is here");
}

static void check_main(const Declaration *function) {
  const Type *type = function->type;
  Position position = function->position;
  if (type->base->kind != TYPE_INT && !is_error(type->base))
    pedantic_at(WARN_MAIN, position, "return type of 'main' is not 'int'");
  if (type->parameter_count && type->parameters[0].type->kind != TYPE_INT)
    pedantic_at(WARN_MAIN, position, "first argument of 'main' should be 'int'");
  const Type *words = type->parameter_count > 1 ? type->parameters[1].type : NULL;
  if (words &&
      !(is_pointer(words) && is_pointer(words->base) && words->base->base->kind == TYPE_CHAR))
    pedantic_at(WARN_MAIN, position, "second argument of 'main' should be 'char **'");
  if (type->parameter_count == 1 || type->parameter_count > 3)
    pedantic_at(WARN_MAIN, position, "'main' takes only zero or two arguments");
}

static void check_definition(const Declaration *function, const Declaration *earlier,
                             const Declarator *declarator) {
  Position position = function->position;
  bool has_prototype = earlier && !earlier->is_implicit && earlier->type->has_prototype;
  bool is_old_style = declarator->prototype->is_identifier_list;
  bool is_public = function->linkage == LINKAGE_EXTERNAL && !function->is_inline;
  if (is_main(function)) {
    if (language.knows_library)
      check_main(function);
  } else if (is_public && !has_prototype && may_warn(WARN_MISSING_PROTOTYPES)) {
    if (!is_old_style || !may_warn(WARN_STRICT_PROTOTYPES))
      warning_at(WARN_MISSING_PROTOTYPES, position, "no previous prototype for '%s'",
                 spell_name(function->name));
  } else if (is_public && !earlier && may_warn(WARN_MISSING_DECLARATIONS)) {
    warning_at(WARN_MISSING_DECLARATIONS, position, "no previous declaration for '%s'",
               spell_name(function->name));
  }
  if (is_old_style && !has_prototype)
    warning_at(WARN_STRICT_PROTOTYPES, position, "function declaration isn't a prototype");
  if (is_old_style)
    warning_at(WARN_OLD_STYLE_DEFINITION, position, "old-style function definition");
}

static void check_repetition(const Declaration *newer, const Declaration *earlier,
                             const Declarator *declarator) {
  if (newer->kind == DECLARED_FUNCTION && !newer->type->has_prototype && declarator->prototype)
    warning_at(WARN_STRICT_PROTOTYPES, declarator->start, "function declaration isn't a prototype");
  if (context.function && may_warn(WARN_NESTED_EXTERNS))
    warning_at(WARN_NESTED_EXTERNS, newer->position, "nested extern declaration of '%s'",
               spell_name(newer->name));
  if (earlier && !earlier->is_implicit && newer->kind == DECLARED_FUNCTION &&
      may_warn(WARN_REDUNDANT_DECLS) &&
      warning_at(WARN_REDUNDANT_DECLS, newer->position, "redundant redeclaration of '%s'",
                 spell_name(newer->name)))
    note_previous(earlier);
}

void check_declaration(const Declaration *declaration, const Declarator *declarator,
                       Completeness completeness) {
  if (may_warn(WARN_SHADOW))
    check_shadowing(declaration);
  if (completeness == WITH_BODY)
    check_definition(declaration, declaration->name->linked, declarator);
  else if (declaration->linkage && completeness == JUST_DECLARED)
    check_repetition(declaration, declaration->name->linked, declarator);
}

void check_parameters(const Declarator *definition) {
  if (!may_warn(WARN_SHADOW))
    return;
  enter_scope();
  vector_each (parameter, &definition->prototype->parameters)
    check_shadowing(*parameter);
  leave_scope();
}

void check_function_type(const Declarator *declarator, const Type *result) {
  if (result->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE) && !is_void(result))
    warning_at(WARN_IGNORED_QUALIFIERS, declarator->start,
               "type qualifiers ignored on function return type");
}
