// Comparisons that mix signs or enums, or whose result is known beforehand.
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

// Any constant is on the right.
typedef struct {
  ExprKind kind;
  const Expr *left, *right;
  Position position;
  bool is_swapped;
} Comparison;

static const char *spell_truth(bool truth) {
  return truth ? "true" : "false";
}

// The result if the left operand is below (-1), equal to (0) or above (1) the right one.
static bool result_for(ExprKind kind, int order) {
  return kind == EXPR_LESS            ? order < 0
         : kind == EXPR_GREATER       ? order > 0
         : kind == EXPR_LESS_EQUAL    ? order <= 0
         : kind == EXPR_GREATER_EQUAL ? order >= 0
                                      : (order == 0) == (kind == EXPR_EQUAL);
}

static Comparison arrange(ExprKind kind, const Expr *left, const Expr *right, Position position) {
  if (left->kind != EXPR_CONSTANT)
    return (Comparison){kind, left, right, position};
  ExprKind mirrored = kind >= EXPR_EQUAL ? kind : EXPR_LESS + ((kind - EXPR_LESS) ^ 1);
  return (Comparison){mirrored, right, left, position, true};
}

static Position whole(const Comparison *comparison) {
  Expr node = {comparison->kind, .position = comparison->position};
  node.left = (Expr *)comparison->left;
  node.right = (Expr *)comparison->right;
  return span_of(&node);
}

// Macros are written for all cases, so what they spell need not be sensible in this one.
static bool is_written_out(Warning warning, const Comparison *comparison) {
  return would_warn(warning, comparison->position) && !may_be_in_macro(comparison->position) &&
         !may_be_in_macro(comparison->left->position);
}

// ---- Integers ----

static Type *operand_type(const Expr *operand) {
  return is_bit_field(is_store(operand) ? operand->left : operand) ? to_value((Expr *)operand)->type
                                                                   : operand->type;
}

// Whether every value from `least` to `most` compares alike with the constant.
static bool is_decided(const Comparison *comparison, Int128 least, Int128 most, bool *result) {
  Int128 value = (Int128)comparison->right->constant.bits;
  *result = result_for(comparison->kind, (least > value) - (least < value));
  return *result == result_for(comparison->kind, (most > value) - (most < value)) &&
         !(is_equality(comparison->kind) && value >= least && value <= most);
}

// The same for every value of the left operand's type. Negative ones may become large in `common`.
static bool is_decided_by_range(const Comparison *comparison, const Type *common, bool *result) {
  Extent extent = extent_of(comparison->left);
  if (comparison->right->kind != EXPR_CONSTANT || common->width > 64)
    return false;
  Int128 limit = (Int128)1 << (extent.width - !extent.is_unsigned);
  Int128 modulus = (Int128)1 << common->width;
  Expr constant = {.constant.bits = wrap_to(common, comparison->right->constant.bits)};
  Comparison converted = {comparison->kind, comparison->left, &constant};
  if (extent.is_unsigned || !common->is_unsigned)
    return is_decided(&converted, extent.is_unsigned ? 0 : -limit, limit - 1, result);
  bool if_negative;
  return is_decided(&converted, 0, limit - 1, result) &&
         is_decided(&converted, modulus - limit, modulus - 1, &if_negative) &&
         if_negative == *result;
}

bool has_known_truth(const Expr *truth) {
  truth = strip_implicit(truth);
  if (!is_comparison(truth->kind) || !is_integer(truth->left->type))
    return truth->kind == EXPR_CONSTANT;
  Comparison comparison = arrange(truth->kind, truth->left, truth->right, 0);
  comparison.left = strip_implicit(comparison.left);
  bool result;
  return comparison.right->kind == EXPR_CONSTANT && is_integer(comparison.left->type) &&
         (is_decided_by_range(&comparison, truth->left->type, &result) ||
          (is_truth_value(comparison.left) && is_decided(&comparison, 0, 1, &result)));
}

