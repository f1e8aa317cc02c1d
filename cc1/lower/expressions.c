// Lowers an expression for its value, or for its effects alone.
#include "cc1/front/builtins.h"
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

// A long chain such as a + b + c leans left, so that side is walked by a loop over this stack.
static Vector(Expr *) chain;

static Operand scalar(Value value) {
  return (Operand){.value = value};
}

// ---- Operators ----

static Value measure_distance(const Expr *expr, Value left, Value right) {
  uint64_t size = expr->left->type->base->size;
  Value bytes = build_binary(&builder, IR_SUBTRACT, left, right);
  if (!expr->third && is_power_of_two(size))
    return build_flagged(&builder, IR_SSHIFT_RIGHT, FLAG_EXACT, bytes,
                         number(IR_I32, floor_log2(size)));
  return build_flagged(&builder, IR_SDIVIDE, FLAG_EXACT, bytes,
                       expr->third ? lower_scalar(expr->third) : number(IR_I64, (int64_t)size));
}

static Value move_pointer(const Expr *expr, Value pointer, Value index) {
  Value bytes = expr->third ? build_binary(&builder, IR_MULTIPLY, index, lower_scalar(expr->third))
                            : scale_index(index, expr->type->base->size);
  if (expr->kind == EXPR_RETREAT)
    bytes = build_unary(&builder, IR_NEGATE, bytes);
  return build_binary(&builder, IR_OFFSET, pointer, bytes);
}

static Operand apply_operator(const Expr *expr, Operand left, Operand right) {
  const Type *type = expr->left->type;
  at(expr);
  if (expr->kind >= EXPR_ADVANCE)
    return scalar((expr->kind == EXPR_DISTANCE ? measure_distance : move_pointer)(expr, left.value,
                                                                                  right.value));
  if (UNLIKELY(is_complex(type) || is_complex(expr->type)))
    return compute_complex(expr, left, right);
  if (UNLIKELY(is_vector(type)))
    return compute_vector(expr, left, right);
  if (UNLIKELY(expr->is_quiet) && is_floating(type))
    return scalar(build_compare(&builder, condition_for(expr->kind, type) | IF_QUIET, left.value,
                                right.value));
  return scalar(compute_scalar(expr->kind, type, left.value, right.value));
}

static bool is_strict_binary(const Expr *expr) {
  return (expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_NOT_EQUAL) ||
         (expr->kind >= EXPR_ADVANCE && expr->kind <= EXPR_DISTANCE);
}

// Whether nothing but this function's own assignments can change the value.
static bool is_private_variable(const Expr *expr) {
  return expr->kind == EXPR_NAME && !expr->has_effects && !expr->declaration->is_static &&
         !expr->declaration->is_addressed;
}

static Operand lower_binary(Expr *expr) {
  uint32_t base = chain.count;
  for (; is_strict_binary(expr->left); expr = expr->left)
    vector_push(&chain, expr);
  Operand left, right;
  at(expr);
  if (expr->right->has_effects && is_private_variable(expr->left)) {
    right = lower(expr->right); // First, so that the variable need not be kept across a call.
    at(expr);
    left = lower(expr->left);
  } else {
    left = lower(expr->left);
    at(expr);
    right = lower(expr->right);
  }
  for (left = apply_operator(expr, left, right); chain.count > base;) {
    at(expr = vector_pop(&chain));
    left = apply_operator(expr, left, lower(expr->right));
  }
  return left;
}

static Operand lower_conversion(Expr *expr) {
  Type *from = expr->left->type, *to = expr->type;
  if (is_void(to)) {
    lower_effects(expr->left);
    return (Operand){0};
  }
  Operand operand = lower(expr->left);
  if (builder.position &&
      (!expr->is_implicit || (expr->left->kind != EXPR_NAME && expr->left->kind != EXPR_SHARED)))
    at(expr);
  if (!is_scalar(to))
    return is_vector(to) ? convert_vector(operand, from, to) : operand;
  if (is_complex(from) || is_complex(to))
    return convert_complex(operand, from, to);
  return scalar(convert_scalar(operand.value, from, to));
}

