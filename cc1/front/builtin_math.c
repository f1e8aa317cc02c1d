// The builtins of <math.h> and <complex.h>: most become comparisons, or fold to constants.
#include "cc1/code_options.h"
#include "cc1/front/builtins.h"
#include "cc1/front/machine.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  uint8_t precision; // The bits of the significand, with the leading one.
  uint8_t exponent_bits;
} Format;

static Format format_of(const Type *type) {
  static const Format formats[] = {[IR_F16] = {11, 5},
                                   [IR_F32] = {24, 8},
                                   [IR_F64] = {53, 11},
                                   [IR_F80] = {64, 15},
                                   [IR_F128] = {113, 15}};
  return formats[scalar_ir_type(type)];
}

// Constants are kept as IEEE quads, in which every format's limits are a matter of bits.
enum { QUAD_FRACTION_BITS = 112, QUAD_BIAS = 16383, QUAD_TOP_EXPONENT = 0x7fff };
#define QUAD_SIGN ((Uint128)1 << 127)

static Expr *new_quad(Type *type, unsigned exponent, Uint128 fraction, Position position) {
  Expr *value = new_expr(EXPR_CONSTANT, type, position);
  value->constant.bits = (Uint128)exponent << QUAD_FRACTION_BITS | fraction;
  return value;
}

static Expr *infinity(Type *type, Position position) {
  return new_quad(type, QUAD_TOP_EXPONENT, 0, position);
}

static Expr *least_normal(Type *type, Position position) {
  return new_quad(type, QUAD_BIAS + 2 - (1 << (format_of(type).exponent_bits - 1)), 0, position);
}

static Expr *make_nan(const BuiltinCall *call) {
  Text text;
  char *end = NULL;
  Uint128 payload =
      find_constant_string(call->arguments[0], &text) ? strtoull(text.bytes, &end, 0) : 0;
  if (!end || *end)
    return call->builtin->origin == ORIGIN_COMPILER
               ? refuse_builtin(call, "argument of '%s' must be a number in a string literal")
               : call->plain;
  unsigned fraction_bits = format_of(call->type).precision - 1;
  Uint128 quiet = (Uint128)1 << (fraction_bits - 1);
  payload &= quiet - 1;
  payload |= call->builtin->variant != VARIANT_SIGNALLING ? quiet : payload ? 0 : quiet >> 1;
  return new_quad(call->type, QUAD_TOP_EXPONENT, payload << (QUAD_FRACTION_BITS - fraction_bits),
                  call->position);
}

// ---- Classifying and comparing ----

static Expr *apply_builtin(const char *name, Expr *operand, Type *type) {
  Expr **arguments = arena_copy(&tree_arena, &operand, sizeof operand);
  return new_builtin(&(BuiltinCall){builtin_named(name), arguments, 1, operand->position}, type,
                     false);
}

static Expr *magnitude(Expr *value) {
  return apply_builtin("fabs", value, value->type->unqualified);
}

static Expr *compare(ExprKind kind, Expr *left, Expr *right) {
  Expr *result = make_binary(kind, left, right, left->position);
  result->is_quiet = kind >= EXPR_LESS && kind < EXPR_EQUAL && result->kind == kind;
  return result;
}

static Expr *is_nan(Expr *shared) {
  return compare(EXPR_NOT_EQUAL, shared, shared);
}

static Expr *test_float(BuiltinVariant test, Expr *shared) {
  Type *type = shared->type;
  Position position = shared->position;
  Expr *huge = infinity(type, position);
  switch (test) {
  case VARIANT_IS_NAN:
    return is_nan(shared);
  case VARIANT_IS_FINITE:
    return compare(EXPR_LESS, magnitude(shared), huge);
  case VARIANT_IS_NORMAL:
    return compare(EXPR_BIT_AND, test_float(VARIANT_IS_FINITE, shared),
                   compare(EXPR_GREATER_EQUAL, magnitude(shared), least_normal(type, position)));
  case VARIANT_INFINITY_SIGN:
    return compare(EXPR_SUBTRACT, compare(EXPR_EQUAL, shared, huge),
                   compare(EXPR_EQUAL, shared, make_unary(EXPR_NEGATE, huge, position)));
  default:
    return apply_builtin("signbit", shared, BASIC_TYPE(INT));
  }
}

// (nan, infinite, normal, subnormal, zero, value)
static Expr *classify(const BuiltinCall *call, Expr *shared) {
  Position position = call->position;
  Expr *size = magnitude(shared), **answers = call->arguments;
  Expr *tests[] = {
      is_nan(shared),
      compare(EXPR_EQUAL, size, infinity(shared->type, position)),
      compare(EXPR_GREATER_EQUAL, size, least_normal(shared->type, position)),
      shared,
  };
  Expr *result = answers[COUNT_OF(tests)];
  for (size_t index = COUNT_OF(tests); index--;)
    result = make_conditional(tests[index], answers[index], result, position);
  return result;
}

