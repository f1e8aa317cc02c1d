// Where the arguments and results of a call travel.
//
// The front end cuts each C argument into pieces: a scalar, each eightbyte of a small record, or a
// copy of a large one. It widens integers to at least IR_I32, splits an IR_I128 in two, and passes
// the address of a large result as the first parameter and as the result. place_signature then
// deals out the registers and the stack.
#pragma once

#include "cc1/ir/types.h"
#include "cc1/x86/registers.h"

// The stack is aligned to this at each call.
enum { STACK_ALIGN_LOG2 = 4, STACK_ALIGNMENT = 1 << STACK_ALIGN_LOG2 };

enum { GENERAL_ARGUMENT_REGISTERS = 6, VECTOR_ARGUMENT_REGISTERS = 8 };
extern const HardRegister argument_registers[GENERAL_ARGUMENT_REGISTERS];

// The area where a variadic function saves those registers has the general ones first.
enum {
  SAVED_GENERAL_END = GENERAL_ARGUMENT_REGISTERS * 8,
  SAVED_VECTOR_END = SAVED_GENERAL_END + VECTOR_ARGUMENT_REGISTERS * 16,
};

typedef struct {
  IrType type;
  bool joins_next; // The next piece is of the same argument: both go in registers, or neither.
  bool is_copy;    // `copy_size` bytes on the stack. The IR value is their address, on both sides.
  uint8_t align_log2; // On the stack, where that is more than 8 bytes and more than the type's.
  uint32_t copy_size;

  HardRegister hard; // NO_REGISTER for a piece on the stack.
  uint32_t stack_offset;
} Piece;

typedef struct {
  Piece *parameters; // For a call, all of its arguments; for a definition, the named ones.
  uint32_t parameter_count;
  Piece results[2];
  uint8_t result_count;
  bool is_variadic; // Or has no prototype: a caller sets %al.

  // What the parameters use up, which is also where va_start begins.
  uint8_t general_count, vector_count;
  uint8_t stack_align_log2;
  uint32_t stack_size;
} Signature;

// Fills in the second part of the signature and of each piece.
void place_signature(Signature *signature);

// A placed signature of scalars, which lives until exit.
const Signature *scalar_signature(IrType result, const IrType *parameters, unsigned count);

// Whether the values of a call with one signature can stand for those of a body with the other.
bool signatures_agree(const Signature *call, const Signature *definition);
