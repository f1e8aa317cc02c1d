// An instruction as written, on its way from text to bytes: parsed, matched to a form, encoded.
#pragma once

#include "as/expression.h"
#include "as/x86/syntax.h"

typedef struct {
  OperandClass class : 8;
  uint8_t number; // Of a register.
  Register base, index, segment;
  uint8_t scale_log2;
  uint8_t size;     // Of memory, in bytes, where Intel syntax gives it.
  bool is_indirect; // A branch's target is read from here.
  bool is_far;
  bool starts_with_name;
  const Specifier *specifier;
  Value value; // The immediate, or the displacement.
} Operand;

// An instruction has at most one prefix of each kind, and they are written in this order.
typedef enum {
  KIND_WAIT,
  KIND_SEGMENT,
  KIND_ADDRESS_SIZE,
  KIND_OPERAND_SIZE,
  KIND_REPEAT,
  KIND_LOCK,
  KIND_REX,
  PREFIX_KIND_COUNT
} PrefixKind;

typedef enum { WISH_NONE, WISH_VEX, WISH_VEX3, WISH_EVEX } EncodingWish;
typedef enum { DIRECTION_ANY, DIRECTION_LOAD, DIRECTION_STORE } Direction;
typedef enum { ROUND_NONE, ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_ZERO, ROUND_SAE } Rounding;

enum { BROADCAST_ANY = 1 }; // Intel's BCST, which leaves the count to the other operands.

typedef struct {
  Text mnemonic;
  const NameEntry *entry;
  uint8_t prefixes[8];   // By kind, and 0 for none. They are also read as one word.
  uint32_t needed_flags; // The form must have one of these, if any, for the prefixes to be valid.
  const char *needy_prefix;
  uint8_t operand_count;
  uint8_t mask, broadcast;
  bool is_zeroing;
  bool may_need_evex; // It has a {decoration}, or some register with a high number.
  Rounding rounding : 8;
  EncodingWish encoding : 8;
  Direction direction : 8;
  uint8_t displacement_size;       // From {disp8} and the like, or 0.
  Operand operands[MOST_OPERANDS]; // As written.
} Instruction;

static inline bool has_prefixes(const Instruction *instruction) {
  return load64(instruction->prefixes);
}

// The operand that stands for the form's operand `index`.
static inline const Operand *operand_for(const Instruction *instruction, const Form *form,
                                         unsigned index) {
  bool is_reversed = !syntax.is_intel && !(form->flags & FORM_SAME_ORDER);
  return &instruction->operands[is_reversed ? instruction->operand_count - 1 - index : index];
}

static inline bool is_known(const Operand *operand) {
  return is_constant(operand->value) && !operand->specifier;
}

static inline bool is_bare_address(const Operand *operand) {
  return !operand->base.class && !operand->index.class;
}

// These read one operand, up to any {decoration}.
void parse_att_operand(Operand *operand);
void parse_intel_operand(Instruction *instruction, Operand *operand);

// Takes the rest of the line if it is one name, as it is for most jumps and calls.
bool parse_att_target(Operand *operand);

// Takes 1, 2, 4 or 8.
uint8_t scale_logarithm(Value scale);

const Form *select_form(const Instruction *instruction);

// The same, but quicker for what parse_att_target has read, with no prefixes.
const Form *select_target_form(const Instruction *instruction);

// The number as the processor will see it at that operand size.
int64_t immediate_at_size(int64_t number, unsigned size);

void add_prefix(Instruction *instruction, PrefixKind kind, uint8_t byte);
void emit_prefixes(const Instruction *instruction);
void encode_instruction(Instruction *instruction, const Form *form);