static void check_signs(const Comparison *comparison, const Type *common) {
  const Expr *left = comparison->left, *right = comparison->right;
  if (!common->is_unsigned || left->type->is_unsigned == right->type->is_unsigned)
    return;
  const Expr *with_sign = left->type->is_unsigned ? right : left;
  const Expr *without = with_sign == left ? right : left;
  bool result;
  if (is_never_negative(with_sign) || is_decided_by_range(comparison, common, &result))
    return;
  if (is_equality(comparison->kind)) {
    const Expr *value = fold_fully((Expr *)without, FOLD_INITIALIZER);
    if (is_integer_constant(value) && extent_holds((Extent){common->width, false}, value))
      return;
  }
  if (comparison->is_swapped)
    SWAP(left, right);
  warning_at(WARN_SIGN_COMPARE, comparison->position,
             "comparison of integer expressions of different signedness: %s and %s",
             quote_type(left->type->unqualified), quote_type(right->type->unqualified));
}

// GCC's folder rewrites these before it asks about their range.
static bool is_rewritten(const Expr *operand) {
  if (operand->kind == EXPR_ASSIGN)
    return operand->right->kind == EXPR_CONSTANT;
  return operand->kind >= EXPR_BIT_AND && operand->kind <= EXPR_BIT_OR &&
         (is_truth_value(operand->left) || is_truth_value(operand->right));
}

static void check_limits(const Comparison *comparison, const Type *common) {
  const Expr *left = comparison->left;
  bool result;
  if (strip_conversions(left)->type->kind == TYPE_ENUM || is_rewritten(left) ||
      (common->is_unsigned && !extent_of(left).is_unsigned && !is_equality(comparison->kind)) ||
      !is_decided_by_range(comparison, common, &result))
    return;
  if (common->is_unsigned && !comparison->right->constant.bits &&
      extent_of(left).width == common->width)
    warning_at(WARN_TYPE_LIMITS, comparison->position,
               "comparison of unsigned expression in '%s 0' is always %s", result ? ">=" : "<",
               spell_truth(result));
  else if (extent_of(left).width < common->width && !is_bit_field(strip_conversions(left)))
    warning_at(WARN_TYPE_LIMITS, comparison->position,
               "comparison is always %s due to limited range of data type", spell_truth(result));
}

static void check_masking(const Comparison *comparison) {
  const Expr *masked = comparison->left;
  if ((masked->kind != EXPR_BIT_AND && masked->kind != EXPR_BIT_OR) ||
      masked->right->kind != EXPR_CONSTANT || masked->has_effects ||
      (masked->left->kind == EXPR_CONVERT && masked->type->width > 32))
    return;
  Uint128 mask = masked->right->constant.bits;
  Uint128 value = wrap_to(masked->type, comparison->right->constant.bits);
  if ((masked->kind == EXPR_BIT_AND ? value & mask : value | mask) != value &&
      is_written_out(WARN_TAUTOLOGICAL_COMPARE, comparison) &&
      !may_be_in_macro(masked->right->position) && !may_be_in_macro(comparison->right->position))
    warning_at(WARN_TAUTOLOGICAL_COMPARE, comparison->position,
               "bitwise comparison always evaluates to %s",
               spell_truth(comparison->kind == EXPR_NOT_EQUAL));
}

static void check_against_constant(const Comparison *comparison, const Type *common) {
  bool result;
  if (!is_truth_value(comparison->left))
    check_limits(comparison, common);
  else if (is_decided(comparison, 0, 1, &result) && !common->is_unsigned &&
           !has_known_truth(comparison->left))
    warning_at(WARN_BOOL_COMPARE, comparison->position,
               "comparison of constant '%s' with boolean expression is always %s",
               spell_integer(comparison->right), spell_truth(result));
  if (is_equality(comparison->kind))
    check_masking(comparison);
}

static void check_integers(const Comparison *comparison) {
  const Expr *left = comparison->left, *right = comparison->right;
  const Type *one = written_type(left), *other = written_type(right);
  if (one->kind == TYPE_ENUM && other->kind == TYPE_ENUM && one->tag != other->tag)
    warning_at(WARN_ENUM_COMPARE, comparison->position, "comparison between %s and %s",
               quote_type(comparison->is_swapped ? other : one),
               quote_type(comparison->is_swapped ? one : other));
  if (context.is_unevaluated)
    return;
  const Type *common = common_arithmetic_type(operand_type(left), operand_type(right));
  check_signs(comparison, common);
  if (right->kind == EXPR_CONSTANT && left->kind != EXPR_CONSTANT &&
      (is_boolean(right->type) || !is_truth_value(right)))
    check_against_constant(comparison, common);
}

