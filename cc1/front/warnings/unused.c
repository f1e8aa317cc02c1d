// Values that are computed, and names that are declared, for nothing.
#include "cc1/front/warnings/checks.h"

// ---- Values ----

static const Declaration *named_callee(const Expr *call) {
  const Expr *callee = call->kind == EXPR_CALL ? strip_implicit(call->callee) : NULL;
  return callee && callee->kind == EXPR_NAME ? callee->declaration : NULL;
}

// GCC does not let a cast to void excuse warn_unused_result, though it excuses [[nodiscard]].
static void check_result(const Expr *expr) {
  const Expr *call = is_void(expr->type) && expr->kind == EXPR_CONVERT ? expr->left : expr;
  const Declaration *callee = named_callee(call);
  if (!callee || is_void(call->type) || context.is_unevaluated || context.is_dead)
    return;
  bool is_gnu = has_attribute(callee, ATTRIBUTE_WARN_UNUSED_RESULT);
  if (is_gnu || (has_attribute(callee, ATTRIBUTE_NODISCARD) && call == expr))
    warning_at(WARN_UNUSED_RESULT, span_of(call),
               is_gnu ? "ignoring return value of '%s' declared with attribute 'warn_unused_result'"
                      : "ignoring return value of '%s', declared with attribute 'nodiscard'",
               spell_name(callee->name));
}

// The variable's mention on the left of `=` was counted as a reading of it.
static void discount_store(const Expr *expr) {
  expr = strip_implicit(expr);
  Declaration *variable = expr->kind == EXPR_ASSIGN ? variable_holding(expr->left) : NULL;
  if (variable && variable->reads)
    variable->reads--;
}

static bool is_idle(const Expr *expr) {
  if (is_void(expr->type) || is_error(expr->type))
    return false;
  const Declaration *callee = named_callee(expr);
  if (!callee)
    return !expr->has_effects && expr->written != EXPR_CALL; // A builtin may have been folded.
  for (uint32_t index = 0; index < expr->argument_count; index++)
    if (expr->arguments[index]->has_effects)
      return false;
  return callee->attributes & (ATTRIBUTE_BIT(PURE) | ATTRIBUTE_BIT(CONST));
}

