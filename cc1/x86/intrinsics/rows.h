// The rows of x86/intrinsics.def, as the files of this folder see them.
#pragma once

#include "cc1/x86/intrinsics/intrinsics.h"

typedef enum {
  ONE = 1 << 0,     // 16 bytes, under the row's own name.
  XMM_128 = 1 << 1, // The name ends in "128".
  YMM_AVX = 1 << 2, // 32 bytes; the name ends in "256".
  YMM_AVX2 = 1 << 3,

  // These end in "_mask", after "512" for the first two. A mask comes last. The lanes that it
  // leaves out come from an argument just before it, or for the second from the first argument.
  ZMM = 1 << 4,
  ZMM_IN_PLACE = 1 << 5,
  MASKED = 1 << 6,
  ZMM_ZEROING = 1 << 7, // "512_maskz": those lanes are zero.

  // 8 bytes, under the row's own name. As in GCC, SSE registers do the work: each argument goes in
  // the low half of one, and the result comes from there.
  MMX = 1 << 8,
  MMX_TWICE = 1 << 9,   // Each argument goes in both halves.
  MMX_JOINED = 1 << 10, // The two arguments share one register, which serves as both.
  MMX_HIGH = 1 << 11,   // The upper 4 bytes of each go at the start of the upper half.

  FLOATS = ONE | YMM_AVX,
  INTEGERS = XMM_128 | YMM_AVX2,
  ALL = MMX | INTEGERS,
  ANY_MASKED = ZMM | ZMM_IN_PLACE | MASKED | ZMM_ZEROING,
} FormBit;

typedef struct IntrinsicForm {
  FormBit bit;
  uint8_t width;
  char suffix[11];
  FeatureSet needs;
} IntrinsicForm;

typedef enum __attribute__((packed)) {
  MEANS_INSTRUCTION,
  MEANS_EFFECT,
  MEANS_OPERATION, // The detail is an Opcode.
  MEANS_COMPARE,   // A Condition.
  MEANS_SHUFFLE,   // A ShufflePattern.
  MEANS_CARRY,     // An Opcode, on a carry and two numbers; the fourth argument gets the result.
  MEANS_EXTRACT,
  MEANS_INSERT,
  MEANS_SPLAT,
  MEANS_LANES, // A vector of the arguments.
} Meaning;

typedef struct IntrinsicRow {
  Text name;
  uint16_t forms;
  uint8_t feature; // FEATURE_COUNT for none.
  Meaning meaning;
  uint8_t detail;
  const char *signature, *constraints, *text;
} IntrinsicRow;

// Fills in the intrinsic's statement from the rest of it.
void write_statement(Intrinsic *intrinsic);
