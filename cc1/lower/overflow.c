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

// With 128-bit operands nothing is wider, so each is taken as a sign and a magnitude.
static Answer solve_by_magnitudes(const Problem *problem) {
  Value signs[2], sizes[2], wide[2], zero = number(IR_I128, 0);
  for (unsigned side = 0; side < 2; side++) {
    wide[side] = widened(problem, side, IR_I128);
    signs[side] = problem->types[side]->is_unsigned ? number(IR_I32, 0) : is_negative(wide[side]);
    sizes[side] = build_select(&builder, signs[side], build_unary(&builder, IR_NEGATE, wide[side]),
                               wide[side]);
  }
  if (problem->opcode == IR_SUBTRACT)
    signs[1] = build_with_integer(&builder, IR_XOR, signs[1], 1);
  Value differ = build_binary(&builder, IR_XOR, signs[0], signs[1]), sign = differ, size, carries;
  if (problem->opcode == IR_MULTIPLY) {
    size = build_binary(&builder, IR_MULTIPLY, sizes[0], sizes[1]);
    Value is_zero = build_compare(&builder, IF_EQUAL, sizes[0], zero);
    Value divisor = build_select(&builder, is_zero, number(IR_I128, 1), sizes[0]);
    carries = build_compare(&builder, IF_ABOVE, sizes[1],
                            build_binary(&builder, IR_UDIVIDE, number(IR_I128, -1), divisor));
  } else {
    Value second_wins = build_compare(&builder, IF_BELOW, sizes[0], sizes[1]);
    Value sum = build_binary(&builder, IR_ADD, sizes[0], sizes[1]);
    Value gap = build_binary(&builder, IR_SUBTRACT, sizes[0], sizes[1]);
    gap = build_select(&builder, second_wins, build_unary(&builder, IR_NEGATE, gap), gap);
    size = build_select(&builder, differ, gap, sum);
    sign = build_select(&builder, second_wins, signs[1], signs[0]);
    carries = build_select(&builder, differ, number(IR_I32, 0),
                           build_compare(&builder, IF_BELOW, sum, sizes[0]));
  }
  const Type *result = problem->result;
  Uint128 greatest = ~(Uint128)0 >> (128 - result->width) >> !result->is_unsigned;
  Value limit =
      build_select(&builder, sign,
                   result->is_unsigned ? zero
                                       : constant_value(builder.function, IR_I128,
                                                        (Constant){.bits = greatest + 1}),
                   constant_value(builder.function, IR_I128, (Constant){.bits = greatest}));
  Value wrapped = wrap(problem, build_binary(&builder, problem->opcode, wide[0], wide[1]));
  return (Answer){wrapped, either(carries, build_compare(&builder, IF_ABOVE, size, limit))};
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
