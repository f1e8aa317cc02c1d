// C17 6.5.3 to 6.5.17: the operators that compute a value from values.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

static const char *const spellings[] = {
    [EXPR_MULTIPLY] = "*",     [EXPR_DIVIDE] = "/",         [EXPR_REMAINDER] = "%",
    [EXPR_ADD] = "+",          [EXPR_SUBTRACT] = "-",       [EXPR_SHIFT_LEFT] = "<<",
    [EXPR_SHIFT_RIGHT] = ">>", [EXPR_BIT_AND] = "&",        [EXPR_BIT_XOR] = "^",
    [EXPR_BIT_OR] = "|",       [EXPR_LESS] = "<",           [EXPR_GREATER] = ">",
    [EXPR_LESS_EQUAL] = "<=",  [EXPR_GREATER_EQUAL] = ">=", [EXPR_EQUAL] = "==",
    [EXPR_NOT_EQUAL] = "!=",   [EXPR_AND] = "&&",           [EXPR_OR] = "||",
};

const char *spell_operator(ExprKind kind) {
  return spellings[kind];
}

// The helpers of make_binary return null if their rule does not cover the operands.
typedef struct {
  ExprKind kind;
  Expr *left, *right;
  Position position;
} Operation;

static Expr *finish(const Operation *operation, Type *type) {
  Expr *left = operation->left, *right = operation->right;
  Expr *result = fold(new_binary(operation->kind, type, left, right, operation->position));
  if (result->kind == EXPR_CONSTANT && operation->kind <= EXPR_SHIFT_LEFT)
    check_constant_arithmetic(operation->kind, left, right, result);
  return result;
}

static bool needs_integers(ExprKind kind) {
  return kind == EXPR_REMAINDER || (kind >= EXPR_SHIFT_LEFT && kind <= EXPR_BIT_OR);
}

// ---- Numbers ----

static Expr *shift(Operation *operation) {
  Expr *left = operation->left = promote(operation->left), *count = promote(operation->right);
  const char *direction = operation->kind == EXPR_SHIFT_LEFT ? "left" : "right";
  if (count->kind == EXPR_CONSTANT && !context.is_unevaluated) {
    if (is_negative_constant(count))
      warning_at(WARN_SHIFT_COUNT_NEGATIVE, operation->position, "%s shift count is negative",
                 direction);
    else if (count->constant.bits >= left->type->width)
      warning_at(WARN_SHIFT_COUNT_OVERFLOW, operation->position, "%s shift count >= width of type",
                 direction);
  }
  operation->right = count->type->size > 8 ? convert(count, BASIC_TYPE(LONG)) : count;
  Expr *result = finish(operation, left->type->unqualified);
  result->has_overflowed |=
      result->kind == EXPR_CONSTANT && count->constant.bits >= left->type->width;
  return result;
}

// A real operand beside a complex one stays real, so that no zero imaginary part joins in.
static Expr *convert_operand(Expr *operand, Type *type, ExprKind kind) {
  bool stays_real = is_complex(type) && !is_complex(operand->type) && !is_comparison(kind);
  return convert(operand, stays_real ? type->base : type);
}

static Expr *compute(Operation *operation) {
  ExprKind kind = operation->kind;
  Type *left = operation->left->type, *right = operation->right->type;
  if (needs_integers(kind) && !(is_integer(left) && is_integer(right)))
    return NULL;
  if (is_shift(kind))
    return shift(operation);
  Type *type = common_arithmetic_type(left, right);
  if (is_complex(type) && is_comparison(kind) && !is_equality(kind))
    return NULL;
  if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && is_integer_constant(operation->right) &&
      !operation->right->constant.bits && !context.is_unevaluated)
    warning_at(WARN_DIV_BY_ZERO, operation->position, "division by zero");
  bool is_widened = type->kind == TYPE_FLOAT16;
  type = is_widened ? BASIC_TYPE(FLOAT) : type;
  operation->left = convert_operand(operation->left, type, kind);
  operation->right = convert_operand(operation->right, type, kind);
  if (is_comparison(kind))
    return finish(operation, BASIC_TYPE(INT));
  return is_widened ? with_excess_precision(finish(operation, type)) : finish(operation, type);
}

// ---- Pointers ----

Expr *make_size_of(const Type *type, Position position) {
  if (!type->has_variable_size)
    return new_integer(SIZE_TYPE, type->size, position);
  Expr *length = type->length_variable ? new_reference(type->length_variable, position)
                                       : new_integer(SIZE_TYPE, type->length, position);
  return new_binary(EXPR_MULTIPLY, SIZE_TYPE, length, make_size_of(type->base, position), position);
}