static Expr *make_test(const BuiltinCall *call) {
  bool classifies = call->builtin->action == BUILTIN_FPCLASSIFY;
  if (!check_builtin_count(call, classifies ? 6 : 1))
    return new_error(call->position);
  Expr *value = call->arguments[call->count - 1];
  if (!is_floating(value->type))
    return refuse_builtin(call, "non-floating-point argument in call to function '%s'");
  Expr *shared = new_shared(value);
  return new_let(shared,
                 classifies ? classify(call, shared) : test_float(call->builtin->variant, shared));
}

static Expr *make_comparison(const BuiltinCall *call) {
  if (!check_builtin_count(call, 2))
    return new_error(call->position);
  Expr *left = call->arguments[0], *right = call->arguments[1];
  if (!is_real(left->type) || !is_real(right->type) ||
      (!is_floating(left->type) && !is_floating(right->type)))
    return refuse_builtin(call, "non-floating-point arguments in call to function '%s'");
  BuiltinVariant variant = call->builtin->variant;
  if (variant <= VARIANT_GREATER_OR_EQUAL)
    return compare(EXPR_LESS + (variant - VARIANT_LESS), left, right);
  left = new_shared(left);
  right = new_shared(right);
  Expr *result = variant == VARIANT_UNORDERED
                     ? compare(EXPR_BIT_OR, is_nan(left), is_nan(right))
                     : compare(EXPR_BIT_OR, compare(EXPR_LESS, left, right),
                               compare(EXPR_GREATER, left, right));
  return new_let(left, new_let(right, result));
}

// ---- Functions of constants ----

