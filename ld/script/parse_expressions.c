// The grammar of a script's expressions and assignments, which is C's with some functions added.
#include "ld/script/scanner.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 20000, LONGEST_CHAIN = 100000 };

typedef struct {
  const char *text;
  ExpressionKind kind;
  int precedence;
} Operator;

// Where one operator is the start of another, the longer comes first.
static const Operator binary_operators[] = {
    {"||", EXPRESSION_EITHER, 1},
    {"&&", EXPRESSION_BOTH, 2},
    {"|", EXPRESSION_OR, 3},
    {"^", EXPRESSION_XOR, 4},
    {"&", EXPRESSION_AND, 5},
    {"==", EXPRESSION_EQUAL, 6},
    {"!=", EXPRESSION_NOT_EQUAL, 6},
    {"<<", EXPRESSION_SHIFT_LEFT, 8},
    {">>", EXPRESSION_SHIFT_RIGHT, 8},
    {"<=", EXPRESSION_LESS_OR_EQUAL, 7},
    {">=", EXPRESSION_GREATER_OR_EQUAL, 7},
    {"<", EXPRESSION_LESS, 7},
    {">", EXPRESSION_GREATER, 7},
    {"+", EXPRESSION_ADD, 9},
    {"-", EXPRESSION_SUBTRACT, 9},
    {"*", EXPRESSION_MULTIPLY, 10},
    {"/", EXPRESSION_DIVIDE, 10},
    {"%", EXPRESSION_REMAINDER, 10},
};

// Each letter of `arguments` is one: an Expression, an Optional expression, a Name or a Symbol.
static const struct {
  const char *name;
  ExpressionKind kind;
  const char *arguments;
} functions[] = {
    {"ABSOLUTE", EXPRESSION_ABSOLUTE, "E"},
    {"ADDR", EXPRESSION_ADDR, "N"},
    {"ALIGN", EXPRESSION_ALIGN, "EO"},
    {"ALIGNOF", EXPRESSION_ALIGNOF, "N"},
    {"ASSERT", EXPRESSION_ASSERT, "EN"},
    {"BLOCK", EXPRESSION_ALIGN, "E"},
    {"CONSTANT", EXPRESSION_CONSTANT, "N"},
    {"DATA_SEGMENT_ALIGN", EXPRESSION_DATA_SEGMENT_ALIGN, "EE"},
    {"DATA_SEGMENT_END", EXPRESSION_DATA_SEGMENT_END, "E"},
    {"DATA_SEGMENT_RELRO_END", EXPRESSION_DATA_SEGMENT_RELRO_END, "EE"},
    {"DEFINED", EXPRESSION_DEFINED, "S"},
    {"LENGTH", EXPRESSION_LENGTH, "N"},
    {"LOADADDR", EXPRESSION_LOADADDR, "N"},
    {"LOG2CEIL", EXPRESSION_LOG2CEIL, "E"},
    {"MAX", EXPRESSION_MAX, "EE"},
    {"MIN", EXPRESSION_MIN, "EE"},
    {"NEXT", EXPRESSION_ALIGN, "E"},
    {"ORIGIN", EXPRESSION_ORIGIN, "N"},
    {"SEGMENT_START", EXPRESSION_SEGMENT_START, "NE"},
    {"SIZEOF", EXPRESSION_SIZEOF, "N"},
    {"SIZEOF_HEADERS", EXPRESSION_SIZEOF_HEADERS, ""},
};

static Expression *new_expression(const Scanner *scanner, ExpressionKind kind) {
  Expression *expression = NEW(Expression);
  *expression = (Expression){.kind = kind, .place = scanner_place(scanner)};
  return expression;
}

// Expressions are evaluated by recursion, so the height of their trees has a limit.
static void set_operand(Expression *expression, size_t index, Expression *operand) {
  expression->operands[index] = operand;
  if (operand)
    expression->height = MAX(expression->height, operand->height + 1);
  if (expression->height > LONGEST_CHAIN)
    script_error(expression->place, "expression has a chain of more than %d operators",
                 LONGEST_CHAIN);
}

