// Slips in `if`, `do`, `switch` and `return` statements.
#include "cc1/front/warnings/checks.h"

// ---- Bodies ----

// Whether the statement, which has no braces, ends with an `if` that has an `else`.
static bool ends_with_else(const Stmt *stmt) {
  while (stmt->kind == STMT_WHILE)
    stmt = stmt->body;
  return stmt->kind == STMT_IF && stmt->otherwise;
}

// A semicolon after an attribute or a label is no slip, and makes another kind of statement.
static bool is_lone_semicolon(const Stmt *stmt) {
  return stmt->kind == STMT_EMPTY && *text_at(stmt->position) == ';';
}

void check_if(const Stmt *stmt, Position else_position) {
  if (else_position) {
    if (is_lone_semicolon(stmt->otherwise))
      warning_at(WARN_EMPTY_BODY, stmt->otherwise->position,
                 "suggest braces around empty body in an 'else' statement");
  } else if (is_lone_semicolon(stmt->body)) {
    warning_at(WARN_EMPTY_BODY, stmt->body->position,
               "suggest braces around empty body in an 'if' statement");
  } else if (ends_with_else(stmt->body)) {
    warning_at(WARN_DANGLING_ELSE, stmt->expression_start,
               "suggest explicit braces to avoid ambiguous 'else'");
  }
}

void check_do(const Stmt *loop) {
  if (is_lone_semicolon(loop->body))
    warning_at(WARN_EMPTY_BODY, loop->body->position,
               "suggest braces around empty body in 'do' statement");
}

// ---- switch ----

// The case that takes a value of the switch's type, or null.
static Stmt *find_case(const Cases *cases, const Type *type, Uint128 value) {
  Uint128 flip = type->is_unsigned ? 0 : (Uint128)1 << 127; // Orders signed values as unsigned.
  value = wrap_to(type, value) ^ flip;
  for (uint32_t low = 0, high = cases->sorted.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    Stmt *label = cases->sorted.items[middle];
    if (value < (label->expression->constant.bits ^ flip))
      high = middle;
    else if (value > (label->last_value->constant.bits ^ flip))
      low = middle + 1;
    else
      return label;
  }
  return NULL;
}

static void check_coverage(const Stmt *stmt, const Type *type) {
  const Cases *cases = stmt->cases;
  Warning warning = cases->fallback || !may_warn(WARN_SWITCH) ? WARN_SWITCH_ENUM : WARN_SWITCH;
  for (uint32_t index = 0; index < type->tag->count; index++) {
    const Declaration *enumerator = type->tag->enumerators[index];
    Stmt *label = find_case(cases, stmt->expression->type, enumerator->value->constant.bits);
    if (label)
      label->is_enumerated = true;
    else if (may_warn(warning) && stmt->expression->kind != EXPR_CONSTANT &&
             !has_attribute(enumerator, ATTRIBUTE_UNUSED))
      warning_at(warning, stmt->position, "enumeration value '%s' not handled in switch",
                 spell_name(enumerator->name));
  }
  vector_each (label, &cases->sorted)
    if (!(*label)->is_enumerated)
      warning_at(WARN_SWITCH, (*label)->position, "case value '%s' not in enumerated type %s",
                 spell_integer((*label)->expression), quote_type(type->unqualified));
}

static void check_case_range(const Stmt *stmt, const Expr *written) {
  Extent extent = is_bit_field(written) ? extent_of(written) : extent_of_type(written->type);
  if (extent.width >= stmt->expression->type->width)
    return;
  vector_each (each, &stmt->cases->sorted) {
    const Stmt *label = *each;
    if (label->expression == label->last_value && !extent_holds(extent, label->expression))
      warning_at(WARN_SWITCH_OUTSIDE_RANGE, label->position, "case label value %s value for type",
                 is_negative_constant(label->expression) ? "is less than minimum"
                                                         : "exceeds maximum");
  }
}

static void check_first_statement(const Stmt *body) {
  const Stmt *first = body->kind == STMT_BLOCK ? body->body : NULL;
  while (first && first->kind == STMT_DECLARATION &&
         (first->declaration->kind != DECLARED_VARIABLE || first->declaration->is_static ||
          !first->declaration->initializer))
    first = first->next;
  if (!first)
    return;
  if (first->kind == STMT_DECLARATION ||
      (first->kind == STMT_EXPRESSION && first->expression->has_effects))
    warning_at(WARN_SWITCH_UNREACHABLE,
               first->kind == STMT_EXPRESSION ? span_of(first->expression) : first->position,
               "statement will never be executed");
}

void check_switch(const Stmt *stmt, const Expr *written) {
  const Type *type = written_type(written);
  if (has_seen_error || !is_integer(type))
    return;
  const Cases *cases = stmt->cases;
  check_first_statement(stmt->body);
  if (!is_truth_value(written))
    check_case_range(stmt, written);
  else if (cases->sorted.count && vector_last(&cases->sorted)->last_value->constant.bits > 1)
    warning_at(WARN_SWITCH_BOOL, stmt->position, "switch condition has boolean value");
  if (!cases->fallback)
    warning_at(WARN_SWITCH_DEFAULT, stmt->position, "switch missing default case");
  if (type->kind == TYPE_ENUM && (may_warn(WARN_SWITCH) || may_warn(WARN_SWITCH_ENUM)))
    check_coverage(stmt, type);
}

// ---- return ----

void check_returned(const Expr *value) {
  const Expr *object = is_pointer(value->type) ? object_pointed_into(value) : NULL;
  const Declaration *variable = object ? variable_holding(object) : NULL;
  if (variable && !variable->is_static)
    warning_at(WARN_RETURN_LOCAL_ADDR, span_of(value),
               "function returns address of local variable");
}
