// Follows control through a function's tree, once and in source order, to find what is reached: its
// end, the next case, a variable that nothing has set, or an element outside its array.
//
// It needs no optimiser, so the warnings are the same at every level. Wherever one pass cannot
// tell, code counts as unreachable and a variable as set, which loses a warning and never invents
// one.
#include "cc1/front/warnings/flow.h"

#include "cc1/front/builtins.h"
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

enum { DEEPEST_WALK = 4096 };

static void walk_statement(Flow *flow, const Stmt *stmt);
static void walk_value(Flow *flow, const Expr *expr);

static void leave(Flow *flow) {
  flow->may_have_left |= flow->is_reachable;
  flow->is_reachable = false;
}

// ---- Conditions ----

static Truth truth_within(const Expr *condition, int depth) {
  if (is_constant(condition))
    return is_nonzero_constant(condition) ? ALWAYS_HOLDS : NEVER_HOLDS;
  if (depth++ > DEEPEST_LOOK)
    return MAY_HOLD;
  switch (condition->kind) {
  case EXPR_ADDRESS:
    return condition->left->kind == EXPR_STRING ? ALWAYS_HOLDS : MAY_HOLD;
  case EXPR_CONVERT:
    return truth_within(condition->left, depth);
  case EXPR_COMMA:
    return truth_within(condition->right, depth);
  case EXPR_NOT: {
    Truth inner = truth_within(condition->left, depth);
    return inner == MAY_HOLD ? inner : inner == NEVER_HOLDS ? ALWAYS_HOLDS : NEVER_HOLDS;
  }
  case EXPR_AND ... EXPR_OR: {
    Truth deciding = condition->kind == EXPR_OR ? ALWAYS_HOLDS : NEVER_HOLDS;
    Truth left = truth_within(condition->left, depth),
          right = truth_within(condition->right, depth);
    return left == deciding || right == deciding ? deciding : left == right ? left : MAY_HOLD;
  }
  case EXPR_BUILTIN: // __builtin_expect, or __builtin_constant_p.
    return condition->argument_count == 2 ? truth_within(condition->arguments[0], depth) : MAY_HOLD;
  default:
    return MAY_HOLD;
  }
}

Truth truth_of(const Expr *condition) {
  return truth_within(condition, 0);
}

// ---- Objects ----

bool is_out_of_bounds(const Expr *element) {
  const Expr *sum = element->left;
  if (!element->is_subscript || sum->kind != EXPR_ADVANCE || sum->right->kind != EXPR_CONSTANT ||
      sum->left->kind != EXPR_ADDRESS)
    return false;
  const Expr *array = sum->left->left;
  const Type *type = array->type;
  return array->kind == EXPR_NAME && is_array(type) && type->length && !type->has_variable_size &&
         sum->right->constant.bits >= type->length;
}

static void check_bounds(const Flow *flow, const Expr *element) {
  if (!flow->is_reachable || !is_out_of_bounds(element) ||
      !would_warn(WARN_ARRAY_BOUNDS, element->position) || may_be_in_macro(element->position))
    return;
  const Expr *array = element->left->left->left, *index = element->left->right;
  if (warning_at(WARN_ARRAY_BOUNDS, span_of(element), "array subscript %s is %s array bounds of %s",
                 spell_integer(index), is_negative_constant(index) ? "below" : "above",
                 quote_type(array->type)))
    note_at(array->declaration->position, "while referencing '%s'", spell_expression(array));
}

// Walks the pointers and subscripts that lead to an object.
static void walk_path(Flow *flow, const Expr *lvalue, bool is_accessed) {
  while (is_part(lvalue))
    lvalue = lvalue->left;
  if (lvalue->kind == EXPR_DEREFERENCE && variable_holding(lvalue)) {
    if (is_accessed && flow->wants_subscripts)
      check_bounds(flow, lvalue);
    walk_value(flow, lvalue->left->right);
    walk_path(flow, lvalue->left->left->left, is_accessed);
  } else if (lvalue->kind != EXPR_NAME) {
    walk_value(flow, lvalue->kind == EXPR_DEREFERENCE ? lvalue->left : lvalue);
  }
}

