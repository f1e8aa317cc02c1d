// C17 6.9.1: function definitions.
//
// The body of an inline function in a system header is skipped, and parsed only if the function is
// used. Most never are, and immintrin.h alone holds thousands.
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

typedef struct Deferred {
  Position start;  // Of the whole definition.
  Pragmas pragmas; // Those then in force.
} Deferred;

static Vector(Declaration *) needed;

void mark_used(Declaration *declaration) {
  declaration->is_used = true;
  declaration->is_evaluated |= !context.is_unevaluated;
  declaration->reads += !context.function || context.function->body->declaration != declaration;
  if (declaration->kind == DECLARED_FUNCTION && declaration->deferred)
    vector_push(&needed, declaration);
}

// ---- Old-style parameters ----

static void parse_old_parameter(Prototype *prototype, const Specifiers *specifiers) {
  Declarator declarator;
  parse_declarator(specifiers, NAME_REQUIRED, &declarator);
  finish_declarator(specifiers, &declarator);
  Declaration *parameter = declared_in_this_scope(declarator.name);
  const char *complaint = !parameter || !parameter->is_parameter
                              ? "declaration for parameter '%s' but no such parameter"
                          : parameter->type ? "redefinition of parameter '%s'"
                          : specifiers->storage && specifiers->storage != STORAGE_REGISTER
                              ? "storage class specified for parameter '%s'"
                              : NULL;
  if (complaint) {
    error_at(declarator.position, complaint, spell_name(declarator.name));
    return;
  }
  parameter->type = adjust_parameter_type(&declarator);
  parameter->position = declarator.position;
  parameter->is_register = specifiers->storage == STORAGE_REGISTER;
  apply_declaration_attributes(parameter, declarator.attributes);
  if (declarator.array_lengths)
    prototype->array_lengths = new_sequence(prototype->array_lengths, declarator.array_lengths);
}

static void parse_old_parameters(Prototype *prototype) {
  reopen_scope(prototype->scope);
  context.in_prototype = true;
  while (token.kind != TOKEN_LEFT_BRACE) {
    if (!starts_declaration(&token))
      syntax_error("declaration specifiers");
    Specifiers specifiers;
    parse_specifiers(&specifiers, NULL);
    if (specifiers.array_lengths)
      prototype->array_lengths = new_sequence(prototype->array_lengths, specifiers.array_lengths);
    if (token.kind == TOKEN_SEMICOLON)
      pedantic_at(WARN_ALWAYS, specifiers.position, "empty declaration");
    else
      do
        parse_old_parameter(prototype, &specifiers);
      while (accept(TOKEN_COMMA));
    expect(TOKEN_SEMICOLON);
  }
  context.in_prototype = false;
  prototype->scope = leave_and_keep_scope(&tree_arena);
}

// Callers pass promoted values, unless an earlier prototype has told them the exact types.
static void list_old_parameters(Declarator *declarator) {
  const Prototype *prototype = declarator->prototype;
  const Declaration *earlier = declarator->name->linked;
  const Type *known = earlier && is_function(earlier->type) ? earlier->type : NULL;
  Type *function = declarator->type = variant_of(declarator->type);
  function->parameter_count = prototype->parameters.count;
  function->parameters = NEW_ARRAY(Parameter, function->parameter_count + 1);
  function->is_variadic = known && known->is_variadic;
  for (uint32_t index = 0; index < function->parameter_count; index++) {
    Declaration *parameter = prototype->parameters.items[index];
    if (!parameter->type) {
      bool is_allowed = language.dialect.standard < STANDARD_C99;
      pedantic_at(is_allowed ? WARN_MISSING_PARAMETER_TYPE : WARN_IMPLICIT_INT,
                  declarator->position, "type of '%s' defaults to 'int'",
                  spell_name(parameter->name));
      parameter->type = BASIC_TYPE(INT);
    }
    bool is_exact = known && known->has_prototype && index < known->parameter_count &&
                    are_compatible_unqualified(known->parameters[index].type, parameter->type);
    Type *type = promoted_argument_type(parameter->type);
    if (is_exact && !are_compatible_unqualified(type, parameter->type)) {
      pedantic_at(WARN_PEDANTIC, parameter->position,
                  "promoted argument '%s' doesn't match prototype", spell_name(parameter->name));
      type = parameter->type;
    }
    function->parameters[index] = (Parameter){type, parameter->name, parameter->position};
  }
}

