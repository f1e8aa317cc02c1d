// C17 6.5p2: a variable that is changed, and also used, with no sequence point between.
#include "cc1/front/warnings/checks.h"

// Every operator asks about its operands, so a bound on the depth keeps the cost linear.
enum { DEEPEST_SEARCH = 6 };

static bool has_one_operand(const Expr *expr) {
  return expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_MEMBER ||
         (expr->kind >= EXPR_CONVERT && expr->kind <= EXPR_NOT);
}

static bool has_unordered_operands(const Expr *expr) {
  return (expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_NOT_EQUAL) ||
         (expr->kind >= EXPR_ADVANCE && expr->kind <= EXPR_ASSIGN &&
          expr->kind != EXPR_CONDITIONAL);
}

static bool mentions(const Expr *expr, const Declaration *variable, int depth) {
  if (expr->kind == EXPR_NAME)
    return expr->declaration == variable;
  if (depth > DEEPEST_SEARCH)
    return false;
  if (has_unordered_operands(expr) && mentions(expr->right, variable, depth + 1))
    return true;
  return (has_unordered_operands(expr) || has_one_operand(expr) || is_store(expr)) &&
         mentions(expr->left, variable, depth + 1);
}

// A store in `expr` to a variable that `other` mentions.
static const Expr *find_clash(const Expr *expr, const Expr *other, int depth) {
  if (!expr->has_effects || depth > DEEPEST_SEARCH)
    return NULL;
  if (is_store(expr) && expr->left->kind == EXPR_NAME &&
      mentions(other, expr->left->declaration, 0))
    return expr;
  const Expr *clash =
      has_unordered_operands(expr) ? find_clash(expr->right, other, depth + 1) : NULL;
  if (clash || !(has_unordered_operands(expr) || has_one_operand(expr)))
    return clash;
  return find_clash(expr->left, other, depth + 1);
}

void check_unsequenced(const Expr *one, const Expr *other, Position position) {
  if (!may_warn(WARN_SEQUENCE_POINT) || context.is_unevaluated)
    return;
  const Expr *clash = find_clash(other, one, 0);
  clash = clash ? clash : find_clash(one, other, 0);
  if (clash)
    warning_at(WARN_SEQUENCE_POINT, one->kind == EXPR_NAME && position ? position : clash->position,
               "operation on '%s' may be undefined", spell_expression(clash->left));
}
