// The table of names, and the stack of scopes.
#include "cc1/front/names.h"

#include "cc1/front/tokens.h"
#include "common/base/names.h"

static NameTable table;
static Vector(Name *) names;

void reserve_names(size_t source_size) {
  size_t expected = MIN(source_size / 128 + 256, 32 * (size_t)KIB);
  name_table_reserve(&table, expected);
  vector_reserve(&names, expected);
}

Name *intern_name(Text text) {
  uint32_t number = name_table_intern_hashed(&table, text, hash_text(text));
  if (UNLIKELY(number == names.count)) {
    Name *name = NEW(Name);
    name->text = text;
    name->token_kind = TOKEN_IDENTIFIER;
    vector_push(&names, name);
  }
  return names.items[number];
}

const char *spell_name(const Name *name) {
  return name ? text_to_string(name->text) : "<anonymous>";
}

const char *suggest_name(const Name *name, bool accepts(const Name *)) {
  // Each search reads every name, so a file with countless mistakes must stop getting them.
  static unsigned searches_left = 100;
  if (!searches_left)
    return NULL;
  searches_left--;
  Suggestion suggestion = {.word = name->text};
  bool wants_reserved = name->text.bytes[0] == '_';
  vector_each (each, &names) {
    const Name *other = *each;
    if (other != name && (wants_reserved || other->text.bytes[0] != '_') && accepts(other))
      suggestion_consider(&suggestion, other->text);
  }
  return suggestion.best.length ? text_to_string(suggestion.best) : NULL;
}

// While its scope is open, a binding holds the meaning that it hides.
typedef struct Binding {
  Name *name;
  union {
    Declaration *declaration;
    Type *tagged;
  };
  uint32_t depth;
  bool is_tag;
} Binding;

uint32_t scope_depth;
static Vector(Binding) bindings;
static IndexVector scope_starts;

void enter_scope(void) {
  scope_depth++;
  vector_push(&scope_starts, bindings.count);
}

static void exchange(Binding *binding) {
  Name *name = binding->name;
  if (binding->is_tag) {
    SWAP(name->tagged, binding->tagged);
    SWAP(name->tag_depth, binding->depth);
  } else {
    SWAP(name->declaration, binding->declaration);
    SWAP(name->declaration_depth, binding->depth);
  }
}

void leave_scope(void) {
  scope_depth--;
  for (uint32_t start = vector_pop(&scope_starts); bindings.count > start;)
    exchange(&vector_pop(&bindings));
}

static void bind(Binding binding) {
  binding.depth = scope_depth;
  exchange(&binding);
  if (scope_depth)
    vector_push(&bindings, binding);
}

void bind_declaration(Name *name, Declaration *declaration) {
  bind((Binding){.name = name, .declaration = declaration});
}

void bind_tag(Name *name, Type *type) {
  bind((Binding){.name = name, .tagged = type, .is_tag = true});
}

ClosedScope leave_and_keep_scope(Arena *arena) {
  uint32_t count = bindings.count - vector_last(&scope_starts);
  leave_scope();
  if (!count)
    return (ClosedScope){0};
  return (ClosedScope){arena_copy(arena, bindings.items + bindings.count, count * sizeof(Binding)),
                       count};
}

void reopen_scope(ClosedScope scope) {
  enter_scope();
  for (uint32_t index = 0; index < scope.count; index++)
    bind(scope.bindings[index]);
}