static Expression *new_operation(const Scanner *scanner, ExpressionKind kind, Expression *left,
                                 Expression *right) {
  Expression *expression = new_expression(scanner, kind);
  set_operand(expression, 0, left);
  set_operand(expression, 1, right);
  return expression;
}

// A name's value: "." is the location counter.
static Expression *new_reference(const Scanner *scanner, Text name) {
  if (text_equal(name, TEXT(".")))
    return new_expression(scanner, EXPRESSION_DOT);
  Expression *expression = new_expression(scanner, EXPRESSION_SYMBOL);
  expression->symbol = script_symbol(scanner->link, name);
  return expression;
}

// number = C's forms, or digits then "h", "o", "b" or "d" for the base; then "K" or "M" to scale
static Expression *parse_number(Scanner *scanner) {
  Expression *expression = new_expression(scanner, EXPRESSION_NUMBER);
  const char *word = expect_name(scanner, WORD_SYMBOL, "a number");
  const char *last = word + strlen(word) - 1;
  bool is_hex = word[0] == '0' && tolower(word[1]) == 'x';
  int suffix = tolower(*last);
  int base = is_hex ? 16 : suffix == 'h' ? 16 : suffix == 'o' ? 8 : suffix == 'b' ? 2 : 0;
  if (!is_hex && suffix == 'd')
    base = 10;
  unsigned shift = suffix == 'k' ? 10 : suffix == 'm' ? 20 : 0;
  char *end;
  expression->number = strtoull(word, &end, base) << shift;
  if (end != (shift || (base && !is_hex) ? last : last + 1))
    script_error(expression->place, "invalid number `%s'", word);
  if (is_hex && !shift)
    expression->hex_digits = MIN(end - word - 2, UINT8_MAX);
  return expression;
}

static Expression *parse_call(Scanner *scanner, ExpressionKind kind, const char *arguments) {
  Expression *call = new_expression(scanner, kind);
  size_t operand_count = 0;
  for (const char *next = arguments; *next && (*next != 'O' || is_at(scanner, ",")); next++) {
    expect(scanner, next == arguments ? "(" : ",");
    if (*next == 'N')
      call->name = expect_name(scanner, WORD_SECTION, "a name");
    else if (*next == 'S')
      call->symbol = script_symbol(scanner->link, expect_word(scanner, WORD_SECTION, "a symbol"));
    else
      set_operand(call, operand_count++, parse_expression(scanner));
  }
  if (*arguments)
    expect(scanner, ")");
  return call;
}

Expression *parse_parenthesized(Scanner *scanner) {
  expect(scanner, "(");
  Expression *expression = parse_expression(scanner);
  expect(scanner, ")");
  return expression;
}

// primary = "(" expression ")" | number | function "(" arguments ")" | name
static Expression *parse_primary(Scanner *scanner) {
  if (is_at(scanner, "("))
    return parse_parenthesized(scanner);
  if (!at_end(scanner) && isdigit((unsigned char)*scanner->cursor))
    return parse_number(scanner);
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (accept_keyword(scanner, functions[i].name))
      return parse_call(scanner, functions[i].kind, functions[i].arguments);
  return new_reference(scanner, expect_word(scanner, WORD_SYMBOL, "an expression"));
}

// unary = ("-" | "~" | "!" | "+") unary | primary
static Expression *parse_unary(Scanner *scanner) {
  if (++scanner->depth > DEEPEST_NESTING)
    script_error(scanner_place(scanner), "expression is nested more than %d deep", DEEPEST_NESTING);
  Expression *expression;
  if (accept(scanner, "-"))
    expression = new_operation(scanner, EXPRESSION_NEGATE, parse_unary(scanner), NULL);
  else if (accept(scanner, "~"))
    expression = new_operation(scanner, EXPRESSION_COMPLEMENT, parse_unary(scanner), NULL);
  else if (accept(scanner, "!"))
    expression = new_operation(scanner, EXPRESSION_NOT, parse_unary(scanner), NULL);
  else
    expression = accept(scanner, "+") ? parse_unary(scanner) : parse_primary(scanner);
  scanner->depth--;
  return expression;
}

