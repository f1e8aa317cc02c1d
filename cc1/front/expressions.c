// C17 6.5: the grammar of expressions. What each operator means is in semantics.h.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"
#include "common/base/threads.h"

static Expr *parse_cast(void);
static Expr *parse_unary(void);

// A chain of `?:`, of assignments, or of unary or postfix operators may be of any length, and the
// walks over its tree recurse. No chain is longer than all of them together.
static inline void count_link(void) {
  static uint32_t links;
  if (UNLIKELY(++links == DEEPEST_NESTING))
    allow_endless_recursion();
}

static Expr *parse_operand(void) {
  count_link();
  return parse_unary();
}

static Expr *parse_evaluated_if(bool is_evaluated, Expr *parse(void)) {
  bool was_unevaluated = context.is_unevaluated;
  context.is_unevaluated |= !is_evaluated;
  Expr *expr = parse();
  context.is_unevaluated = was_unevaluated;
  return expr;
}

Expr *parse_unevaluated(Expr *parse(void)) {
  return parse_evaluated_if(false, parse);
}

Expr *require_integer_constant(Expr *expr, const char *complaint) {
  Expr *value = fold_fully(to_value(expr), FOLD_STRICTLY);
  if (is_integer_constant(value))
    return value;
  if (!is_error(value->type))
    error_at(expr->position, "%s", complaint);
  return NULL;
}

// ---- Primary expressions ----

static bool names_value(const Name *name) {
  const Type *type = name->declaration ? name->declaration->type : NULL;
  return type && !is_typedef_name(name) && !is_error(type);
}

// Declares the name with the error type, so that it is reported once in this scope.
static Declaration *report_undeclared(Name *name, Position position) {
  const char *guess = is_standard_name(name) ? NULL : suggest_name(name, names_value);
  error_at(with_fix(position, guess), "'%s' undeclared %s%s", spell_name(name),
           context.function ? "(first use in this function)" : "here (not in a function)",
           guess ? format_string("; did you mean '%s'?", guess) : "");
  note_standard_header(name, position);
  Declaration *stand_in = new_hidden_variable(BASIC_TYPE(ERROR), position, false);
  stand_in->name = name;
  bind_declaration(name, stand_in);
  return stand_in;
}

static Expr *parse_name(void) {
  Name *name = token.name;
  Declaration *declaration = name->declaration ? name->declaration : declare_builtin(name);
  if (declaration && declaration->kind == DECLARED_TYPEDEF)
    syntax_error("expression");
  Position position = advance();
  if (!declaration)
    declaration = token.kind == TOKEN_LEFT_PAREN ? declare_implicitly(name, position)
                                                 : report_undeclared(name, position);
  if (!declaration->type) // An old-style parameter that has not been given one yet.
    declaration->type = BASIC_TYPE(INT);
  mark_used(declaration);
  if (declaration->linkage == LINKAGE_INTERNAL && context.function)
    note_use_in_inline(declaration, position);
  if (UNLIKELY(declaration->attributes))
    check_deprecation(declaration, position);
  if (declaration->kind == DECLARED_ENUMERATOR) {
    Expr *value = arena_copy(&tree_arena, declaration->value, sizeof *value);
    value->position = position;
    if (context.function)
      mention_type(value->source_type);
    return value;
  }
  if (UNLIKELY(declaration->is_builtin))
    return parse_builtin_use(declaration, position);
  return new_reference(declaration, position);
}

// C17 6.4.2.2: __func__. Equal string literals are one object, so one of those can stand for it.
static Expr *parse_function_name(void) {
  bool is_pretty = token.name->text.bytes[2] == 'P';
  if (token.name->text.bytes[2] != 'f' && may_warn(WARN_PEDANTIC))
    report_extension(
        token.position,
        format_string("ISO C does not support '%s' predefined identifier", spell_name(token.name)));
  Position position = advance();
  FunctionState *function = context.function;
  Expr *string = new_string(function    ? function->body->declaration->name->text
                            : is_pretty ? TEXT("top level")
                                        : TEXT(""),
                            position);
  string->type = add_qualifiers(string->type, QUALIFIER_CONST);
  return string;
}

typedef struct {
  Vector(Type *) types;
  Expr *chosen, *fallback;
} Associations;

