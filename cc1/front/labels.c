// C17 6.8.1: labels, and the checking of the jumps to them.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

#include <stdlib.h>

// ---- Named labels ----

static Label *new_label(Name *name) {
  FunctionBody *body = context.function->body;
  Label *label = NEW_NODE(Label);
  *label = (Label){.name = name, .hidden = name->label, .next = body->labels};
  return name->label = body->labels = label;
}

Label *use_label(Name *name, Position position) {
  Label *label = name->label ? name->label : new_label(name);
  if (!label->first_use)
    label->first_use = position;
  return label;
}

void record_jump(Label *label, Position position) {
  vector_push_in(&tree_arena, &context.function->jumps, (Jump){position, label, context.guard});
}

// The innermost guard that a jump from `from` to `to` enters although it may not.
static const Guard *find_forbidden_entry(const Guard *from, const Guard *to) {
  for (; to; to = to->outer) {
    while (from && from->depth > to->depth)
      from = from->outer;
    if (from == to)
      break;
    if (!to->declaration || to->declaration->type->is_variably_modified)
      return to;
  }
  return NULL;
}

static void check_entry(const Guard *from, const Guard *to, Position position, const char *jump) {
  const Guard *entered = find_forbidden_entry(from, to);
  if (entered)
    error_at(position, "%s into %s", jump,
             entered->declaration ? "scope of identifier with variably modified type"
                                  : "statement expression");
}

void check_labels(void) {
  for (const Label *label = context.function->body->labels; label; label = label->next) {
    if (!label->position && label->first_use)
      error_at(label->first_use, "label '%s' used but not defined", spell_name(label->name));
    label->name->label = NULL;
  }
  vector_each (jump, &context.function->jumps)
    check_entry(jump->guard, jump->label->guard, jump->position, "jump");
}

// GNU C: "__label__" identifier {"," identifier} ";"
void parse_local_labels(void) {
  report_extension(advance(), "ISO C forbids label declarations");
  do
    vector_push_in(&tree_arena, &context.function->local_labels, new_label(expect_identifier()));
  while (accept(TOKEN_COMMA));
  expect(TOKEN_SEMICOLON);
}

// C17 6.8.1: identifier ":" [attributes]
static Stmt *parse_named_label(void) {
  Stmt *stmt = new_stmt(STMT_LABEL, token.position);
  Name *name = expect_identifier();
  advance();
  AttributeSet attributes = attribute_set(parse_gnu_attributes(NULL));
  Label *label = stmt->label = name->label ? name->label : new_label(name);
  label->may_be_unused = attributes & ATTRIBUTE_BIT(UNUSED);
  if (label->position) {
    error_at(stmt->position, "duplicate label '%s'", spell_name(name));
    note_at(label->position, "previous definition of '%s' with type 'void'", spell_name(name));
  }
  label->position = stmt->position;
  label->guard = context.guard;
  return stmt;
}

// ---- The labels of a switch ----

static Expr *parse_case_value(Position keyword) {
  Expr *given = parse_conditional();
  given->position = keyword;
  Expr *value =
      require_integer_constant(given, "case label does not reduce to an integer constant");
  if (value)
    check_strict_constant(given, keyword, "case label", NULL);
  const Stmt *owner = context.switch_statement;
  if (!value || !owner || !is_integer(owner->expression->type))
    return NULL;
  return new_integer(owner->expression->type, value->constant.bits, value->position);
}

static bool is_below(const Expr *a, const Expr *b) {
  return a->type->is_unsigned ? a->constant.bits < b->constant.bits
                              : (Int128)a->constant.bits < (Int128)b->constant.bits;
}

// C17 6.8.1: "case" constant-expression ["..." constant-expression] ":"
static Stmt *parse_case(void) {
  Stmt *stmt = new_stmt(STMT_CASE, advance());
  stmt->expression = stmt->last_value = parse_case_value(stmt->position);
  if (token.kind == TOKEN_ELLIPSIS) {
    report_extension(advance(), "range expressions in switch statements are non-standard");
    stmt->last_value = parse_case_value(stmt->position);
  }
  if (!accept(TOKEN_COLON))
    syntax_error("':' or '...'");
  if (!context.switch_statement) {
    error_at(stmt->position, "case label not within a switch statement");
  } else if (stmt->expression && stmt->last_value && is_below(stmt->last_value, stmt->expression)) {
    warning_at(WARN_ALWAYS, stmt->position, "empty range specified");
  } else if (stmt->expression && stmt->last_value) {
    check_entry(context.switch_guard, context.guard, stmt->position, "switch jumps");
    vector_push_in(&tree_arena, &context.switch_statement->cases->sorted, stmt);
    return stmt;
  }
  return new_stmt(STMT_EMPTY, stmt->position);
}

// C17 6.8.1: "default" ":"
static Stmt *parse_default(void) {
  Stmt *stmt = new_stmt(STMT_DEFAULT, advance());
  expect(TOKEN_COLON);
  if (!context.switch_statement) {
    error_at(stmt->position, "'default' label not within a switch statement");
    return stmt;
  }
  Cases *cases = context.switch_statement->cases;
  if (cases->fallback) {
    error_at(stmt->position, "multiple default labels in one switch");
    note_at(cases->fallback->position, "this is the first default label");
  }
  check_entry(context.switch_guard, context.guard, stmt->position, "switch jumps");
  return cases->fallback = stmt;
}

static int compare_cases(const void *one, const void *other) {
  const Stmt *a = *(Stmt *const *)one, *b = *(Stmt *const *)other;
  if (a->expression->constant.bits == b->expression->constant.bits)
    return a->position < b->position ? -1 : 1;
  return is_below(a->expression, b->expression) ? -1 : 1;
}

void sort_cases(Cases *cases) {
  Stmt **sorted = cases->sorted.items;
  uint32_t in_order = 1;
  while (in_order < cases->sorted.count &&
         compare_cases(sorted + in_order - 1, sorted + in_order) < 0)
    in_order++;
  if (in_order < cases->sorted.count)
    qsort(sorted, cases->sorted.count, sizeof *sorted, compare_cases);
  for (uint32_t index = 1; index < cases->sorted.count; index++) {
    const Stmt *before = sorted[index - 1], *after = sorted[index];
    if (is_below(before->last_value, after->expression))
      continue;
    const Stmt *later = before->position > after->position ? before : after;
    bool is_range = later->last_value != later->expression;
    error_at(later->position, "duplicate %scase value", is_range ? "(or overlapping) " : "");
    note_at(MIN(before->position, after->position), "previously used here");
  }
}

Stmt *parse_label(void) {
  if (token.kind == TOKEN_IDENTIFIER)
    return peek()->kind == TOKEN_COLON ? parse_named_label() : NULL;
  return token.kind == TOKEN_CASE      ? parse_case()
         : token.kind == TOKEN_DEFAULT ? parse_default()
                                       : NULL;
}
