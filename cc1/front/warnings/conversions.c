// Implicit conversions that may change a value, and casts that lose a promise.
#include "cc1/front/warnings/checks.h"

enum { DEEPEST_LOOK = 12 };

typedef struct {
  const Expr *value;
  Type *type;
  Position position;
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
  return conversion->position ? conversion->position : span_of(conversion->value);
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

typedef enum { KEEPS_VALUE, MAY_CHANGE_SIGN, MAY_LOSE_BITS } Risk;

// Arithmetic on values that fit is let pass, or `c = c + 1` could not be written.
static Risk find_risk(const Expr *value, Extent target, int depth) {
  if (!is_integer(value->type) || depth++ > DEEPEST_LOOK || is_truth_value(value))
    return KEEPS_VALUE;
  if (value->kind == EXPR_CONSTANT)
    return extent_holds(target, value)                                        ? KEEPS_VALUE
           : extent_holds((Extent){target.width, !target.is_unsigned}, value) ? MAY_CHANGE_SIGN
                                                                              : MAY_LOSE_BITS;
  if (value->kind == EXPR_SHARED || value->kind == EXPR_NEGATE || value->kind == EXPR_COMPLEMENT ||
      value->kind == EXPR_SHIFT_LEFT || value->kind == EXPR_SHIFT_RIGHT ||
      (value->kind == EXPR_CONVERT && value->is_implicit))
    return find_risk(value->left, target, depth);
  bool is_choice = value->kind == EXPR_CONDITIONAL;
  if (is_choice || (value->kind >= EXPR_MULTIPLY && value->kind <= EXPR_BIT_OR)) {
    Risk one = find_risk(is_choice ? value->third : value->left, target, depth);
    Risk other = find_risk(value->right, target, depth);
    bool is_bounded =
        value->kind == EXPR_BIT_AND || (value->kind == EXPR_REMAINDER && value->type->is_unsigned);
    bool is_masked = is_bounded && ((!other && is_never_negative(value->right)) ||
                                    (!one && is_never_negative(value->left)));
    return is_masked ? KEEPS_VALUE : MAX(one, other);
  }
  Extent source = extent_of(value);
  if (source.width > target.width)
    return MAY_LOSE_BITS;
  bool may_flip =
      source.is_unsigned ? !target.is_unsigned && source.width == target.width : target.is_unsigned;
  return may_flip ? MAY_CHANGE_SIGN : KEEPS_VALUE;
}

static void report_risk(Warning warning, const Conversion *conversion) {
  warning_at(warning, blame(conversion), "conversion from %s to %s may change value",
             quote_source(conversion), quote_target(conversion));
}

static void check_integers(const Conversion *conversion) {
  const Type *from = conversion->value->type;
  Risk risk = find_risk(conversion->value, conversion->extent, 0);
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
                                                 : extent_of(value).width > digits;
  if (may_change)
    report_risk(warning, conversion);
}

void check_conversion(const Expr *value, Type *type, const Member *bit_field, Position position) {
  if (!is_real(value->type) || !is_real(type) || is_boolean(type) || context.is_unevaluated)
    return;
  Conversion conversion = {value, type, position, extent_of_type(type)};
  if (bit_field)
    conversion.extent.width = bit_field->bit_width;
  if (type->kind == TYPE_ENUM && !position) {
    const Type *from = written_type(value);
    if (from->kind == TYPE_ENUM && from->tag != type->tag)
      warning_at(WARN_ENUM_CONVERSION, value->position, "implicit conversion from %s to %s",
                 quote_type(from->unqualified), quote_type(type));
  }
  if (is_floating(type) || is_floating(value->type))
    check_floating(&conversion);
  else if (value->kind == EXPR_CONSTANT)
    check_integer_constant(&conversion);
  else if (may_warn(WARN_CONVERSION) || may_warn(WARN_SIGN_CONVERSION))
    check_integers(&conversion);
}

// ---- Casts ----

static bool are_passed_alike(const Type *a, const Type *b) {
  return (is_pointer(a) && is_pointer(b)) || are_compatible_unqualified(a, b) ||
         (is_integer(a) && is_integer(b) && a->size == b->size);
}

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