// ---- Pointers ----

// The object or function whose address this is, if that cannot be null.
static const Expr *addressed_object(const Expr *pointer) {
  const Expr *object = pointer->kind == EXPR_ADDRESS ? pointer->left
                       : is_scalar(pointer->type)    ? NULL
                                                     : pointer;
  if (!object || object->kind != EXPR_NAME)
    return object && object->kind == EXPR_MEMBER ? object : NULL;
  return may_be_missing(object->declaration) ? NULL : object;
}

static bool is_nonnull_parameter(const Expr *pointer) {
  const FunctionBody *body = context.function ? context.function->body : NULL;
  if (!body || pointer->kind != EXPR_NAME || !body->declaration->details ||
      pointer->declaration->is_assigned || pointer->declaration->is_addressed)
    return false;
  for (uint32_t index = 0; index < MIN(body->parameter_count, 64); index++)
    if (body->parameters[index] == pointer->declaration)
      return body->declaration->details->nonnull >> index & 1;
  return false;
}

// The kind EXPR_NOT stands for a use as a truth value.
static void check_null_test(const Comparison *comparison) {
  const Expr *object = addressed_object(comparison->left);
  if (is_pointer(comparison->left->type) && is_nonnull_parameter(comparison->left))
    warning_at(WARN_NONNULL_COMPARE, comparison->position,
               "'nonnull' argument '%s' compared to NULL", spell_expression(comparison->left));
  if (!object || !is_written_out(WARN_ADDRESS, comparison))
    return;
  if (comparison->kind == EXPR_NOT)
    warning_at(WARN_ADDRESS, comparison->position,
               "the address of '%s' will always evaluate as 'true'", spell_expression(object));
  else
    warning_at(WARN_ADDRESS, comparison->position,
               "the comparison will always evaluate as '%s' for the address of '%s' will never be "
               "NULL",
               spell_truth(comparison->kind == EXPR_NOT_EQUAL), spell_expression(object));
}

static void check_pointers(const Comparison *comparison) {
  const Expr *left = comparison->left, *right = comparison->right;
  if (is_null_pointer_constant(right)) {
    if (is_equality(comparison->kind))
      check_null_test(comparison);
  } else if (left->kind == EXPR_STRING || right->kind == EXPR_STRING) {
    warning_at(WARN_ADDRESS, comparison->position,
               "comparison with string literal results in unspecified behavior");
  } else if (is_array(left->type) && is_array(right->type)) {
    warning_at(WARN_ARRAY_COMPARE, whole(comparison), "comparison between two arrays");
  }
}

// ---- Any ----

// `table[1] == table[ONE]` is no slip.
static bool has_subscript(const Expr *lvalue) {
  while (lvalue->kind == EXPR_MEMBER)
    lvalue = lvalue->left;
  return lvalue->kind != EXPR_NAME &&
         (lvalue->kind != EXPR_DEREFERENCE || lvalue->left->kind != EXPR_NAME);
}

void check_comparison(ExprKind kind, const Expr *left, const Expr *right, Position position) {
  if (!right) {
    check_null_test(&(Comparison){kind, left, NULL, position});
    return;
  }
  Comparison comparison = arrange(kind, left, right, position);
  if (is_floating(left->type) || is_floating(right->type)) {
    if (is_equality(kind))
      warning_at(WARN_FLOAT_EQUAL, position,
                 "comparing floating-point with '==' or '!=' is unsafe");
    return;
  }
  if (is_integer(left->type) && is_integer(right->type))
    check_integers(&comparison);
  else if (!is_vector(left->type) && !is_complex(left->type))
    check_pointers(&comparison);
  if (left->kind == right->kind && is_scalar(left->type) && !is_complex(left->type) &&
      !left->type->qualifiers && !has_subscript(left) && are_same_expression(left, right) &&
      is_written_out(WARN_TAUTOLOGICAL_COMPARE, &comparison) && !may_be_in_macro(right->position))
    warning_at(WARN_TAUTOLOGICAL_COMPARE, position, "self-comparison always evaluates to %s",
               spell_truth(result_for(kind, 0)));
}
