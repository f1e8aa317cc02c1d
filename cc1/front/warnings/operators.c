// Operators that probably do not group, or do not compute, as their author meant.
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

// ---- Precedence ----

static ExprKind bare_operator(const Expr *operand) {
  if (operand->is_parenthesized)
    return EXPR_ERROR;
  return operand->kind == EXPR_NOT ? EXPR_NOT : operand->written;
}

// What to put parentheses around when `inner` is a bare operand of `outer`; null if it is clear.
static const char *find_surprise(ExprKind outer, ExprKind inner) {
  bool is_sum = inner == EXPR_ADD || inner == EXPR_SUBTRACT;
  bool is_bitwise = outer >= EXPR_BIT_AND && outer <= EXPR_BIT_OR;
  if (is_sum && is_shift(outer))
    return format_string("'%s' inside", spell_operator(inner));
  if (outer == EXPR_OR && inner == EXPR_AND)
    return "'&&' within";
  if (is_comparison(inner) && (is_bitwise || is_equality(outer)))
    return "comparison in operand of";
  if (is_sum && outer == EXPR_BIT_AND)
    return format_string("'%s' in operand of", spell_operator(inner));
  if (is_bitwise && (is_sum || (inner >= EXPR_BIT_AND && inner < outer)))
    return "arithmetic in operand of";
  return NULL;
}

static bool check_grouping(ExprKind kind, const Expr *operand, Position outer) {
  ExprKind inner = bare_operator(operand);
  const char *surprise = inner ? find_surprise(kind, inner) : NULL;
  if (surprise)
    return warning_at(WARN_PARENTHESES, is_constant(operand) ? outer : span_of(operand),
                      "suggest parentheses around %s '%s'", surprise, spell_operator(kind));
  return is_comparison(kind) && is_comparison(inner) && is_integer(operand->type) &&
         warning_at(WARN_PARENTHESES, span_of(operand),
                    "comparisons like 'X<=Y<=Z' do not have their mathematical meaning");
}

static void check_leading_not(ExprKind kind, const Expr *left, const Expr *right,
                              Position position) {
  if (is_truth_value(right))
    return;
  if (kind == EXPR_BIT_AND || kind == EXPR_BIT_OR) {
    const char *sign = spell_operator(kind);
    warning_at(WARN_PARENTHESES, span_of(left),
               "suggest parentheses around operand of '!' or change '%s' to '%s%s' or '!' to '~'",
               sign, sign, sign);
  } else if (is_comparison(kind) && !is_truth_value(left->left) &&
             !(kind >= EXPR_EQUAL && is_integer_constant(right) && !right->constant.bits) &&
             !(right->kind >= EXPR_BIT_AND && right->kind <= EXPR_BIT_OR)) {
    warning_at(WARN_LOGICAL_NOT_PARENTHESES, position,
               "logical not is only applied to the left hand side of comparison");
  }
}

// ---- Counting elements ----

static void check_size_division(const Expr *left, const Expr *right, Position position) {
  const Type *whole = left->source_type, *part = right->source_type;
  if (is_pointer(whole) && !is_pointer(part) && are_compatible_unqualified(whole->base, part)) {
    warning_at(WARN_SIZEOF_POINTER_DIV, position,
               "division 'sizeof (%s) / sizeof (%s)' does not compute the number of array elements",
               spell_type(whole), spell_type(part));
  } else if (is_array(whole) && !is_array(whole->base) && !is_character(whole->base) &&
             whole->base->size != part->size && !right->is_parenthesized) {
    warning_at(WARN_SIZEOF_ARRAY_DIV, position,
               "expression does not compute the number of elements in this array; element type is "
               "%s, not %s",
               quote_type(whole->base), quote_type(part));
  }
}

static bool is_size(const Expr *expr) {
  return expr->kind == EXPR_CONSTANT && expr->is_size;
}

// ---- Truth ----

static bool is_zero_or_one(const Expr *expr) {
  return expr->constant.bits <= 1;
}

static const char *find_arithmetic_as_truth(const Expr *expr) {
  if (expr->kind == EXPR_MULTIPLY && expr->written == EXPR_MULTIPLY)
    return "'*' in boolean context, suggest '&&' instead";
  if (expr->kind == EXPR_SHIFT_LEFT && !expr->type->is_unsigned)
    return "'<<' in boolean context, did you mean '<'?";
  if (expr->kind != EXPR_CONDITIONAL || !is_integer_constant(expr->right) ||
      !is_integer_constant(expr->third) ||
      (is_zero_or_one(expr->right) && is_zero_or_one(expr->third)))
    return NULL;
  return expr->right->constant.bits && expr->third->constant.bits
             ? "'?:' using integer constants in boolean context, the expression will always "
               "evaluate to 'true'"
             : "'?:' using integer constants in boolean context";
}

