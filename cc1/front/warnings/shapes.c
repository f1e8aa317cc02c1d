// The questions about expressions that several checks ask.
#include "cc1/front/builtins.h"
#include "cc1/front/warnings/checks.h"
#include "cc1/origin.h"

static bool has_one_operand(const Expr *expr) {
  return expr->kind >= EXPR_DEREFERENCE && expr->kind < EXPR_MULTIPLY && expr->kind != EXPR_ELEMENT;
}

static bool has_two_operands(const Expr *expr) {
  return expr->kind == EXPR_ELEMENT || (expr->kind >= EXPR_MULTIPLY && expr->kind <= EXPR_ASSIGN);
}

// ---- Ranges ----

typedef struct {
  Position first, last;
} Span;

static void widen_span(Span *span, const Expr *expr, int depth) {
  Position last = expr->position;
  if (!last || depth > DEEPEST_LOOK)
    return;
  if (expr->kind == EXPR_MEMBER)
    last += token_length_at(last);
  *span = (Span){MIN(span->first, expr->position), MAX(span->last, last)};
  if (expr->kind == EXPR_CALL) {
    widen_span(span, expr->callee, depth + 1);
    if (expr->argument_count)
      widen_span(span, expr->arguments[expr->argument_count - 1], depth + 1);
  }
  if (has_one_operand(expr) || has_two_operands(expr))
    widen_span(span, expr->left, depth + 1);
  if (has_two_operands(expr))
    widen_span(span, expr->kind == EXPR_CONDITIONAL ? expr->third : expr->right, depth + 1);
}

// The tree keeps no positions of closing brackets, so they are found in the text.
static Position close_brackets(Span span) {
  int open = 0;
  for (Position at = span.first; at <= span.last; at += token_length_at(at))
    open += (*text_at(at) == '(' || *text_at(at) == '[') -
            (open && (*text_at(at) == ')' || *text_at(at) == ']'));
  const char *next = text_at(span.last + token_length_at(span.last));
  if (next[0] == '(' && next[1] == ')') {
    next += 2;
    span.last = position_of(next - 1);
  }
  for (; open && (*next == ')' || *next == ']'); open--)
    span.last = position_of(next++);
  return span.last;
}

Position span_of(const Expr *expr) {
  Span span = {expr->position, expr->position};
  widen_span(&span, expr, 0);
  if (!span.first || span.last - span.first > KIB || expr->kind == EXPR_CONSTANT)
    return expr->position;
  return with_range(expr->position, span.first, close_brackets(span));
}

Position start_of(const Expr *expr) {
  Span span = {expr->position, expr->position};
  widen_span(&span, expr, 0);
  if (!span.first || span.last - span.first > KIB)
    return expr->position;
  while (*text_at(span.first - 1) == '(')
    span.first--;
  return with_range(span.first, span.first, close_brackets(span));
}

// ---- Spelling ----

const Expr *strip_conversions(const Expr *expr) {
  while (expr->kind == EXPR_CONVERT)
    expr = expr->left;
  return expr;
}

Type *written_type(const Expr *expr) {
  while (expr->kind == EXPR_CONVERT && expr->is_implicit)
    expr = expr->left;
  return expr->kind == EXPR_CONSTANT && expr->is_enumerator ? expr->source_type : expr->type;
}

const char *spell_integer(const Expr *constant) {
  return format_string(is_negative_constant(constant) ? "%ld" : "%lu",
                       (uint64_t)constant->constant.bits);
}

const char *spell_expression(const Expr *expr) {
  expr = strip_implicit(expr);
  if (expr->kind == EXPR_NAME)
    return spell_name(expr->declaration->name);
  if (is_integer_constant(expr))
    return spell_integer(expr);
  if (expr->kind == EXPR_MEMBER) {
    bool is_arrow = expr->left->kind == EXPR_DEREFERENCE && !expr->left->is_subscript;
    return format_string("%s%s%s", spell_expression(is_arrow ? expr->left->left : expr->left),
                         is_arrow ? "->" : ".", spell_name(expr->member->name));
  }
  if (expr->kind != EXPR_DEREFERENCE)
    return "<expression>";
  if (expr->left->kind != EXPR_ADVANCE)
    return format_string("*%s", spell_expression(expr->left));
  return format_string("%s[%s]", spell_expression(expr->left->left),
                       spell_expression(expr->left->right));
}

// ---- Values ----

bool is_truth_value(const Expr *expr) {
  expr = strip_implicit(expr);
  ExprKind kind = expr->kind == EXPR_CONSTANT ? expr->written : expr->kind;
  return is_comparison(kind) || kind == EXPR_AND || kind == EXPR_OR || kind == EXPR_NOT ||
         is_boolean(expr->type);
}

static bool are_alike(const Expr *a, const Expr *b, int depth) {
  if (a->kind != b->kind || a->has_effects || depth > DEEPEST_LOOK ||
      a->type->unqualified != b->type->unqualified)
    return false;
  if (a->kind == EXPR_NAME)
    return a->declaration == b->declaration;
  if (a->kind == EXPR_CONSTANT)
    return !is_floating(a->type) && a->constant.bits == b->constant.bits;
  if ((a->kind == EXPR_MEMBER && a->member != b->member) || a->kind == EXPR_CONDITIONAL)
    return false;
  if (has_two_operands(a))
    return are_alike(a->left, b->left, depth + 1) && are_alike(a->right, b->right, depth + 1);
  return has_one_operand(a) && are_alike(a->left, b->left, depth + 1);
}

bool are_same_expression(const Expr *a, const Expr *b) {
  return are_alike(a, b, 0);
}

// ---- Objects ----

const Expr *object_pointed_into(const Expr *pointer) {
  while (pointer->kind == EXPR_ADVANCE || pointer->kind == EXPR_RETREAT ||
         (pointer->kind == EXPR_CONVERT && is_pointer(pointer->left->type)))
    pointer = pointer->left;
  return pointer->kind == EXPR_ADDRESS ? pointer->left : NULL;
}

Declaration *variable_holding(const Expr *lvalue) {
  for (;;) {
    while (is_part(lvalue))
      lvalue = lvalue->left;
    if (lvalue->kind == EXPR_NAME)
      return lvalue->declaration;
    if (!lvalue->is_subscript || lvalue->left->kind != EXPR_ADVANCE)
      return NULL;
    const Expr *array = lvalue->left->left;
    if (array->kind != EXPR_ADDRESS || !array->is_implicit)
      return NULL;
    lvalue = array->left;
  }
}
