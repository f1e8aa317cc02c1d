// Converts constants to and from the bits of each IEEE 754 format, with integers alone.
//
// A format is a sign, a biased exponent and a fraction. The lowest exponent marks zero and the
// subnormals, which have no leading 1; the highest marks infinity and the NaNs.
#include "cc1/ir/float_formats.h"

typedef struct {
  uint8_t exponent_bits, fraction_bits;
  bool has_integer_bit; // x87 stores the leading 1 that the others imply.
} FloatFormat;

static const FloatFormat float_formats[] = {[IR_F16] = {5, 10, false},
                                            [IR_F32] = {8, 23, false},
                                            [IR_F64] = {11, 52, false},
                                            [IR_F80] = {15, 63, true},
                                            [IR_F128] = {15, 112, false}};

// Rounds to the nearest, and to even on a tie.
static Uint128 shift_right_rounding(Uint128 bits, unsigned count) {
  if (count == 0 || count > 127)
    return count ? 0 : bits;
  Uint128 kept = bits >> count, lost = bits & low_bits(count), half = (Uint128)1 << (count - 1);
  return kept + (lost > half || (lost == half && kept & 1));
}

// The exponent and fraction of the magnitude in a narrower format, with no integer bit.
static Uint128 narrow_magnitude(FloatFormat format, Uint128 quad) {
  int top = (1 << format.exponent_bits) - 1,
      quad_exponent = (int)(quad >> QUAD_FRACTION_BITS & QUAD_TOP_EXPONENT);
  unsigned dropped = QUAD_FRACTION_BITS - format.fraction_bits;
  Uint128 fraction = quad & low_bits(QUAD_FRACTION_BITS);
  Uint128 infinity = (Uint128)top << format.fraction_bits;
  if (quad_exponent == QUAD_TOP_EXPONENT)
    return infinity | (fraction ? MAX(fraction >> dropped, 1) : 0);
  if (quad_exponent)
    fraction |= (Uint128)1 << QUAD_FRACTION_BITS;
  int exponent = MAX(quad_exponent, 1) - QUAD_BIAS + top / 2;
  if (exponent < 1)
    return shift_right_rounding(fraction, dropped + 1 - exponent);
  // The leading 1, and any carry out of the rounding, add into the exponent.
  Uint128 rounded =
      ((Uint128)(exponent - 1) << format.fraction_bits) + shift_right_rounding(fraction, dropped);
  return MIN(rounded, infinity);
}

static Uint128 widen_magnitude(FloatFormat format, int exponent, Uint128 fraction) {
  int top = (1 << format.exponent_bits) - 1, rebias = QUAD_BIAS - top / 2;
  fraction <<= QUAD_FRACTION_BITS - format.fraction_bits;
  if (exponent == top)
    return (Uint128)QUAD_TOP_EXPONENT << QUAD_FRACTION_BITS | fraction;
  if (exponent == 0 && (!fraction || !rebias))
    return fraction;
  if (exponent == 0) { // Subnormal here, but not in the wider range.
    int shift = (int)leading_zeros(fraction) - (127 - QUAD_FRACTION_BITS);
    fraction = fraction << shift & low_bits(QUAD_FRACTION_BITS);
    exponent = 1 - shift;
  }
  return (Uint128)(exponent + rebias) << QUAD_FRACTION_BITS | fraction;
}

static Uint128 float_to_bits(IrType type, Constant constant) {
  FloatFormat format = float_formats[type];
  Uint128 bits = narrow_magnitude(format, constant.bits);
  if (format.has_integer_bit) {
    Uint128 exponent = bits >> format.fraction_bits;
    bits = (exponent << 1 | (exponent != 0)) << format.fraction_bits |
           (bits & low_bits(format.fraction_bits));
  }
  Uint128 sign = constant.bits >> 127;
  return bits | sign << (format.exponent_bits + format.has_integer_bit + format.fraction_bits);
}

static Constant float_from_bits(IrType type, Uint128 bits) {
  FloatFormat format = float_formats[type];
  Uint128 upper = bits >> (format.fraction_bits + format.has_integer_bit);
  Uint128 magnitude = widen_magnitude(format, (int)(upper & low_bits(format.exponent_bits)),
                                      bits & low_bits(format.fraction_bits));
  Uint128 sign = upper >> format.exponent_bits;
  return (Constant){.bits = sign << 127 | magnitude};
}

Constant real_constant(IrType type, _Float128 real) {
  return float_from_bits(type, float_to_bits(type, (Constant){.real = real}));
}

void encode_constant(IrType type, Constant constant, void *bytes) {
  Uint128 bits = ir_is_float(type) ? float_to_bits(type, constant) : constant.bits;
  memcpy(bytes, &bits, ir_size(type));
}

Constant decode_constant(IrType type, const void *bytes) {
  Uint128 bits = 0;
  memcpy(&bits, bytes, ir_size(type));
  return ir_is_float(type) ? float_from_bits(type, bits) : integer_constant(type, bits);
}
