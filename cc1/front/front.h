// The front end's door: it parses the source, and hands over each definition once it is whole.
#pragma once

#include "cc1/front/tree.h"

// What receives the definitions. Their trees last until the call returns, unless it keeps
// `tree_arena`. Nothing is handed over after an error.
typedef struct {
  void (*function)(const FunctionBody *body);
  void (*variable)(Declaration *variable);
  // Something with linkage has been declared again or tentatively, or is an alias.
  void (*update)(Declaration *declaration);
  void (*assembly)(Text text);
  void (*end)(void);
} Consumer;

// With a null consumer, the source is only checked.
void parse_translation_unit(const Consumer *given);
