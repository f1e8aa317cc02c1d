// Numbers in C source: where one ends, and what an integer constant is worth.
#pragma once

#include "common/base/text.h"
#include "common/c/dialect.h"

// C17 6.4.8: the end of the preprocessing number at `cursor`, which is a digit, or a dot and one.
const char *scan_pp_number(const char *cursor, Dialect dialect);

typedef struct {
  // For a floating constant, only `is_floating`, `base`, `digits` and `suffix` are set. The caller
  // checks the suffix, and drops any `'` from the digits before strtod sees them.
  bool is_floating;
  uint8_t base;       // 2, 8, 10 or 16.
  uint8_t long_count; // 1 for `l`, 2 for `ll`.
  bool is_unsigned;
  bool is_bit_precise; // `wb`
  bool is_imaginary;   // GNU's `i` and `j`.
  bool overflowed;     // The value needs more than 128 bits.
  Uint128 value;
  Text digits; // All that comes before the suffix, with any "0x".
  Text suffix;
} Number;

// Returns null, or GCC's words for what is wrong with the preprocessing number.
const char *decode_number(Text spelling, Number *number);
