// Implicit conversions that may change a value, and casts that lose a promise.
#include "cc1/front/warnings/checks.h"

typedef struct {
  const Expr *value;
  Type *type;
  Position position; // Of the operator that it is an operand of, if it is.
  bool is_stored;
  Extent extent; // Of the integer or bit-field that receives the value.
} Conversion;

static const char *quote_source(const Conversion *conversion) {
  return quote_type(conversion->value->type->unqualified);
}

static const char *quote_target(const Conversion *conversion) {
  Extent extent = conversion->extent;
  if (!is_integer(conversion->type) || extent.width == conversion->type->width)
    return quote_type(conversion->type);
  return format_string("'%s:%u'", spell_type(conversion->type), extent.width);
}

static Position blame(const Conversion *conversion) {
  return conversion->position    ? conversion->position
         : conversion->is_stored ? start_of(conversion->value)
                                 : span_of(conversion->value);
}

static void report_change(Warning warning, const char *kind, const Conversion *conversion) {
  const Expr *value = conversion->value;
  if (!would_warn(warning, value->position))
    return;
  Type *type = bit_field_type(conversion->extent.width, conversion->extent.is_unsigned);
  warning_at(warning, value->position, "%sconversion from %s to %s changes value from '%s' to '%s'",
             kind, quote_source(conversion), quote_target(conversion), spell_integer(value),
             spell_integer(new_integer(type, value->constant.bits, 0)));
}

// A constant that would fit if the sign were read the other way is taken to be meant as bits.
static void check_integer_constant(const Conversion *conversion) {
  const Expr *value = conversion->value;
  Extent extent = conversion->extent;
  if (extent_holds(extent, value))
    return;
  bool fits_as_bits = extent_holds((Extent){extent.width, !extent.is_unsigned}, value);
  if (extent.is_unsigned)
    report_change(fits_as_bits ? WARN_SIGN_CONVERSION : WARN_OVERFLOW,
                  value->type->is_unsigned ? "" : "unsigned ", conversion);
  else if (!fits_as_bits || (may_warn(WARN_PEDANTIC) && value->type->width != extent.width))
    report_change(WARN_OVERFLOW, "overflow in ", conversion);
  else
    report_change(value->type->width == extent.width ? WARN_SIGN_CONVERSION : WARN_CONVERSION,
                  value->type->is_unsigned ? "signed " : "", conversion);
}

static void report_risk(Warning warning, const Conversion *conversion) {
  warning_at(warning, blame(conversion), "conversion from %s to %s may change value",
             quote_source(conversion), quote_target(conversion));
}

static void check_integers(const Conversion *conversion) {
  const Type *from = conversion->value->type;
  Risk risk = find_risk(conversion->value, conversion->extent);
  if (risk == MAY_LOSE_BITS && from->width > conversion->extent.width)
    report_risk(WARN_CONVERSION, conversion);
  else if (risk && from->is_unsigned != conversion->extent.is_unsigned && from->kind != TYPE_ENUM &&
           conversion->type->kind != TYPE_ENUM &&
           (!from->is_unsigned || from->width >= conversion->extent.width))
    warning_at(WARN_SIGN_CONVERSION, blame(conversion),
               "conversion to %s from %s may change the sign of the result",
               quote_target(conversion), quote_source(conversion));
}

static bool survives_round_trip(const Expr *constant, Type *type) {
  const Expr *back = convert(convert((Expr *)constant, type), constant->type);
  if (back->kind != EXPR_CONSTANT || !is_floating(constant->type))
    return back->kind != EXPR_CONSTANT || back->constant.bits == constant->constant.bits;
  return !__builtin_islessgreater(back->constant.real, constant->constant.real);
}

static bool is_out_of_range(const Expr *real, Extent extent) {
  _Float128 limit = (_Float128)((Uint128)1 << (extent.width - 1)) * (extent.is_unsigned ? 2 : 1);
  return real->constant.real >= limit ||
         real->constant.real <= (extent.is_unsigned ? 0 : -limit) - 1;
}

