// Calls of the builtins under GCC's intrinsic headers.
#include "cc1/x86/intrinsics/intrinsics.h"
#include "cc1/front/builtins.h"
#include "cc1/lower/lowering.h"

// The IR has no vectors of 8 bytes, so MMX's travel as integers.
static Type *carrier_of(Type *type) {
  return is_vector(type) && type->size == 8 ? BASIC_TYPE(LONG_LONG) : type;
}

static bool check_features(const Expr *call) {
  FeatureSet missing = call->builtin->intrinsic->needs & ~builder.function->features;
  for (Feature feature = FEATURE_COUNT; missing && feature--;) {
    if (has_feature(missing, feature)) {
      error_at(call->position, "'%s' needs isa option -m%s", call->builtin->name,
               feature_table[feature].name);
      break;
    }
  }
  return !missing;
}

Operand lower_intrinsic(Expr *call) {
  if (!check_features(call)) {
    Place nothing = new_temporary(is_void(call->type) ? BASIC_TYPE(INT) : call->type);
    return load(&nothing);
  }
  Value arguments[MOST_INTRINSIC_PARAMETERS];
  for (uint32_t index = 0; index < call->argument_count; index++) {
    Type *type = call->arguments[index]->type, *carrier = carrier_of(type);
    Operand argument = lower(call->arguments[index]);
    arguments[index] = (carrier == type ? argument : reinterpret(argument, type, carrier)).value;
  }
  at(call);
  Operand result = {.value = build_intrinsic(&builder, call->builtin->intrinsic, arguments)};
  Type *carrier = carrier_of(call->type);
  return carrier == call->type ? result : reinterpret(result, carrier, call->type);
}
