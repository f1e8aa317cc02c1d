// C17 6.7.6: declarators.
//
// A declarator is written inside out, so it is first read into a list of steps, which are then
// applied to the type of the specifiers.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

typedef enum { STEP_POINTER, STEP_ARRAY, STEP_FUNCTION, STEP_ATTRIBUTES } StepKind;

typedef struct Step {
  struct Step *next;
  StepKind kind;
  uint8_t qualifiers;
  bool says_static, is_unspecified; // [static 4] and [*]
  Attribute *attributes;
  union {
    Expr *length;
    Prototype *prototype;
  };
} Step;

static Prototype *open_prototype; // The innermost one being read.

static Step *new_step(StepKind kind, Step *next) {
  Step *step = NEW_NODE(Step);
  step->kind = kind;
  step->next = next;
  return step;
}

static void parse_qualifiers(Step *step) {
  for (;;) {
    if (qualifier_of_token(token.kind)) {
      step->qualifiers |= qualifier_of_token(token.kind);
      advance();
    } else if (step->kind == STEP_ARRAY && !step->says_static && accept(TOKEN_STATIC)) {
      step->says_static = true;
    } else if (token.kind == TOKEN_ATTRIBUTE || at_standard_attributes()) {
      step->attributes = parse_gnu_attributes(parse_standard_attributes(step->attributes));
    } else {
      return;
    }
  }
}

// ---- Parameters ----

Type *adjust_parameter_type(const Declarator *declarator) {
  Type *type = declarator->type;
  if (is_array(type))
    return with_qualifiers(pointer_to(type->base), declarator->array_qualifiers);
  return is_function(type) ? pointer_to(type) : type;
}

static Declaration *add_parameter(Prototype *prototype, Name *name, Type *type, Position position) {
  Declaration *parameter = NEW_NODE(Declaration);
  parameter->name = name;
  parameter->type = type;
  parameter->position = position;
  parameter->is_parameter = true;
  if (name) {
    report_redeclaration(parameter);
    bind_declaration(name, parameter);
  }
  vector_push_in(&tree_arena, &prototype->parameters, parameter);
  return parameter;
}

// C17 6.7.6: declaration-specifiers (declarator | [abstract-declarator])
static void parse_parameter(Prototype *prototype, Attribute *attributes) {
  Specifiers specifiers;
  parse_specifiers(&specifiers, attributes);
  if (specifiers.is_empty && !attributes)
    syntax_error("declaration specifiers or '...'");
  Declarator declarator;
  parse_declarator(&specifiers, NAME_OPTIONAL, &declarator);
  finish_declarator(&specifiers, &declarator);
  Name *name = declarator.name;
  Position position = name ? declarator.position : specifiers.position;
  if ((specifiers.storage && specifiers.storage != STORAGE_REGISTER) || specifiers.is_thread_local)
    error_at(position, "storage class specified for parameter '%s'", spell_name(name));
  if (specifiers.alignment)
    error_at(position, "alignment specified for parameter '%s'", spell_name(name));
  if (specifiers.is_inline || specifiers.is_noreturn)
    pedantic_at(WARN_ALWAYS, position, "parameter '%s' declared '%s'", spell_name(name),
                specifiers.is_inline ? "inline" : "_Noreturn");
  if (specifiers.infers_type)
    error_at(position, "'auto' not allowed in function prototype");
  if (specifiers.is_implicit_int)
    pedantic_at(WARN_IMPLICIT_INT, position, "type defaults to 'int' in declaration of '%s'",
                spell_name(name));
  if (is_void(declarator.type) && !name) {
    if (prototype->parameters.count || token.kind != TOKEN_RIGHT_PAREN)
      error_at(position, "'void' must be the only parameter");
    else if (declarator.type->qualifiers || specifiers.storage)
      error_at(position, "'void' as only parameter may not be qualified");
    return;
  }
  if (is_void(declarator.type))
    warning_at(WARN_ALWAYS, position, "parameter %u ('%s') has void type",
               prototype->parameters.count + 1, spell_name(name));
  Expr *lengths[] = {specifiers.array_lengths, declarator.array_lengths};
  for (size_t index = 0; index < COUNT_OF(lengths); index++)
    if (lengths[index])
      prototype->array_lengths = new_sequence(prototype->array_lengths, lengths[index]);
  Declaration *parameter =
      add_parameter(prototype, name, adjust_parameter_type(&declarator), position);
  parameter->is_register = specifiers.storage == STORAGE_REGISTER;
  parameter->was_array = is_array(declarator.type);
  if (declarator.attributes)
    apply_declaration_attributes(parameter, declarator.attributes);
}

