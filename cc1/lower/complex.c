// Complex arithmetic, as arithmetic on the two parts.
#include "cc1/lower/lowering.h"
#include "cc1/options.h"

static Operand pair(Value real, Value imaginary) {
  return (Operand){.value = real, .imaginary = imaginary};
}

Operand convert_complex(Operand operand, Type *from, Type *to) {
  if (is_boolean(to))
    return (Operand){
        .value = build_resize(&builder, scalar_ir_type(to), test_nonzero(operand, from), false)};
  Value real = convert_scalar(operand.value, element_type(from), element_type(to));
  if (!is_complex(to))
    return (Operand){.value = real};
  return pair(real, is_complex(from) ? convert_scalar(operand.imaginary, from->base, to->base)
                                     : zero_value(builder.function, type_of(real)));
}

// libgcc's routines get infinities and extreme values right (C17 G.5.1).
static Operand call_libgcc(ExprKind kind, Type *type, Operand x, Operand y) {
  static const char *const names[][2] = {
      [IR_F32] = {"__mulsc3", "__divsc3"},
      [IR_F64] = {"__muldc3", "__divdc3"},
      [IR_F80] = {"__mulxc3", "__divxc3"},
      [IR_F128] = {"__multc3", "__divtc3"},
  };
  const Value parts[] = {x.value, x.imaginary, y.value, y.imaginary};
  CallArgument arguments[COUNT_OF(parts)];
  for (size_t index = 0; index < COUNT_OF(parts); index++)
    arguments[index] = (CallArgument){.type = type->base, .operand.value = parts[index]};
  return call_runtime(names[scalar_ir_type(type->base)][kind == EXPR_DIVIDE], type, arguments,
                      COUNT_OF(arguments));
}

// a * b OPERATION c * d
static Value combine_products(ExprKind operation, const Type *part, Value a, Value b, Value c,
                              Value d) {
  Value first = compute_scalar(EXPR_MULTIPLY, part, a, b);
  return compute_scalar(operation, part, first, compute_scalar(EXPR_MULTIPLY, part, c, d));
}

static Operand multiply(Type *type, Operand x, Operand y) {
  const Type *part = type->base;
  Value real = combine_products(EXPR_SUBTRACT, part, x.value, y.value, x.imaginary, y.imaginary);
  Value imaginary = combine_products(EXPR_ADD, part, x.value, y.imaginary, x.imaginary, y.value);
  if (is_integer(part) || language.has_limited_complex_range)
    return pair(real, imaginary);
  Place result = new_temporary(type);
  BlockId careful = new_block(), done = new_block();
  store(&result, pair(real, imaginary));
  build_branch(&builder, build_compare(&builder, IF_UNORDERED, real, imaginary), careful, done,
               EXPECT_FALSE);
  go_on_in(careful);
  store(&result, call_libgcc(EXPR_MULTIPLY, type, x, y));
  go_on_in(done);
  return load(&result);
}

static Operand divide(Type *type, Operand x, Operand y) {
  const Type *part = type->base;
  if (is_floating(part) && !language.has_limited_complex_range)
    return call_libgcc(EXPR_DIVIDE, type, x, y);
  Value norm = combine_products(EXPR_ADD, part, y.value, y.value, y.imaginary, y.imaginary);
  Value real = combine_products(EXPR_ADD, part, x.value, y.value, x.imaginary, y.imaginary);
  Value imaginary =
      combine_products(EXPR_SUBTRACT, part, x.imaginary, y.value, x.value, y.imaginary);
  real = compute_scalar(EXPR_DIVIDE, part, real, norm);
  return pair(real, compute_scalar(EXPR_DIVIDE, part, imaginary, norm));
}

// Parts too narrow to compute in are widened first.
static Operand multiply_or_divide(ExprKind kind, Type *type, Operand x, Type *x_type, Operand y) {
  Type *wide = type->base->kind == TYPE_FLOAT16 ? complex_of(BASIC_TYPE(FLOAT))
                                                : complex_of(promoted_type(type->base));
  x = convert_complex(x, x_type, wide);
  y = convert_complex(y, type, wide);
  return convert_complex((kind == EXPR_MULTIPLY ? multiply : divide)(wide, x, y), wide, type);
}

Operand compute_complex(const Expr *expr, Operand x, Operand y) {
  ExprKind kind = expr->kind;
  const Type *part = element_type(expr->left->type);
  if (kind == EXPR_COMPLEMENT)
    return pair(x.value, compute_scalar(EXPR_NEGATE, part, x.imaginary, 0));
  bool left_is_real = !is_complex(expr->left->type);
  bool right_is_real = kind != EXPR_NEGATE && !is_complex(expr->right->type);
  bool is_product = kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE;
  if (is_product && !right_is_real && !(left_is_real && kind == EXPR_MULTIPLY))
    return multiply_or_divide(kind, expr->type, x, expr->left->type, y);

  Value real = compute_scalar(kind, part, x.value, y.value);
  if (!is_product && right_is_real)
    return pair(real, x.imaginary);
  if (!is_product && left_is_real)
    return pair(real,
                kind == EXPR_ADD ? y.imaginary : compute_scalar(EXPR_NEGATE, part, y.imaginary, 0));
  Value imaginary = compute_scalar(kind, part, left_is_real ? x.value : x.imaginary,
                                   right_is_real ? y.value : y.imaginary);
  if (is_comparison(kind))
    return (Operand){
        .value = build_binary(&builder, kind == EXPR_EQUAL ? IR_AND : IR_OR, real, imaginary)};
  return pair(real, imaginary);
}