// C17 6.5.1.1: (type-name | "default") ":" assignment-expression
static void parse_association(Associations *list, const Type *wanted) {
  Position position = token.position;
  Type *type = accept(TOKEN_DEFAULT) ? NULL : parse_type_name().type;
  expect(TOKEN_COLON);
  bool matches = type && are_compatible(type, wanted);
  Expr *value = parse_evaluated_if(matches || (!type && !list->chosen), parse_assignment);
  if (!type) {
    if (list->fallback)
      error_at(position, "duplicate 'default' case in '_Generic'");
    list->fallback = value;
    return;
  }
  if (type->is_variably_modified)
    error_at(position, "'_Generic' association has variable length type");
  else if (!type->is_complete && language.dialect.standard < STANDARD_C23)
    error_at(position, "'_Generic' association has %s type",
             is_function(type) ? "function" : "incomplete");
  vector_each (earlier, &list->types)
    if (!is_error(type) && !is_error(*earlier) && are_compatible(*earlier, type))
      error_at(position, "'_Generic' specifies two compatible types");
  vector_push_in(&tree_arena, &list->types, type);
  list->chosen = matches ? value : list->chosen;
}

// In GCC, a bit-field has the integer type of its width, or else a type that has no name.
static Type *unpromoted_type(const Member *field) {
  Type *declared = field->type->unqualified;
  if (field->bit_width == declared->width || declared->kind == TYPE_BIT_INT)
    return declared;
  Type *named =
      field->bit_width % 8 ? NULL : integer_of_size(field->bit_width / 8, declared->is_unsigned);
  return named ? named : bit_field_type(field->bit_width, declared->is_unsigned);
}

// C17 6.5.1.1: "_Generic" "(" assignment-expression "," association {"," association} ")"
static Expr *parse_generic(void) {
  require_standard(STANDARD_C11, advance(), "'_Generic'");
  expect(TOKEN_LEFT_PAREN);
  Expr *written = parse_unevaluated(parse_assignment), *selector = to_value(written);
  const Type *type =
      is_bit_field(written) ? unpromoted_type(written->member) : selector->type->unqualified;
  Associations list = {0};
  expect(TOKEN_COMMA);
  do
    parse_association(&list, type);
  while (accept(TOKEN_COMMA));
  expect(TOKEN_RIGHT_PAREN);
  if (is_error(type))
    return selector;
  if (list.chosen || list.fallback)
    return list.chosen ? list.chosen : list.fallback;
  error_at(selector->position,
           "'_Generic' selector of type %s is not compatible with any association",
           quote_type(type));
  return new_error(selector->position);
}

// After the `(`: (expression | compound-statement) ")"
static Expr *parse_parenthesized(Position position) {
  Expr *expr =
      token.kind == TOKEN_LEFT_BRACE ? parse_statement_expression(position) : parse_expression();
  expect(TOKEN_RIGHT_PAREN);
  expr->is_parenthesized = true;
  return expr;
}

// C17 6.5.1, but for what starts with a parenthesis.
static Expr *parse_primary(void) {
  switch (token.kind) {
  case TOKEN_IDENTIFIER:
    return parse_name();
  case TOKEN_NUMBER:
    return parse_number();
  case TOKEN_CHARACTER:
    return parse_character();
  case TOKEN_STRING:
    return parse_string();
  case TOKEN_GENERIC:
    return parse_generic();
  case TOKEN_FUNCTION_NAME:
    return parse_function_name();
  case TOKEN_TRUE:
    return new_integer(BASIC_TYPE(BOOL), 1, advance());
  case TOKEN_FALSE:
    return new_integer(BASIC_TYPE(BOOL), 0, advance());
  case TOKEN_NULLPTR:
    return new_integer(BASIC_TYPE(NULLPTR), 0, advance());
  default:
    syntax_error("expression");
  }
}

// ---- Postfix operators ----

typedef struct {
  Expr **items;
  uint32_t count;
} ExprList;

