// The parts of an instruction's encoding, gathered from its operands before any byte is written.
#pragma once

#include "as/x86/instruction.h"

// A displacement or an immediate.
typedef struct {
  const Operand *operand;
  int64_t number; // What is stored if the operand is a constant.
  uint8_t size;
  bool is_relative, is_signed;
} Field;

typedef struct {
  Instruction *instruction;
  const Form *form;
  uint8_t opcode;
  uint8_t reg, rm, vvvv; // Whole register numbers, before they are split among the prefix's bits.
  uint8_t mod, sib, rex;
  bool has_sib, needs_rex;
  const Operand *high_byte, *memory;
  int last_byte; // Or -1.
  unsigned field_count;
  Field fields[3];
} Encoder;

static inline Field *add_field(Encoder *encoder, const Operand *operand, unsigned size) {
  Field *field = &encoder->fields[encoder->field_count++];
  *field = (Field){operand, operand->value.addend, .size = size};
  return field;
}

// ---- Addresses ----

void require_address_size(Encoder *encoder, unsigned size);
unsigned choose_address_size(Encoder *encoder, const Operand *operand);
void override_segment(Encoder *encoder, const Operand *operand, unsigned by_default);
void encode_address(Encoder *encoder, const Operand *operand);
void encode_string_address(Encoder *encoder, const Operand *operand, const OperandType *type);
