// Computes one operation on constants, through the folder that the optimiser also uses.
#include "cc1/code_options.h"
#include "cc1/front/machine.h"
#include "cc1/front/semantics.h"

static Constant ir_constant(const Expr *constant) {
  return is_floating(constant->type)
             ? constant->constant
             : integer_constant(scalar_ir_type(constant->type), constant->constant.bits);
}

static Expr *from_ir_constant(Type *type, Constant constant, Position position) {
  return is_floating(type) ? new_real(type, constant.real, position)
                           : new_integer(type, constant.bits, position);
}

bool is_nonzero_constant(const Expr *constant) {
  if (constant->kind == EXPR_COMPLEX)
    return is_nonzero_constant(constant->left) || is_nonzero_constant(constant->right);
  return is_floating(constant->type) ? constant->constant.real != 0 : constant->constant.bits != 0;
}

static Expr *convert_scalar(const Expr *value, Type *type, Position position) {
  Type *from = value->type;
  if (!is_floating(from) && !is_floating(type) && !is_pointer(from))
    return new_integer(type, value->constant.bits, position);
  Constant result = ir_constant(value);
  if (scalar_ir_type(from) != scalar_ir_type(type))
    result = fold_conversion(conversion_opcode(from, type), scalar_ir_type(from),
                             scalar_ir_type(type), result);
  return from_ir_constant(type, result, position);
}

static Expr *apply_to_scalars(ExprKind kind, const Expr *left, const Expr *right) {
  if (!left || !right)
    return NULL;
  Type *type = left->type->unqualified;
  IrType ir_type = scalar_ir_type(type);
  Constant a = ir_constant(left), b = ir_constant(right), result;
  if (is_comparison(kind))
    return new_integer(BASIC_TYPE(INT), fold_comparison(condition_for(kind, type), ir_type, a, b),
                       left->position);
  if ((is_shift(kind)) && is_negative_constant(right))
    return NULL;
  bool is_unary = kind < EXPR_MULTIPLY;
  if (is_unary ? !fold_unary(opcode_for(kind, type), ir_type, a, &result)
               : !fold_binary(opcode_for(kind, type), ir_type, a, b, &result))
    return NULL;
  return from_ir_constant(type, result, left->position);
}

// ---- Complex numbers ----

typedef struct {
  const Expr *real, *imaginary;
} Pair;

static Pair parts_of(const Expr *value) {
  if (value->kind == EXPR_COMPLEX)
    return (Pair){value->left, value->right};
  return (Pair){value, new_expr(EXPR_CONSTANT, value->type, value->position)};
}

static Expr *join(Type *type, const Expr *real, const Expr *imaginary) {
  if (!real || !imaginary)
    return NULL;
  return new_binary(EXPR_COMPLEX, type, convert_scalar(real, type->base, real->position),
                    convert_scalar(imaginary, type->base, real->position), real->position);
}

// a * b OPERATION c * d
static Expr *combine_products(ExprKind operation, const Expr *a, const Expr *b, const Expr *c,
                              const Expr *d) {
  return apply_to_scalars(operation, apply_to_scalars(EXPR_MULTIPLY, a, b),
                          apply_to_scalars(EXPR_MULTIPLY, c, d));
}

// Products are formed in the widest type, where they neither overflow nor lose much.
static Pair widen(Pair pair) {
  if (!is_floating(pair.real->type))
    return pair;
  return (Pair){convert_scalar(pair.real, BASIC_TYPE(FLOAT128), pair.real->position),
                convert_scalar(pair.imaginary, BASIC_TYPE(FLOAT128), pair.real->position)};
}

// The compiler's own operators know what infinities and extreme values give (C17 G.5.1).
static Expr *compute_extreme(ExprKind kind, Type *type, Pair x, Pair y) {
  __auto_type a = __builtin_complex(x.real->constant.real, x.imaginary->constant.real);
  __auto_type b = __builtin_complex(y.real->constant.real, y.imaginary->constant.real);
  __auto_type result = kind == EXPR_MULTIPLY ? a * b : a / b;
  return join(type, new_real(BASIC_TYPE(FLOAT128), __real__ result, x.real->position),
              new_real(BASIC_TYPE(FLOAT128), __imag__ result, x.real->position));
}

