// C17 6.8: statements.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

static Stmt *parse_statement(void);

// ---- Selection and iteration ----

// Since C99 each of these statements is a scope, and so is its body.
static void enter_implicit_scope(void) {
  if (language.dialect.standard >= STANDARD_C99)
    enter_scope();
}

static Expr *parse_test(void) {
  Position start = token.position;
  Expr *test = parse_expression();
  if (wants_extra_checks())
    check_truth_value(test, start);
  return to_condition(test);
}

// A statement and the braces of its body are one level of nesting.
static Stmt *parse_substatement(void) {
  bool is_block = token.kind == TOKEN_LEFT_BRACE;
  uint32_t outer_depth = scope_depth;
  nesting -= is_block;
  if (!is_block)
    enter_implicit_scope();
  Stmt *body = parse_statement();
  if (scope_depth > outer_depth)
    leave_scope();
  nesting += is_block;
  return body;
}

// The body that the keyword at `guard` controls.
static Stmt *parse_guarded(Position guard) {
  Position start = token.position;
  Stmt *body = parse_substatement();
  if (wants_extra_checks())
    check_indentation(guard, start);
  return body;
}

static Stmt *parse_arm(Position guard, const Expr *condition, bool wanted) {
  Context outer = context;
  context.is_conditional = true;
  context.is_dead |= is_constant(condition) && is_nonzero_constant(condition) != wanted;
  Stmt *arm = parse_guarded(guard);
  context.is_conditional = outer.is_conditional;
  context.is_dead = outer.is_dead;
  return arm;
}

static Expr *parse_condition(void) {
  expect(TOKEN_LEFT_PAREN);
  Expr *condition = parse_test();
  expect(TOKEN_RIGHT_PAREN);
  return condition;
}

// C17 6.8.4: "switch" "(" expression ")" statement
static Stmt *parse_switch(void) {
  Stmt *stmt = new_stmt(STMT_SWITCH, advance());
  expect(TOKEN_LEFT_PAREN);
  Expr *written = parse_expression(), *value = stmt->expression = promote(to_value(written));
  expect(TOKEN_RIGHT_PAREN);
  if (!is_integer(value->type) && !is_error(value->type))
    error_at(value->position, "switch quantity not an integer");
  stmt->cases = NEW_NODE(Cases);
  Context outer = context;
  context.switch_statement = stmt;
  context.switch_guard = context.guard;
  stmt->body = parse_substatement();
  context = outer;
  sort_cases(stmt->cases);
  check_switch(stmt, written);
  return stmt;
}

// C17 6.8.4: "if" "(" expression ")" statement ["else" statement]
static Stmt *parse_if(void) {
  Stmt *first;
  for (Stmt **link = &first;; enter_implicit_scope()) {
    Stmt *stmt = *link = new_stmt(STMT_IF, advance());
    stmt->expression_start = token.position;
    stmt->expression = parse_condition();
    stmt->body = parse_arm(stmt->position, stmt->expression, true);
    link = &stmt->otherwise;
    Position else_position = token.kind == TOKEN_ELSE ? advance() : 0;
    if (else_position && token.kind == TOKEN_IF)
      continue;
    if (else_position)
      *link = parse_arm(else_position, stmt->expression, false);
    if (wants_extra_checks())
      check_if(stmt, else_position);
    return first;
  }
}

static Stmt *parse_loop_body(const Stmt *loop) {
  bool was_in_loop = context.in_loop;
  context.in_loop = true;
  Stmt *body = loop->kind == STMT_DO ? parse_substatement() : parse_guarded(loop->position);
  context.in_loop = was_in_loop;
  return body;
}

// C17 6.8.5: "while" "(" expression ")" statement
static Stmt *parse_while(void) {
  Stmt *loop = new_stmt(STMT_WHILE, advance());
  loop->expression = parse_condition();
  loop->body = parse_loop_body(loop);
  return loop;
}

