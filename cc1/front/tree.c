// Makes the nodes that need no checking.
#include "cc1/front/tree.h"

Arena tree_arena;

Expr *new_error(Position position) {
  return new_expr(EXPR_ERROR, BASIC_TYPE(ERROR), position);
}

Expr *new_integer(Type *type, Uint128 value, Position position) {
  Expr *expr = new_expr(EXPR_CONSTANT, type, position);
  expr->constant.bits = wrap_to(type, value);
  return expr;
}

Expr *new_real(Type *type, _Float128 value, Position position) {
  Expr *expr = new_expr(EXPR_CONSTANT, type, position);
  expr->constant.real = value;
  return expr;
}

Expr *new_string(Text text, Position position) {
  Expr *expr = new_expr(EXPR_STRING, array_of(BASIC_TYPE(CHAR), text.length + 1), position);
  expr->text = (Text){text_to_string(text), text.length + 1};
  expr->is_lvalue = true;
  return expr;
}

Expr *new_reference(Declaration *declaration, Position position) {
  Expr *expr = new_expr(EXPR_NAME, declaration->type, position);
  expr->declaration = declaration;
  expr->is_lvalue = declaration->kind == DECLARED_VARIABLE;
  expr->has_effects = declaration->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC);
  return expr;
}

Expr *new_sequence(Expr *first, Expr *second) {
  if (!first || is_error(second->type))
    return second;
  return new_binary(EXPR_COMMA, second->type->unqualified, first, second, second->position);
}

Expr *new_shared(Expr *value) {
  if (value->kind == EXPR_CONSTANT)
    return value;
  Expr *shared = new_expr(EXPR_SHARED, value->type->unqualified, value->position);
  shared->left = value;
  return shared;
}

Expr *new_let(Expr *shared, Expr *body) {
  if (shared->kind != EXPR_SHARED || is_error(body->type))
    return body;
  Expr *let = new_binary(EXPR_LET, body->type->unqualified, shared, body, body->position);
  let->has_effects |= shared->left->has_effects;
  return let;
}

Declaration *new_hidden_variable(Type *type, Position position, bool is_static) {
  Declaration *variable = NEW(Declaration); // Types refer to those that hold array lengths.
  variable->type = type;
  variable->position = position;
  variable->is_static = is_static;
  variable->is_defined = variable->is_used = true;
  return variable;
}

Expr *keep_expr(const Expr *leaf) {
  return arena_copy(&permanent_arena, leaf, sizeof *leaf);
}

uint32_t declared_alignment(const Declaration *declaration) {
  return declaration->alignment ? declaration->alignment : declaration->type->alignment;
}
