// Chooses where in the source an instruction is said to be, so that a debugger steps through
// unoptimised code as it does through GCC's.
//
// GCC gives a position to each statement of its three-address code. One such statement holds an
// operation together with the assignment, test or argument that takes its result.
#include "cc1/lower/lowering.h"

static bool changes_nothing(const Expr *conversion) {
  const Type *from = conversion->left->type, *to = conversion->type;
  if (is_integer(from) && is_integer(to))
    return from->width == to->width && from->is_unsigned == to->is_unsigned;
  return from->kind == to->kind;
}

static Expr *outermost_operation(Expr *value) {
  while (value->kind == EXPR_CONVERT && changes_nothing(value))
    value = value->left;
  return value;
}

// Narrowing an operation's result is part of the operation.
static bool is_narrowed_operation(const Expr *value) {
  return value->kind == EXPR_CONVERT && is_integer(value->type) && is_integer(value->left->type) &&
         value->type->width <= value->left->type->width &&
         (value->left->kind == EXPR_BIT_AND || value->left->kind == EXPR_CONVERT);
}

static bool keeps_type(const Expr *value) {
  return value->kind == EXPR_CONVERT && value->type == value->left->type->unqualified;
}

void move_operation_to(Expr *value, Position position) {
  for (; keeps_type(value) || is_narrowed_operation(value); value = value->left)
    value->position = position;
  value->position = position;
}

Position position_of_store(Expr *value, const Declaration *variable, Position position) {
  bool is_direct = is_scalar(value->type)
                       ? variable && !variable->is_static && !variable->is_addressed
                       : value->kind == EXPR_CALL;
  if (!is_direct)
    return position;
  Expr *operation = outermost_operation(value);
  if (operation->kind == EXPR_CALL)
    return operation->position;
  if (operation->kind != EXPR_CONDITIONAL && operation->kind != EXPR_AND &&
      operation->kind != EXPR_OR)
    move_operation_to(operation, position);
  return position;
}

const Expr *choice_behind(const Expr *value) {
  while (value->kind == EXPR_CONVERT)
    value = value->left;
  return value->kind == EXPR_CONDITIONAL ? value : NULL;
}

Position position_of_result(const Expr *value) {
  const Expr *choice = choice_behind(value);
  return choice ? choice->colon : value->position;
}

Position first_position_in(BlockId block) {
  each_instruction (value, builder.function, block)
    if (instruction_at(builder.function, value)->position)
      return instruction_at(builder.function, value)->position;
  return 0;
}

bool declares_variable(const Stmt *block) {
  for (const Stmt *stmt = block->body; stmt; stmt = stmt->next)
    if (stmt->kind == STMT_DECLARATION && stmt->declaration->kind == DECLARED_VARIABLE)
      return true;
  return false;
}

Position position_of_repetition(const Stmt *body) {
  while (body->kind == STMT_BLOCK && body->body && !declares_variable(body))
    body = body->body;
  return body->position;
}
