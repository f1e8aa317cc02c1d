// Where a printed function's scopes and variables are, in terms of labels in its code.
#pragma once

#include "cc1/debug/program.h"
#include "common/base/buffer.h"

// Twice the number of a label in the function; or one more, for the byte after that label.
typedef uint32_t CodePoint;

typedef struct {
  CodePoint start, end;
} CodeRange;

// A DWARF location description. Without bytes, it says that the variable is nowhere.
typedef struct {
  const Global *symbol; // If there is one, its address is pushed first.
  Text bytes;
} Expression;

typedef struct {
  CodeRange range;
  Expression expression;
} LocatedRange;

typedef struct VariableRecord {
  const SourceVariable *source;
  Expression home; // If it is in one place throughout.
  Vector(LocatedRange) ranges;
  struct VariableRecord *next;
} VariableRecord;

typedef struct ScopeRecord {
  SourceFunction *inlined; // Null for a block.
  Position call_position;
  Vector(CodeRange) ranges;
  VariableRecord *first_variable;
  struct ScopeRecord *first_child, *next;
} ScopeRecord;

typedef struct FunctionRecord {
  uint32_t number;
  bool is_in_text;   // In the section .text itself.
  ScopeRecord scope; // Its one range is the whole function.
} FunctionRecord;

static inline char *write_code_point(char *to, uint32_t function_number, CodePoint point) {
  to = write_unsigned(stpcpy(to, ".LD"), function_number);
  to = write_unsigned(stpcpy(to, "_"), point / 2);
  return point % 2 ? stpcpy(to, "+1") : to;
}

enum { LONGEST_CODE_POINT = 8 + 2 * LONGEST_NUMBER };
