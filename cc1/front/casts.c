// C17 6.5.4: casts.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"
#include "cc1/front/warnings/checks.h"

static Expr *cast_to_union(Type *type, Expr *value, Position position) {
  report_extension(position, "ISO C forbids casts to union type");
  for (uint32_t index = 0; index < type->tag->count; index++) {
    const Member *member = &type->tag->members[index];
    if (!are_compatible_unqualified(member->type, value->type))
      continue;
    Expr *literal = new_expr(EXPR_COMPOUND_LITERAL, type, position);
    literal->declaration = new_hidden_variable(type, position, !context.function);
    literal->has_effects = value->has_effects;
    initialize_with(literal->declaration, member, value);
    return literal;
  }
  error_at(position, "cast to union type from type not present in union");
  return new_error(position);
}

static const char *find_vector_cast_fault(const Type *to, const Type *from) {
  if (!(is_vector(to) || is_integer(to)) || !(is_vector(from) || is_integer(from)))
    return is_vector(to) ? "cannot convert value to a vector"
                         : "cannot convert a vector to that type";
  if (to->size == from->size)
    return NULL;
  return format_string("cannot convert a value of type %s to type %s which has different size",
                       quote_type(from), quote_type(to));
}

static const char *find_cast_fault(const Type *to, const Expr *value) {
  const Type *from = value->type;
  if (is_array(to) || is_function(to))
    return is_array(to) ? "cast specifies array type" : "cast specifies function type";
  if (is_record(to))
    return are_compatible_unqualified(to, from) ? NULL : "conversion to non-scalar type requested";
  if (!to->is_complete)
    return "conversion to incomplete type";
  if (is_void(from))
    return "invalid use of void expression";
  if (is_vector(to) || is_vector(from))
    return find_vector_cast_fault(to, from);
  if (is_pointer(to))
    return is_scalar(from) && (is_integer(from) || !is_arithmetic(from))
               ? NULL
               : "cannot convert to a pointer type";
  if (to->kind == TYPE_NULLPTR)
    return from->kind == to->kind || is_null_pointer_constant(value) ? NULL
                                                                     : "conversion to 'nullptr_t'";
  if (from->kind == TYPE_NULLPTR)
    return is_boolean(to) ? NULL : "conversion from 'nullptr_t'";
  if (is_arithmetic(from) || (is_pointer(from) && is_integer(to)))
    return NULL;
  return format_string("%s value used where %s was expected",
                       is_pointer(from) ? "pointer" : "aggregate",
                       is_integer(to)    ? "an integer"
                       : is_floating(to) ? "a floating-point"
                                         : "a complex");
}

static void check_pointer_size(const Type *to, const Expr *value, Position position) {
  const Type *from = value->type;
  if (to->size == from->size || value->kind == EXPR_CONSTANT)
    return;
  if (is_pointer(to) && !refuse_implicit_pointer(value))
    warning_at(WARN_INT_TO_POINTER_CAST, position,
               "cast to pointer from integer of different size");
  else if (is_pointer(from) && is_integer(to) && !is_boolean(to))
    warning_at(WARN_POINTER_TO_INT_CAST, position,
               "cast from pointer to integer of different size");
}

Expr *make_cast(Type *type, Expr *operand, Position position) {
  Expr *value = to_value(operand);
  if (is_error(type) || is_error(value->type))
    return new_error(position);
  type = type->unqualified;
  if (type->kind == TYPE_UNION && type->is_complete &&
      !are_compatible_unqualified(type, value->type))
    return cast_to_union(type, value, position);
  const char *fault = is_void(type) ? NULL : find_cast_fault(type, value);
  if (fault) {
    error_at(position, "%s", fault);
    return new_error(position);
  }
  check_pointer_size(type, value, position);
  mention_type(type);
  if (wants_extra_checks())
    check_cast(type, value, position);
  if (!is_void(type) && (is_vector(type) || is_vector(value->type)))
    return new_unary(EXPR_REINTERPRET, type, value, position);
  return fold(
      new_unary(EXPR_CONVERT, type, value->hides_precision ? value->left : value, position));
}