static Operand lower_not(Expr *expr) {
  Operand operand = lower(expr->left);
  const Type *type = expr->left->type;
  at(expr);
  if (is_complex(type))
    return scalar(build_with_integer(&builder, IR_XOR, test_nonzero(operand, type), 1));
  return scalar(compute_scalar(EXPR_EQUAL, type, operand.value,
                               zero_value(builder.function, scalar_ir_type(type))));
}

// ---- Objects ----

// Whether the expression is a constant lane of a vector variable, which can then stay in a
// register.
static bool is_fixed_lane(const Expr *expr) {
  return expr->kind == EXPR_ELEMENT && is_integer_constant(expr->right) &&
         expr->right->constant.bits < expr->left->type->length && ir_type_of(expr->left->type) &&
         (!expr->left->is_lvalue ||
          (expr->left->kind == EXPR_NAME && !expr->left->declaration->is_static &&
           !expr->left->type->qualifiers));
}

// Half of all accesses are to a plain scalar variable, which needs no Place worked out. Its slot
// tells the optimiser more than an alias tag would.
static inline bool is_plain_local(const Expr *expr) {
  return expr->kind == EXPR_NAME && !expr->has_effects && !expr->declaration->is_static &&
         expr->declaration->address && is_scalar(expr->type) && !is_complex(expr->type);
}

static inline Access access_to_local(const Expr *expr) {
  return (Access){.align_log2 = floor_log2(expr->type->alignment)};
}

// With no position, the load counts as part of the next instruction.
static Value read_local(const Expr *expr) {
  Position position = builder.position;
  builder.position = expr->declaration->is_addressed ? position : 0;
  Value value = build_load(&builder, scalar_ir_type(expr->type), expr->declaration->address,
                           access_to_local(expr));
  builder.position = position;
  return value;
}

static Operand lower_object(Expr *expr) {
  if (is_plain_local(expr) && expr->type->kind != TYPE_BIT_INT)
    return scalar(read_local(expr));
  if (UNLIKELY(is_fixed_lane(expr)))
    return scalar(build_extract(&builder, lower_scalar(expr->left), expr->right->constant.bits));
  Place place = lower_place(expr);
  if (expr->kind != EXPR_NAME)
    at(expr);
  return is_void(expr->type) ? (Operand){0} : load(&place);
}

static Operand lower_assignment(Expr *expr) {
  Expr *target = expr->left;
  Position position = position_of_store(
      expr->right, target->kind == EXPR_NAME ? target->declaration : NULL, expr->position);
  at(expr);
  Operand value = lower(expr->right);
  builder.position = position;
  if (is_plain_local(target)) {
    build_store(&builder, target->declaration->address, value.value, access_to_local(target));
    return value;
  }
  bool is_lane = is_fixed_lane(target);
  Place place = lower_place(is_lane ? target->left : target);
  builder.position = position;
  if (!is_lane)
    return store(&place, value);
  store(&place, scalar(build_insert(&builder, load(&place).value, value.value,
                                    target->right->constant.bits)));
  return value;
}

void bind_shared(Expr *shared, Operand operand) {
  shared->shared_value = arena_copy(&tree_arena, &operand, sizeof operand);
}

static Operand lower_update(Expr *expr) {
  Place place = lower_place(expr->left);
  at(expr);
  if (place.type->qualifiers & QUALIFIER_ATOMIC)
    return update_atomically(&place, expr);
  Operand old_value = snapshot(load(&place), place.type);
  bind_shared(expr->third, old_value);
  Operand new_value = store(&place, lower(expr->right));
  return expr->kind == EXPR_POST_UPDATE ? old_value : new_value;
}