static void check_floating(const Conversion *conversion) {
  const Expr *value = conversion->value;
  const Type *from = value->type, *to = conversion->type;
  Warning warning = is_floating(from) ? WARN_FLOAT_CONVERSION : WARN_CONVERSION;
  if (value->kind == EXPR_CONSTANT && is_integer(to) &&
      is_out_of_range(value, conversion->extent)) {
    warning_at(WARN_OVERFLOW, value->position, "overflow in conversion from %s to %s changes value",
               quote_source(conversion), quote_target(conversion));
    return;
  }
  if (!may_warn(warning))
    return;
  unsigned digits = to->size == 4 ? 24 : to->size == 8 ? 53 : 64;
  bool may_change = value->kind == EXPR_CONSTANT ? !survives_round_trip(value, conversion->type)
                    : is_floating(from)          ? is_integer(to) || from->size > to->size
                                                 : find_risk(value, (Extent){digits + 1, false});
  if (may_change)
    report_risk(warning, conversion);
}

static void check_value(const Conversion *conversion) {
  if (is_floating(conversion->type) || is_floating(conversion->value->type))
    check_floating(conversion);
  else if (conversion->value->kind == EXPR_CONSTANT)
    check_integer_constant(conversion);
  else if (may_warn(WARN_CONVERSION) || may_warn(WARN_SIGN_CONVERSION))
    check_integers(conversion);
}

void check_conversion(const Expr *value, Type *type, const Destination *destination) {
  if (!is_real(value->type) || !is_real(type) || is_boolean(type) || context.is_unevaluated)
    return;
  Conversion conversion = {value, type, 0, destination->purpose <= FOR_INITIALIZER,
                           extent_of_type(type)};
  if (destination->bit_field)
    conversion.extent.width = destination->bit_field->bit_width;
  const Type *from = type->kind == TYPE_ENUM ? written_type(value) : NULL;
  if (from && from->kind == TYPE_ENUM && from->tag != type->tag)
    warning_at(WARN_ENUM_CONVERSION, value->position, "implicit conversion from %s to %s",
               quote_type(from->unqualified), quote_type(type));
  check_value(&conversion);
}

void check_operand_conversions(ExprKind kind, const Expr *left, const Expr *right,
                               Position position) {
  if (!(may_warn(WARN_SIGN_CONVERSION) || may_warn(WARN_CONVERSION)) || !is_real(left->type) ||
      !is_real(right->type) || is_shift(kind) || context.is_unevaluated)
    return;
  const Expr *operands[] = {to_value((Expr *)left), to_value((Expr *)right)};
  Type *common = common_arithmetic_type(operands[0]->type, operands[1]->type);
  if (!is_floating(common) && !common->is_unsigned)
    return;
  for (size_t index = 0; index < COUNT_OF(operands); index++)
    check_value(&(Conversion){operands[index], common, position, false, extent_of_type(common)});
}

// ---- Casts ----

// `void (*)(void)` is the agreed stand-in for any function.
static bool is_any_function(const Type *type) {
  return is_void(type->base) && type->has_prototype && !type->parameter_count;
}

static bool are_called_alike(const Type *a, const Type *b) {
  if (is_any_function(a) || is_any_function(b))
    return true;
  if (!are_passed_alike(a->base, b->base))
    return false;
  if (!a->has_prototype || !b->has_prototype)
    return true;
  for (uint32_t index = 0; index < MIN(a->parameter_count, b->parameter_count); index++)
    if (!are_passed_alike(a->parameters[index].type, b->parameters[index].type))
      return false;
  return a->parameter_count == b->parameter_count ||
         (a->parameter_count < b->parameter_count ? a : b)->is_variadic;
}

void check_cast(const Type *type, const Expr *value, Position position) {
  if (is_record(type))
    report_extension(position, "ISO C forbids casting nonscalar to the same type");
  if (!is_pointer(type) || !is_pointer(value->type))
    return;
  const Type *to = type->base, *from = value->type->base;
  unsigned lost = from->qualifiers & ~to->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
  if (lost && may_warn(WARN_CAST_QUAL))
    warning_at(WARN_CAST_QUAL, position, "cast discards '%s' qualifier from pointer target type",
               spell_qualifiers(lost));
  if (is_function(to) != is_function(from) && !is_null_pointer_constant(value))
    report_extension(position,
                     is_function(to)
                         ? "ISO C forbids conversion of object pointer to function pointer type"
                         : "ISO C forbids conversion of function pointer to object pointer type");
  if (is_function(to) && is_function(from) && !are_called_alike(to, from))
    warning_at(WARN_CAST_FUNCTION_TYPE, position,
               "cast between incompatible function types from %s to %s", quote_type(value->type),
               quote_type(type));
}
