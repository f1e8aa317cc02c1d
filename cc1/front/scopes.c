// The stack of scopes: what each declaration hides, to be put back when its scope ends.
#include "cc1/front/names.h"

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

static inline void bind(Name *name, bool is_tag, void *meaning) {
  Binding for_good; // The file's scope never ends, so what it hides is not kept.
  vector_reserve(&bindings, bindings.count + 1);
  Binding *binding = scope_depth ? &bindings.items[bindings.count++] : &for_good;
  binding->name = name;
  binding->declaration = meaning;
  binding->depth = scope_depth;
  binding->is_tag = is_tag;
  exchange(binding);
}

void bind_declaration(Name *name, Declaration *declaration) {
  bind(name, false, declaration);
}

void bind_tag(Name *name, Type *type) {
  bind(name, true, type);
}

void visit_this_scope(void visit(const Name *name, bool is_tag, void *context), void *context) {
  for (uint32_t index = vector_last(&scope_starts); index < bindings.count; index++)
    visit(bindings.items[index].name, bindings.items[index].is_tag, context);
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
    bind(scope.bindings[index].name, scope.bindings[index].is_tag,
         scope.bindings[index].declaration);
}
