// C17 6.9: the translation unit, and the definitions that wait for its end.
#include "cc1/code_options.h"
#include "cc1/front/front.h"
#include "cc1/front/parser.h"
#include "cc1/front/pragmas.h"
#include "cc1/front/warnings/checks.h"
#include "common/base/message.h"

static const Consumer *consumer;
static Vector(Declaration *) tentative;

void emit_variable(Declaration *variable) {
  if (consumer && !error_count)
    consumer->variable(variable);
}

void emit_function(const FunctionBody *body) {
  if (consumer && !error_count)
    consumer->function(body);
}

void emit_update(Declaration *declaration) {
  if (consumer && !error_count)
    consumer->update(declaration);
}

void emit_assembly(Text text) {
  if (consumer && !error_count)
    consumer->assembly(text);
}

void mention_type(Type *type) {
  if (!records_variables() || type->is_variably_modified)
    return;
  TypeVector *list = context.function ? &context.function->body->mentioned_types : &mentioned_types;
  if (!list->count || vector_last(list) != type)
    vector_push_in(&permanent_arena, list, type);
}

void remember_tentative(Declaration *variable) {
  if (!variable->is_tentative)
    vector_push(&tentative, variable);
  variable->is_tentative = true;
  emit_update(variable); // Objects are laid out in the order in which they are first heard of.
}

// C17 6.9.2: what was never given an initialiser is zero.
static void define_tentative(Declaration *variable) {
  if (variable->is_defined)
    return;
  Type *type = variable->type;
  if (is_array(type) && !type->is_complete) {
    warning_at(WARN_ALWAYS, variable->position, "array '%s' assumed to have one element",
               spell_name(variable->name));
    variable->type = array_of(type->base, 1);
  } else if (!type->is_complete) {
    error_at(variable->position, "storage size of '%s' isn't known", spell_name(variable->name));
  }
  variable->is_defined = true;
  emit_variable(variable);
}

// C17 6.9: function-definition | declaration | "asm" "(" string-literal ")" ";"
static void parse_external_declaration(void *unused) {
  (void)unused;
  set_diagnosed_function((Text){0});
  while (accept(TOKEN_EXTENSION))
    extension_depth = 1;
  if (token.kind == TOKEN_SEMICOLON) {
    report_extension(advance(), "ISO C does not allow extra ';' outside of a function");
  } else if (token.kind == TOKEN_ASM) {
    emit_assembly(parse_simple_asm());
    expect(TOKEN_SEMICOLON);
  } else {
    parse_declaration(NULL, NULL);
  }
  extension_depth = 0;
  parse_needed_since(0);
  arena_reset(&tree_arena);
}

static void predefine_type(const char *spelling, Type *type) {
  Declaration *definition = NEW(Declaration);
  *definition =
      (Declaration){DECLARED_TYPEDEF, .name = intern_name(text_of(spelling)), .type = type};
  bind_declaration(definition->name, definition);
}

static void predefine_types(void) {
  predefine_type("__builtin_va_list", va_list_type());
  predefine_type("__builtin_sysv_va_list", va_list_type());
  predefine_type("__builtin_ms_va_list", pointer_to(BASIC_TYPE(CHAR)));
  predefine_type("__int128_t", BASIC_TYPE(INT128));
  predefine_type("__uint128_t", BASIC_TYPE(UNSIGNED_INT128));
  predefine_type("__float80", BASIC_TYPE(LONG_DOUBLE));
  predefine_type("__float128", BASIC_TYPE(FLOAT128));
  if (language.dialect.standard >= STANDARD_C23) // GCC 12's <stddef.h> lacks it.
    predefine_type("nullptr_t", BASIC_TYPE(NULLPTR));
}

void parse_translation_unit(const Consumer *given) {
  consumer = given;
  initialize_types();
  initialize_pragmas();
  start_scanning();
  predefine_types();
  if (token.kind == TOKEN_END)
    report_extension(0, "ISO C forbids an empty translation unit");
  parse_items(TOKEN_END, parse_external_declaration, NULL);
  set_diagnosed_function((Text){0});
  finish_pragmas();
  vector_each (variable, &tentative)
    define_tentative(*variable);
  define_aliases();
  check_unused_statics();
  check_inline_functions();
  if (consumer && !error_count)
    consumer->end();
}
