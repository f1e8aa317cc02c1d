// C17 6.3.1: the type in which an operation on numbers is done.
#include "cc1/front/types.h"

Type *promoted_type(Type *type) {
  if (type->kind == TYPE_ENUM)
    type = type->base ? type->base : BASIC_TYPE(INT);
  bool is_narrow = type->kind >= TYPE_BOOL && type->kind < TYPE_INT && type->kind != TYPE_BIT_INT;
  return is_narrow ? BASIC_TYPE(INT) : type->unqualified;
}

Type *promoted_argument_type(Type *type) {
  return type->kind == TYPE_FLOAT ? BASIC_TYPE(DOUBLE) : promoted_type(type);
}

Type *with_sign(Type *integer, bool is_unsigned) {
  if (integer->kind == TYPE_ENUM)
    integer = integer->base;
  if (integer->is_unsigned == is_unsigned)
    return integer->unqualified;
  if (integer->kind == TYPE_BIT_INT)
    return (integer->is_bit_field_type ? bit_field_type : bit_int_type)(integer->width,
                                                                        is_unsigned);
  if (integer->kind <= TYPE_UNSIGNED_CHAR)
    return integer_of_size(1, is_unsigned);
  return &basic_types[is_unsigned ? integer->kind + 1 : integer->kind - 1];
}

static Type *common_real_type(Type *a, Type *b) {
  if (is_floating(a) || is_floating(b))
    return (a->kind >= b->kind ? a : b)->unqualified;
  if (a->width != b->width)
    return (a->width > b->width ? a : b)->unqualified;
  return with_sign(a->kind >= b->kind ? a : b, a->is_unsigned || b->is_unsigned);
}

Type *common_arithmetic_type(Type *a, Type *b) {
  a = promoted_type(a);
  b = promoted_type(b);
  if (a == b)
    return a;
  Type *real = common_real_type(element_type(a), element_type(b));
  return is_complex(a) || is_complex(b) ? complex_of(real) : real;
}