static const Operator *next_operator(const Scanner *scanner) {
  if (is_at(scanner, "/DISCARD/"))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (is_at(scanner, binary_operators[i].text))
      return &binary_operators[i];
  return NULL;
}

// binary = unary {operator binary}, where each operator binds more tightly than `weakest`
static Expression *parse_binary(Scanner *scanner, int weakest) {
  Expression *left = parse_unary(scanner);
  for (const Operator *next; (next = next_operator(scanner)) && next->precedence > weakest;) {
    expect(scanner, next->text);
    left = new_operation(scanner, next->kind, left, parse_binary(scanner, next->precedence));
  }
  return left;
}

// expression = binary ["?" expression ":" expression]
Expression *parse_expression(Scanner *scanner) {
  Expression *condition = parse_binary(scanner, 0);
  if (!accept(scanner, "?"))
    return condition;
  scanner->depth++;
  Expression *choice =
      new_operation(scanner, EXPRESSION_CONDITIONAL, condition, parse_expression(scanner));
  expect(scanner, ":");
  set_operand(choice, 2, parse_expression(scanner));
  scanner->depth--;
  return choice;
}

// plain-assignment = name ("=" | operator "=") expression
static Statement *parse_plain_assignment(Scanner *scanner, Statements *list) {
  Scanner ahead = *scanner;
  Text name = accept_word(&ahead, WORD_SYMBOL);
  if (!name.bytes)
    return NULL;
  const Operator *compound = next_operator(&ahead);
  if (compound &&
      (compound->kind >= EXPRESSION_LESS || !is_at(&ahead, format_string("%s=", compound->text))))
    return NULL;
  if (compound)
    expect(&ahead, compound->text);
  if (!accept(&ahead, "="))
    return NULL;

  *scanner = ahead;
  Expression *value = parse_expression(scanner);
  if (compound)
    value = new_operation(scanner, compound->kind, new_reference(scanner, name), value);
  if (text_equal(name, TEXT(".")))
    return add_statement(list, (Statement){STATEMENT_MOVE, .expression = value});
  ScriptSymbol *symbol = script_symbol(scanner->link, name);
  return add_statement(list, (Statement){STATEMENT_ASSIGNMENT, value, .symbol = symbol});
}

// assignment = plain-assignment
//            | ("PROVIDE" | "PROVIDE_HIDDEN" | "HIDDEN") "(" plain-assignment ")"
//            | "ASSERT" "(" expression "," message ")"
static bool parse_any_assignment(Scanner *scanner, Statements *list) {
  if (accept_keyword(scanner, "ASSERT")) {
    Expression *assertion = parse_call(scanner, EXPRESSION_ASSERT, "EN");
    return add_statement(list, (Statement){STATEMENT_ASSERTION, .expression = assertion});
  }
  bool is_both = accept_keyword(scanner, "PROVIDE_HIDDEN");
  bool is_provision = is_both || accept_keyword(scanner, "PROVIDE");
  bool is_hidden = is_both || (!is_provision && accept_keyword(scanner, "HIDDEN"));
  if (!is_provision && !is_hidden)
    return parse_plain_assignment(scanner, list);

  expect(scanner, "(");
  Statement *assignment = parse_plain_assignment(scanner, list);
  if (!assignment || assignment->kind != STATEMENT_ASSIGNMENT)
    syntax_error(scanner, "an assignment to a symbol");
  assignment->is_provision = is_provision;
  assignment->is_hidden = is_hidden;
  expect(scanner, ")");
  return true;
}

bool parse_assignment(Scanner *scanner, Statements *list) {
  const char *start = scanner->cursor;
  if (!parse_any_assignment(scanner, list))
    return false;
  vector_last(list)->text = text_since(scanner, start);
  return true;
}