// ---- Bodies ----

static void check_signature(const Declarator *declarator) {
  const Prototype *prototype = declarator->prototype;
  Type *result = declarator->type->base;
  if (!result->is_complete && !is_void(result)) {
    error_at(declarator->position, "return type is an incomplete type");
    declarator->type->base = BASIC_TYPE(ERROR);
  }
  if (prototype->has_unspecified_length)
    error_at(declarator->position, "'[*]' not allowed in other than function prototype scope");
  for (uint32_t index = 0; index < prototype->parameters.count; index++) {
    Declaration *parameter = prototype->parameters.items[index];
    if (!parameter->name)
      require_standard(STANDARD_C23, parameter->position,
                       "omitting parameter names in function definitions");
    if (!parameter->type->is_complete) {
      error_at(parameter->position, "parameter %u ('%s') has incomplete type", index + 1,
               spell_name(parameter->name));
      parameter->type = BASIC_TYPE(ERROR);
    }
  }
}

static void parse_body(Declaration *function, const Declarator *declarator) {
  const Prototype *prototype = declarator->prototype;
  FunctionBody body = {
      .declaration = function,
      .type = declarator->type,
      .parameters = prototype->parameters.items,
      .parameter_count = prototype->parameters.count,
      .array_lengths = prototype->array_lengths,
  };
  FunctionState state = {.body = &body};
  uint32_t first_needed = needed.count;
  set_diagnosed_function(function->name->text);
  check_signature(declarator);
  check_parameters(declarator);
  context = (Context){.function = &state};
  reopen_scope(prototype->scope);
  body.body = parse_block_in_this_scope();
  leave_scope();
  check_labels();
  if (wants_extra_checks())
    check_unused_in_function(&body);
  if (wants_extra_checks() || has_attribute(function, ATTRIBUTE_NORETURN))
    check_flow(&body, state.has_suspect_subscript);
  context = (Context){0};
  parse_needed_since(first_needed); // Callees first, so that they can be inlined.
  set_diagnosed_function(function->name->text);
  emit_function(&body);
  set_diagnosed_function((Text){0});
}

static void parse_deferred(Declaration *function) {
  const Deferred *deferred = function->deferred;
  function->deferred = NULL;
  Position resume = token.position;
  Pragmas present = pragmas;
  pragmas = deferred->pragmas;
  rewind_to(deferred->start);
  Specifiers specifiers;
  parse_specifiers(&specifiers, NULL);
  Declarator declarator;
  parse_declarator(&specifiers, NAME_REQUIRED, &declarator);
  finish_declarator(&specifiers, &declarator);
  parse_body(function, &declarator);
  pragmas = present;
  rewind_to(resume);
}

void parse_needed_since(uint32_t first) {
  while (needed.count > first) {
    Declaration *function = vector_pop(&needed);
    if (function->deferred)
      parse_deferred(function);
  }
}

static bool can_wait(const Declaration *function) {
  return function->is_inline && !function->is_used &&
         !(function->attributes & KEEPING_ATTRIBUTES) &&
         (function->linkage == LINKAGE_INTERNAL || !function->has_external_definition) &&
         is_in_system_header(function->position);
}

void parse_function_definition(const Specifiers *specifiers, Declarator *declarator,
                               bool may_be_deferred) {
  finish_declarator(specifiers, declarator);
  if (specifiers->storage == STORAGE_TYPEDEF || specifiers->infers_type) {
    error_at(declarator->position, "function definition declared '%s'",
             specifiers->infers_type ? "auto" : "typedef");
    abandon_item();
  }
  if (declarator->prototype->is_identifier_list) {
    may_be_deferred &= token.kind == TOKEN_LEFT_BRACE && !declarator->prototype->parameters.count;
    parse_old_parameters(declarator->prototype);
    list_old_parameters(declarator);
  }
  Declaration *function = declare(specifiers, declarator, WITH_BODY);
  Deferred deferred = {specifiers->position, pragmas};
  if (may_be_deferred && can_wait(function) && skip_braces_quickly())
    function->deferred = arena_copy(&permanent_arena, &deferred, sizeof deferred);
  else
    parse_body(function, declarator);
}
