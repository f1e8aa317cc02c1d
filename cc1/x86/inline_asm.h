// An asm statement, as the front end hands it over. Target builtins take the same form.
#pragma once

#include "cc1/ir/types.h"
#include "cc1/x86/registers.h"
#include "common/base/text.h"

typedef struct Intrinsic Intrinsic;

enum { MOST_ASM_OPERANDS = 30 };

// Operands are numbered as in the template: outputs first. A "+" output is given as an output and,
// after all the written inputs, an input tied to it; a "+m" one only sets `is_output`.
//
// Each input and each memory operand takes the next operand of the IR_ASM, and each other output
// the next result. For a memory operand, the IR operand is its address.
typedef struct {
  IrType type; // For a memory operand, that of its contents if they have one.
  bool is_output;
  bool is_memory;
  bool is_early_clobber;
  uint8_t tied_to_plus_one; // An input that shares that output's register.

  RegisterSet registers; // Those it may be in. An IR_I128 takes two; an IR_F80 ST0 or ST1.
  bool may_spill;        // "rm": it goes through a slot if no register is left.
  bool may_fold_load;    // An input in a register, which may be left in memory if it is there.

  // An input that turns out to be a constant in this range, or with `allows_symbol` the address of
  // a global, is an immediate. If it is not, and `registers` is empty, that is an error.
  bool allows_immediate, allows_symbol;
  int64_t least, greatest;

  char flag_condition[4]; // "=@ccNAME": the NAME. The result is an integer, 0 or 1.
} AsmOperand;

typedef struct AsmStatement {
  // `%[name]` is already a number. Labels are numbered after the last operand, from `first_label`.
  Text text;
  bool is_basic;    // The text is printed as it stands.
  bool is_volatile; // Otherwise it may be moved, merged or dropped, as far as memory allows.
  bool is_pure;     // Its one result depends only on its operands, and it is safe to run anywhere.
  bool clobbers_memory;
  bool pops_x87[2]; // That input is gone from the x87 stack afterwards: it is tied or clobbered.
  RegisterSet clobbers;
  AsmOperand *operands;
  uint32_t operand_count;

  // `asm goto` has one more result, an IR_I32: 0 if it fell through, and otherwise 1 plus the
  // index of the label that it jumped to. The front end switches on that.
  uint32_t label_count, first_label;
  // The numbers just before the labels' stand for the outputs that have a `+`, read as inputs.
  uint32_t reread_count;
  uint8_t reread_outputs[MOST_ASM_OPERANDS];

  const Intrinsic *intrinsic;          // The builtin that it stands for, if any.
  const struct AsmStatement *vex_form; // Takes its place in a function that uses VEX, if set.
} AsmStatement;
