// C17 6.5.16.1: conversion as if by assignment, which arguments, initialisers and `return` share.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

static const char *callee_name(const Destination *destination) {
  const Expr *callee = strip_implicit(destination->callee);
  if (callee->kind == EXPR_MEMBER)
    return spell_name(callee->member->name);
  return callee->kind == EXPR_NAME ? spell_name(callee->declaration->name) : "<indirect call>";
}

static const char *describe_argument(const Destination *destination) {
  return format_string("argument %u of '%s'", destination->argument_number,
                       callee_name(destination));
}

static void note_expected(const Destination *destination, const Type *to, const Type *from) {
  if (destination->purpose == FOR_ARGUMENT)
    note_at(destination->parameter->position ? destination->parameter->position
                                             : destination->position,
            "expected %s but argument is of type %s", quote_type(to), quote_type(from));
}

// How GCC words one complaint for each purpose. In the formats, $1 stands for the type
// wanted, $2 for the type given, $3 for the argument of a call, and $4 for a further word.
typedef struct {
  Warning warning;
  const char *formats[4];
} Complaint;

static const Complaint incompatible_pointer = {
    WARN_INCOMPATIBLE_POINTER_TYPES,
    {"assignment to $1 from incompatible pointer type $2",
     "initialization of $1 from incompatible pointer type $2",
     "passing $3 from incompatible pointer type",
     "returning $2 from a function with incompatible return type $1"}};
static const Complaint pointer_sign = {
    WARN_POINTER_SIGN,
    {"pointer targets in assignment from $2 to $1 differ in signedness",
     "pointer targets in initialization of $1 from $2 differ in signedness",
     "pointer targets in passing $3 differ in signedness",
     "pointer targets in returning $2 from a function with return type $1 differ in signedness"}};
static const Complaint lost_qualifier = {
    WARN_DISCARDED_QUALIFIERS,
    {"assignment discards '$4' qualifier from pointer target type",
     "initialization discards '$4' qualifier from pointer target type",
     "passing $3 discards '$4' qualifier from pointer target type",
     "return discards '$4' qualifier from pointer target type"}};
static const Complaint missing_cast = {
    WARN_INT_CONVERSION,
    {"assignment to $1 from $2 makes $4 without a cast",
     "initialization of $1 from $2 makes $4 without a cast", "passing $3 makes $4 without a cast",
     "returning $2 from a function with return type $1 makes $4 without a cast"}};
static const Complaint incompatible_types = {
    WARN_ALWAYS,
    {"incompatible types when assigning to type $1 from type $2",
     "incompatible types when initializing type $1 using type $2", "incompatible type for $3",
     "incompatible types when returning type $2 but $1 was expected"}};

static void complain(const Complaint *complaint, const Destination *destination, const Type *to,
                     const Type *from, const char *word) {
  bool is_an_error = complaint == &incompatible_types;
  if (!is_an_error && !may_warn(complaint->warning))
    return;
  Buffer message = {0};
  for (const char *format = complaint->formats[destination->purpose]; *format; format++) {
    if (*format != '$') {
      put_char(&message, *format);
      continue;
    }
    char number = *++format;
    put_string(&message, number == '1'   ? quote_type(to)
                         : number == '2' ? quote_type(from)
                         : number == '3' ? describe_argument(destination)
                                         : word);
  }
  Text text = buffer_text(&message);
  if (is_an_error)
    error_at(destination->position, "%.*s", TEXT_ARGUMENTS(text));
  if (is_an_error ||
      pedantic_at(complaint->warning, destination->position, "%.*s", TEXT_ARGUMENTS(text)))
    note_expected(destination, to, from);
  buffer_free(&message);
}

static bool differ_only_in_sign(Type *a, Type *b) {
  if (!is_integer(a) || !is_integer(b) || !a->is_complete || !b->is_complete || is_boolean(a) ||
      is_boolean(b) || (a->qualifiers ^ b->qualifiers) & QUALIFIER_ATOMIC)
    return false;
  return (is_character(a) && is_character(b)) ||
         are_compatible_unqualified(with_sign(a, true), with_sign(b, true));
}

