// How a value of each C type travels to and from a function (System V x86-64 ABI, 3.2.3).
#pragma once

#include "cc1/front/types.h"
#include "cc1/x86/signature.h"
#include "common/x86/features.h"

typedef enum { AS_ARGUMENT, AS_UNNAMED_ARGUMENT, AS_RESULT } PassingRole;

typedef struct {
  uint8_t count; // Of pieces: none for void or an empty struct.
  // An argument is then one piece that copies it; a result is written through a hidden pointer.
  bool is_in_memory;
  // It has eight bytes of nothing but padding, which take no register but do take stack.
  bool has_gap;
  IrType types[2];
  uint8_t offsets[2], sizes[2]; // The bytes of the value that each piece holds.
} Passing;

// The widest vector that fits a register, in bytes.
static inline unsigned widest_vector(FeatureSet features) {
  return has_feature(features, FEATURE_AVX512F) ? 64 : has_feature(features, FEATURE_AVX) ? 32 : 16;
}

// The IR's type for a vector that one register holds; IR_VOID for any other.
IrType vector_ir_type(const Type *vector, FeatureSet features);

Passing classify(const Type *type, PassingRole role, FeatureSet features);

// Makes it travel in memory after all.
void pass_in_memory(Passing *passing);

// Adds an argument's pieces to a signature that has room for them.
void add_pieces(Signature *signature, const Type *type, const Passing *passing);

// The alignment of an argument on the stack.
uint32_t stack_alignment(const Type *type);

// The layout of a va_list.
enum {
  VA_GENERAL_OFFSET = 0,
  VA_VECTOR_OFFSET = 4,
  VA_STACK_AREA = 8,
  VA_SAVE_AREA = 16,
  VA_LIST_SIZE = 24,
};
