// What the files that follow the printer through a function share.
#pragma once

#include "cc1/debug/debug.h"
#include "cc1/debug/files.h"
#include "cc1/debug/records.h"

// An IrScope's place in the tree, and what is known of its code so far.
typedef struct {
  uint32_t number, last_inside; // In preorder.
  uint32_t frame;               // The innermost inlined call around it, or itself; or 0.
  ScopeRecord *record;          // Null while it has no code.
} ScopeNode;

// Where one variable's value is. All the places that are given hold it.
typedef struct {
  RegisterSet registers;
  uint32_t variable;
  uint32_t slot_plus_one;
  Value constant; // Or the address of a global or a slot, or a parameter that came on the stack.
  int32_t addend; // The variable is that much more.
} Holding;

enum { MOST_HOLDINGS = 96 };

typedef struct {
  uint64_t outdated; // A bit for each of the tracker's `watched` that has missed a store.
  uint32_t count;
  Holding items[]; // In order of variable.
} Holdings;

// A whole variable, of which the optimiser may have made several IrVariables.
typedef struct {
  VariableRecord *record; // Null while it has had no place.
  uint32_t whole;         // The IrVariable that this is a piece of, or itself.
  uint32_t next_piece;    // Chains the pieces from the whole, by rising offset.
  uint32_t slot_plus_one; // If it lives in the frame.
  uint64_t outdated_bit;  // If the optimiser has left out a store to it.
  bool is_never_shown;    // As there was no such bit left.
  bool is_open;           // The last of the record's ranges has not ended.
} VariableNode;

// Follows values through the code.
typedef struct {
  const MachineFunction *function;
  const ScopeNode *scopes;
  VariableNode *variables;
  IndexVector watched; // The variables that have an `outdated_bit`.
  bool *is_seeded;     // By IR_BIND: it holds from the start of the function.
  Holdings **at_block_start;
  Holdings *current;
  uint32_t scope;      // Of the last statement.
  bool is_conditional; // A local jump may skip this instruction.
  bool has_changed;
} Tracker;

typedef struct {
  Position position;
  uint32_t scope;
  bool is_overtaken; // One of its function's variables has been assigned since.
} StatementStart;

struct Annotator {
  const MachineFunction *function;
  const IrFunction *ir;
  SourceFunction *source;
  Buffer *out;

  uint32_t label_count;
  bool is_at_label; // No instruction has been written since the last label.

  // The last row of the line table.
  Position position;
  Location row;
  bool is_statement;
  bool needs_row, is_in_prologue, follows_call;
  Position stop;   // After the call that was just written.
  Value next_call; // The first IR instruction of the block that may be a call still to be written.

  // Optimised code marks where statements start. Those since the last instruction are here.
  bool has_marks;
  Vector(StatementStart) starts;

  ScopeNode *scopes;
  uint32_t scope;
  VariableNode *variables;
  Tracker tracker; // Its `function` is null if no variable needs it.
  Holdings *shown; // What the open ranges say.
};

static inline bool scope_contains(const ScopeNode *scopes, uint32_t outer, uint32_t inner) {
  return scopes[outer].number <= scopes[inner].number &&
         scopes[inner].number <= scopes[outer].last_inside;
}

static inline const SourceVariable *source_of(const IrFunction *function, uint32_t variable) {
  return function->variables.items[variable].declaration;
}

// Of the piece, if it is one.
static inline uint64_t size_of_variable(const IrFunction *function, uint32_t variable) {
  const Type *type = source_of(function, variable)->type;
  return function->variables.items[variable].size ?: type->has_variable_size ? 8 : type->size;
}

// The IR_BIND behind an M_BIND.
static inline const Instruction *bind_of(const IrFunction *function, const Machine *machine) {
  return instruction_at(function, machine->immediate);
}

// ---- annotate.c ----

// Writes a label here, unless there is one.
CodePoint current_point(Annotator *annotator);

// ---- stops.c ----

// Where a step out of the IR_CALL stops, if that is before the caller's next line; otherwise 0.
Position stop_after_call(const IrFunction *function, Value call);

// ---- scopes.c ----

void start_scopes(Annotator *annotator, ScopeRecord *outermost);
void enter_code_of_scope(Annotator *annotator, uint32_t scope);
void finish_scopes(Annotator *annotator);

// ---- variables.c ----

void start_variables(Annotator *annotator);

// Makes the variables' lists say, from here on, what the tracker knows. With `is_after_byte`, from
// the second byte of the next instruction.
void show_holdings(Annotator *annotator, bool is_after_byte);
void finish_variables(Annotator *annotator);

// ---- tracking.c ----

Holdings *new_holdings(uint32_t capacity);
void copy_holdings(Holdings *to, const Holdings *from);
const Holding *find_holding(const Holdings *holdings, uint32_t variable);

// Works out what is known at the start of each block.
void start_tracking(Annotator *annotator);
void track_block(Tracker *tracker, BlockId block);
void track_instruction(Tracker *tracker, const Machine *machine);

// ---- expressions.c ----

// The bytes last until the next call.
Expression describe_location(const Annotator *annotator, uint32_t variable);