static void walk_object(Flow *flow, const Expr *lvalue, Use use) {
  if (lvalue->kind != EXPR_NAME)
    walk_path(flow, lvalue, use < FOR_ADDRESS);
  if (flow->followed)
    note_use(flow, lvalue, use);
}

// ---- Expressions ----

static void walk_initializer(Flow *flow, const Initializer *initializer) {
  vector_each (part, &initializer->parts)
    if (part->value)
      walk_value(flow, part->value);
}

static bool never_returns(const Expr *call) {
  if (call->kind == EXPR_BUILTIN)
    return call->builtin->action == BUILTIN_UNREACHABLE || call->builtin->action == BUILTIN_TRAP ||
           call->builtin->action == BUILTIN_LONGJMP;
  const Declaration *callee = named_function(call->callee);
  return callee ? has_attribute(callee, ATTRIBUTE_NORETURN) : call->callee->type->base->is_noreturn;
}

static void walk_argument(Flow *flow, const Expr *call, uint32_t index) {
  const Expr *pointer = strip_conversions(call->arguments[index]);
  if (flow->followed && pointer->kind == EXPR_ADDRESS && lends_argument(call, index))
    walk_object(flow, pointer->left, FOR_LENDING);
  else
    walk_value(flow, call->arguments[index]);
}

static void walk_call(Flow *flow, const Expr *call) {
  const Declaration *callee = call->kind == EXPR_CALL ? named_function(call->callee) : NULL;
  if (call->kind == EXPR_CALL && !callee)
    walk_value(flow, call->callee);
  if (call->kind == EXPR_CALL || call->builtin->action != BUILTIN_CONSTANT_P)
    for (uint32_t index = 0; index < call->argument_count; index++)
      walk_argument(flow, call, index);
  if (callee == flow->body->declaration && flow->is_reachable && is_certain(flow) &&
      !callee->is_inline && !has_attribute(callee, ATTRIBUTE_NORETURN)) {
    if (warning_at(WARN_INFINITE_RECURSION, callee->position, "infinite recursion detected"))
      note_at(span_of(call), "recursive call");
    flow->may_have_left = true;
  }
  flow->has_label |= callee && has_attribute(callee, ATTRIBUTE_RETURNS_TWICE);
  if (never_returns(call))
    leave(flow);
}

// Walks one side of a branch, and returns whether its end is reached.
static bool walk_arm(Flow *flow, const Expr *expr, const Stmt *stmt, bool is_taken, Truth truth) {
  flow->is_reachable = is_taken;
  flow->branch_depth += truth == MAY_HOLD;
  if (expr)
    walk_value(flow, expr);
  if (stmt)
    walk_statement(flow, stmt);
  flow->branch_depth -= truth == MAY_HOLD;
  return flow->is_reachable;
}

static void walk_choice(Flow *flow, const Expr *condition, const Expr *yes, const Expr *no) {
  walk_value(flow, condition);
  bool is_entered = flow->is_reachable;
  Truth truth = truth_of(condition);
  Cells before = flow->set;
  bool ends = walk_arm(flow, yes, NULL, is_entered && truth != NEVER_HOLDS, truth);
  SWAP(flow->set, before);
  flow->is_reachable = walk_arm(flow, no, NULL, is_entered && truth != ALWAYS_HOLDS, truth) || ends;
  flow->set |= before;
}

static void walk_operation(Flow *flow, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_NAME:
  case EXPR_DEREFERENCE ... EXPR_ELEMENT:
    walk_object(flow, expr, FOR_READING);
    break;
  case EXPR_COMPOUND_LITERAL:
    walk_initializer(flow, expr->declaration->initializer);
    break;
  case EXPR_ADDRESS:
    walk_object(flow, expr->left, FOR_ADDRESS);
    break;
  case EXPR_CONVERT ... EXPR_VA_ARG:
    if (!is_void(expr->type) || expr->left->has_effects || expr->left->kind == EXPR_ADDRESS)
      walk_value(flow, expr->left);
    break;
  case EXPR_AND ... EXPR_OR:
    walk_choice(flow, expr->left, expr->kind == EXPR_AND ? expr->right : NULL,
                expr->kind == EXPR_OR ? expr->right : NULL);
    break;
  case EXPR_CONDITIONAL:
    walk_choice(flow, expr->left, expr->right, expr->third);
    break;
  case EXPR_ASSIGN:
    if (expr->left->kind != EXPR_NAME || !are_same_expression(expr->left, expr->right))
      walk_value(flow, expr->right);
    walk_object(flow, expr->left, FOR_WRITING);
    break;
  case EXPR_LET:
    walk_value(flow, expr->left->left);
    walk_value(flow, expr->right);
    break;
  case EXPR_CALL ... EXPR_BUILTIN:
    walk_call(flow, expr);
    break;
  case EXPR_STATEMENTS:
    walk_statement(flow, expr->block);
    break;
  case EXPR_MULTIPLY ... EXPR_NOT_EQUAL:
  case EXPR_COMMA ... EXPR_DISTANCE:
  case EXPR_UPDATE ... EXPR_POST_UPDATE:
    walk_value(flow, expr->left);
    walk_value(flow, expr->right);
    break;
  default:
    break;
  }
}

