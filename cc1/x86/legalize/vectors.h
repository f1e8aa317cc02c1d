// What the parts of the legaliser that work on vectors share. Each expansion returns 0 if it has no
// better way than lane by lane.
#pragma once

#include "cc1/x86/legalize/legalize.h"

static inline bool may_build_with(const Builder *builder, Feature feature) {
  return has_feature(builder->function->features, feature);
}

// The same bytes, as lanes of another type.
static inline Value as_lanes(Builder *builder, IrType element, Value vector) {
  unsigned size = ir_size(type_of_value(builder->function, vector));
  return build_bitcast(builder, ir_vector_of(element, size), vector);
}

// ---- vectors.c ----

// Calls a builtin of x86/intrinsics.def, and gives the result lanes of `element`.
Value use_intrinsic(Builder *builder, const char *name, IrType element, const Value *arguments);

// Each bit comes from `if_set` where the mask has a one.
Value choose_bits(Builder *builder, Value mask, Value if_set, Value if_clear);

// ---- lanes.c ----

// Between a vector of 32 bytes and its halves.
Value half_of(Builder *builder, Value vector, unsigned half);
Value join_halves(Builder *builder, Value low, Value high);

Value expand_shuffle(Builder *builder, const Instruction *shuffle);
Value expand_insert(Builder *builder, const Instruction *insert);

// ---- vector_arithmetic.c ----

Value expand_vector_arithmetic(Builder *builder, const Instruction *instruction);
