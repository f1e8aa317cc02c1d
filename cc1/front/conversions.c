// C17 6.3: the conversions that operators apply to their operands.
#include "cc1/front/parser.h"
#include "cc1/front/semantics.h"

static Expr *new_conversion(ExprKind kind, Expr *value, Type *type) {
  Expr *conversion = new_unary(kind, type->unqualified, value, value->position);
  conversion->is_implicit = true;
  return kind == EXPR_CONVERT ? fold(conversion) : conversion;
}

const Expr *strip_implicit(const Expr *expr) {
  while (expr->is_implicit && expr->kind >= EXPR_ADDRESS && expr->kind <= EXPR_SPLAT)
    expr = expr->left;
  return expr;
}

static Type *promoted_bit_field_type(const Member *field) {
  Type *type = field->type->unqualified;
  if (type->kind == TYPE_BIT_INT || is_boolean(type))
    return type;
  if (field->bit_width < 32)
    return BASIC_TYPE(INT);
  if (field->bit_width == type->width)
    return type;
  return field->bit_width == 32 ? integer_of_size(4, type->is_unsigned)
                                : bit_field_type(field->bit_width, type->is_unsigned);
}

static Expr *decay_array(Expr *array) {
  Declaration *variable = variable_behind(array);
  if (variable && variable->is_register)
    return make_address(array, array->position); // It refuses.
  if (variable)
    variable->is_addressed = true;
  Type *type = pointer_to(array->type->base);
  // The classic offsetof, with an array member.
  if (!variable && array->kind != EXPR_STRING && array->is_lvalue) {
    Expr *address = make_address(array, array->position);
    if (address->kind == EXPR_CONSTANT)
      return convert(address, type);
  }
  return new_conversion(EXPR_ADDRESS, array, type);
}

static Expr *read_if_constexpr(Expr *expr) {
  const Declaration *variable = expr->is_lvalue ? variable_behind(expr) : NULL;
  return variable && variable->is_constexpr ? fold_fully(expr, FOLD_STRICTLY) : expr;
}

Expr *decay_slowly(Expr *expr) {
  Type *type = expr->type;
  if (is_array(type))
    return decay_array(expr);
  if (is_function(type))
    return new_conversion(EXPR_ADDRESS, expr, pointer_to(type));
  if (!type->is_complete && !is_void(type)) {
    error_at(expr->position, "invalid use of undefined type %s", quote_type(type));
    return new_error(expr->position);
  }
  const Expr *object = is_store(expr) ? expr->left : expr;
  Expr *value = type->qualifiers & QUALIFIER_CONST ? read_if_constexpr(expr) : expr;
  if (is_bit_field(object))
    return new_conversion(EXPR_CONVERT, value, promoted_bit_field_type(object->member));
  return value;
}

Expr *to_rvalue(Expr *value) {
  return value->is_lvalue ? new_conversion(EXPR_CONVERT, value, value->type) : value;
}

Expr *with_excess_precision(Expr *value) {
  Expr *narrowed = new_unary(EXPR_CONVERT, BASIC_TYPE(FLOAT16), value, value->position);
  narrowed->hides_precision = true;
  return narrowed;
}

Expr *convert(Expr *value, Type *type) {
  if (UNLIKELY(value->hides_precision) && type->kind != TYPE_FLOAT16)
    value = value->left;
  const Type *from = value->type;
  if (from->unqualified == type->unqualified || is_error(from))
    return value;
  if (is_error(type))
    return new_error(value->position);
  // A typedef's name is worth keeping for messages, but not worth a node.
  if (from->kind == type->kind && is_real(type) && type->kind != TYPE_BIT_INT &&
      type->kind != TYPE_ENUM)
    return value;
  return new_conversion(is_vector(type) ? EXPR_REINTERPRET : EXPR_CONVERT, value, type);
}

Expr *promote(Expr *value) {
  return is_integer(value->type) ? convert(value, promoted_type(value->type)) : value;
}

Expr *refuse_void(const Expr *value) {
  error_at(value->position, "void value not ignored as it ought to be");
  return new_error(value->position);
}

Expr *to_condition(Expr *expr) {
  Expr *value = to_value(expr);
  const Type *type = value->type;
  if (is_scalar(type) || is_error(type))
    return value->hides_precision ? value->left : value;
  if (is_void(type))
    return refuse_void(value);
  error_at(value->position, "used %s where scalar is required",
           is_vector(type) ? "vector type" : format_string("%s type value", tag_keyword(type)));
  return new_error(value->position);
}

bool is_null_pointer_constant(const Expr *value) {
  const Type *type = value->type;
  if (value->kind != EXPR_CONSTANT || value->is_loose || is_floating(type) || value->constant.bits)
    return false;
  return !is_pointer(type) || (is_void(type->base) && !type->base->qualifiers);
}

bool refuse_implicit_pointer(const Expr *value) {
  const Declaration *callee = value->kind == EXPR_CALL ? named_function(value->callee) : NULL;
  if (!callee || !callee->is_implicit || callee->type->has_prototype || language.is_permissive ||
      language.dialect.standard < STANDARD_C99)
    return false;
  error_at(value->position,
           "the result of undeclared function '%s' is used as a pointer, but is assumed to be an "
           "'int', which would cut the address in half",
           spell_name(callee->name));
  return true;
}