static void walk_value(Flow *flow, const Expr *expr) {
  if (!expr->has_effects && !(flow->followed & ~flow->set) && !flow->wants_subscripts)
    return;
  flow->has_given_up |= ++flow->depth > DEEPEST_WALK;
  const Expr *outer = flow->user;
  if (expr->kind >= EXPR_NEGATE)
    flow->user = expr->kind == EXPR_STATEMENTS ? NULL : expr;
  if (!flow->has_given_up)
    walk_operation(flow, expr);
  flow->user = outer;
  flow->depth--;
}

// ---- Statements ----

static void walk_block(Flow *flow, const Stmt *block) {
  const Stmt *before = NULL;
  for (const Stmt *stmt = block->body; stmt; stmt = stmt->next) {
    if ((stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT) && flow->is_reachable && before &&
        !flow->has_given_up && may_warn(WARN_IMPLICIT_FALLTHROUGH))
      check_fall_through(before, stmt);
    walk_statement(flow, stmt);
    before = stmt->kind == STMT_EMPTY ? before : stmt;
  }
}

static void walk_declaration(Flow *flow, const Stmt *stmt) {
  Declaration *variable = stmt->declaration;
  if (stmt->expression)
    walk_value(flow, stmt->expression);
  if (variable->kind != DECLARED_VARIABLE || variable->is_static)
    return;
  if (variable->initializer)
    walk_initializer(flow, variable->initializer);
  else if (may_warn(WARN_UNINITIALIZED))
    follow_variable(flow, variable);
}

static void walk_if(Flow *flow, const Stmt *stmt) {
  bool ends = false;
  Cells set_by_arms = 0;
  uint32_t outer_depth = flow->branch_depth;
  for (; stmt && stmt->kind == STMT_IF; stmt = stmt->otherwise) {
    walk_value(flow, stmt->expression);
    bool is_entered = flow->is_reachable;
    Truth truth = truth_of(stmt->expression);
    Cells before = flow->set;
    if (walk_arm(flow, NULL, stmt->body, is_entered && truth != NEVER_HOLDS, truth)) {
      ends = true;
      set_by_arms |= flow->set;
    }
    flow->set = before;
    flow->is_reachable = is_entered && truth != ALWAYS_HOLDS;
    flow->branch_depth += truth == MAY_HOLD;
  }
  if (stmt)
    walk_statement(flow, stmt);
  flow->branch_depth = outer_depth;
  flow->set = set_by_arms | (flow->is_reachable || !ends ? flow->set : 0);
  flow->is_reachable |= ends;
}

static void walk_loop(Flow *flow, const Stmt *loop) {
  Target target = {0}, *outer_broken = flow->broken, *outer_continued = flow->continued;
  Truth truth = loop->expression ? truth_of(loop->expression) : ALWAYS_HOLDS;
  bool tests_first = loop->kind != STMT_DO;
  Cells outer_fresh = flow->fresh;
  flow->fresh = truth == NEVER_HOLDS ? outer_fresh : 0;
  if (tests_first && loop->expression)
    walk_value(flow, loop->expression);
  bool is_entered = flow->is_reachable;
  flow->broken = flow->continued = &target;
  walk_arm(flow, NULL, loop->body, is_entered && (!tests_first || truth != NEVER_HOLDS),
           tests_first ? truth : ALWAYS_HOLDS);
  flow->broken = outer_broken;
  flow->continued = outer_continued;
  const Expr *last = tests_first ? (loop->kind == STMT_FOR ? loop->step : NULL) : loop->expression;
  flow->set = flow->ever_set;
  bool is_tested = walk_arm(flow, last, NULL, flow->is_reachable || target.is_continued, MAY_HOLD);
  flow->fresh = outer_fresh;
  flow->is_reachable =
      target.is_left || (truth != ALWAYS_HOLDS && (is_tested || (tests_first && is_entered)));
}

