// The table of names, and the stack of scopes.
#include "cc1/front/names.h"

#include "cc1/front/tokens.h"
#include "common/base/names.h"

// Nearly every other token is a name, so this table leads straight to the Name, with none of the
// steps that a NameTable's numbers would add.
static Name **buckets;
static uint32_t bucket_count, name_count;

static void rehash(uint32_t count) {
  Name **larger = NEW_ARRAY(Name *, count);
  for (uint32_t index = 0; index < bucket_count; index++) {
    for (Name *name = buckets[index], *next; name; name = next) {
      next = name->next_in_bucket;
      name->next_in_bucket = larger[name->hash & (count - 1)];
      larger[name->hash & (count - 1)] = name;
    }
  }
  buckets = larger;
  bucket_count = count;
}

void reserve_names(size_t source_size) {
  rehash(1u << floor_log2(MIN(source_size / 64 + 1024, (size_t)MIB)));
}

static Name *add_name(Text text, uint32_t hash) {
  if (++name_count > bucket_count)
    rehash(4 * bucket_count);
  Name *name = NEW(Name), **bucket = &buckets[hash & (bucket_count - 1)];
  name->text = text;
  name->hash = hash;
  name->token_kind = TOKEN_IDENTIFIER;
  name->next_in_bucket = *bucket;
  return *bucket = name;
}

// Short as names are, a call of memcmp would cost more than the comparison.
static inline bool have_same_bytes(const char *a, const char *b, size_t length) {
  if (length < 4)
    return !length ||
           (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
  if (length < 8)
    return load32(a) == load32(b) && load32(a + length - 4) == load32(b + length - 4);
  for (size_t offset = 0; offset + 8 < length; offset += 8)
    if (load64(a + offset) != load64(b + offset))
      return false;
  return load64(a + length - 8) == load64(b + length - 8);
}

Name *intern_name(Text text) {
  uint32_t hash = hash_text(text);
  for (Name *name = buckets[hash & (bucket_count - 1)]; name; name = name->next_in_bucket)
    if (name->hash == hash && name->text.length == text.length &&
        have_same_bytes(name->text.bytes, text.bytes, text.length))
      return name;
  return add_name(text, hash);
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
  for (uint32_t index = 0; index < bucket_count; index++)
    for (const Name *other = buckets[index]; other; other = other->next_in_bucket)
      if (other != name && (wants_reserved || other->text.bytes[0] != '_') && accepts(other))
        suggestion_consider(&suggestion, other->text);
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
