// What the walk along a function's paths (flow.c) shares with the checks that it drives.
#pragma once

#include "cc1/front/tree.h"

// Each followed variable has a bit, or one for each member of a small struct.
typedef Uint128 Cells;

enum { MOST_CELLS = 128 };

// The loop or switch that `break` leaves.
typedef struct {
  bool is_left, is_continued;
  bool is_entered; // Of a switch,
  Cells set;       // as is what may be set at its start.
} Target;

typedef struct {
  const Expr *expr, *blamed;
  const Declaration *variable;
  Cells cells;
  bool is_certain;  // Every call of the function comes here, and reads it.
  bool is_in_cycle; // A later store may come first.
} EarlyRead;

typedef struct {
  const FunctionBody *body;
  bool is_reachable;
  bool may_have_left; // Some path has returned or jumped away.
  bool has_label;
  bool has_given_up;
  bool wants_subscripts;
  uint32_t branch_depth, depth;
  Target *broken, *continued, *switched;

  const Expr *user; // The innermost operator or call around what is being walked, or null.
  uint32_t cell_count;
  Cells followed, reported;
  Cells set;      // On some path to here.
  Cells ever_set; // By any code so far.
  Cells fresh;    // Declared inside the innermost loop, so that no earlier turn can have set them.
  Vector(EarlyRead) early_reads;
} Flow;

static inline bool is_certain(const Flow *flow) {
  return !flow->branch_depth && !flow->may_have_left;
}

typedef enum { NEVER_HOLDS, ALWAYS_HOLDS, MAY_HOLD } Truth;

Truth truth_of(const Expr *condition);

// ---- fall_through.c ----

// The end of `before` is reached, and the case `label` comes next.
void check_fall_through(const Stmt *before, const Stmt *label);

// ---- unset.c ----

// FOR_LENDING is to pass a pointer to const.
typedef enum { FOR_READING, FOR_WRITING, FOR_ADDRESS, FOR_LENDING } Use;

// For an automatic variable with no initialiser.
void follow_variable(Flow *flow, Declaration *variable);
void note_use(Flow *flow, const Expr *lvalue, Use use);

// Whether the callee is taken to read what the argument points at.
bool lends_argument(const Expr *call, uint32_t index);
void report_early_reads(const Flow *flow);
