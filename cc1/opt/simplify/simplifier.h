// What the parts of the simplifier share.
//
// The simplifier walks down the dominator tree, so it has seen an instruction's operands before the
// instruction. A rule returns a simpler value for it, or 0; whatever the rule builds is simplified
// in turn. Constants go on the right, and constant terms move outward, where addresses absorb them.
//
// In the rules and their comments, x, y and z are any values, a and b are constants, and => reads
// "becomes".
#pragma once

#include "cc1/ir/dominators.h"
#include "cc1/ir/fold.h"
#include "cc1/opt/alias.h"

// What an integer of up to 64 bits can be.
typedef struct {
  int64_t least, greatest; // As a signed number.
  uint64_t ones;           // The bits of its type that may be set.
} Knowledge;

static inline Knowledge either(Knowledge a, Knowledge b) {
  return (Knowledge){MIN(a.least, b.least), MAX(a.greatest, b.greatest), a.ones | b.ones};
}

// In `block`, and all that it dominates, a value stands in this relation to `other`.
typedef struct Fact {
  const struct Fact *older;
  BlockId block;
  Condition condition;
  Value other;
} Fact;

typedef struct {
  uint32_t uses; // Roughly.
  bool is_seen;
  Knowledge knowledge;
  const Fact *facts;
} ValueNotes;

typedef struct {
  Builder builder; // In front of the instruction being simplified.
  IrFunction *function;
  Dominators dominators;
  Vector(ValueNotes) notes;
  Value *numbered; // An open-addressed table of the computations seen so far.
  uint32_t numbered_count, numbered_capacity;
  Value original_count; // Later values were made by the rules.
  Value tested_branch;  // The last whose condition was made a comparison.
  bool has_changed_edges;
} Simplifier;

static inline const Instruction *peek(const Simplifier *simplifier, Value value) {
  return instruction_at(simplifier->function, value);
}

static inline ValueNotes *notes_of(Simplifier *simplifier, Value value) {
  if (UNLIKELY(value >= simplifier->notes.count))
    scratch_resize(&simplifier->notes, value + 64);
  return &simplifier->notes.items[value];
}

static inline bool has_one_use(Simplifier *simplifier, Value value) {
  return notes_of(simplifier, value)->uses <= 1;
}

static inline bool is_integer(const Simplifier *simplifier, Value value, int64_t *integer) {
  return is_integer_value(simplifier->function, value, integer);
}

static inline bool equals(const Simplifier *simplifier, Value value, int64_t wanted) {
  int64_t integer;
  return is_integer(simplifier, value, &integer) && integer == wanted;
}

// Whether `value` is `*left opcode *right`, with a constant on the right.
static inline bool matches(const Simplifier *simplifier, Value value, Opcode opcode, Value *left,
                           int64_t *right) {
  const Instruction *instruction = peek(simplifier, value);
  *left = instruction->operands[0];
  return instruction->opcode == opcode && is_integer(simplifier, instruction->operands[1], right);
}

// The operand of `value` if that has this opcode; otherwise 0.
static inline Value operand_if(const Simplifier *simplifier, Value value, Opcode opcode) {
  return peek(simplifier, value)->opcode == opcode ? peek(simplifier, value)->operands[0] : 0;
}

static inline Value constant(Simplifier *simplifier, IrType type, uint64_t bits) {
  return integer_value(simplifier->function, type, (int64_t)bits);
}

static inline Value with_constant(Simplifier *simplifier, Opcode opcode, Value left,
                                  uint64_t right) {
  return build_with_integer(&simplifier->builder, opcode, left, (int64_t)right);
}

// ---- knowledge.c ----

// In the builder's block.
Knowledge knowledge_of(Simplifier *simplifier, Value value);

// Works out and keeps what an instruction's result can be.
Knowledge learn_result(Simplifier *simplifier, Value value);

// Takes in what the branch into a block shows.
void learn_from_edge(Simplifier *simplifier, BlockId block);

// The outcomes that comparing the two can have, as a Condition. `is_unsigned` picks the order.
Condition possible_outcomes(Simplifier *simplifier, Value left, Value right, bool is_unsigned);

static inline bool is_not_negative(Simplifier *simplifier, Value value) {
  return knowledge_of(simplifier, value).least >= 0;
}

// ---- numbering.c ----

// An earlier value that is the same; otherwise 0, and this one is remembered.
Value find_twin(Simplifier *simplifier, Value value);

// ---- The rules ----

Value simplify_arithmetic(Simplifier *simplifier, const Instruction *instruction);
Value simplify_bits(Simplifier *simplifier, const Instruction *instruction);

// A simpler value that agrees with `value` in the bits of `demanded`; or the value itself.
Value with_demanded_bits(Simplifier *simplifier, Value value, uint64_t demanded);

Value simplify_comparison(Simplifier *simplifier, const Instruction *comparison);
Value simplify_choice(Simplifier *simplifier, const Instruction *choice);
Value simplify_conversion(Simplifier *simplifier, const Instruction *conversion);
Value simplify_float_conversion(Simplifier *simplifier, IrType type, Value operand);
Value simplify_float(Simplifier *simplifier, const Instruction *instruction);

// The global that a range lies in, if its contents can never change; otherwise null.
const Global *constant_object(const IrFunction *function, MemoryRange range);

// These may instead change the instruction, or delete one that has no result.
Value simplify_access(Simplifier *simplifier, Value value);
Value simplify_call(Simplifier *simplifier, Value value);