static bool point_alike(const Type *to, const Type *from) {
  if (is_void(to) || is_void(from))
    return true;
  // As in GCC, a function defined with `()` may stand for one that takes arguments.
  if (is_function(from) && !from->has_prototype && !from->parameter_count)
    from = function_returning(from->base);
  return are_compatible_targets(to, from);
}

static void check_pointer_assignment(const Expr *value, Type *type,
                                     const Destination *destination) {
  Type *to = type->base, *from = value->type->base;
  unsigned lost = from->qualifiers & ~to->qualifiers & ~QUALIFIER_ATOMIC;
  bool is_alike = point_alike(to, from);
  if (is_alike && is_array(to) && is_array(from) && to->qualifiers != from->qualifiers &&
      language.dialect.standard < STANDARD_C23)
    report_extension(destination->position, "invalid use of pointers to arrays with different "
                                            "qualifiers in ISO C before C2X");
  if (!is_alike && !differ_only_in_sign(to, from))
    complain(&incompatible_pointer, destination, type, value->type, NULL);
  else if (lost)
    complain(&lost_qualifier, destination, type, value->type, spell_qualifiers(lost));
  else if (!is_alike)
    complain(&pointer_sign, destination, type, value->type, NULL);
  else if (is_function(to) != is_function(from) && !is_null_pointer_constant(value))
    report_extension(destination->position,
                     "ISO C forbids conversion between function pointer and 'void *'");
}

// A transparent union takes a value of any member's type, and is passed as its first member.
static Expr *convert_to_transparent(Expr *value, const Type *type) {
  const Member *members = type->tag->members;
  for (uint32_t index = 0; index < type->tag->count; index++) {
    const Type *member = members[index].type;
    bool fits = are_compatible_unqualified(member, value->type) ||
                (is_pointer(member) &&
                 (is_null_pointer_constant(value) ||
                  (is_pointer(value->type) && point_alike(member->base, value->type->base))));
    if (fits)
      return is_scalar(value->type) && is_scalar(members->type) ? convert(value, members->type)
                                                                : value;
  }
  return NULL;
}

static bool vectors_convert(const Type *to, const Type *from) {
  return is_vector(to) && is_vector(from) && to->size == from->size &&
         (language.has_lax_vectors || to->is_opaque || from->is_opaque ||
          are_compatible_unqualified(to, from));
}

static bool check_scalar_assignment(Expr *value, Type *type, const Destination *destination) {
  const Type *from = value->type;
  if (is_pointer(type) && is_pointer(from)) {
    if (type->base != from->base)
      check_pointer_assignment(value, type, destination);
  } else if (is_pointer(type) && is_integer(from)) {
    if (!is_null_pointer_constant(value) && !refuse_implicit_pointer(value))
      complain(&missing_cast, destination, type, from, "pointer from integer");
  } else if (is_integer(type) && is_pointer(from)) {
    if (!is_boolean(type))
      complain(&missing_cast, destination, type, from, "integer from pointer");
  } else if (from->kind == TYPE_NULLPTR) {
    return is_pointer(type) || is_boolean(type) || type->kind == TYPE_NULLPTR;
  } else {
    return type->kind == TYPE_NULLPTR && is_null_pointer_constant(value);
  }
  return true;
}

Expr *convert_for(Expr *value, Type *type, const Destination *destination) {
  Type *from = value->type;
  if (from->unqualified == type->unqualified && !is_void(from) && !destination->bit_field)
    return value;
  if (value->kind == EXPR_CONSTANT || wants_extra_checks())
    check_conversion(value, type, destination);
  if ((is_arithmetic(type) && is_arithmetic(from)) || is_error(from) || is_error(type) ||
      check_scalar_assignment(value, type, destination) || vectors_convert(type, from))
    return convert(value, type);
  if (is_void(from))
    return refuse_void(value);
  if (is_record(type) && are_compatible_unqualified(type, from))
    return value;
  Expr *member = type->is_transparent && destination->purpose == FOR_ARGUMENT
                     ? convert_to_transparent(value, type)
                     : NULL;
  if (member)
    return member;
  if (destination->purpose == FOR_INITIALIZER && is_record(type))
    error_at(destination->position, "invalid initializer");
  else
    complain(&incompatible_types, destination, type, from, NULL);
  return new_error(value->position);
}
