// What values an integer expression can have, as far as GCC's front end sees that.
#include "cc1/front/warnings/checks.h"

// ---- Widths and signs ----

Extent extent_of(const Expr *integer) {
  if (integer->kind == EXPR_SHARED)
    return extent_of(integer->left);
  if (is_bit_field(integer))
    return (Extent){integer->member->bit_width, integer->type->is_unsigned};
  Extent outer = extent_of_type(integer->type);
  if (integer->kind != EXPR_CONVERT || !is_integer(integer->left->type))
    return outer;
  Extent inner = extent_of(integer->left);
  return inner.width < outer.width && (inner.is_unsigned || !outer.is_unsigned) ? inner : outer;
}

bool extent_holds(Extent extent, const Expr *constant) {
  Uint128 bits = constant->constant.bits;
  if (is_negative_constant(constant))
    return !extent.is_unsigned && !(~bits >> (extent.width - 1));
  return extent.width - !extent.is_unsigned >= 128 ||
         !(bits >> (extent.width - !extent.is_unsigned));
}

static bool has_clear_sign(const Expr *expr, int depth);

static bool have_clear_signs(const Expr *a, const Expr *b, int depth) {
  return has_clear_sign(a, depth) && has_clear_sign(b, depth);
}

// GCC sees an absolute value in `a < 0 ? -a : a`, and a maximum in `a > b ? a : b`.
static bool is_clear_choice(const Expr *choice, int depth) {
  const Expr *test = choice->left, *yes = choice->right, *no = choice->third;
  if (is_constant(test))
    return has_clear_sign(is_nonzero_constant(test) ? yes : no, depth);
  if (test->kind < EXPR_LESS || test->kind > EXPR_GREATER_EQUAL)
    return have_clear_signs(yes, no, depth);
  if ((yes->kind == EXPR_NEGATE && are_same_expression(yes->left, no)) ||
      (no->kind == EXPR_NEGATE && are_same_expression(no->left, yes)))
    return true;
  bool left_is_larger = test->kind == EXPR_GREATER || test->kind == EXPR_GREATER_EQUAL;
  bool is_maximum = are_same_expression(yes, left_is_larger ? test->left : test->right) &&
                    are_same_expression(no, left_is_larger ? test->right : test->left);
  return is_maximum ? has_clear_sign(yes, depth) || has_clear_sign(no, depth)
                    : have_clear_signs(yes, no, depth);
}

static bool has_clear_sign(const Expr *expr, int depth) {
  if (!is_integer(expr->type))
    return false;
  if (depth++ > DEEPEST_LOOK || extent_of(expr).is_unsigned || is_truth_value(expr))
    return true;
  switch (expr->kind) {
  case EXPR_CONSTANT:
    return !is_negative_constant(expr);
  case EXPR_CONVERT:
    return is_integer(expr->left->type) && !expr->left->type->is_unsigned &&
           expr->left->type->width <= expr->type->width && has_clear_sign(expr->left, depth);
  case EXPR_COMPLEMENT:
    return expr->left->kind == EXPR_COMPLEMENT && has_clear_sign(expr->left->left, depth);
  case EXPR_SUBTRACT:
    return are_same_expression(expr->left, expr->right);
  case EXPR_BIT_AND:
    return has_clear_sign(expr->right, depth) || has_clear_sign(expr->left, depth);
  case EXPR_ADD:
  case EXPR_MULTIPLY ... EXPR_DIVIDE:
  case EXPR_BIT_XOR ... EXPR_BIT_OR:
    return have_clear_signs(expr->right, expr->left, depth) ||
           (expr->kind == EXPR_BIT_XOR && are_same_expression(expr->left, expr->right));
  case EXPR_REMAINDER:
  case EXPR_SHIFT_RIGHT:
  case EXPR_SHARED:
    return has_clear_sign(expr->left, depth);
  case EXPR_CONDITIONAL:
    return is_clear_choice(expr, depth);
  case EXPR_ASSIGN ... EXPR_UPDATE: { // GCC narrows a mask or a constant before it looks.
    const Expr *stored = strip_conversions(expr->right);
    bool is_narrowed = stored->kind == EXPR_BIT_AND || stored->kind == EXPR_COMMA;
    return has_clear_sign(is_narrowed ? stored : expr->right, depth);
  }
  case EXPR_COMMA:
  case EXPR_LET:
    return has_clear_sign(expr->right, depth);
  case EXPR_NAME: {
    const Expr *value = fold_fully((Expr *)expr, FOLD_INITIALIZER);
    return value->kind == EXPR_CONSTANT && !is_negative_constant(value);
  }
  default:
    return expr->kind == EXPR_BUILTIN || (expr->written == EXPR_CALL && expr->kind != EXPR_CALL);
  }
}

bool is_never_negative(const Expr *expr) {
  return has_clear_sign(expr, 0);
}

// ---- Narrowing ----

static bool is_bitwise(const Expr *value) {
  return value->kind >= EXPR_BIT_AND && value->kind <= EXPR_BIT_OR;
}

