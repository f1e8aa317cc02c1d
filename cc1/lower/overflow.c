// __builtin_add_overflow and its kin: the exact result of two integers of any types, and whether a
// third type holds it.
#include "cc1/front/builtins.h"
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

typedef struct {
  Opcode opcode;
  const Type *types[2], *result;
  Value values[2];
} Problem;

typedef struct {
  Value wrapped, overflows;
} Answer;

static Value widened(const Problem *problem, unsigned side, IrType type) {
  return build_resize(&builder, type, problem->values[side], !problem->types[side]->is_unsigned);
}

static Value wrap(const Problem *problem, Value exact) {
  return normalize(build_resize(&builder, scalar_ir_type(problem->result), exact, true),
                   problem->result);
}

static Value either(Value a, Value b) {
  return build_binary(&builder, IR_OR, a, b);
}

static Value is_negative(Value value) {
  return build_compare(&builder, IF_LESS, value, number(type_of(value), 0));
}

// Both operands fit the result's type, which the processor's flags can judge.
static Answer solve_by_flags(const Problem *problem) {
  IrType type = scalar_ir_type(problem->result);
  Value a = widened(problem, 0, type), b = widened(problem, 1, type);
  bool is_unsigned = problem->result->is_unsigned;
  Opcode test = problem->opcode == IR_ADD ? (is_unsigned ? IR_UADD_OVERFLOWS : IR_SADD_OVERFLOWS)
                : problem->opcode == IR_MULTIPLY
                    ? (is_unsigned ? IR_UMUL_OVERFLOWS : IR_SMUL_OVERFLOWS)
                    : IR_SSUB_OVERFLOWS;
  Value wrapped = build_binary(&builder, problem->opcode, a, b);
  if (problem->opcode == IR_SUBTRACT && is_unsigned)
    return (Answer){wrapped, build_compare(&builder, IF_BELOW, a, b)};
  return (Answer){wrapped, build_binary(&builder, test, a, b)};
}

// The exact result fits `type`: as an unsigned number if nothing could make it negative.
static Answer solve_widely(const Problem *problem, IrType type) {
  bool is_unsigned = problem->types[0]->is_unsigned && problem->types[1]->is_unsigned &&
                     problem->opcode != IR_SUBTRACT;
  Value a = widened(problem, 0, type);
  Value exact = build_binary(&builder, problem->opcode, a, widened(problem, 1, type));
  Value wrapped = wrap(problem, exact);
  Value back = build_resize(&builder, type, wrapped, !problem->result->is_unsigned);
  Value overflows = build_compare(&builder, IF_NOT_EQUAL, back, exact);
  if (is_unsigned != problem->result->is_unsigned)
    overflows = either(overflows, is_negative(exact));
  return (Answer){wrapped, overflows};
}

// With 128-bit operands nothing is wider, so each number is taken as a sign and a magnitude.
typedef struct {
  Value is_negative, magnitude;
  Value is_huge; // The magnitude needs more than 128 bits.
} Signed;

static Value choose(Value condition, Value if_true, Value if_false) {
  return build_select(&builder, condition, if_true, if_false);
}

static Value is_below(Value a, Value b) {
  return build_compare(&builder, IF_BELOW, a, b);
}

static Value negate_if(Value condition, Value value) {
  return choose(condition, build_unary(&builder, IR_NEGATE, value), value);
}

static Value wide_number(Uint128 bits) {
  return constant_value(builder.function, IR_I128, (Constant){.bits = bits});
}

static Signed take_apart(const Problem *problem, unsigned side) {
  Value value = widened(problem, side, IR_I128);
  Value sign = problem->types[side]->is_unsigned ? number(IR_I32, 0) : is_negative(value);
  return (Signed){sign, negate_if(sign, value)};
}

static Signed multiply_signed(Signed a, Signed b) {
  Value sign = build_binary(&builder, IR_XOR, a.is_negative, b.is_negative);
  Value product = build_binary(&builder, IR_MULTIPLY, a.magnitude, b.magnitude);
  Value divisor = choose(is_below(a.magnitude, wide_number(1)), wide_number(1), a.magnitude);
  Value largest_factor = build_binary(&builder, IR_UDIVIDE, wide_number(~(Uint128)0), divisor);
  return (Signed){sign, product, is_below(largest_factor, b.magnitude)};
}

static Signed add_signed(Signed a, Signed b) {
  Value signs_differ = build_binary(&builder, IR_XOR, a.is_negative, b.is_negative);
  Value second_is_larger = is_below(a.magnitude, b.magnitude);
  Value sum = build_binary(&builder, IR_ADD, a.magnitude, b.magnitude);
  Value gap =
      negate_if(second_is_larger, build_binary(&builder, IR_SUBTRACT, a.magnitude, b.magnitude));
  Value sign = choose(second_is_larger, b.is_negative, a.is_negative);
  Value carries = choose(signs_differ, number(IR_I32, 0), is_below(sum, a.magnitude));
  return (Signed){sign, choose(signs_differ, gap, sum), carries};
}

static Answer solve_by_magnitudes(const Problem *problem) {
  Signed a = take_apart(problem, 0), b = take_apart(problem, 1);
  if (problem->opcode == IR_SUBTRACT)
    b.is_negative = build_with_integer(&builder, IR_XOR, b.is_negative, 1);
  Signed exact = problem->opcode == IR_MULTIPLY ? multiply_signed(a, b) : add_signed(a, b);
  const Type *result = problem->result;
  Uint128 greatest = ~(Uint128)0 >> (128 - result->width) >> !result->is_unsigned;
  Value below_zero = wide_number(result->is_unsigned ? 0 : greatest + 1);
  Value limit = choose(exact.is_negative, below_zero, wide_number(greatest));
  Value wrapped = wrap(problem, negate_if(exact.is_negative, exact.magnitude));
  return (Answer){wrapped, either(exact.is_huge, is_below(limit, exact.magnitude))};
}

static bool always_fits(const Expr *operand, const Type *type) {
  const Type *own = operand->type;
  if (operand->kind == EXPR_CONSTANT && own->size <= 8)
    return wrap_to(type, operand->constant.bits) == operand->constant.bits;
  return own->is_unsigned == type->is_unsigned ? own->width <= type->width
                                               : own->is_unsigned && own->width < type->width;
}

Value expand_overflow(const Expr *call, const Value *values) {
  Expr *const *arguments = call->arguments;
  bool stores = call->builtin->action == BUILTIN_OVERFLOW;
  BuiltinVariant variant = call->builtin->variant;
  Type *result = stores ? arguments[2]->type->base : arguments[2]->type;
  Problem problem = {variant == VARIANT_ADD        ? IR_ADD
                     : variant == VARIANT_SUBTRACT ? IR_SUBTRACT
                                                   : IR_MULTIPLY,
                     {arguments[0]->type, arguments[1]->type},
                     result,
                     {values[0], values[1]}};
  uint64_t widest = MAX(problem.types[0]->size, problem.types[1]->size);
  Answer answer;
  if ((result->width == 32 || result->width == 64) && always_fits(arguments[0], result) &&
      always_fits(arguments[1], result))
    answer = solve_by_flags(&problem);
  else if (widest <= 8)
    answer = solve_widely(&problem, widest <= 4 && result->size <= 8 ? IR_I64 : IR_I128);
  else
    answer = solve_by_magnitudes(&problem);
  if (stores) {
    Place place = place_at(values[2], result);
    store(&place, (Operand){.value = answer.wrapped});
  }
  return build_resize(&builder, IR_I8, answer.overflows, false);
}
