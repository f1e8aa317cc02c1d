// Constraints of the standard that GNU C relaxes, so that breaking one is at most a warning, or
// that take more than one declaration to check.
#include "cc1/front/warnings/checks.h"

// ---- Constant expressions ----

void check_overflow(const Expr *value, Position position) {
  if (value->kind == EXPR_CONSTANT && value->has_overflowed && is_pedantic())
    pedantic_at(WARN_OVERFLOW, position, "overflow in constant expression");
}

// What hangs on __builtin_constant_p is allowed, and such a choice is folded only on demand.
bool was_folded_loosely(const Expr *given) {
  return given->kind == EXPR_CONSTANT ? given->is_loose
                                      : !given->is_lvalue && given->kind < EXPR_CONDITIONAL;
}

void check_strict_constant(const Expr *given, Position position, const char *subject,
                           const Name *name) {
  if (!is_pedantic())
    return;
  if (was_folded_loosely(given))
    report_extension(position, format_string("%s is not an integer constant expression",
                                             format_string(subject, spell_name(name))));
  check_overflow(given, position);
}

// ---- Declarations ----

// C17 6.8.5p3
static void check_for_declaration(const Name *name, bool is_tag, void *loop) {
  Position position = *(Position *)loop;
  const Declaration *declared = name->declaration;
  if (is_tag)
    error_at(position, "'%s %s' declared in 'for' loop initial declaration",
             tag_keyword(name->tagged), spell_name(name));
  else if (declared->kind != DECLARED_VARIABLE && !declared->is_implicit && !declared->is_builtin)
    error_at(position, "declaration of non-variable '%s' in 'for' loop initial declaration",
             spell_name(name));
  else if (declared->kind == DECLARED_VARIABLE && declared->is_static)
    error_at(position, "declaration of %s variable '%s' in 'for' loop initial declaration",
             declared->linkage ? "'extern'" : "static", spell_name(name));
}

void check_for_declarations(Position loop) {
  visit_this_scope(check_for_declaration, &loop);
}

// C17 6.7p2
void check_empty_declaration(const Specifiers *specifiers) {
  const Type *type = specifiers->type;
  Position position = specifiers->position;
  bool only_refers = specifiers->names_tag && !specifiers->defines_tag && type->is_complete &&
                     type->tag && type->tag->name && type->tag->name->tag_depth != scope_depth;
  if (is_error(type))
    return;
  if (specifiers->is_inline || specifiers->is_noreturn)
    error_at(position, "'%s' in empty declaration", specifiers->is_inline ? "inline" : "_Noreturn");
  else if (specifiers->names_tag && is_record(type) && !type->tag->name)
    pedantic_at(WARN_ALWAYS, position, "unnamed struct/union that defines no instances");
  else if (only_refers && (specifiers->storage || specifiers->qualifiers))
    pedantic_at(WARN_ALWAYS, position, "empty declaration with %s does not redeclare tag",
                specifiers->storage ? "storage class specifier" : "type qualifier");
  else if (!specifiers->names_tag && !specifiers->is_implicit_int)
    pedantic_at(WARN_ALWAYS, position, "useless type name in empty declaration");
  else if (specifiers->storage || specifiers->qualifiers)
    warning_at(WARN_ALWAYS, position, "useless %s in empty declaration",
               specifiers->storage ? "storage class specifier" : "type qualifier");
  if (specifiers->is_implicit_int && (specifiers->storage || specifiers->qualifiers))
    pedantic_at(WARN_ALWAYS, position, "empty declaration");
}

// ---- C17 6.7.4: inline functions ----

typedef struct {
  const Declaration *function, *used;
  Position position;
} PrivateUse;

static Vector(PrivateUse) private_uses;
static Vector(const Declaration *) promised; // Declared inline before any definition.

void note_function_specifiers(const Declaration *function, const Specifiers *specifiers) {
  if (function->linkage != LINKAGE_EXTERNAL)
    return;
  if (language.knows_library && is_main(function))
    pedantic_at(WARN_ALWAYS, function->position,
                specifiers->is_inline ? "cannot inline function 'main'"
                                      : "'main' declared '_Noreturn'");
  if (specifiers->is_inline && !function->is_defined && !language.has_gnu89_inline)
    vector_push(&promised, function);
}

void note_use_in_inline(const Declaration *used, Position position) {
  const Declaration *function = context.function->body->declaration;
  if (function->is_inline && function->linkage == LINKAGE_EXTERNAL && !context.is_unevaluated)
    vector_push(&private_uses, (PrivateUse){function, used, position});
}

// Only the end of the file shows whether a later declaration makes the definition an external one.
void check_inline_functions(void) {
  vector_each (use, &private_uses)
    if (use->function->is_inline && !use->function->has_external_definition)
      pedantic_at(WARN_ALWAYS, use->position,
                  "'%s' is static but %s in inline function '%s' which is not static",
                  spell_name(use->used->name), use->used->linkage ? "used" : "declared",
                  spell_name(use->function->name));
  vector_each (function, &promised)
    if (!(*function)->is_defined && !has_attribute(*function, ATTRIBUTE_GNU_INLINE))
      pedantic_at(WARN_ALWAYS, (*function)->position,
                  "inline function '%s' declared but never defined", spell_name((*function)->name));
}
