// The types of IR values. A pointer is an IR_I64, and signedness belongs to operations.
#pragma once

#include "common/base/core.h"

// A vector's type is its element's, with the vector's size in the bits above: see ir_vector_of.
//
// Code relies on the order. `type <= IR_I64` means that a general register holds it, and among the
// integers or among the floats, a later type holds every value of an earlier one.
typedef enum __attribute__((packed)) {
  IR_VOID,
  IR_I8,
  IR_I16,
  IR_I32,
  IR_I64,
  IR_I128,
  IR_F16,
  IR_F32,
  IR_F64,
  IR_F80,
  IR_F128,
  IR_ELEMENT_MASK = 15,
  IR_VECTOR_16 = 16,
  IR_VECTOR_32 = 32, // Needs AVX.
  IR_VECTOR_64 = 48, // Needs AVX-512.
} IrType;

#define IR_POINTER IR_I64

// In bytes.
enum { LARGEST_VECTOR = 64, X87_STORED_SIZE = 10 };

static inline bool ir_is_vector(IrType type) {
  return type > IR_ELEMENT_MASK;
}

// A scalar is its own element.
static inline IrType ir_element(IrType type) {
  return type & IR_ELEMENT_MASK;
}

// These two are false for vectors.
static inline bool ir_is_integer(IrType type) {
  return type >= IR_I8 && type <= IR_I128;
}

static inline bool ir_is_float(IrType type) {
  return type >= IR_F16 && type <= IR_F128;
}

// In bytes. An IR_F80 takes 16, of which a store writes X87_STORED_SIZE.
static inline unsigned ir_size(IrType type) {
  static const uint8_t sizes[] = {0, 1, 2, 4, 8, 16, 2, 4, 8, 16, 16};
  return ir_is_vector(type) ? 8u << (type >> 4) : sizes[type];
}

static inline unsigned ir_bits(IrType type) {
  return 8 * ir_size(type);
}

// These three are for integers of up to 64 bits: all of its bits, and its range when it is signed.
static inline uint64_t ir_mask(IrType type) {
  return UINT64_MAX >> (64 - ir_bits(type));
}

static inline int64_t ir_greatest(IrType type) {
  return (int64_t)(ir_mask(type) >> 1);
}

static inline int64_t ir_least(IrType type) {
  return ~ir_greatest(type);
}

static inline unsigned ir_lanes(IrType type) {
  return ir_size(type) / ir_size(ir_element(type));
}

// `size` is 1, 2, 4, 8 or 16.
static inline IrType ir_integer_of_size(unsigned size) {
  return IR_I8 + floor_log2(size);
}

// `size` is 16, 32 or 64; `element` is IR_I8 to IR_I64, IR_F16, IR_F32 or IR_F64.
static inline IrType ir_vector_of(IrType element, unsigned size) {
  return element | (floor_log2(size) - 3) << 4;
}

// The integer scalar or vector with the same lanes.
static inline IrType ir_as_integer(IrType type) {
  return (type & ~IR_ELEMENT_MASK) | ir_integer_of_size(ir_size(ir_element(type)));
}