// Whether the last step of an expression with effects only computes a value.
static bool ends_in_vain(const Expr *expr) {
  while (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    expr = expr->right;
  if (is_void(expr->type) || expr->written == EXPR_CALL)
    return false;
  if (expr->kind == EXPR_DEREFERENCE)
    return !(expr->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
  return (expr->kind >= EXPR_NEGATE && expr->kind <= EXPR_NOT) ||
         (expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_NOT_EQUAL);
}

static void check_value(const Expr *expr, Position start) {
  if (is_idle(expr))
    warning_at(WARN_UNUSED_VALUE, expr->kind == EXPR_CONSTANT ? start : span_of(expr),
               "statement with no effect");
  else if (expr->kind == EXPR_COMMA && expr->written == EXPR_COMMA && is_idle(expr->right) &&
           expr->right->kind != EXPR_CONVERT && expr->right->kind != EXPR_CONSTANT)
    warning_at(WARN_UNUSED_VALUE, span_of(expr),
               "right-hand operand of comma expression has no effect");
  else if (ends_in_vain(expr))
    warning_at(WARN_UNUSED_VALUE, span_of(expr), "value computed is not used");
}

static const Expr *last_of_commas(const Expr *expr) {
  return expr->kind == EXPR_COMMA && expr->written == EXPR_COMMA ? expr->right : expr;
}

void check_discarded(const Expr *expr, Position start) {
  check_result(last_of_commas(expr));
  if (!wants_extra_checks())
    return;
  discount_store(last_of_commas(expr));
  if (expr->kind != EXPR_ASSIGN && may_warn(WARN_UNUSED_VALUE) && !context.is_unevaluated)
    check_value(expr, start);
}

void check_left_of_comma(const Expr *left, Position comma) {
  left = last_of_commas(left);
  discount_store(left);
  if (is_idle(left) && !context.is_unevaluated)
    warning_at(WARN_UNUSED_VALUE, comma, "left-hand operand of comma expression has no effect");
}

// ---- Names ----

static bool is_excused(const Declaration *declaration) {
  const AttributeSet excuses = ATTRIBUTE_BIT(UNUSED) | ATTRIBUTE_BIT(USED) |
                               ATTRIBUTE_BIT(CLEANUP) | ATTRIBUTE_BIT(CONSTRUCTOR) |
                               ATTRIBUTE_BIT(DESTRUCTOR) | ATTRIBUTE_BIT(WEAKREF) |
                               ATTRIBUTE_BIT(ALIAS);
  const Type *type = declaration->type;
  if (!declaration->name || declaration->attributes & excuses)
    return true;
  if (type->typedef_name && has_attribute(type->typedef_name, ATTRIBUTE_UNUSED))
    return true;
  return (is_record(type) || type->kind == TYPE_ENUM) &&
         type->tag->attributes & ATTRIBUTE_BIT(UNUSED);
}

static void check_local(const Declaration *local) {
  bool is_variable = local->kind == DECLARED_VARIABLE;
  if ((is_variable ? local->reads : local->is_used) || is_excused(local))
    return;
  const char *name = spell_name(local->name);
  if (!is_variable)
    warning_at(WARN_UNUSED_LOCAL_TYPEDEFS, local->position,
               "typedef '%s' locally defined but not used", name);
  else if (local->is_parameter)
    warning_at(local->is_used ? WARN_UNUSED_BUT_SET_PARAMETER : WARN_UNUSED_PARAMETER,
               local->position,
               local->is_used ? "parameter '%s' set but not used" : "unused parameter '%s'", name);
  else
    warning_at(local->is_used ? WARN_UNUSED_BUT_SET_VARIABLE : WARN_UNUSED_VARIABLE,
               local->position,
               local->is_used ? "variable '%s' set but not used" : "unused variable '%s'", name);
}

void check_unused_locals(const Stmt *first) {
  for (const Stmt *stmt = first; stmt && !has_seen_error; stmt = stmt->next)
    if (stmt->kind == STMT_DECLARATION)
      check_local(stmt->declaration);
}

void check_unused_in_function(const FunctionBody *body) {
  if (has_seen_error || has_attribute(body->declaration, ATTRIBUTE_NAKED))
    return;
  for (const Label *label = body->labels; label; label = label->next)
    if (label->position && !label->first_use && !label->may_be_unused)
      warning_at(WARN_UNUSED_LABEL, label->position, "label '%s' defined but not used",
                 spell_name(label->name));
  for (uint32_t index = 0; index < body->parameter_count; index++)
    check_local(body->parameters[index]);
}

// ---- The file's own definitions ----

static Vector(Declaration *) statics;

void remember_static(Declaration *declaration) {
  vector_push(&statics, declaration);
}

static void check_static_function(const Declaration *function) {
  if (function->is_defined) {
    if (!function->reads && !function->is_inline)
      warning_at(WARN_UNUSED_FUNCTION, function->position, "'%s' defined but not used",
                 spell_name(function->name));
  } else if (!function->is_used) {
    warning_at(WARN_UNUSED_FUNCTION, function->position, "'%s' declared 'static' but never defined",
               spell_name(function->name));
  } else if (function->is_evaluated) {
    pedantic_at(WARN_ALWAYS, function->position, "'%s' used but never defined",
                spell_name(function->name));
  }
}

// A header's constants are there for whichever file wants them.
static void check_static_variable(const Declaration *variable) {
  unsigned qualifiers = variable->type->qualifiers;
  if (variable->is_used || qualifiers & QUALIFIER_VOLATILE || variable->is_constexpr)
    return;
  bool is_const = qualifiers & QUALIFIER_CONST;
  if (!is_const || warning_level(WARN_UNUSED_CONST_VARIABLE) == 2 ||
      stretch_at(variable->position)->file == main_source_file())
    warning_at(is_const ? WARN_UNUSED_CONST_VARIABLE : WARN_UNUSED_VARIABLE, variable->position,
               "'%s' defined but not used", spell_name(variable->name));
}

void check_unused_statics(void) {
  vector_each (each, &statics) {
    if (has_seen_error || is_excused(*each))
      continue;
    if ((*each)->kind == DECLARED_FUNCTION)
      check_static_function(*each);
    else
      check_static_variable(*each);
  }
}
