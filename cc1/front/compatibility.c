// C17 6.2.7: when two types are the same to C, and the one type that says all that both do.
#include "cc1/front/types.h"

#include "cc1/options.h"

static bool has_fixed_length(const Type *array) {
  return array->is_complete && (!array->has_variable_size || array->length);
}

// A transparent union matches the type of any of its members.
static bool is_member_type(const Type *holder, const Type *type) {
  for (uint32_t index = 0; holder->is_transparent && index < holder->tag->count; index++)
    if (are_compatible_unqualified(holder->tag->members[index].type, type))
      return true;
  return false;
}

static bool parameters_match(const Type *a, const Type *b) {
  if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic)
    return false;
  for (uint32_t index = 0; index < a->parameter_count; index++) {
    const Type *one = a->parameters[index].type, *other = b->parameters[index].type;
    if (!are_compatible_unqualified(one, other) && !is_member_type(one, other) &&
        !is_member_type(other, one))
      return false;
  }
  return true;
}

// Whether a call that ignores the prototype would pass the right types.
static bool survives_promotion(const Type *function) {
  for (uint32_t index = 0; index < function->parameter_count; index++) {
    Type *type = function->parameters[index].type;
    if (!are_compatible_unqualified(type, promoted_argument_type(type)))
      return false;
  }
  return !function->is_variadic;
}

static bool functions_match(const Type *a, const Type *b) {
  if (!are_compatible_unqualified(a->base, b->base))
    return false;
  if (a->has_prototype && b->has_prototype)
    return parameters_match(a, b);
  if (!a->has_prototype && !b->has_prototype)
    return true;
  // An old-style definition lists its promoted parameters although it gives no prototype.
  if ((a->has_prototype ? b : a)->parameters)
    return parameters_match(a, b);
  return survives_promotion(a->has_prototype ? a : b);
}

// C23 6.2.7: two definitions of one tag are one type if their members agree.
static bool definitions_match(const Type *a, const Type *b) {
  static const Tag *comparing[64];
  static unsigned depth;
  const Tag *one = a->tag, *other = b->tag;
  if (language.dialect.standard < STANDARD_C23 || !one->name || one->name != other->name ||
      !a->is_complete || !b->is_complete || one->count != other->count || a->size != b->size)
    return false;
  for (unsigned index = 0; index < depth; index++)
    if (comparing[index] == one)
      return true;
  if (a->kind == TYPE_ENUM || depth == COUNT_OF(comparing))
    return a->kind == TYPE_ENUM;
  comparing[depth++] = one;
  uint32_t index = 0;
  for (; index < one->count; index++) {
    const Member *left = &one->members[index], *right = &other->members[index];
    if (left->name != right->name || left->offset != right->offset ||
        left->bit_width != right->bit_width || !are_compatible(left->type, right->type))
      break;
  }
  depth--;
  return index == one->count;
}

bool are_compatible_unqualified(const Type *a, const Type *b) {
  if (a == b || is_error(a) || is_error(b))
    return true;
  if (a->kind != b->kind) {
    if (b->kind == TYPE_ENUM)
      SWAP(a, b);
    return a->kind == TYPE_ENUM && a->base && a->base->kind == b->kind;
  }
  switch (a->kind) {
  case TYPE_BIT_INT:
    return a->width == b->width && a->is_unsigned == b->is_unsigned &&
           a->is_bit_field_type == b->is_bit_field_type;
  case TYPE_ENUM:
  case TYPE_STRUCT:
  case TYPE_UNION:
    return a->tag == b->tag || definitions_match(a, b);
  case TYPE_POINTER:
  case TYPE_COMPLEX:
    return are_compatible(a->base, b->base);
  case TYPE_VECTOR:
    return a->length == b->length && are_compatible(a->base, b->base);
  case TYPE_ARRAY:
    return (!has_fixed_length(a) || !has_fixed_length(b) || a->length == b->length) &&
           are_compatible_unqualified(a->base, b->base);
  case TYPE_FUNCTION:
    return functions_match(a, b);
  default:
    return true;
  }
}

bool are_compatible(const Type *a, const Type *b) {
  return (a->qualifiers == b->qualifiers || is_error(a) || is_error(b)) &&
         are_compatible_unqualified(a, b);
}

bool are_compatible_targets(const Type *a, const Type *b) {
  return !((a->qualifiers ^ b->qualifiers) & QUALIFIER_ATOMIC) && are_compatible_unqualified(a, b);
}

bool are_passed_alike(const Type *a, const Type *b) {
  return (is_pointer(a) && is_pointer(b)) || are_compatible_unqualified(a, b) ||
         (is_integer(a) && is_integer(b) && a->size == b->size);
}

static Type *composite_array(Type *a, Type *b) {
  bool second_says_more = has_fixed_length(b) ? !has_fixed_length(a) : !a->is_complete;
  Type *model = second_says_more ? b : a;
  Type *element = composite_type(a->base, b->base);
  if (element == model->base)
    return model;
  if (!model->is_complete)
    return incomplete_array_of(element);
  return has_fixed_length(model) ? array_of(element, model->length)
                                 : variable_array_of(element, model->length_variable);
}

static Type *composite_function(Type *a, Type *b) {
  if (!a->has_prototype && (b->has_prototype || !a->parameters))
    SWAP(a, b);
  Type *function = variant_of(a);
  function->base = composite_type(a->base, b->base);
  function->is_noreturn |= b->is_noreturn;
  if (!b->has_prototype)
    return function;
  function->parameters =
      arena_copy(&permanent_arena, a->parameters, a->parameter_count * sizeof(Parameter));
  for (uint32_t index = 0; index < a->parameter_count; index++) {
    Type **type = &function->parameters[index].type;
    *type = composite_type(*type, b->parameters[index].type);
  }
  return function;
}

Type *composite_type(Type *a, Type *b) {
  if (a == b || a->kind != b->kind)
    return a;
  if (is_array(a))
    return composite_array(a, b);
  if (is_function(a))
    return composite_function(a, b);
  if (!is_pointer(a))
    return a;
  Type *base = composite_type(a->base, b->base);
  return base == a->base ? a : with_qualifiers(pointer_to(base), a->qualifiers);
}