// The most that a mask, or a choice among constants, lets through; UINT64_MAX for anything else.
static uint64_t find_bound(const Expr *value, int depth) {
  if (value->kind == EXPR_CONSTANT)
    return is_negative_constant(value) ? UINT64_MAX : MIN(value->constant.bits, UINT64_MAX);
  if (depth++ > DEEPEST_LOOK)
    return UINT64_MAX;
  bool is_by_constant = value->kind >= EXPR_MULTIPLY && value->kind <= EXPR_BIT_OR &&
                        value->right->kind == EXPR_CONSTANT;
  uint64_t left, right = is_by_constant ? find_bound(value->right, depth) : UINT64_MAX;
  switch (value->kind) {
  case EXPR_CONVERT:
    return is_integer(value->left->type) && value->type->width >= value->left->type->width
               ? find_bound(value->left, depth)
               : UINT64_MAX;
  case EXPR_BIT_AND:
    return is_by_constant                       ? right
           : value->left->kind == EXPR_CONSTANT ? find_bound(value->left, depth)
                                                : UINT64_MAX;
  case EXPR_REMAINDER:
    return is_power_of_two(right) && is_never_negative(value->left) ? right - 1 : UINT64_MAX;
  case EXPR_SHIFT_LEFT ... EXPR_SHIFT_RIGHT:
    left = right < 32 ? find_bound(value->left, depth) : UINT64_MAX;
    return left > UINT32_MAX                ? UINT64_MAX
           : value->kind == EXPR_SHIFT_LEFT ? left << right
                                            : left >> right;
  case EXPR_ADD: // Adding a truth value to a constant is such a choice.
    if (is_by_constant ? !is_truth_value(value->left)
                       : value->left->kind != EXPR_CONSTANT || !is_truth_value(value->right))
      return UINT64_MAX;
    return MIN(find_bound(is_by_constant ? value->right : value->left, depth), UINT64_MAX - 1) + 1;
  case EXPR_CONDITIONAL:
    left = find_bound(value->third, depth);
    right = find_bound(value->right, depth);
    return MAX(left, right);
  default:
    return UINT64_MAX;
  }
}

static bool is_masked(const Expr *value, Extent target) {
  uint64_t bound = find_bound(value, 0);
  return bound != UINT64_MAX && extent_holds(target, new_integer(SIZE_TYPE, bound, 0));
}

// These operators cannot leave the range of narrow operands.
static Extent narrowest_extent(const Expr *value, int depth) {
  while (value->kind == EXPR_CONVERT && is_integer(value->left->type) &&
         value->left->type->width == value->type->width &&
         value->left->type->is_unsigned == value->type->is_unsigned)
    value = value->left;
  bool is_division = value->kind == EXPR_DIVIDE || value->kind == EXPR_REMAINDER;
  if (depth++ > DEEPEST_LOOK ||
      !(is_bitwise(value) || is_division || value->kind == EXPR_SHIFT_RIGHT))
    return extent_of(value);
  Extent left = narrowest_extent(value->left, depth);
  if (value->kind == EXPR_SHIFT_RIGHT ||
      (value->right->kind == EXPR_CONSTANT && extent_holds(left, value->right)))
    return left;
  Extent right = narrowest_extent(value->right, depth);
  if (value->left->kind == EXPR_CONSTANT && extent_holds(right, value->left))
    return right;
  return left.is_unsigned == right.is_unsigned
             ? (Extent){MAX(left.width, right.width), left.is_unsigned}
             : extent_of(value);
}

static Risk risk_of_range(const Expr *value, Extent target) {
  if (value->kind == EXPR_CONSTANT)
    return extent_holds(target, value)                                        ? KEEPS_VALUE
           : extent_holds((Extent){target.width, !target.is_unsigned}, value) ? MAY_CHANGE_SIGN
                                                                              : MAY_LOSE_BITS;
  if (is_masked(value, target))
    return KEEPS_VALUE;
  while (value->kind == EXPR_CONVERT && is_integer(value->left->type) &&
         value->left->type->width < value->type->width && target.width < value->type->width)
    value = value->left; // Whatever the widening adds is cut off again.
  Extent source = narrowest_extent(value, 0);
  if (source.width > target.width)
    return MAY_LOSE_BITS;
  bool may_flip =
      source.is_unsigned ? !target.is_unsigned && source.width == target.width : target.is_unsigned;
  return may_flip ? MAY_CHANGE_SIGN : KEEPS_VALUE;
}

// One step of arithmetic on values that fit is let pass, or `c = c + 1` could not be written.
static bool has_risky_operand(const Expr *value, Extent target) {
  ExprKind kind = value->kind;
  if (kind == EXPR_NEGATE || kind == EXPR_COMPLEMENT || is_shift(kind))
    return risk_of_range(value->left, target);
  if (kind < EXPR_MULTIPLY || kind > EXPR_SUBTRACT)
    return true;
  bool adds_negative =
      kind == EXPR_ADD && value->right->kind == EXPR_CONSTANT && is_negative_constant(value->right);
  return risk_of_range(value->left, target) ||
         (!adds_negative && risk_of_range(value->right, target));
}

static Risk risk_within(const Expr *value, Extent target, int depth) {
  while (value->kind == EXPR_COMMA)
    value = value->right;
  if (!is_integer(value->type) || depth++ > DEEPEST_LOOK || is_truth_value(value) ||
      is_masked(value, target))
    return KEEPS_VALUE;
  if (value->kind == EXPR_CONDITIONAL && is_constant(value->left))
    return risk_within(is_nonzero_constant(value->left) ? value->right : value->third, target,
                       depth);
  if (value->kind == EXPR_CONDITIONAL || is_bitwise(value)) {
    Risk one = risk_within(is_bitwise(value) ? value->left : value->third, target, depth);
    Risk other = risk_within(value->right, target, depth);
    return is_bitwise(value) && !risk_of_range(value, target) ? KEEPS_VALUE : MAX(one, other);
  }
  Risk risk = risk_of_range(value, target);
  return risk && has_risky_operand(value, target) ? risk : KEEPS_VALUE;
}

Risk find_risk(const Expr *value, Extent target) {
  return risk_within(value, target, 0);
}