// C17 6.8.5: "do" statement "while" "(" expression ")" ";"
static Stmt *parse_do(void) {
  Stmt *loop = new_stmt(STMT_DO, advance());
  loop->body = parse_loop_body(loop);
  check_do(loop);
  expect(TOKEN_WHILE);
  loop->expression = parse_condition();
  expect(TOKEN_SEMICOLON);
  return loop;
}

// C17 6.8.3: expression ";"
static Stmt *parse_expression_statement(void) {
  Stmt *stmt = new_stmt(STMT_EXPRESSION, token.position);
  stmt->expression = to_value(parse_expression());
  expect(TOKEN_SEMICOLON);
  bool is_yielded =
      token.kind == TOKEN_RIGHT_BRACE && context.guard && peek()->kind == TOKEN_RIGHT_PAREN;
  if (!is_yielded)
    check_discarded(stmt->expression, stmt->position);
  return stmt;
}

static Stmt *make_block(StmtList list, Position position) {
  Stmt *block = new_stmt(STMT_BLOCK, position);
  block->body = list.first;
  block->end = previous_token_end - 1;
  if (wants_extra_checks())
    check_unused_locals(list.first);
  return block;
}

static bool at_declaration(void) {
  if (token.kind == TOKEN_EXTENSION)
    return starts_declaration(peek()) || peek()->kind == TOKEN_EXTENSION;
  return starts_declaration(&token) || at_unknown_type_name();
}

static void parse_block_declaration(StmtList *list, Attribute *attributes) {
  uint32_t outer_depth = extension_depth;
  while (accept(TOKEN_EXTENSION))
    extension_depth++;
  if (extension_depth == outer_depth || starts_declaration(&token))
    parse_declaration(list, attributes);
  else
    append_stmt(list, parse_expression_statement());
  extension_depth = outer_depth;
}

// C17 6.8.5: "for" "(" (declaration | [expression] ";") [expression] ";" [expression] ")" statement
static Stmt *parse_for(void) {
  Stmt *loop = new_stmt(STMT_FOR, advance());
  StmtList list = {0};
  expect(TOKEN_LEFT_PAREN);
  if (at_declaration() || at_standard_attributes()) {
    if (language.dialect.standard < STANDARD_C99) {
      error_at(loop->position,
               "'for' loop initial declarations are only allowed in C99 or C11 mode");
      enter_scope();
    }
    parse_block_declaration(&list, NULL);
    check_for_declarations(loop->position);
  } else if (!accept(TOKEN_SEMICOLON)) {
    append_stmt(&list, parse_expression_statement());
  }
  if (token.kind != TOKEN_SEMICOLON)
    loop->expression = parse_test();
  expect(TOKEN_SEMICOLON);
  if (token.kind != TOKEN_RIGHT_PAREN) {
    loop->step = to_value(parse_expression());
    check_discarded(loop->step, loop->step->position);
  }
  expect(TOKEN_RIGHT_PAREN);
  loop->body = parse_loop_body(loop);
  append_stmt(&list, loop);
  return make_block(list, loop->position);
}

// ---- Jumps ----

// C17 6.8.6: "goto" (identifier | "*" expression)
static Stmt *parse_goto(void) {
  Stmt *stmt = new_stmt(STMT_GOTO, advance());
  if (accept(TOKEN_STAR)) {
    report_extension(stmt->position, "ISO C forbids 'goto *expr;'");
    Expr *target = to_value(parse_expression());
    if (!is_pointer(target->type) && !is_integer(target->type) && !is_error(target->type))
      error_at(target->position, "computed goto must be pointer type");
    stmt->kind = STMT_COMPUTED_GOTO;
    stmt->expression = convert(target, pointer_to(BASIC_TYPE(VOID)));
  } else if (token.kind == TOKEN_IDENTIFIER) {
    stmt->label = use_label(expect_identifier(), stmt->position);
    record_jump(stmt->label, stmt->position);
  } else {
    syntax_error("identifier or '*'");
  }
  return stmt;
}