// "(" [assignment-expression {"," assignment-expression}] ")"
static ExprList parse_arguments(void) {
  static Vector(Expr *) pending;
  uint32_t base = pending.count;
  ExprList list = {0};
  expect(TOKEN_LEFT_PAREN);
  if (token.kind != TOKEN_RIGHT_PAREN) {
    do {
      Expr *argument = parse_assignment();
      pending.count = base + list.count++; // An error inside a statement may have left some.
      vector_push(&pending, argument);
    } while (accept(TOKEN_COMMA));
    list.items = arena_copy(&tree_arena, pending.items + base, list.count * sizeof(Expr *));
  }
  pending.count = base;
  expect(TOKEN_RIGHT_PAREN);
  return list;
}

static Expr *parse_postfix_operator(Expr *expr) {
  TokenKind kind = token.kind;
  if (kind == TOKEN_LEFT_PAREN) {
    ExprList arguments = parse_arguments();
    Expr *call = make_call(expr, arguments.items, arguments.count, expr->position);
    call->written = EXPR_CALL;
    return call;
  }
  Position position = advance();
  if (kind == TOKEN_DOT || kind == TOKEN_ARROW)
    return make_member(expr, expect_identifier(), kind == TOKEN_ARROW, position);
  if (kind != TOKEN_LEFT_BRACKET)
    return make_increment(kind == TOKEN_INCREMENT ? EXPR_ADD : EXPR_SUBTRACT, expr, true, position);
  Expr *index = parse_expression();
  expect(TOKEN_RIGHT_BRACKET);
  Expr *element = make_subscript(expr, index, position);
  if (wants_extra_checks() && context.function && !is_error(element->type)) {
    check_subscript(index, position);
    context.function->has_suspect_subscript |= is_out_of_bounds(element);
  }
  return element;
}

// C17 6.5.2: {"[" expression "]" | "(" arguments ")" | ("." | "->") identifier | "++" | "--"}
static Expr *parse_postfix(Expr *expr) {
  const uint64_t operators = 1 << TOKEN_LEFT_PAREN | 1 << TOKEN_LEFT_BRACKET | 1 << TOKEN_DOT |
                             1 << TOKEN_ARROW | 1 << TOKEN_INCREMENT | 1 << TOKEN_DECREMENT;
  for (; token.kind < 64 && operators >> token.kind & 1; count_link())
    expr = parse_postfix_operator(expr);
  return expr;
}

typedef struct {
  bool is_static, is_constexpr;
} LiteralStorage;

// C17 6.5.2.5: "(" type-name ")" braced-initializer, from the brace.
static Expr *parse_compound_literal(TypeName name, LiteralStorage storage, Position position) {
  Type *type = storage.is_constexpr ? add_qualifiers(name.type, QUALIFIER_CONST) : name.type;
  if (type->has_variable_size || (!type->is_complete && !is_array(type))) {
    error_at(position, type->has_variable_size ? "compound literal has variable size"
                                               : "compound literal has incomplete type");
    type = BASIC_TYPE(ERROR);
  }
  Declaration *variable = new_hidden_variable(
      type, position, storage.is_static || (!context.function && !context.in_prototype));
  variable->is_constexpr = storage.is_constexpr;
  parse_initializer(variable);
  Expr *literal = new_expr(EXPR_COMPOUND_LITERAL, variable->type, position);
  literal->declaration = variable;
  literal->is_lvalue = true;
  vector_each (part, &variable->initializer->parts)
    literal->has_effects |= part->value && part->value->has_effects;
  if (!name.array_lengths)
    return literal;
  return make_dereference(new_sequence(name.array_lengths, make_address(literal, position)),
                          position);
}

// ---- Unary operators ----

// C23 lets a compound literal name its storage.
static LiteralStorage parse_literal_storage(void) {
  LiteralStorage storage = {0};
  while (token.kind == TOKEN_STATIC || token.kind == TOKEN_REGISTER ||
         token.kind == TOKEN_CONSTEXPR) {
    storage.is_static |= token.kind == TOKEN_STATIC;
    storage.is_constexpr |= token.kind == TOKEN_CONSTEXPR;
    require_standard(STANDARD_C23, advance(), "storage classes in compound literals");
  }
  return storage;
}

// What follows a `(` where an operand may start. Returns null, having set `name`, if that was a
// type name and no compound literal.
static Expr *parse_after_parenthesis(TypeName *name) {
  Position position = advance();
  if (!starts_declaration(&token))
    return parse_postfix(parse_parenthesized(position));
  LiteralStorage storage = parse_literal_storage();
  *name = parse_type_name();
  name->position = position;
  expect(TOKEN_RIGHT_PAREN);
  if (token.kind != TOKEN_LEFT_BRACE)
    return NULL;
  return parse_postfix(parse_compound_literal(*name, storage, position));
}

