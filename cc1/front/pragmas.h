// The #pragma lines that reach the compiler, and the state that they leave for later declarations.
#pragma once

#include "cc1/front/tree.h"

typedef struct {
  uint32_t most_alignment; // pack; 0 for no limit.
  uint8_t visibility_plus_one;
  TargetChoice *target; // Null while the command line's holds.
  OptimizeChoice optimize;
} Pragmas;

extern Pragmas pragmas;

void initialize_pragmas(void);

// Each takes the rest of the directive's line.
void obey_pragma(Text line);
void obey_ident(Text line);

// Gives a declaration with linkage what the pragmas in force say of it.
void apply_pragmas(Declaration *declaration);

// Declares the weak aliases that only a pragma has named.
void finish_pragmas(void);

const TargetChoice *current_target(void);
