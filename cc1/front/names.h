// Names: each identifier is interned once, and points straight at what it now means.
//
// A declaration saves what it hides, and the end of its scope puts that back, so a look-up is one
// load however deep the scopes are.
#pragma once

#include "cc1/front/types.h"

typedef struct Label Label;

enum { NAME_KEY_SIZE = 32 };

struct Name {
  // The start of the text, filled up with zeros. For all but the longest, this is the text.
  _Alignas(16) char key[NAME_KEY_SIZE];
  Text text;
  uint32_t hash;
  uint8_t token_kind;         // TOKEN_IDENTIFIER, or its keyword.
  uint8_t attribute_plus_one; // Remembers a search of the attribute table.
  uint16_t builtin_plus_one;  // Remembers a search of the builtin table.
  Name *next_in_bucket;
  Declaration *declaration; // The variable, function, typedef or enumerator in scope.
  Declaration *linked;      // The one with linkage, even while it is out of scope.
  Type *tagged;             // The struct, union or enum in scope.
  Label *label;
  uint32_t declaration_depth, tag_depth; // The scopes that declared them; the file's is 0.
  uint32_t mark;                         // Scratch, for finding repeats in a list of names.
};

// May keep the view, so the bytes must live until exit.
Name *intern_name(Text text);

// The same for the run of name characters at a place in the source.
Name *intern_name_at(const char *start, size_t *length);

// A terminated string for a message. A null name is "<anonymous>".
const char *spell_name(const Name *name);

// The name in scope, among those that `accepts`, that `name` is most probably a slip for, or null.
const char *suggest_name(const Name *name, bool accepts(const Name *));

// ---- scopes.c ----

extern uint32_t scope_depth;

void enter_scope(void);
void leave_scope(void);

void bind_declaration(Name *name, Declaration *declaration);
void bind_tag(Name *name, Type *type);

static inline Declaration *declared_in_this_scope(const Name *name) {
  return name->declaration_depth == scope_depth ? name->declaration : NULL;
}

void visit_this_scope(void visit(const Name *name, bool is_tag, void *context), void *context);

// What a scope declared, so that a function's body can reopen the scope of its parameters.
typedef struct {
  struct Binding *bindings;
  uint32_t count;
} ClosedScope;

ClosedScope leave_and_keep_scope(Arena *arena);
void reopen_scope(ClosedScope scope);