// The operand of sizeof or _Alignof. Returns null for a type name.
static Expr *parse_measured(TypeName *name) {
  bool was_unevaluated = context.is_unevaluated;
  context.is_unevaluated = true;
  name->position = token.position;
  Expr *expr = token.kind == TOKEN_LEFT_PAREN ? parse_after_parenthesis(name) : parse_operand();
  context.is_unevaluated = was_unevaluated;
  if (expr)
    *name = (TypeName){expr->type, NULL, expr->position};
  return expr;
}

bool check_measurable(const char *keyword, const TypeName *name, const Expr *expr) {
  const Type *type = name->type;
  if (expr && is_bit_field(expr))
    error_at(name->position, "'%s' applied to a bit-field", keyword);
  else if (name->has_alignment)
    error_at(name->position, "alignment specified for type name in '%s'", keyword);
  else if (is_function(type) && *keyword != 's')
    report_extension(name->position, "ISO C does not permit '_Alignof' applied to a function type");
  else if ((is_void(type) || is_function(type)) && !extension_depth)
    pedantic_at(WARN_POINTER_ARITH, name->position, "invalid application of '%s' to a %s type",
                keyword, is_void(type) ? "void" : "function");
  else if (!type->is_complete && !is_void(type) && !is_function(type) &&
           (*keyword == 's' || !expr || !is_array(type)))
    error_at(name->position, "invalid application of '%s' to incomplete type %s", keyword,
             quote_type(type));
  return !is_error(type);
}

// C17 6.5.3.4: "sizeof" (unary-expression | "(" type-name ")")
static Expr *parse_sizeof(void) {
  Position position = advance(), start = token.position;
  TypeName name;
  Expr *expr = parse_measured(&name);
  if (!check_measurable("sizeof", &name, expr))
    return new_error(position);
  Expr *size = make_size_of(name.type, position);
  if (expr && expr->kind == EXPR_NAME && expr->declaration->was_array) {
    if (warning_at(WARN_SIZEOF_ARRAY_ARGUMENT, start,
                   "'sizeof' on array function parameter '%s' will return size of %s",
                   spell_name(expr->declaration->name), quote_type(expr->type)))
      note_at(expr->declaration->position, "declared here");
  } else if (!name.type->has_variable_size) {
    size->is_size = true;
    size->source_type = name.type;
  }
  if (!name.type->has_variable_size)
    return size;
  return new_sequence(expr ? to_value(expr) : name.array_lengths, size);
}

// C17 6.5.3.4: "_Alignof" "(" type-name ")"; GNU C takes an expression too.
static Expr *parse_alignof(void) {
  bool is_standard = token.kind == TOKEN_ALIGNOF;
  Position position = advance();
  TypeName name;
  Expr *expr = parse_measured(&name);
  if (!check_measurable(is_standard ? "_Alignof" : "__alignof__", &name, expr))
    return new_error(position);
  if (expr && is_standard)
    report_extension(position, "ISO C does not allow '_Alignof (expression)'");
  return new_integer(SIZE_TYPE,
                     expr          ? known_alignment(expr)
                     : is_standard ? standard_alignment(name.type)
                                   : name.type->alignment,
                     position);
}

// GNU C: "&&" identifier
static Expr *parse_label_address(void) {
  Position position = advance();
  Name *name = expect_identifier();
  if (!context.function) {
    error_at(position, "label '%s' referenced outside of any function", spell_name(name));
    return new_error(position);
  }
  report_extension(position, "taking the address of a label is non-standard");
  Expr *address = new_expr(EXPR_LABEL_ADDRESS, pointer_to(BASIC_TYPE(VOID)), position);
  address->label = use_label(name, position);
  address->label->is_addressed = true;
  return address;
}