static void parse_parameter_list(Prototype *prototype, Attribute *attributes) {
  do {
    if (token.kind == TOKEN_ELLIPSIS) {
      if (!prototype->parameters.count && language.dialect.standard < STANDARD_C23)
        error_at(token.position, "ISO C requires a named argument before '...'");
      advance();
      prototype->is_variadic = true;
      return;
    }
    parse_parameter(prototype, attributes);
    attributes = NULL;
    if (token.kind == TOKEN_SEMICOLON && starts_declaration(peek())) {
      unsupported_at(token.position, "forward declarations of parameters");
      abandon_item();
    }
  } while (accept(TOKEN_COMMA));
  if (token.kind != TOKEN_RIGHT_PAREN)
    syntax_error("';', ',' or ')'");
}

// The parameters of an old-style definition have no types until the declarations after it.
static void parse_identifier_list(Prototype *prototype) {
  do {
    Position position = token.position;
    if (token.kind == TOKEN_IDENTIFIER && is_typedef_name(token.name))
      syntax_error("')'");
    add_parameter(prototype, expect_identifier(), NULL, position);
  } while (accept(TOKEN_COMMA));
}

static bool at_identifier_list(void) {
  return token.kind == TOKEN_IDENTIFIER && !is_typedef_name(token.name) &&
         (peek()->kind == TOKEN_COMMA || peek()->kind == TOKEN_RIGHT_PAREN);
}

// After the `(`: (parameter-type-list | [identifier-list]) ")"
static Step *parse_function_step(Step *next, Attribute *attributes, bool may_list_names) {
  Step *step = new_step(STEP_FUNCTION, next);
  Prototype *prototype = step->prototype = NEW_NODE(Prototype);
  Prototype *outer = open_prototype;
  bool was_in_prototype = context.in_prototype;
  open_prototype = prototype;
  context.in_prototype = true;
  enter_scope();
  attributes = parse_gnu_attributes(attributes);
  if (token.kind == TOKEN_RIGHT_PAREN) {
    prototype->is_identifier_list = language.dialect.standard < STANDARD_C23;
  } else if (may_list_names && at_identifier_list()) {
    prototype->is_identifier_list = true;
    parse_identifier_list(prototype);
  } else {
    parse_parameter_list(prototype, attributes);
  }
  prototype->scope = leave_and_keep_scope(&tree_arena);
  context.in_prototype = was_in_prototype;
  open_prototype = outer;
  expect(TOKEN_RIGHT_PAREN);
  return step;
}

// ---- Reading the steps ----

// "[" [qualifiers and "static"] [assignment-expression | "*"] "]"
static Step *parse_array_step(Step *next) {
  Step *step = new_step(STEP_ARRAY, next);
  advance();
  parse_qualifiers(step);
  if (token.kind == TOKEN_STAR && peek()->kind == TOKEN_RIGHT_BRACKET && !step->says_static) {
    step->is_unspecified = true;
    if (context.in_prototype)
      open_prototype->has_unspecified_length = true;
    else
      error_at(token.position, "'[*]' not allowed in other than function prototype scope");
    advance();
  } else if (token.kind != TOKEN_RIGHT_BRACKET || step->says_static) {
    step->length = to_value(parse_assignment());
  }
  expect(TOKEN_RIGHT_BRACKET);
  return step;
}

static Step *parse_steps(Declarator *declarator, Naming naming);

// Where the name may be missing, a `(` can open either a declarator or a list of parameters.
static Step *parse_parenthesized(Declarator *declarator, Naming naming) {
  advance();
  Attribute *attributes = parse_gnu_attributes(NULL);
  if (naming != NAME_REQUIRED && (token.kind == TOKEN_RIGHT_PAREN || starts_declaration(&token) ||
                                  token.kind == TOKEN_ELLIPSIS || at_standard_attributes()))
    return parse_function_step(NULL, attributes, false);
  Step *steps = parse_steps(declarator, naming);
  expect(TOKEN_RIGHT_PAREN);
  if (attributes) {
    steps = new_step(STEP_ATTRIBUTES, steps);
    steps->attributes = attributes;
  }
  return steps;
}

static Step *parse_direct_steps(Declarator *declarator, Naming naming) {
  Step *steps = NULL;
  if (token.kind == TOKEN_IDENTIFIER && naming != NAME_FORBIDDEN) {
    declarator->name = token.name;
    declarator->position = advance();
  } else if (token.kind == TOKEN_LEFT_PAREN) {
    steps = parse_parenthesized(declarator, naming);
  } else if (naming == NAME_REQUIRED) {
    syntax_error("identifier or '('");
  }
  uint32_t outer_nesting = nesting;
  for (;; nest()) {
    if (at_standard_attributes())
      declarator->attributes = parse_standard_attributes(declarator->attributes);
    else if (token.kind == TOKEN_LEFT_BRACKET)
      steps = parse_array_step(steps);
    else if (accept(TOKEN_LEFT_PAREN))
      steps = parse_function_step(steps, NULL, declarator->name);
    else
      break;
  }
  nesting = outer_nesting;
  return steps;
}

