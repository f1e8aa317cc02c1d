// __builtin_tgmath, with which <tgmath.h> chooses a function by the types of its arguments.
#include "cc1/front/builtins.h"
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

static Type *widen_for_tgmath(Type *so_far, Type *argument) {
  Type *part = element_type(argument);
  Type *type = is_floating(part) ? part : BASIC_TYPE(DOUBLE);
  type = is_complex(argument) ? complex_of(type) : type;
  return so_far ? common_arithmetic_type(so_far, type) : type;
}

static const Type *tgmath_candidate(const BuiltinCall *call, uint32_t index) {
  const Type *type = call->arguments[index]->type;
  return is_function_pointer(type) && type->base->has_prototype ? type->base : NULL;
}

// A parameter is generic if its type is not the same in all the functions.
static bool is_generic_parameter(const BuiltinCall *call, uint32_t candidates, uint32_t number) {
  const Type *first = tgmath_candidate(call, 0)->parameters[number].type;
  for (uint32_t index = 1; index < candidates; index++)
    if (!are_compatible_unqualified(tgmath_candidate(call, index)->parameters[number].type, first))
      return true;
  return false;
}

typedef enum { FITS_EXACTLY, FITS_AS_COMPLEX, IS_WIDE_ENOUGH, FIT_COUNT } Fit;

static bool fits(Type *parameter, Type *wanted, Fit fit) {
  if (fit == IS_WIDE_ENOUGH)
    return common_arithmetic_type(parameter, wanted)->size == parameter->size;
  return are_compatible_unqualified(
      parameter, fit == FITS_EXACTLY ? wanted : complex_of(element_type(wanted)));
}

// The functions come first, then the arguments.
Expr *choose_tgmath(BuiltinCall *call) {
  const Type *first = call->count ? tgmath_candidate(call, 0) : NULL;
  if (!first || call->count < first->parameter_count + 2)
    return refuse_builtin(call, "too few arguments to '%s'");
  uint32_t arity = first->parameter_count, candidates = call->count - arity, generic = 0;
  for (uint32_t index = 1; index < candidates; index++)
    if (!tgmath_candidate(call, index) || tgmath_candidate(call, index)->parameter_count != arity)
      return refuse_builtin(call, "argument of '%s' is not a function with the right prototype");
  Expr **arguments = call->arguments + candidates;
  Type *wanted = NULL;
  for (uint32_t number = 0; number < arity; number++) {
    if (is_generic_parameter(call, candidates, number) && is_arithmetic(arguments[number]->type)) {
      wanted = widen_for_tgmath(wanted, arguments[number]->type);
      generic = number;
    }
  }
  for (Fit fit = FITS_EXACTLY; wanted && fit < FIT_COUNT; fit++)
    for (uint32_t index = 0; index < candidates; index++)
      if (fits(tgmath_candidate(call, index)->parameters[generic].type, wanted, fit))
        return make_call(call->arguments[index], arguments, arity, call->position);
  return refuse_builtin(call, "no matching function for type-generic call of '%s'");
}
