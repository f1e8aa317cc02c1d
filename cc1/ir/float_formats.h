// The bits of a _Float128, the "quad" in which a Constant keeps a float of any type.
#pragma once

#include "cc1/ir/fold.h"

enum { QUAD_FRACTION_BITS = 112, QUAD_BIAS = 16383, QUAD_TOP_EXPONENT = 0x7fff };

#define QUAD_SIGN ((Uint128)1 << 127)
#define QUAD_QUIET_BIT ((Uint128)1 << (QUAD_FRACTION_BITS - 1))

static inline Uint128 low_bits(unsigned count) {
  return count < 128 ? ((Uint128)1 << count) - 1 : ~(Uint128)0;
}

static inline unsigned leading_zeros(Uint128 bits) {
  uint64_t high = bits >> 64, low = (uint64_t)bits;
  return high ? __builtin_clzll(high) : low ? 64 + __builtin_clzll(low) : 128;
}

static inline bool is_nan(Constant constant) {
  return (constant.bits & ~QUAD_SIGN) > (Uint128)QUAD_TOP_EXPONENT << QUAD_FRACTION_BITS;
}