static Expr *parse_prefix_operator(void) {
  TokenKind kind = token.kind;
  Position position = advance();
  extension_depth += kind == TOKEN_EXTENSION;
  Expr *operand = parse_operand();
  extension_depth -= kind == TOKEN_EXTENSION;
  switch (kind) {
  case TOKEN_AMPERSAND:
    return make_address(operand, position);
  case TOKEN_STAR:
    return make_dereference(operand, position);
  case TOKEN_PLUS:
    return make_unary(EXPR_ADD, operand, position);
  case TOKEN_MINUS:
    return make_unary(EXPR_NEGATE, operand, position);
  case TOKEN_TILDE:
    if (wants_extra_checks())
      check_complement(operand, position);
    return make_unary(EXPR_COMPLEMENT, operand, position);
  case TOKEN_NOT:
    if (wants_extra_checks())
      check_truth_value(operand, position);
    return make_unary(EXPR_NOT, operand, position);
  case TOKEN_INCREMENT:
    return make_increment(EXPR_ADD, operand, false, position);
  case TOKEN_DECREMENT:
    return make_increment(EXPR_SUBTRACT, operand, false, position);
  case TOKEN_REAL:
    return make_complex_part(EXPR_REAL_PART, operand, position);
  case TOKEN_IMAGINARY:
    return make_complex_part(EXPR_IMAGINARY_PART, operand, position);
  default:
    return operand;
  }
}

static Expr *parse_parenthesis_or_cast(void) {
  TypeName name;
  Expr *expr = parse_after_parenthesis(&name);
  if (expr)
    return expr;
  if (name.has_alignment)
    error_at(name.position, "alignment specified for type name in cast");
  return new_sequence(name.array_lengths, make_cast(name.type, parse_operand(), name.position));
}

static Expr *parse_unary(void) {
  switch (token.kind) {
  case TOKEN_LEFT_PAREN:
    return parse_parenthesis_or_cast();
  case TOKEN_SIZEOF:
    return parse_sizeof();
  case TOKEN_ALIGNOF ... TOKEN_GNU_ALIGNOF:
    return parse_alignof();
  case TOKEN_AND:
    return parse_label_address();
  case TOKEN_INCREMENT ... TOKEN_STAR:
  case TOKEN_PLUS ... TOKEN_MINUS:
  case TOKEN_TILDE:
  case TOKEN_AMPERSAND:
  case TOKEN_REAL ... TOKEN_IMAGINARY:
  case TOKEN_EXTENSION:
    return parse_prefix_operator();
  default:
    return parse_postfix(parse_primary());
  }
}

// C17 6.5.3 and 6.5.4: {prefix-operator | "(" type-name ")"} postfix-expression
static Expr *parse_cast(void) {
  nest();
  Expr *expr = parse_unary();
  unnest();
  return expr;
}

// ---- Binary operators ----

// A precedence of 0 marks an assignment, or with no kind a token that is no operator.
static const struct {
  uint8_t precedence;
  ExprKind kind : 8;
} binary_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_STAR] = {10, EXPR_MULTIPLY},
    [TOKEN_SLASH] = {10, EXPR_DIVIDE},
    [TOKEN_PERCENT] = {10, EXPR_REMAINDER},
    [TOKEN_PLUS] = {9, EXPR_ADD},
    [TOKEN_MINUS] = {9, EXPR_SUBTRACT},
    [TOKEN_SHIFT_LEFT] = {8, EXPR_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {8, EXPR_SHIFT_RIGHT},
    [TOKEN_LESS] = {7, EXPR_LESS},
    [TOKEN_GREATER] = {7, EXPR_GREATER},
    [TOKEN_LESS_EQUAL] = {7, EXPR_LESS_EQUAL},
    [TOKEN_GREATER_EQUAL] = {7, EXPR_GREATER_EQUAL},
    [TOKEN_EQUAL] = {6, EXPR_EQUAL},
    [TOKEN_NOT_EQUAL] = {6, EXPR_NOT_EQUAL},
    [TOKEN_AMPERSAND] = {5, EXPR_BIT_AND},
    [TOKEN_CARET] = {4, EXPR_BIT_XOR},
    [TOKEN_BAR] = {3, EXPR_BIT_OR},
    [TOKEN_AND] = {2, EXPR_AND},
    [TOKEN_OR] = {1, EXPR_OR},
    [TOKEN_ASSIGN] = {0, EXPR_ASSIGN},
    [TOKEN_STAR_ASSIGN] = {0, EXPR_MULTIPLY},
    [TOKEN_SLASH_ASSIGN] = {0, EXPR_DIVIDE},
    [TOKEN_PERCENT_ASSIGN] = {0, EXPR_REMAINDER},
    [TOKEN_PLUS_ASSIGN] = {0, EXPR_ADD},
    [TOKEN_MINUS_ASSIGN] = {0, EXPR_SUBTRACT},
    [TOKEN_SHIFT_LEFT_ASSIGN] = {0, EXPR_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT_ASSIGN] = {0, EXPR_SHIFT_RIGHT},
    [TOKEN_AMPERSAND_ASSIGN] = {0, EXPR_BIT_AND},
    [TOKEN_CARET_ASSIGN] = {0, EXPR_BIT_XOR},
    [TOKEN_BAR_ASSIGN] = {0, EXPR_BIT_OR},
};

