// The few standard headers and one-line helpers that every file uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BATON_VERSION "0.1.0"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

// These evaluate an argument twice.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define SWAP(a, b)                \
  do {                            \
    __typeof__(a) swapped_ = (a); \
    (a) = (b);                    \
    (b) = swapped_;               \
  } while (0)

typedef __int128 Int128;
typedef unsigned __int128 Uint128;

enum { KIB = 1 << 10, MIB = 1 << 20 };

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & -alignment;
}

static inline bool is_power_of_two(uint64_t value) {
  return value && !(value & (value - 1));
}

// `value` is not zero.
static inline unsigned floor_log2(uint64_t value) {
  return 63 - __builtin_clzll(value);
}

static inline bool fits_int8(int64_t value) {
  return value == (int8_t)value;
}

static inline bool fits_int32(int64_t value) {
  return value == (int32_t)value;
}

// Little-endian accesses at any alignment.
#define DEFINE_UNALIGNED_ACCESS(bits)                              \
  static inline uint##bits##_t load##bits(const void *from) {      \
    uint##bits##_t value;                                          \
    memcpy(&value, from, sizeof value);                            \
    return value;                                                  \
  }                                                                \
  static inline void store##bits(void *to, uint##bits##_t value) { \
    memcpy(to, &value, sizeof value);                              \
  }
DEFINE_UNALIGNED_ACCESS(16)
DEFINE_UNALIGNED_ACCESS(32)
DEFINE_UNALIGNED_ACCESS(64)