// What the standard forbids is always reported, and bears the tag only if that warning is on.
static Warning return_warning(void) {
  return may_warn(WARN_RETURN_TYPE) ? WARN_RETURN_TYPE : WARN_ALWAYS;
}

// C17 6.8.6: "return" [expression]
static Stmt *parse_return(void) {
  Stmt *stmt = new_stmt(STMT_RETURN, advance());
  const Declaration *function = context.function->body->declaration;
  Type *type = context.function->body->type->base;
  if (has_attribute(function, ATTRIBUTE_NORETURN))
    warning_at(WARN_ALWAYS, stmt->position,
               "function declared 'noreturn' has a 'return' statement");
  if (token.kind == TOKEN_SEMICOLON) {
    bool is_forbidden = language.dialect.standard >= STANDARD_C99;
    if (!is_void(type) && !is_error(type) &&
        pedantic_at(is_forbidden ? return_warning() : WARN_RETURN_TYPE, stmt->position,
                    "'return' with no value, in function returning non-void"))
      note_at(function->position, "declared here");
    return stmt;
  }
  Expr *value = stmt->expression = to_value(parse_expression());
  if (is_pointer(type))
    check_returned(value);
  if (!is_void(type))
    stmt->expression = convert_for(value, type, &(Destination){FOR_RETURN, value->position});
  else if (is_void(value->type))
    report_extension(value->position,
                     "ISO C forbids 'return' with expression, in function returning void");
  else if (!is_error(value->type) &&
           pedantic_at(return_warning(), value->position,
                       "'return' with a value, in function returning void"))
    note_at(function->position, "declared here");
  return stmt;
}

static Stmt *parse_jump(void) {
  Stmt *stmt;
  if (token.kind == TOKEN_GOTO) {
    stmt = parse_goto();
  } else if (token.kind == TOKEN_RETURN) {
    stmt = parse_return();
  } else if (token.kind == TOKEN_BREAK) {
    stmt = new_stmt(STMT_BREAK, advance());
    if (!context.in_loop && !context.switch_statement)
      error_at(stmt->position, "break statement not within loop or switch");
  } else {
    stmt = new_stmt(STMT_CONTINUE, advance());
    if (!context.in_loop)
      error_at(stmt->position, "continue statement not within a loop");
  }
  expect(TOKEN_SEMICOLON);
  return stmt;
}

// ---- Statements and blocks ----

// A block, a selection or a loop.
static Stmt *parse_in_scope(Stmt *parse(void)) {
  uint32_t outer_depth = scope_depth;
  Guard *outer_guard = context.guard;
  nest();
  if (token.kind == TOKEN_LEFT_BRACE)
    enter_scope();
  else
    enter_implicit_scope();
  Stmt *stmt = parse();
  while (scope_depth > outer_depth)
    leave_scope();
  unnest();
  context.guard = outer_guard;
  return stmt;
}

static Stmt *parse_unlabelled(const Attribute *attributes) {
  switch (token.kind) {
  case TOKEN_LEFT_BRACE:
    return parse_in_scope(parse_block_in_this_scope);
  case TOKEN_IF:
    return parse_in_scope(parse_if);
  case TOKEN_SWITCH:
    return parse_in_scope(parse_switch);
  case TOKEN_WHILE:
    return parse_in_scope(parse_while);
  case TOKEN_DO:
    return parse_in_scope(parse_do);
  case TOKEN_FOR:
    return parse_in_scope(parse_for);
  case TOKEN_GOTO ... TOKEN_RETURN:
    return parse_jump();
  case TOKEN_ASM:
    return parse_asm_statement();
  case TOKEN_SEMICOLON:
    return new_stmt(attribute_set(attributes) & ATTRIBUTE_BIT(FALLTHROUGH) ? STMT_FALLTHROUGH
                                                                           : STMT_EMPTY,
                    advance());
  case TOKEN_ELSE:
    error_at(advance(), "'else' without a previous 'if'");
    return parse_in_scope(parse_statement);
  default:
    return parse_expression_statement();
  }
}

