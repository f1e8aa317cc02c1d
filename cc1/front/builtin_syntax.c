// The builtins that take a type, a member or an attribute among their arguments.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

// type-name "," identifier {("." | "->") identifier | "[" expression "]"}
static Expr *parse_offsetof(Position position) {
  Type *type = parse_type_name().type;
  expect(TOKEN_COMMA);
  Expr *object = is_error(type)
                     ? new_error(position)
                     : make_dereference(new_integer(pointer_to(type), 0, position), position);
  bool is_arrow = false;
  do {
    Position step = token.position;
    object = make_member(object, expect_identifier(), is_arrow, step);
    while (accept(TOKEN_LEFT_BRACKET)) {
      object = make_subscript(object, parse_expression(), step);
      expect(TOKEN_RIGHT_BRACKET);
    }
    is_arrow = is_array(object->type) && accept(TOKEN_ARROW);
  } while (is_arrow || accept(TOKEN_DOT));
  Expr *offset = convert(make_address(object, position), SIZE_TYPE);
  offset->is_loose = false;
  return offset;
}

// type-name "," type-name
static Expr *parse_types_compatible(Position position) {
  Type *one = parse_type_name().type;
  expect(TOKEN_COMMA);
  return new_integer(BASIC_TYPE(INT), are_compatible_unqualified(one, parse_type_name().type),
                     position);
}

static AttributeSet attributes_of_type(const Type *type) {
  AttributeSet set = is_record(type) || type->kind == TYPE_ENUM ? type->tag->attributes : 0;
  set |= type->typedef_name ? type->typedef_name->attributes : 0;
  return set | (is_vector(type) ? ATTRIBUTE_BIT(VECTOR_SIZE) : 0);
}

// (type-name | expression) "," attribute
static Expr *parse_has_attribute(Position position) {
  const Expr *expr = starts_type_name(&token) ? NULL : parse_unevaluated(parse_assignment);
  const Type *type = expr ? expr->type : parse_type_name().type;
  AttributeSet set = attributes_of_type(type);
  if (expr && expr->kind == EXPR_NAME)
    set |= expr->declaration->attributes;
  else if (expr && expr->kind == EXPR_MEMBER)
    set |= expr->member->attributes;
  expect(TOKEN_COMMA);
  const Token name = token;
  const Attribute *wanted = parse_one_attribute();
  if (!wanted)
    unsupported_at(name.position, "'__builtin_has_attribute' of '%.*s'",
                   TEXT_ARGUMENTS(token_text(&name)));
  bool has_it = attribute_set(wanted) & set;
  if (has_it && wanted->action == ATTRIBUTE_ALIGNED && wanted->argument_count)
    has_it = requested_alignment(wanted) == (expr ? known_alignment(expr) : type->alignment);
  return new_integer(BASIC_TYPE(INT), has_it, position);
}

// constant-expression "," expression "," expression
static Expr *parse_choose(Position position) {
  Expr *condition = require_integer_constant(
      parse_assignment(), "first argument to '__builtin_choose_expr' not a constant");
  bool holds = condition && condition->constant.bits;
  expect(TOKEN_COMMA);
  Expr *first = holds ? parse_assignment() : parse_unevaluated(parse_assignment);
  expect(TOKEN_COMMA);
  Expr *second = holds ? parse_unevaluated(parse_assignment) : parse_assignment();
  return !condition ? new_error(position) : holds ? first : second;
}

// expression "," type-name
static Expr *parse_va_arg(Position position) {
  Expr *list = to_value(parse_assignment());
  expect(TOKEN_COMMA);
  TypeName name = parse_type_name();
  Type *type = name.type->unqualified;
  if (is_error(list->type) || is_error(type))
    return new_error(position);
  if (!is_pointer(list->type) ||
      !are_compatible_unqualified(list->type->base, va_list_type()->base)) {
    error_at(list->position, "first argument to 'va_arg' not of type 'va_list'");
    return new_error(position);
  }
  if (!type->is_complete || type->has_variable_size) {
    error_at(name.position, "second argument to 'va_arg' is of incomplete type %s",
             quote_type(type));
    return new_error(position);
  }
  Type *passed = is_real(type) ? promoted_argument_type(type) : type;
  if (passed->size != type->size)
    warning_at(WARN_ALWAYS, name.position, "%s is promoted to %s when passed through '...'",
               quote_type(type), quote_type(passed));
  Expr *argument = new_unary(EXPR_VA_ARG, passed, list, position);
  argument->has_effects = true;
  return new_sequence(name.array_lengths, convert(argument, type));
}

// expression "," type-name
static Expr *parse_convert_vector(Position position) {
  Expr *vector = to_value(parse_assignment());
  expect(TOKEN_COMMA);
  Type *type = parse_type_name().type->unqualified;
  if (is_vector(type) && is_vector(vector->type) && type->length == vector->type->length)
    return new_unary(EXPR_CONVERT, type, vector, position);
  if (!is_error(type) && !is_error(vector->type))
    error_at(position, "'__builtin_convertvector' needs two vector types with the same number of "
                       "elements");
  return new_error(position);
}

// C23 7.16.1.4: expression ["," tokens that are ignored]
static Expr *parse_short_va_start(Declaration *declaration, Position position) {
  expect(TOKEN_LEFT_PAREN);
  Expr **arguments = NEW_NODE(Expr *);
  *arguments = parse_assignment();
  if (token.kind != TOKEN_COMMA && token.kind != TOKEN_RIGHT_PAREN)
    syntax_error("')'");
  skip_to_closing_parenthesis();
  return make_call(new_reference(declaration, position), arguments, 1, position);
}

Expr *parse_builtin_use(Declaration *declaration, Position position) {
  static Expr *(*const parsers[])(Position) = {
      [BUILTIN_OFFSETOF] = parse_offsetof,
      [BUILTIN_TYPES_COMPATIBLE] = parse_types_compatible,
      [BUILTIN_HAS_ATTRIBUTE] = parse_has_attribute,
      [BUILTIN_CHOOSE] = parse_choose,
      [BUILTIN_VA_ARG] = parse_va_arg,
      [BUILTIN_CONVERT_VECTOR] = parse_convert_vector,
  };
  const Builtin *builtin = builtin_behind(declaration);
  if (builtin->action < COUNT_OF(parsers) && parsers[builtin->action]) {
    expect(TOKEN_LEFT_PAREN);
    Expr *expr = parsers[builtin->action](position);
    expect(TOKEN_RIGHT_PAREN);
    return expr;
  }
  if (builtin->action == BUILTIN_VA_START && language.dialect.standard >= STANDARD_C23)
    return parse_short_va_start(declaration, position);
  bool is_called = token.kind == TOKEN_LEFT_PAREN ||
                   (token.kind == TOKEN_RIGHT_PAREN && peek()->kind == TOKEN_LEFT_PAREN);
  if (is_called || builtin->origin != ORIGIN_COMPILER || context.is_unevaluated)
    return new_reference(declaration, position);
  error_at(position, "built-in function '%s' must be directly called", builtin->name);
  return new_error(position);
}