#define ONE(name) \
  { #name, name##l, NULL }
#define TWO(name) \
  { #name, NULL, name##l }

// The first few are exact. The others are computed with more bits than a double keeps.
static const struct {
  char name[12];
  long double (*of_one)(long double);
  long double (*of_two)(long double, long double);
} functions[] = {
    ONE(ceil),      ONE(floor), ONE(round),  ONE(trunc), TWO(fmod), TWO(fmin),  TWO(fmax),
    TWO(remainder), ONE(sqrt),  ONE(cbrt),   ONE(exp),   ONE(exp2), ONE(exp10), ONE(expm1),
    ONE(log),       ONE(log2),  ONE(log10),  ONE(log1p), ONE(sin),  ONE(cos),   ONE(tan),
    ONE(asin),      ONE(acos),  ONE(atan),   ONE(sinh),  ONE(cosh), ONE(tanh),  ONE(asinh),
    ONE(acosh),     ONE(atanh), TWO(atan2),  TWO(hypot), TWO(pow),  TWO(fdim),  ONE(logb),
    ONE(erf),       ONE(erfc),  ONE(tgamma),
};

static bool is_member(const Builtin *builtin, const char *family) {
  const char *suffix =
      string_starts_with(builtin->name, family) ? builtin->name + strlen(family) : "?";
  return !*suffix || string_equal(suffix, "f") || string_equal(suffix, "l");
}

static bool compute(const Builtin *builtin, Expr *const *arguments, long double *result) {
  long double first = (long double)arguments[0]->constant.real;
  if (is_member(builtin, "ldexp") || is_member(builtin, "scalbn")) {
    *result = ldexpl(first, (int)arguments[1]->constant.bits);
    return true;
  }
  if (string_equal(builtin->name, "sqrt")) { // Rounding a longer root again could miss by one.
    *result = sqrt((double)first);
    return true;
  }
  for (size_t index = 0; index < COUNT_OF(functions); index++) {
    if (is_member(builtin, functions[index].name)) {
      *result = functions[index].of_one
                    ? functions[index].of_one(first)
                    : functions[index].of_two(first, (long double)arguments[1]->constant.real);
      return true;
    }
  }
  return false;
}

// C17 7.12.9.7: lround and llround, whose result does not depend on the rounding mode.
static Expr *fold_to_integer(const Expr *call, const Expr *argument) {
  if (!is_member(call->builtin, "lround") && !is_member(call->builtin, "llround"))
    return NULL;
  long double whole = roundl((long double)argument->constant.real);
  return fabsl(whole) < 0x1p63L ? new_integer(call->type, (int64_t)whole, call->position) : NULL;
}

// A result that would set errno is left to the library.
static Expr *fold_function(const Expr *call, Expr *const *arguments) {
  long double wide;
  if (!is_floating(call->type))
    return fold_to_integer(call, arguments[0]);
  errno = 0;
  if (!compute(call->builtin, arguments, &wide) || errno)
    return NULL;
  _Float128 result = real_constant(scalar_ir_type(call->type), wide).real;
  _Float128 least = least_normal(call->type, 0)->constant.real;
  if (!__builtin_isfinite(result) || (wide != 0 && result < least && result > -least))
    return NULL;
  return new_real(call->type, result, call->position);
}

Expr *fold_math_builtin(const Expr *call, Expr *const *arguments) {
  const Expr *first = arguments[0];
  if (call->builtin->action == BUILTIN_MATH)
    return code_options.rounding_math ? NULL : fold_function(call, arguments);
  if (call->builtin->action == BUILTIN_TEST_FLOAT)
    return new_integer(call->type, first->constant.bits >> 127, call->position);
  if (is_integer(call->type))
    return new_integer(call->type,
                       is_negative_constant(first) ? -first->constant.bits : first->constant.bits,
                       call->position);
  Expr *value = new_expr(EXPR_CONSTANT, call->type, call->position);
  value->constant.bits = first->constant.bits & ~QUAD_SIGN;
  if (call->builtin->action == BUILTIN_COPY_SIGN)
    value->constant.bits |= arguments[1]->constant.bits & QUAD_SIGN;
  return value;
}

// The instruction does it all, but for setting errno when the operand is negative.
static Expr *make_square_root(BuiltinCall *call) {
  Expr *shared = call->plain->arguments[0] = call->arguments[0] = new_shared(call->arguments[0]);
  Expr *root = new_builtin(call, call->type, false);
  if (language.math_sets_errno) {
    Expr *is_negative = compare(EXPR_LESS, shared, new_real(call->type, 0, call->position));
    Expr *hint[] = {convert(is_negative, BASIC_TYPE(LONG)), new_integer(BASIC_TYPE(LONG), 0, 0)};
    BuiltinCall rarely = {builtin_named("__builtin_expect"),
                          arena_copy(&tree_arena, hint, sizeof hint), 2, call->position};
    root = make_conditional(new_builtin(&rarely, BASIC_TYPE(LONG), false), call->plain, root,
                            call->position);
  }
  return new_let(shared, root);
}

static Expr *make_function(BuiltinCall *call) {
  Expr *value = new_builtin(call, call->type, false);
  if (value->kind == EXPR_CONSTANT)
    return value;
  bool is_inlined =
      is_member(call->builtin, "sqrt") && (code_options.level || !language.math_sets_errno);
  return is_inlined ? make_square_root(call) : call->plain;
}

// ---- The rest ----

static Expr *make_complex(const BuiltinCall *call) {
  if (!check_builtin_count(call, 2))
    return new_error(call->position);
  Expr *real = call->arguments[0], *imaginary = call->arguments[1];
  if (!is_floating(real->type) || real->type->kind != imaginary->type->kind)
    return refuse_builtin(call, "'%s' operands must have one real floating-point type");
  return new_binary(EXPR_COMPLEX, complex_of(real->type), real, imaginary, call->position);
}

static Expr *take_part(const BuiltinCall *call) {
  BuiltinVariant part = call->builtin->variant;
  if (part == VARIANT_CONJUGATE)
    return make_unary(EXPR_COMPLEMENT, call->arguments[0], call->position);
  return make_complex_part(part == VARIANT_REAL ? EXPR_REAL_PART : EXPR_IMAGINARY_PART,
                           to_rvalue(call->arguments[0]), call->position);
}

static Expr *make_powi(const BuiltinCall *call) {
  const char *name = call->type->size == 4   ? "__powisf2"
                     : call->type->size == 8 ? "__powidf2"
                                             : "__powixf2";
  return call_library(name, call->builtin->signature, call->arguments, 2, call->position);
}

Expr *make_math_builtin(BuiltinCall *call) {
  switch (call->builtin->action) {
  case BUILTIN_INFINITY:
    return infinity(call->type, call->position);
  case BUILTIN_NAN:
    return make_nan(call);
  case BUILTIN_POWI:
    return make_powi(call);
  case BUILTIN_FPCLASSIFY ... BUILTIN_TEST_FLOAT:
    return make_test(call);
  case BUILTIN_COMPARE_FLOAT:
    return make_comparison(call);
  case BUILTIN_COMPLEX:
    return make_complex(call);
  case BUILTIN_COMPLEX_PART:
    return take_part(call);
  case BUILTIN_MATH:
    return make_function(call);
  default:
    return new_builtin(call, call->type, false);
  }
}