static Attribute *parse_statement_attributes(void) {
  if (LIKELY(token.kind != TOKEN_LEFT_BRACKET && token.kind != TOKEN_ATTRIBUTE))
    return NULL;
  return parse_gnu_attributes(parse_standard_attributes(NULL));
}

// The body of a selection or a loop. One with labels becomes a block.
static Stmt *parse_statement(void) {
  StmtList list = {0};
  Position position = token.position;
  Attribute *attributes = parse_statement_attributes();
  for (Stmt *label; (label = parse_label()); attributes = parse_statement_attributes())
    append_stmt(&list, label);
  append_stmt(&list, parse_unlabelled(attributes));
  return list.first == list.last ? list.first : make_block(list, position);
}

// Until C23, a label had to be followed by a statement.
static bool is_lone_label(const Stmt *stmt) {
  return stmt && is_label(stmt) && language.dialect.standard < STANDARD_C23;
}

static void check_late_declaration(const Stmt *before) {
  if (is_lone_label(before))
    report_extension(
        token.position,
        "a label can only be part of a statement and a declaration is not a statement");
  if (token.kind != TOKEN_EXTENSION && !extension_depth)
    pedantic_at(WARN_DECLARATION_AFTER_STATEMENT, token.position,
                "ISO C90 forbids mixed declarations and code");
}

// C23 6.8.2: declaration | unlabeled-statement | label
static void parse_block_item(void *argument) {
  StmtList *list = argument;
  Attribute *attributes = parse_statement_attributes();
  Stmt *label = parse_label();
  if (label) {
    append_stmt(list, label);
  } else if (at_declaration()) {
    if (list->last && list->last->kind != STMT_DECLARATION)
      check_late_declaration(list->last);
    parse_block_declaration(list, attributes);
  } else if (token.kind == TOKEN_LOCAL_LABEL) {
    parse_local_labels();
  } else {
    append_stmt(list, parse_unlabelled(attributes));
  }
}

static StmtList parse_block_items(void) {
  StmtList list = {0};
  FunctionState *function = context.function;
  uint32_t outer_labels = function->local_labels.count;
  expect(TOKEN_LEFT_BRACE);
  parse_items(TOKEN_RIGHT_BRACE, parse_block_item, &list);
  if (is_lone_label(list.last))
    report_extension(list.last->position, "label at end of compound statement");
  advance();
  while (function->local_labels.count > outer_labels) {
    const Label *label = vector_pop(&function->local_labels);
    label->name->label = label->hidden;
  }
  return list;
}

// C17 6.8.2: "{" {block-item} "}"
Stmt *parse_block_in_this_scope(void) {
  Position position = token.position;
  return make_block(parse_block_items(), position);
}

// GNU C: "(" compound-statement ")", after the parenthesis. It yields its last expression.
Expr *parse_statement_expression(Position position) {
  if (!context.function) {
    error_at(position, "braced-group within expression allowed only inside a function");
    abandon_item();
  }
  report_extension(position, "ISO C forbids braced-groups within expressions");
  Guard *outer_guard = context.guard;
  push_guard(NULL, NULL);
  Stmt *block = parse_in_scope(parse_block_in_this_scope);
  context.guard = outer_guard;
  Stmt *last = NULL;
  for (Stmt *stmt = block->body; stmt; stmt = stmt->next)
    last = stmt->kind == STMT_EMPTY && last ? last : stmt;
  Expr *value = last && last->kind == STMT_EXPRESSION ? last->expression : NULL;
  if (value && (is_error(value->type) || (last == block->body && value->kind == EXPR_CONSTANT)))
    return value;
  if (value)
    last->next = NULL;
  Expr *expr =
      new_expr(EXPR_STATEMENTS, value ? value->type->unqualified : BASIC_TYPE(VOID), position);
  expr->block = block;
  expr->has_effects = true;
  return expr;
}