// {"*" [qualifiers]} direct-declarator
static Step *parse_steps(Declarator *declarator, Naming naming) {
  nest();
  Step *steps;
  if (accept(TOKEN_STAR)) {
    steps = new_step(STEP_POINTER, NULL);
    parse_qualifiers(steps);
    steps->next = parse_steps(declarator, naming);
  } else {
    steps = parse_direct_steps(declarator, naming);
  }
  unnest();
  return steps;
}

// ---- Applying them ----

// "array 'a'" or "unnamed array"
static const char *describe_array(const Declarator *declarator) {
  return declarator->name ? format_string("array '%s'", spell_name(declarator->name))
                          : "unnamed array";
}

static bool check_element(const Declarator *declarator, const Type *element) {
  Position position = declarator->position;
  if (is_void(element) || is_function(element))
    error_at(position, "declaration of '%s' as array of %s", spell_name(declarator->name),
             is_void(element) ? "voids" : "functions");
  else if (!element->is_complete)
    error_at(position, "array type has incomplete element type %s", quote_type(element));
  else if (element->size % element->alignment)
    error_at(position, element->size < element->alignment
                           ? "alignment of array elements is greater than element size"
                           : "size of array element is not a multiple of its alignment");
  else
    return !is_error(element);
  return false;
}

static Type *make_variable_array(Declarator *declarator, Type *element, Expr *length) {
  Position position = declarator->position;
  if (!context.function && !context.in_prototype) {
    error_at(position, "variably modified '%s' at file scope", spell_name(declarator->name));
    return BASIC_TYPE(ERROR);
  }
  if (may_warn(WARN_VLA))
    warning_at(WARN_VLA, position, "ISO C90 forbids variable length %s",
               describe_array(declarator));
  Declaration *variable = new_hidden_variable(SIZE_TYPE, position, false);
  Expr *store =
      make_assignment(new_reference(variable, position), convert(length, SIZE_TYPE), position);
  declarator->array_lengths = new_sequence(declarator->array_lengths, store);
  return variable_array_of(element, variable);
}

static Type *make_array(Declarator *declarator, Type *element, const Step *step) {
  Position position = declarator->position;
  if (!check_element(declarator, element))
    return BASIC_TYPE(ERROR);
  check_flexible_nesting(element, position);
  if (step->is_unspecified)
    return variable_array_of(element, NULL);
  if (!step->length)
    return incomplete_array_of(element);
  Expr *length = fold_fully(step->length, FOLD_STRICTLY);
  if (is_error(length->type))
    return length->type;
  if (!is_integer(length->type)) {
    error_at(position, "size of %s has non-integer type", describe_array(declarator));
  } else if (!is_integer_constant(length)) {
    return make_variable_array(declarator, element, step->length);
  } else if (is_negative_constant(length)) {
    error_at(position, "size of %s is negative", describe_array(declarator));
  } else if (length->constant.bits > INT64_MAX / MAX(element->size, 1)) {
    error_at(position, "size of %s is too large", describe_array(declarator));
  } else {
    if (!length->constant.bits && may_warn(WARN_PEDANTIC))
      report_extension(position,
                       format_string("ISO C forbids zero-size %s", describe_array(declarator)));
    if (!context.function && !context.in_prototype && is_pedantic() &&
        was_folded_loosely(step->length))
      pedantic_at(WARN_ALWAYS, position, "variably modified '%s' at file scope",
                  spell_name(declarator->name));
    check_overflow(step->length, position);
    return array_of(element, length->constant.bits);
  }
  return BASIC_TYPE(ERROR);
}

// Each typedef may use the one before it twice, and so double the work.
static void count_function_types(Type *function, Position position) {
  enum { MOST_FUNCTION_TYPES = 100000 };
  uint64_t count = 1 + function->base->function_count;
  for (uint32_t index = 0; index < function->parameter_count; index++)
    count += function->parameters[index].type->function_count;
  if (count > MOST_FUNCTION_TYPES)
    fatal_at(position, "type is made of more than the limit of %d function types",
             MOST_FUNCTION_TYPES);
  function->function_count = count;
}