static Expr *scale(Operation *operation, ExprKind kind, Type *type) {
  const Type *element = operation->left->type->base;
  Position position = operation->position;
  if (is_void(element) || is_function(element)) {
    if (!extension_depth)
      pedantic_at(WARN_POINTER_ARITH, position, "pointer %s used in arithmetic",
                  is_void(element) ? "of type 'void *'" : "to a function");
  } else if (!element->is_complete) {
    error_at(position,
             is_array(element) ? "invalid use of array with unspecified bounds%.0s"
                               : "invalid use of undefined type %s",
             quote_type(element));
    return new_error(position);
  }
  Expr *expr = new_binary(kind, type, operation->left, operation->right, position);
  expr->third = element->has_variable_size ? make_size_of(element, position) : NULL;
  return fold(expr);
}

static Expr *add_to_pointer(Operation *operation) {
  if (operation->kind == EXPR_ADD && is_pointer(operation->right->type))
    SWAP(operation->left, operation->right);
  Type *left = operation->left->type, *right = operation->right->type;
  if (is_pointer(left) && is_integer(right)) {
    operation->right = convert(operation->right, DIFFERENCE_TYPE);
    return scale(operation, operation->kind == EXPR_ADD ? EXPR_ADVANCE : EXPR_RETREAT,
                 left->unqualified);
  }
  if (operation->kind != EXPR_SUBTRACT || !is_pointer(left) || !is_pointer(right) ||
      !are_compatible_targets(left->base, right->base))
    return NULL;
  if (left->base->is_complete && !left->base->size && !left->base->has_variable_size)
    error_at(operation->position, "arithmetic on pointer to an empty aggregate");
  else if (left->base->is_complete && !right->base->is_complete)
    error_at(operation->position, "arithmetic on pointer to an incomplete type");
  return scale(operation, EXPR_DISTANCE, DIFFERENCE_TYPE);
}

static bool is_address(const Type *type) {
  return is_pointer(type) || type->kind == TYPE_NULLPTR;
}

static Expr *compare_pointers(Operation *operation) {
  Expr *pointer = operation->left, *other = operation->right;
  if (!is_pointer(pointer->type) && (is_pointer(other->type) || !is_address(pointer->type)))
    SWAP(pointer, other);
  Position position = operation->position;
  bool tests_equality = is_equality(operation->kind);
  if (is_pointer(other->type)) {
    const Type *a = pointer->type->base, *b = other->type->base;
    if (!are_compatible_targets(a, b) && !(tests_equality && (is_void(a) || is_void(b))))
      pedantic_at(WARN_ALWAYS, position, "comparison of distinct pointer types lacks a cast");
    else if (is_function(a) && !tests_equality)
      report_extension(position, "ISO C forbids ordered comparisons of pointers to functions");
    else if (is_function(a) != is_function(b) && !is_null_pointer_constant(pointer) &&
             !is_null_pointer_constant(other))
      report_extension(position, "ISO C forbids comparison of 'void *' with function pointer");
  } else if (other->type->kind == TYPE_NULLPTR || pointer->type->kind == TYPE_NULLPTR) {
    if (!tests_equality || (!is_address(other->type) && !is_null_pointer_constant(other)))
      return NULL;
  } else if (!is_integer(other->type)) {
    return NULL;
  } else if (!is_null_pointer_constant(other)) {
    pedantic_at(WARN_ALWAYS, position, "comparison between pointer and integer");
  } else if (!tests_equality) {
    report_extension(position, "ordered comparison of pointer with integer zero");
  } else if (*text_at(other->position) == '\'') {
    warning_at(WARN_POINTER_COMPARE, position,
               "comparison between pointer and zero character constant");
  }
  if (!is_address(other->type))
    *(other == operation->left ? &operation->left : &operation->right) =
        convert(other, pointer->type);
  return finish(operation, BASIC_TYPE(INT));
}

// ---- Vectors ----

// The vector of signed integers that a comparison of two such vectors yields.
static Type *mask_type(const Type *vector) {
  Type *mask = vector_of(integer_of_size(vector->base->size, false), vector->length);
  mask->is_opaque = true;
  return mask;
}

static Expr *splat(Expr *scalar, Type *vector, Position position) {
  Type *element = vector->base;
  if (!is_real(scalar->type) || (is_floating(scalar->type) && !is_floating(element)))
    return NULL;
  const Expr *written = strip_implicit(scalar);
  if (scalar->kind != EXPR_CONSTANT && !is_bit_field(written) &&
      written->type->size > element->size)
    error_at(position, "conversion of scalar %s to vector %s involves truncation",
             quote_type(scalar->type), quote_type(vector));
  Expr *expr = new_unary(EXPR_SPLAT, vector->unqualified, convert(scalar, element), position);
  expr->is_implicit = true;
  return expr;
}

