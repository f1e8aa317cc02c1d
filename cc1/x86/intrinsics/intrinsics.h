// The builtins of x86/intrinsics.def: finding them, and turning a call of one into IR.
//
// A call becomes plain IR where the row allows, and otherwise an IR_ASM. It also waits as an IR_ASM
// while an immediate is not yet a constant, which in GCC's headers takes inlining.
#pragma once

#include "cc1/ir/build.h"

#define INTRINSIC_PREFIX "__builtin_ia32_"

enum { MOST_INTRINSIC_PARAMETERS = 8 };

// The type of a parameter or of the result.
typedef struct {
  IrType type;
  IrType pointee;
  bool is_pointer;
  bool is_mmx; // An 8-byte vector. It is passed as an IR_I64, and used as the low half of `type`.
  bool is_scale;
  uint8_t immediate_bits;
} IntrinsicType;

// One form of a row.
struct Intrinsic {
  const char *name, *signature; // As the front end's table of builtins has them.
  const struct IntrinsicRow *row;
  const struct IntrinsicForm *form;
  FeatureSet needs;
  IntrinsicType result, parameters[MOST_INTRINSIC_PARAMETERS];
  uint32_t parameter_count; // Without the source and the mask that AVX-512 adds.
  AsmStatement statement;
};

// By the name that follows INTRINSIC_PREFIX. Null if there is none.
const Intrinsic *find_intrinsic(Text name);

// Whether a call must run even if its result is not used.
bool intrinsic_has_effects(const Intrinsic *intrinsic);

// Each vector is reinterpreted as its parameter's type.
Value build_intrinsic(Builder *builder, const Intrinsic *intrinsic, const Value *arguments);

// The plain IR that an IR_ASM has been waiting to become, if it now can; otherwise 0.
Value simplify_intrinsic(Builder *builder, const Instruction *call);

// The same for the last time: an immediate that is still no constant is an error.
Value legalize_intrinsic(Builder *builder, const Instruction *call);