// Whether a product of two such parts could leave the range of the widest type.
static bool is_extreme(const Expr *part) {
  if (!is_floating(part->type))
    return false;
  _Float128 size = MAX(part->constant.real, -part->constant.real);
  return size > 0x1p8000L || (size && size < 0x1p-8000L);
}

static Expr *multiply_or_divide(ExprKind kind, Type *type, Pair x, Pair y) {
  x = widen(x);
  y = widen(y);
  if (is_extreme(x.real) || is_extreme(x.imaginary) || is_extreme(y.real) ||
      is_extreme(y.imaginary))
    return compute_extreme(kind, type, x, y);
  if (kind == EXPR_MULTIPLY)
    return join(type, combine_products(EXPR_SUBTRACT, x.real, y.real, x.imaginary, y.imaginary),
                combine_products(EXPR_ADD, x.real, y.imaginary, x.imaginary, y.real));
  Expr *norm = combine_products(EXPR_ADD, y.real, y.real, y.imaginary, y.imaginary);
  if (is_floating(norm->type) && !is_nonzero_constant(norm))
    return compute_extreme(kind, type, x, y);
  Expr *real = combine_products(EXPR_ADD, x.real, y.real, x.imaginary, y.imaginary);
  Expr *imaginary = combine_products(EXPR_SUBTRACT, x.imaginary, y.real, x.real, y.imaginary);
  return join(type, apply_to_scalars(EXPR_DIVIDE, real, norm),
              apply_to_scalars(EXPR_DIVIDE, imaginary, norm));
}

// A real operand has no imaginary part: adding a zero in its place would lose the sign of -0.
static Expr *add_real(ExprKind kind, Type *type, const Expr *left, const Expr *right) {
  const Expr *imaginary = (is_complex(left->type) ? left : right)->right;
  if (kind == EXPR_SUBTRACT && is_complex(right->type))
    imaginary = apply_to_scalars(EXPR_NEGATE, imaginary, imaginary);
  return join(type, apply_to_scalars(kind, parts_of(left).real, parts_of(right).real), imaginary);
}

static Expr *apply_to_complex(const Expr *operation, const Expr *left, const Expr *right) {
  ExprKind kind = operation->kind;
  Type *type = operation->type;
  Pair x = parts_of(left), y = parts_of(right);
  if (is_comparison(kind)) {
    bool is_equal = apply_to_scalars(EXPR_EQUAL, x.real, y.real)->constant.bits &&
                    apply_to_scalars(EXPR_EQUAL, x.imaginary, y.imaginary)->constant.bits;
    return new_integer(type, is_equal == (kind == EXPR_EQUAL), operation->position);
  }
  if (kind == EXPR_COMPLEMENT)
    return join(type, x.real, apply_to_scalars(EXPR_NEGATE, x.imaginary, x.imaginary));
  if (kind == EXPR_MULTIPLY && !is_complex(left->type))
    x.imaginary = x.real;
  else if ((kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE) && !is_complex(right->type))
    y.imaginary = y.real;
  else if (kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE)
    return multiply_or_divide(kind, type, x, y);
  else if (!is_complex(left->type) || !is_complex(right->type))
    return add_real(kind, type, left, right);
  return join(type, apply_to_scalars(kind, x.real, y.real),
              apply_to_scalars(kind, x.imaginary, y.imaginary));
}

// ---- Any operation ----

static Expr *convert_constant(const Expr *value, Type *type, Position position) {
  if (!is_scalar(type))
    return NULL;
  if (is_boolean(type))
    return new_integer(type, is_nonzero_constant(value), position);
  if (!is_complex(type))
    return convert_scalar(value->kind == EXPR_COMPLEX ? value->left : value, type, position);
  Pair parts = parts_of(value);
  return join(type, parts.real, parts.imaginary);
}

static Expr *move_pointer(const Expr *operation, const Expr *left, const Expr *right) {
  int64_t size = (int64_t)left->type->base->size;
  Uint128 a = left->constant.bits, b = right->constant.bits;
  if (operation->third || (operation->kind == EXPR_DISTANCE && !size))
    return NULL;
  Uint128 result = operation->kind == EXPR_ADVANCE   ? a + b * size
                   : operation->kind == EXPR_RETREAT ? a - b * size
                                                     : (Uint128)((int64_t)(a - b) / size);
  return new_integer(operation->type, result, operation->position);
}