void check_truth_value(const Expr *expr, Position position) {
  if (is_comparison(expr->kind) || context.is_unevaluated)
    return;
  if (expr->kind == EXPR_ASSIGN && !expr->is_parenthesized) {
    warning_at(WARN_PARENTHESES, position,
               "suggest parentheses around assignment used as truth value");
  } else if (expr->kind == EXPR_NAME || expr->kind == EXPR_ADDRESS) {
    check_comparison(EXPR_NOT, expr, NULL, position);
  } else if (expr->kind >= EXPR_MULTIPLY) {
    const char *complaint = find_arithmetic_as_truth(expr);
    if (complaint && would_warn(WARN_INT_IN_BOOL_CONTEXT, expr->position) &&
        !may_be_from_macro_body(expr->position))
      warning_at(WARN_INT_IN_BOOL_CONTEXT, span_of(expr), "%s", complaint);
  }
}

void check_complement(const Expr *operand, Position position) {
  if (is_truth_value(operand) && !has_known_truth(operand) &&
      warning_at(WARN_BOOL_OPERATION, position, "'~' on a boolean expression"))
    note_at(with_fix(position, "!"), "did you mean to use logical not?");
}

// ---- The operators ----

void check_binary(ExprKind kind, const Expr *left, const Expr *right, const Expr *result) {
  Position position = result->position;
  if (is_error(result->type))
    return;
  if (kind >= EXPR_SHIFT_LEFT && may_warn(WARN_PARENTHESES) &&
      !check_grouping(kind, left, position))
    check_grouping(kind, right, position);
  if (bare_operator(left) == EXPR_NOT)
    check_leading_not(kind, left, right, position);
  if (kind == EXPR_AND || kind == EXPR_OR) {
    check_truth_value(left, left->position);
    check_truth_value(right, position);
    return;
  }
  if (result->has_effects)
    check_unsequenced(left, right, position);
  if (is_comparison(kind))
    check_comparison(kind, left, right, position);
  else if (kind == EXPR_DIVIDE && is_size(left) && is_size(right))
    check_size_division(left, right, position);
  else if (kind == EXPR_SHIFT_LEFT && is_integer_constant(left) && is_negative_constant(left) &&
           !context.is_unevaluated && !language.wraps && language.dialect.standard >= STANDARD_C99)
    warning_at(WARN_SHIFT_NEGATIVE_VALUE, position, "left shift of negative value");
  else
    check_operand_conversions(kind, left, right, position);
}

void check_arms(const Expr *if_true, const Expr *if_false, const Expr *result) {
  if (!is_integer(result->type) || !result->type->is_unsigned || context.is_unevaluated ||
      result->kind != EXPR_CONDITIONAL || is_constant(result->left))
    return;
  const Expr *is_signed = if_true->type->is_unsigned ? if_false : if_true;
  const Expr *other = is_signed == if_true ? if_false : if_true;
  if (!is_never_negative(is_signed))
    warning_at(WARN_SIGN_COMPARE, span_of(is_signed),
               "operand of '?:' changes signedness from %s to %s due to unsignedness of other "
               "operand",
               quote_type(is_signed->type->unqualified), quote_type(other->type->unqualified));
}

void check_subscript(const Expr *index, Position position) {
  if (index->type->kind == TYPE_CHAR && index->kind != EXPR_CONSTANT)
    warning_at(WARN_CHAR_SUBSCRIPTS, position, "array subscript has type 'char'");
}

// ---- Constants ----

static void check_constant_shift(const Expr *left, const Expr *count, Position position) {
  unsigned width = left->type->width;
  if (is_negative_constant(left) || !left->constant.bits || count->constant.bits >= width ||
      language.wraps || language.dialect.standard < STANDARD_C99)
    return;
  unsigned needed = floor_log2(left->constant.bits) + 2 + count->constant.bits;
  if (needed > width + (warning_level(WARN_SHIFT_OVERFLOW) < 2)) // 1 << 31 is everywhere.
    warning_at(WARN_SHIFT_OVERFLOW, position,
               "result of '%s << %s' requires %u bits to represent, but %s only has %u bits",
               spell_integer(left), spell_integer(count), needed, quote_type(left->type), width);
}

void check_constant_arithmetic(ExprKind kind, const Expr *left, const Expr *right,
                               const Expr *result) {
  const Type *type = result->type;
  if (!is_integer(type) || type->is_unsigned || type->width > 64 || context.is_unevaluated)
    return;
  if (kind == EXPR_SHIFT_LEFT)
    check_constant_shift(left, right, result->position);
  else if (result->has_overflowed && !left->has_overflowed && !right->has_overflowed)
    warning_at(WARN_OVERFLOW, result->position,
               "integer overflow in expression of type %s results in '%s'", quote_type(type),
               spell_integer(result));
}
