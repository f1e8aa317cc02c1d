// A statement that runs on into the next case, with nothing to say that it is meant to.
#include "cc1/front/warnings/checks.h"
#include "cc1/front/warnings/flow.h"
#include "cc1/origin.h"

// Where to blame a statement for running on into a case; 0 to let it pass.
static Position position_of_last_step(const Stmt *stmt) {
  while (stmt && (stmt->kind == STMT_BLOCK || stmt->kind == STMT_DO)) {
    const Stmt *last = NULL;
    for (const Stmt *item = stmt->body; item; item = item->next)
      last = item->kind == STMT_EMPTY ? last : item;
    stmt = last;
  }
  if (!stmt || stmt->kind != STMT_IF)
    return stmt && stmt->kind == STMT_EXPRESSION && stmt->expression->has_effects
               ? span_of(stmt->expression)
               : 0;
  if (stmt->otherwise)
    return position_of_last_step(stmt->body);
  return truth_of(stmt->expression) == MAY_HOLD ? stmt->expression_start : 0;
}

static bool does_nothing_more(const Stmt *stmt) {
  while (stmt && (is_label(stmt) || stmt->kind == STMT_EMPTY || stmt->kind == STMT_BLOCK))
    stmt = stmt->kind == STMT_BLOCK && stmt->body ? stmt->body : stmt->next;
  return !stmt || stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
         stmt->kind == STMT_GOTO || (stmt->kind == STMT_RETURN && !stmt->expression);
}

void check_fall_through(const Stmt *before, const Stmt *label) {
  Position blamed = position_of_last_step(before);
  if (!blamed || does_nothing_more(label) || !would_warn(WARN_IMPLICIT_FALLTHROUGH, blamed) ||
      !would_warn(WARN_IMPLICIT_FALLTHROUGH, label->position))
    return;
  unsigned level = warning_level(WARN_IMPLICIT_FALLTHROUGH);
  if (level < 5 && may_follow_comment(label->position, level == 1 ? "" : "fall"))
    return;
  if (warning_at(WARN_IMPLICIT_FALLTHROUGH, blamed, "this statement may fall through"))
    note_at(label->position, "here");
}