Expr *fold_operation(const Expr *operation, const Expr *left, const Expr *right) {
  Type *type = operation->type;
  Position position = operation->position;
  switch (operation->kind) {
  case EXPR_CONVERT:
    return convert_constant(left, type, position);
  case EXPR_NOT:
    return new_integer(type, !is_nonzero_constant(left), position);
  case EXPR_AND:
    return new_integer(type, is_nonzero_constant(left) && is_nonzero_constant(right), position);
  case EXPR_OR:
    return new_integer(type, is_nonzero_constant(left) || is_nonzero_constant(right), position);
  case EXPR_REAL_PART:
    return (Expr *)parts_of(left).real;
  case EXPR_IMAGINARY_PART:
    return (Expr *)parts_of(left).imaginary;
  case EXPR_COMPLEX:
    return join(type, left, right);
  case EXPR_ADVANCE ... EXPR_DISTANCE:
    return move_pointer(operation, left, right);
  case EXPR_NEGATE ... EXPR_COMPLEMENT:
  case EXPR_MULTIPLY ... EXPR_NOT_EQUAL:
    right = right ? right : left;
    if (is_complex(left->type) || is_complex(right->type))
      return apply_to_complex(operation, left, right);
    return apply_to_scalars(operation->kind, left, right);
  default:
    return NULL;
  }
}

static bool is_finite(const Expr *constant) {
  if (constant->kind == EXPR_COMPLEX)
    return is_finite(constant->left) && is_finite(constant->right);
  return !is_floating(constant->type) || __builtin_isfinite(constant->constant.real);
}

static bool may_be_rounded(const Expr *expr, const Expr *value) {
  if (!is_floating(element_type(expr->type)))
    return false;
  if (expr->kind != EXPR_CONVERT)
    return expr->kind >= EXPR_MULTIPLY && expr->kind != EXPR_COMPLEX;
  const Expr *original = parts_of(expr->left).real;
  const Expr *back = convert_scalar(parts_of(value).real, original->type, expr->position);
  return is_complex(expr->left->type) ||
         !apply_to_scalars(EXPR_EQUAL, original, back)->constant.bits;
}

static bool overflows(const Expr *operation, const Expr *value) {
  const Type *type = operation->type;
  if (!is_integer(type) || type->is_unsigned || type->width > 64)
    return false;
  const Expr *left = operation->left;
  Int128 a = (Int128)left->constant.bits, computed = (Int128)value->constant.bits;
  switch (operation->kind) {
  case EXPR_CONVERT:
    return is_floating(left->type) && !(left->constant.real > (_Float128)computed - 1 &&
                                        left->constant.real < (_Float128)computed + 1);
  case EXPR_NEGATE:
    return -a != computed;
  case EXPR_ADD:
    return a + (Int128)operation->right->constant.bits != computed;
  case EXPR_SUBTRACT:
    return a - (Int128)operation->right->constant.bits != computed;
  case EXPR_MULTIPLY:
    return a * (Int128)operation->right->constant.bits != computed;
  default:
    return false;
  }
}

Expr *fold(Expr *expr) {
  const Expr *left = expr->left, *right = expr->kind >= EXPR_MULTIPLY ? expr->right : NULL;
  if (!is_constant(left))
    return expr;
  bool is_decided = (expr->kind == EXPR_AND || expr->kind == EXPR_OR) &&
                    is_nonzero_constant(left) == (expr->kind == EXPR_OR);
  if (right && !is_constant(right) && !is_decided)
    return expr;
  Expr *value = fold_operation(expr, left, right);
  // Overflow and invalid operations are left to run time, where they raise their exceptions.
  if (!value || (!is_finite(value) && right && (expr->kind == EXPR_DIVIDE || is_finite(left)) &&
                 (is_finite(right) || is_complex(expr->type))))
    return expr;
  if (code_options.rounding_math && may_be_rounded(expr, value))
    return expr;
  value->position = expr->position;
  value->is_loose = left->is_loose || (right && (right->is_loose || !is_constant(right))) ||
                    is_pointer(left->type) || is_floating(expr->type) ||
                    (is_floating(left->type) && expr->kind != EXPR_CONVERT);
  value->has_overflowed = left->has_overflowed || overflows(expr, value) ||
                          (right && !is_decided && right->has_overflowed);
  return value;
}
