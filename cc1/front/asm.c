// GNU C's asm statements and labels. What the constraints mean is left to the code generator.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/x86/constraints.h"

Text parse_simple_asm(void) {
  advance();
  expect(TOKEN_LEFT_PAREN);
  Text text = parse_string_text();
  expect(TOKEN_RIGHT_PAREN);
  return text;
}

// Stands in for both colons when C23 scans them as one token.
static bool accept_colon(void) {
  if (token.kind != TOKEN_SCOPE)
    return accept(TOKEN_COLON);
  token.kind = TOKEN_COLON;
  return true;
}

static Expr *check_output(Expr *value, const char *constraint, Position position) {
  if (!strpbrk(constraint, "=+"))
    error_at(position, "output operand constraint lacks '='");
  // Old code casts its outputs, which GCC allows if the cast changes nothing.
  while (value->kind == EXPR_CONVERT && is_scalar(value->left->type) &&
         value->left->type->size == value->type->size &&
         is_floating(value->left->type) == is_floating(value->type))
    value = value->left;
  if (!value->is_lvalue && !is_error(value->type))
    error_at(position, "lvalue required in 'asm' statement");
  else if (value->type->qualifiers & QUALIFIER_CONST)
    error_at(position, "read-only location used as 'asm' output");
  return value;
}

// ["[" identifier "]"] string-literal "(" expression ")"
static void parse_asm_argument(AsmSource *statement, bool is_output) {
  AsmArgument argument = {0};
  if (accept(TOKEN_LEFT_BRACKET)) {
    argument.name = expect_identifier();
    expect(TOKEN_RIGHT_BRACKET);
  }
  Position position = token.position;
  argument.constraint = parse_string_text().bytes;
  expect(TOKEN_LEFT_PAREN);
  argument.value = parse_expression();
  expect(TOKEN_RIGHT_PAREN);
  if (is_scalar(argument.value->type) && !argument.value->type->is_complete)
    argument.value = to_value(argument.value); // Reports an enum that has no definition.
  const char *misplaced = strpbrk(argument.constraint, "=+&");
  if (is_output)
    argument.value = check_output(argument.value, argument.constraint, position);
  else if (misplaced)
    error_at(position, "input operand constraint contains '%c'", *misplaced);
  else if (!is_memory_only_constraint(argument.constraint))
    argument.value = to_value(argument.value);
  vector_push_in(&tree_arena, &statement->arguments, argument);
}

static bool at_section_end(void) {
  return token.kind == TOKEN_COLON || token.kind == TOKEN_SCOPE || token.kind == TOKEN_RIGHT_PAREN;
}

static void parse_asm_arguments(AsmSource *statement, bool is_output) {
  if (!at_section_end())
    do
      parse_asm_argument(statement, is_output);
    while (accept(TOKEN_COMMA));
}

static void parse_asm_labels(AsmSource *statement) {
  do {
    Position position = token.position;
    Label *label = use_label(expect_identifier(), position);
    record_jump(label, position);
    vector_push_in(&tree_arena, &statement->labels, label);
  } while (accept(TOKEN_COMMA));
}

// [":" outputs [":" inputs [":" clobbers [":" labels]]]]
static void parse_asm_sections(AsmSource *statement, bool is_goto) {
  statement->is_extended = accept_colon();
  if (statement->is_extended)
    parse_asm_arguments(statement, true);
  statement->output_count = statement->arguments.count;
  if (accept_colon())
    parse_asm_arguments(statement, false);
  if (accept_colon() && !at_section_end())
    do
      vector_push_in(&tree_arena, &statement->clobbers, parse_string_text().bytes);
    while (accept(TOKEN_COMMA));
  if (!is_goto)
    return;
  if (!accept_colon())
    syntax_error("':'");
  parse_asm_labels(statement);
}

// "asm" {"volatile" | "inline" | "goto"} "(" string-literal sections ")" ";"
Stmt *parse_asm_statement(void) {
  Stmt *stmt = new_stmt(STMT_ASM, advance());
  AsmSource *statement = stmt->assembly = NEW_NODE(AsmSource);
  bool is_goto = false;
  for (; token.kind == TOKEN_VOLATILE || token.kind == TOKEN_INLINE || token.kind == TOKEN_GOTO;
       advance()) {
    statement->is_volatile |= token.kind == TOKEN_VOLATILE;
    is_goto |= token.kind == TOKEN_GOTO;
  }
  expect(TOKEN_LEFT_PAREN);
  statement->template = parse_string_text();
  parse_asm_sections(statement, is_goto);
  expect(TOKEN_RIGHT_PAREN);
  expect(TOKEN_SEMICOLON);
  statement->is_volatile |= is_goto || !statement->output_count;
  if (statement->arguments.count + statement->labels.count > MOST_ASM_OPERANDS)
    error_at(stmt->position, "more than %d operands in 'asm'", MOST_ASM_OPERANDS);
  return stmt;
}
