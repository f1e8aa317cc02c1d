// Keeps the trees of `static inline` functions, and lowers only those that turn out to be used.
//
// A file gets many such functions from its headers, and calls few of them.
#include "cc1/lower/lowering.h"

static Vector(FunctionBody) waiting;

// An always_inline function has to be ready when its first caller is compiled.
void take_function(const FunctionBody *body) {
  Declaration *function = body->declaration;
  if (function->global || !function->is_inline || function->linkage != LINKAGE_INTERNAL ||
      has_attribute(function, ATTRIBUTE_ALWAYS_INLINE)) {
    lower_function(body);
    return;
  }
  vector_push(&waiting, *body);
  function->waiting_number = waiting.count;
  arena_keep(&tree_arena);
}

static void lower_if_waiting(Global *global, void *unused) {
  (void)unused;
  const Declaration *function = global->declaration;
  if (!function || !function->waiting_number)
    return;
  set_diagnosed_function(function->name->text);
  lower_function(&waiting.items[function->waiting_number - 1]);
  set_diagnosed_function((Text){0});
  arena_reset(&tree_arena);
}

// A function has a Global once lowered code names it, and the visit reaches those that it adds.
void lower_waiting_functions(void) {
  vector_each (body, &waiting)
    if (body->declaration->attributes & KEEPING_ATTRIBUTES)
      global_for(body->declaration);
  visit_globals(lower_if_waiting, NULL);
}
