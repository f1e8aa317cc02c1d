// Lowers the condition of a branch, and the operators that choose what is evaluated: &&, || and ?:.
#include "cc1/front/builtins.h"
#include "cc1/front/semantics.h"
#include "cc1/lower/lowering.h"

// A long chain such as a && b && c leans left, so that side is walked by a loop over this stack.
static Vector(Expr *) chain;

static Expectation reversed(Expectation expectation) {
  return expectation == EXPECT_TRUE    ? EXPECT_FALSE
         : expectation == EXPECT_FALSE ? EXPECT_TRUE
                                       : expectation;
}

// The operands of a chain of && or of ||, each of which but the last can decide the whole.
static void branch_on_chain(Expr *expr, BlockId if_true, BlockId if_false,
                            Expectation expectation) {
  ExprKind kind = expr->kind;
  uint32_t base = chain.count;
  for (; expr->kind == kind; expr = expr->left)
    vector_push(&chain, expr);
  // That a && b is likely says so of both; that it is unlikely says nothing of either.
  Expectation each =
      expectation == (kind == EXPR_AND ? EXPECT_TRUE : EXPECT_FALSE) ? expectation : EXPECT_NOTHING;
  for (; chain.count > base; expr = vector_pop(&chain)->right) {
    BlockId next = new_block();
    lower_branch(expr, kind == EXPR_AND ? next : if_true, kind == EXPR_AND ? if_false : next, each);
    go_on_in(next);
    at(vector_last(&chain));
  }
  lower_branch(expr, if_true, if_false, expectation);
}

static bool keeps_truth(const Expr *conversion) {
  const Type *from = conversion->left->type, *to = conversion->type;
  return is_boolean(to) || (is_integer(from) && is_integer(to) && to->width >= from->width);
}

static bool is_zero(const Expr *expr) {
  return expr->kind == EXPR_CONSTANT && !is_floating(expr->type) && !expr->constant.bits;
}

static void branch_on_value(Expr *condition, BlockId if_true, BlockId if_false,
                            Expectation expectation) {
  Position position = condition->kind == EXPR_CONSTANT ? 0 : builder.position;
  if (is_comparison(condition->kind))
    move_operation_to(condition, position);
  Operand operand = lower(condition);
  const Type *type = condition->type;
  builder.position = position;
  bool is_plain = !is_floating(type) && !is_complex(type) && type->size <= 8;
  build_branch(&builder, is_plain ? operand.value : test_nonzero(operand, type), if_true, if_false,
               expectation);
}

static void branch_on_expect(Expr *call, BlockId if_true, BlockId if_false) {
  const Expr *expected = call->arguments[1], *odds = call->arguments[call->argument_count - 1];
  Expectation expectation = !is_integer_constant(expected) ? EXPECT_NOTHING
                            : expected->constant.bits      ? EXPECT_TRUE
                                                           : EXPECT_FALSE;
  if (odds != expected && odds->kind == EXPR_CONSTANT && odds->constant.real < 0.5)
    expectation = reversed(expectation);
  lower_effects(call->arguments[1]);
  lower_branch(call->arguments[0], if_true, if_false, expectation);
}

void lower_branch(Expr *condition, BlockId if_true, BlockId if_false, Expectation expectation) {
  ExprKind kind = condition->kind;
  if (kind == EXPR_NOT || (kind == EXPR_EQUAL && is_zero(condition->right))) {
    if (condition->left->kind == EXPR_AND || condition->left->kind == EXPR_OR)
      move_operation_to(condition->left, condition->position);
    lower_branch(condition->left, if_false, if_true, reversed(expectation));
  } else if ((kind == EXPR_CONVERT && keeps_truth(condition)) ||
             (kind == EXPR_NOT_EQUAL && is_zero(condition->right))) {
    lower_branch(condition->left, if_true, if_false, expectation);
  } else if (kind == EXPR_AND || kind == EXPR_OR) {
    branch_on_chain(condition, if_true, if_false, expectation);
  } else if (kind == EXPR_COMMA) {
    Position position = builder.position;
    lower_effects(condition->left);
    builder.position = position;
    lower_branch(condition->right, if_true, if_false, expectation);
  } else if (kind == EXPR_BUILTIN && condition->builtin->action == BUILTIN_EXPECT) {
    branch_on_expect(condition, if_true, if_false);
  } else {
    branch_on_value(condition, if_true, if_false, expectation);
  }
}

static void lower_choice(Expr *condition, Expr *const arms[2], const Place *result);

static void lower_arm(Expr *arm, const Place *result) {
  static const Declaration temporary;
  if (arm->kind == EXPR_CONDITIONAL) {
    builder.position = arm->colon;
    lower_choice(arm->left, (Expr *[]){arm->right, arm->third}, result);
    return;
  }
  Position position = choice_behind(arm) ? 0 : position_of_store(arm, &temporary, builder.position);
  Operand operand = lower(arm);
  builder.position = position;
  store(result, operand);
}

// For && and ||, and for ?: with `arms`. A null `result` drops the value.
static void lower_choice(Expr *condition, Expr *const arms[2], const Place *result) {
  BlockId blocks[] = {new_block(), new_block()}, done = new_block();
  Position position = builder.position;
  lower_branch(condition, blocks[0], blocks[1], EXPECT_NOTHING);
  for (unsigned index = 0; index < 2; index++) {
    go_on_in(blocks[index]);
    builder.position = position;
    if (result && arms)
      lower_arm(arms[index], result);
    else if (result)
      store(result, (Operand){.value = number(IR_I32, !index)});
    else if (arms)
      lower_effects(arms[index]);
    go_on_to(done);
  }
  go_on_in(done);
  builder.position = position;
}

Operand lower_conditional(Expr *expr, bool wants_value) {
  bool has_arms = expr->kind == EXPR_CONDITIONAL;
  if (has_arms && is_constant(expr->left) && wants_value)
    return lower(is_nonzero_constant(expr->left) ? expr->right : expr->third);
  wants_value &= !is_void(expr->type);
  Place result = wants_value ? new_temporary(expr->type) : (Place){0};
  if (wants_value)
    slot_at(builder.function, result.address)->is_set_before_use = true;
  builder.position = has_arms ? expr->colon : expr->position;
  lower_choice(has_arms ? expr->left : expr, has_arms ? (Expr *[]){expr->right, expr->third} : NULL,
               wants_value ? &result : NULL);
  if (!wants_value)
    return (Operand){0};
  builder.position = 0; // As in read_local.
  return load(&result);
}