static Type *make_function(const Declarator *declarator, Type *result, const Prototype *prototype) {
  if (is_array(result) || is_function(result)) {
    error_at(declarator->position, "'%s' declared as function returning %s",
             spell_name(declarator->name), is_array(result) ? "an array" : "a function");
    result = BASIC_TYPE(ERROR);
  }
  if (result->qualifiers)
    check_function_type(declarator, result);
  Type *function = function_returning(result);
  if (prototype->is_identifier_list)
    return function;
  function->has_prototype = true;
  function->is_variadic = prototype->is_variadic;
  function->parameter_count = prototype->parameters.count;
  function->parameters = NEW_ARRAY(Parameter, function->parameter_count);
  for (uint32_t index = 0; index < function->parameter_count; index++) {
    const Declaration *parameter = prototype->parameters.items[index];
    function->parameters[index] =
        (Parameter){parameter->type, parameter->name, parameter->position};
  }
  count_function_types(function, declarator->position);
  return function;
}

// Attributes inside a declarator that do not shape a type pass on to what is declared.
static void apply_inner_attributes(Declarator *declarator, const Step *step) {
  const AttributeSet shaping = ATTRIBUTE_BIT(ALIGNED) | ATTRIBUTE_BIT(MAY_ALIAS) |
                               ATTRIBUTE_BIT(MODE) | ATTRIBUTE_BIT(VECTOR_SIZE);
  bool precedes_function = step->next && step->next->kind == STEP_FUNCTION;
  if (attribute_set(step->attributes) & ~shaping || precedes_function)
    declarator->attributes = join_attributes(step->attributes, declarator->attributes);
  else
    declarator->type = apply_typedef_attributes(declarator->type, step->attributes);
}

void check_not_definition(const Prototype *prototype, Position position) {
  if (prototype->is_identifier_list && prototype->parameters.count)
    pedantic_at(WARN_ALWAYS, position, "parameter names (without types) in function declaration");
}

static void apply_step(Declarator *declarator, const Step *step, Naming naming) {
  Type **type = &declarator->type;
  if (step->kind != STEP_ATTRIBUTES)
    declarator->prototype = step->kind == STEP_FUNCTION ? step->prototype : NULL;
  if (step->kind == STEP_POINTER) {
    *type = qualify_checked(pointer_to(*type), step->qualifiers, declarator->position);
  } else if (step->kind == STEP_FUNCTION) {
    *type = make_function(declarator, *type, step->prototype);
    if ((step->next && step->next->kind != STEP_ATTRIBUTES) || naming != NAME_REQUIRED)
      check_not_definition(step->prototype, declarator->position);
  } else if (step->kind == STEP_ARRAY) {
    *type = make_array(declarator, *type, step);
    declarator->array_qualifiers = step->qualifiers;
    if ((step->qualifiers || step->says_static) && (naming != NAME_OPTIONAL || step->next))
      error_at(declarator->position, "static or type qualifiers in non-parameter array declarator");
  }
  if (step->attributes)
    apply_inner_attributes(declarator, step);
}

void parse_declarator(const Specifiers *specifiers, Naming naming, Declarator *declarator) {
  *declarator = (Declarator){
      .position = token.position,
      .start = specifiers->position,
      .type = specifiers->type,
      .attributes = specifiers->attributes,
  };
  for (const Step *step = parse_steps(declarator, naming); step; step = step->next)
    apply_step(declarator, step, naming);
}

void finish_declarator(const Specifiers *specifiers, Declarator *declarator) {
  if (token.kind == TOKEN_ATTRIBUTE)
    declarator->attributes = parse_gnu_attributes(declarator->attributes);
  if (!declarator->attributes)
    return;
  declarator->type = specifiers->storage == STORAGE_TYPEDEF
                         ? apply_typedef_attributes(declarator->type, declarator->attributes)
                         : apply_type_attributes(declarator->type, declarator->attributes);
}

// C17 6.7.7: specifier-qualifier-list [abstract-declarator]
TypeName parse_type_name(void) {
  Specifiers specifiers;
  if (!starts_type_name(&token))
    syntax_error("specifier-qualifier-list");
  parse_specifiers(&specifiers, NULL);
  if (specifiers.storage)
    error_at(specifiers.position, "storage class specified for typename");
  if (specifiers.is_implicit_int)
    pedantic_at(WARN_IMPLICIT_INT, specifiers.position, "type defaults to 'int' in type name");
  Declarator declarator;
  parse_declarator(&specifiers, NAME_FORBIDDEN, &declarator);
  TypeName name = {declarator.type, specifiers.array_lengths, specifiers.position,
                   specifiers.alignment};
  if (!keeps_alignment(&specifiers, name.type))
    error_at(specifiers.position, "'_Alignas' specifiers cannot reduce alignment of unnamed field");
  if (declarator.attributes)
    name.type = apply_typedef_attributes(name.type, declarator.attributes);
  if (specifiers.alignment > name.type->alignment) {
    name.type = variant_of(name.type);
    name.type->alignment = specifiers.alignment;
  }
  if (declarator.array_lengths)
    name.array_lengths = new_sequence(name.array_lengths, declarator.array_lengths);
  return name;
}