// C17 6.5.5 to 6.5.14, by precedence climbing: takes the operators that bind tighter than `floor`.
static Expr *parse_binary(Expr *left, unsigned floor) {
  for (unsigned precedence; (precedence = binary_operators[token.kind].precedence) > floor;) {
    ExprKind kind = binary_operators[token.kind].kind;
    Position position = advance();
    bool was_unevaluated = context.is_unevaluated;
    if (kind >= EXPR_AND && is_constant(left))
      context.is_unevaluated |= is_nonzero_constant(left) == (kind == EXPR_OR);
    Expr *right = parse_cast();
    if (binary_operators[token.kind].precedence > precedence)
      right = parse_binary(right, precedence);
    context.is_unevaluated = was_unevaluated;
    Expr *result = make_binary(kind, left, right, position);
    if (wants_extra_checks())
      check_binary(kind, left, right, result);
    result->written = kind;
    left = result;
  }
  return left;
}

// From the `?`: "?" [expression] ":" conditional-expression
static Expr *parse_arms(Expr *condition) {
  Position position = advance();
  bool is_known = is_constant(condition), holds = is_known && is_nonzero_constant(condition);
  Expr *if_true, *shared = NULL;
  nest();
  if (token.kind == TOKEN_COLON) {
    report_extension(token.position, "ISO C forbids omitting the middle term of a '?:' expression");
    condition = if_true = shared = new_shared(to_value(condition));
  } else {
    if_true = parse_evaluated_if(!is_known || holds, parse_expression);
  }
  unnest();
  Position colon = expect(TOKEN_COLON);
  count_link();
  Expr *if_false = parse_evaluated_if(!holds, parse_conditional);
  Expr *expr = make_conditional(condition, if_true, if_false, position);
  if (expr->kind == EXPR_CONDITIONAL)
    expr->colon = colon;
  if (wants_extra_checks() && !shared && !is_error(expr->type)) {
    check_truth_value(condition, position);
    check_arms(if_true, if_false, expr);
  }
  return shared ? new_let(shared, expr) : expr;
}

// C17 6.5.15
Expr *parse_conditional(void) {
  Expr *expr = parse_cast();
  if (binary_operators[token.kind].precedence)
    expr = parse_binary(expr, 0);
  return token.kind == TOKEN_QUESTION ? parse_arms(expr) : expr;
}

// C17 6.5.16: conditional-expression [assignment-operator assignment-expression]
Expr *parse_assignment(void) {
  Expr *target = parse_conditional();
  ExprKind kind = binary_operators[token.kind].kind;
  if (!kind)
    return target;
  Position position = advance();
  count_link();
  Expr *value = parse_assignment();
  if (wants_extra_checks() && (value->has_effects || target->has_effects))
    check_unsequenced(target, value, position);
  if (wants_extra_checks() && kind != EXPR_ASSIGN)
    check_operand_conversions(kind, target, value, position);
  return kind == EXPR_ASSIGN ? make_assignment(target, value, position)
                             : make_update(kind, target, value, position);
}

// C17 6.5.17: assignment-expression {"," assignment-expression}
Expr *parse_expression(void) {
  Expr *expr = parse_assignment();
  while (token.kind == TOKEN_COMMA) {
    Position position = advance();
    if (wants_extra_checks())
      check_left_of_comma(expr, position);
    expr = make_binary(EXPR_COMMA, expr, parse_assignment(), position);
    expr->written = EXPR_COMMA;
  }
  return expr;
}