static Expr *compute_with_vectors(Operation *operation) {
  ExprKind kind = operation->kind;
  Expr *left = operation->left, *right = operation->right;
  if (is_shift(kind) && is_integer(right->type) && is_integer(left->type->base)) {
    operation->right = convert(right, BASIC_TYPE(INT));
    return finish(operation, left->type->unqualified);
  }
  if (!is_vector(left->type))
    left = splat(left, right->type, operation->position);
  else if (!is_vector(right->type))
    right = splat(right, left->type, operation->position);
  if (!left || !right)
    return NULL;
  Type *a = left->type, *b = right->type;
  if (a->length != b->length || a->size != b->size ||
      is_floating(a->base) != is_floating(b->base) ||
      (needs_integers(kind) && is_floating(a->base)))
    return NULL;
  bool takes_second = !is_shift(kind) && (a->is_opaque || (b->is_unsigned && !a->is_unsigned));
  Type *type = (takes_second ? b : a)->unqualified;
  operation->left = convert(left, type);
  operation->right = convert(right, type);
  return finish(operation, is_comparison(kind) ? mask_type(type) : type);
}

// ---- Binary operators ----

static Expr *apply_rules(Operation *operation) {
  const Type *left = operation->left->type, *right = operation->right->type;
  if (is_arithmetic(left) && is_arithmetic(right))
    return compute(operation);
  if (is_vector(left) || is_vector(right))
    return compute_with_vectors(operation);
  if (!is_address(left) && !is_address(right))
    return NULL;
  if (is_comparison(operation->kind))
    return compare_pointers(operation);
  return operation->kind == EXPR_ADD || operation->kind == EXPR_SUBTRACT ? add_to_pointer(operation)
                                                                         : NULL;
}

Expr *make_binary(ExprKind kind, Expr *left, Expr *right, Position position) {
  bool is_logical = kind == EXPR_AND || kind == EXPR_OR;
  left = is_logical ? to_condition(left) : to_value(left);
  right = is_logical ? to_condition(right) : to_value(right);
  if (is_error(left->type) || is_error(right->type))
    return new_error(position);
  if (kind == EXPR_COMMA && right->hides_precision)
    return with_excess_precision(make_binary(kind, left, right->left, position));
  if (kind == EXPR_COMMA)
    return new_binary(kind, right->type->unqualified, left, right, position);
  Operation operation = {kind, left, right, position};
  Expr *result = is_logical ? finish(&operation, BASIC_TYPE(INT)) : apply_rules(&operation);
  if (result)
    return result;
  if (is_void(left->type) || is_void(right->type))
    return to_condition(is_void(left->type) ? left : right);
  error_at(position, "invalid operands to binary %s (have %s and %s)", spellings[kind],
           quote_type(left->type->unqualified), quote_type(right->type->unqualified));
  return new_error(position);
}

// ---- Unary operators ----

Expr *make_unary(ExprKind kind, Expr *operand, Position position) {
  Expr *value = to_value(operand);
  Type *type = value->type;
  if (is_error(type))
    return value;
  if (value->hides_precision) {
    Expr *wide = make_unary(kind, value->left, position);
    return is_floating(wide->type) ? with_excess_precision(wide) : wide;
  }
  if (kind == EXPR_NOT && is_scalar(type))
    return fold(new_unary(kind, BASIC_TYPE(INT), value, position));
  bool fits = kind == EXPR_COMPLEMENT ? is_integer(element_type(type)) || is_complex(type)
                                      : kind != EXPR_NOT && is_real(element_type(type));
  if (!fits) {
    error_at(position, "wrong type argument to %s",
             kind == EXPR_NOT          ? "unary exclamation mark"
             : kind == EXPR_COMPLEMENT ? "bit-complement"
             : kind == EXPR_NEGATE     ? "unary minus"
                                       : "unary plus");
    return new_error(position);
  }
  value = promote(value);
  if (kind == EXPR_ADD) // As a cast, which makes a number of a truth value.
    return is_integer(type)
               ? fold(new_unary(EXPR_CONVERT, value->type->unqualified, value, position))
               : to_rvalue(value);
  if (kind == EXPR_COMPLEMENT && is_complex(type))
    report_extension(position, "ISO C does not support '~' for complex conjugation");
  Expr *result = fold(new_unary(kind, value->type->unqualified, value, position));
  if (result->kind == EXPR_CONSTANT)
    check_constant_arithmetic(kind, value, value, result);
  return result;
}