static void lower_let(Expr *let) {
  Expr *shared = let->left;
  bind_shared(shared, snapshot(lower(shared->left), shared->type));
}

static Value lower_constant(const Expr *expr) {
  IrType type = scalar_ir_type(expr->type);
  if (type <= IR_I64) {
    unsigned spare = 64 - ir_bits(type);
    return number(type, (int64_t)((uint64_t)expr->constant.bits << spare) >> spare);
  }
  return constant_value(builder.function, type, expr->constant);
}

// ---- Any expression ----

static Operand lower_address(Expr *expr) {
  Place place = lower_place(expr->left);
  return scalar(address_of(&place));
}

Operand lower(Expr *expr) {
  switch (expr->kind) {
  case EXPR_CONSTANT:
    return scalar(lower_constant(expr));
  case EXPR_LABEL_ADDRESS:
    return scalar(global_value(builder.function, global_for_label(expr->label)));
  case EXPR_NAME ... EXPR_ELEMENT:
    return lower_object(expr);
  case EXPR_ADDRESS:
    return lower_address(expr);
  case EXPR_CONVERT:
    return lower_conversion(expr);
  case EXPR_REINTERPRET:
    return reinterpret(lower(expr->left), expr->left->type, expr->type);
  case EXPR_SPLAT:
    return splat(lower_scalar(expr->left), expr->type);
  case EXPR_NEGATE ... EXPR_COMPLEMENT:
    return apply_operator(expr, lower(expr->left), (Operand){0});
  case EXPR_NOT:
    return lower_not(expr);
  case EXPR_VA_ARG:
    return lower_va_arg(expr);
  case EXPR_AND ... EXPR_OR:
  case EXPR_CONDITIONAL:
    return lower_conditional(expr, true);
  case EXPR_COMMA:
    lower_effects(expr->left);
    return lower(expr->right);
  case EXPR_COMPLEX: {
    Value real = lower_scalar(expr->left);
    return (Operand){.value = real, .imaginary = lower_scalar(expr->right)};
  }
  case EXPR_ASSIGN:
    return lower_assignment(expr);
  case EXPR_UPDATE ... EXPR_POST_UPDATE:
    return lower_update(expr);
  case EXPR_SHARED:
    return *expr->shared_value;
  case EXPR_LET:
    lower_let(expr);
    return lower(expr->right);
  case EXPR_CALL:
    return lower_call(expr, NULL);
  case EXPR_BUILTIN:
    return lower_builtin(expr);
  case EXPR_STATEMENTS:
    return lower_statement_expression(expr);
  default:
    return lower_binary(expr);
  }
}

static void lower_comma_effects(Expr *expr) {
  uint32_t base = chain.count;
  for (; expr->kind == EXPR_COMMA; expr = expr->left)
    vector_push(&chain, expr->right);
  lower_effects(expr);
  while (chain.count > base)
    lower_effects(vector_pop(&chain));
}

// As in GCC, naming a volatile struct reads it if it is no wider than a register can be.
static void lower_unused(Expr *expr) {
  enum { WIDEST_READ = 16 };
  Operand operand = lower(expr);
  if (expr->is_lvalue && is_record(expr->type) && expr->type->qualifiers & QUALIFIER_VOLATILE &&
      expr->type->size <= WIDEST_READ)
    snapshot(operand, expr->type);
}

void lower_effects(Expr *expr) {
  if (!expr->has_effects)
    return;
  switch (expr->kind) {
  case EXPR_CONVERT:
    lower_effects(expr->left);
    break;
  case EXPR_COMMA:
    lower_comma_effects(expr);
    break;
  case EXPR_AND ... EXPR_OR:
  case EXPR_CONDITIONAL:
    lower_conditional(expr, false);
    break;
  case EXPR_LET:
    lower_let(expr);
    lower_effects(expr->right);
    break;
  case EXPR_CALL:
    lower_call(simplify_unused_call(expr), NULL);
    break;
  default:
    lower_unused(expr);
  }
}