static void walk_switch(Flow *flow, const Stmt *stmt) {
  walk_value(flow, stmt->expression);
  bool is_on_constant = is_constant(stmt->expression);
  Target target = {.is_entered = flow->is_reachable && !is_on_constant, .set = flow->set};
  Target *outer_broken = flow->broken, *outer_switched = flow->switched;
  flow->broken = flow->switched = &target;
  walk_arm(flow, NULL, stmt->body, false, MAY_HOLD);
  flow->broken = outer_broken;
  flow->switched = outer_switched;
  flow->set = flow->ever_set;
  bool may_match_none = !stmt->cases->fallback && extent_of(stmt->expression).width > 2;
  flow->is_reachable |= target.is_left || (target.is_entered && may_match_none);
}

static void walk_asm(Flow *flow, const AsmSource *assembly) {
  vector_each (argument, &assembly->arguments)
    walk_object(flow, strip_conversions(argument->value), FOR_ADDRESS);
  vector_each (label, &assembly->labels)
    (*label)->is_reached |= flow->is_reachable;
}

static void walk_jump(Flow *flow, const Stmt *stmt) {
  if (stmt->expression)
    walk_value(flow, stmt->expression);
  if (stmt->kind == STMT_GOTO)
    stmt->label->is_reached |= flow->is_reachable;
  else if (stmt->kind == STMT_BREAK)
    flow->broken->is_left |= flow->is_reachable;
  else if (stmt->kind == STMT_CONTINUE)
    flow->continued->is_continued |= flow->is_reachable;
  leave(flow);
}

static void walk_statement(Flow *flow, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_EXPRESSION:
    if (stmt->expression->has_effects || stmt->expression->kind == EXPR_ADDRESS)
      walk_value(flow, stmt->expression);
    break;
  case STMT_DECLARATION:
    walk_declaration(flow, stmt);
    break;
  case STMT_BLOCK:
    walk_block(flow, stmt);
    break;
  case STMT_IF:
    walk_if(flow, stmt);
    break;
  case STMT_WHILE ... STMT_FOR:
    walk_loop(flow, stmt);
    break;
  case STMT_SWITCH:
    walk_switch(flow, stmt);
    break;
  case STMT_CASE ... STMT_DEFAULT:
    flow->set = flow->switched->set | (flow->is_reachable ? flow->set : 0);
    flow->is_reachable |= flow->switched->is_entered;
    break;
  case STMT_LABEL:
    flow->is_reachable |= stmt->label->is_reached;
    flow->set = flow->ever_set;
    flow->has_label = true;
    break;
  case STMT_GOTO ... STMT_RETURN:
    walk_jump(flow, stmt);
    break;
  case STMT_ASM:
    walk_asm(flow, stmt->assembly);
    break;
  default:
    break;
  }
}

// ---- The function ----

static void check_end(const FunctionBody *body) {
  const Declaration *function = body->declaration;
  bool returns_zero = is_main(function) && language.dialect.standard >= STANDARD_C99;
  if (has_attribute(function, ATTRIBUTE_NAKED))
    return;
  if (has_attribute(function, ATTRIBUTE_NORETURN))
    warning_at(WARN_ALWAYS, body->body->end, "'noreturn' function does return");
  else if (!is_void(body->type->base) && !returns_zero)
    warning_at(WARN_RETURN_TYPE, body->body->end, "control reaches end of non-void function");
}

void check_flow(const FunctionBody *body, bool has_suspect_subscript) {
  if (has_seen_error)
    return;
  Flow flow = {body, .is_reachable = true, .wants_subscripts = has_suspect_subscript};
  walk_statement(&flow, body->body);
  if (flow.has_given_up)
    return;
  report_early_reads(&flow);
  if (flow.is_reachable)
    check_end(body);
}