// ---- The conditional operator ----

// The result may point at either target, so it promises only what both do.
static Type *merge_targets(Type *one, Type *other) {
  Type *merged = composite_type(one, other);
  if (one->is_noreturn == other->is_noreturn && one->may_alias == other->may_alias &&
      one->alignment == other->alignment)
    return merged;
  merged = variant_of(is_array(merged) ? merged : merged->unqualified);
  merged->is_noreturn = one->is_noreturn && other->is_noreturn;
  merged->may_alias = one->may_alias || other->may_alias;
  merged->alignment = MIN(one->alignment, other->alignment);
  return merged;
}

static Type *merge_pointers(const Expr *a, const Expr *b, Position position) {
  if (is_null_pointer_constant(a) || a->type->kind == TYPE_NULLPTR)
    return is_address(b->type) && (is_pointer(b->type) || !is_pointer(a->type)) ? b->type : a->type;
  if (is_null_pointer_constant(b) || b->type->kind == TYPE_NULLPTR)
    return a->type;
  if (!is_pointer(a->type) || !is_pointer(b->type)) {
    pedantic_at(WARN_ALWAYS, position, "pointer/integer type mismatch in conditional expression");
    return is_pointer(a->type) ? a->type : b->type;
  }
  Type *one = a->type->base, *other = b->type->base, *base = BASIC_TYPE(VOID);
  unsigned qualifiers = one->qualifiers | other->qualifiers;
  if (is_function(one) != is_function(other) && (is_void(one) || is_void(other)))
    report_extension(position,
                     "ISO C forbids conditional expr between 'void *' and function pointer");
  if (are_compatible_targets(one, other))
    base = merge_targets(one, other);
  else if (is_void(one) || is_void(other))
    qualifiers &= ~QUALIFIER_ATOMIC;
  else
    pedantic_at(WARN_ALWAYS, position, "pointer type mismatch in conditional expression");
  return pointer_to(with_qualifiers(base, qualifiers));
}

static Type *merge_arms(const Expr *if_true, const Expr *if_false, Position position) {
  Type *a = if_true->type, *b = if_false->type;
  if (is_arithmetic(a) && is_arithmetic(b))
    return common_arithmetic_type(a, b);
  if (is_void(a) || is_void(b)) {
    if (is_void(a) != is_void(b))
      report_extension(position, "ISO C forbids conditional expr with only one void side");
    return BASIC_TYPE(VOID);
  }
  if ((is_address(a) || is_integer(a)) && (is_address(b) || is_integer(b)))
    return merge_pointers(if_true, if_false, position);
  if (are_compatible_unqualified(a, b) ||
      (is_vector(a) && is_vector(b) && a->size == b->size && (a->is_opaque || b->is_opaque)))
    return a->is_opaque ? b : a;
  error_at(position, "type mismatch in conditional expression");
  return BASIC_TYPE(ERROR);
}

Expr *make_conditional(Expr *condition, Expr *if_true, Expr *if_false, Position position) {
  condition = to_condition(condition);
  if_true = to_value(if_true);
  if_false = to_value(if_false);
  if (is_error(condition->type) || is_error(if_true->type) || is_error(if_false->type))
    return new_error(position);
  Type *type = merge_arms(if_true, if_false, position)->unqualified;
  if (is_error(type))
    return new_error(position);
  if (type->kind == TYPE_FLOAT16 && (if_true->hides_precision || if_false->hides_precision))
    return with_excess_precision(
        make_conditional(condition, convert(if_true, BASIC_TYPE(FLOAT)), if_false, position));
  if_true = convert(if_true, type);
  if_false = convert(if_false, type);
  if (is_constant(condition)) {
    Expr *taken = is_nonzero_constant(condition) ? if_true : if_false;
    if (is_constant(taken)) {
      Expr *value = arena_copy(&tree_arena, taken, sizeof *taken);
      value->type = type;
      value->is_size = value->is_enumerator = false;
      value->written = EXPR_CONDITIONAL;
      value->is_loose |= condition->is_loose || !is_constant(if_true) || !is_constant(if_false) ||
                         is_pointer(type);
      return value;
    }
  }
  Expr *expr = new_binary(EXPR_CONDITIONAL, type, condition, if_true, position);
  expr->third = if_false;
  expr->colon = position;
  expr->has_effects |= if_false->has_effects;
  return expr;
}
