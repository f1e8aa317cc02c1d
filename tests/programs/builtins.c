// Builtins for bits, overflow, floating point and types. It links without -lm.
#include "check.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#define BOTH(function, value, result) \
  (CHECK(function(value) == (result)), CHECK(function(OPAQUE(value)) == (result)))

static void bits(void) {
  BOTH(__builtin_clz, 1u, 31);
  BOTH(__builtin_ctzl, 1ul << 40, 40);
  BOTH(__builtin_popcountll, -2ull, 63);
  BOTH(__builtin_parity, 7u, 1);
  BOTH(__builtin_clrsb, -1, 31);
  BOTH(__builtin_clrsbl, 5L, 60);
  BOTH(__builtin_ffs, 0, 0);
  BOTH(__builtin_ffsl, 1L << 35, 36);
  BOTH(__builtin_bswap16, 0x1234, 0x3412);
  BOTH(__builtin_bswap128, (unsigned __int128)0xab, (unsigned __int128)0xab << 120);
  BOTH(__builtin_abs, -4, 4);
}

#define OVERFLOWS(operation, a, b, type, wrapped, overflows)                               \
  do {                                                                                     \
    type result;                                                                           \
    CHECK(__builtin_##operation##_overflow(OPAQUE(a), OPAQUE(b), &result) == (overflows)); \
    CHECK(result == (type)(wrapped));                                                      \
    CHECK(__builtin_##operation##_overflow_p(a, b, (type)0) == (overflows));               \
  } while (0)

static void overflow(void) {
  const __int128 least = (__int128)((unsigned __int128)1 << 127);
  OVERFLOWS(add, INT_MAX, 1, int, INT_MIN, 1);
  OVERFLOWS(add, INT_MAX, 1, unsigned, 0x80000000, 0);
  OVERFLOWS(sub, 1u, 2u, unsigned, -1, 1);
  OVERFLOWS(sub, 1u, 2u, signed char, -1, 0);
  OVERFLOWS(add, -1, 0ul, unsigned long, -1, 1);
  OVERFLOWS(mul, UINT_MAX, UINT_MAX, long, 0xfffffffe00000001, 1);
  OVERFLOWS(mul, ULONG_MAX, ULONG_MAX, unsigned __int128, ((__int128)-2 << 64) + 1, 0);
  OVERFLOWS(mul, LONG_MIN, -1, unsigned long, LONG_MIN, 0);
  OVERFLOWS(mul, least, -1, __int128, least, 1);
  OVERFLOWS(mul, least, -1, unsigned __int128, least, 0);
  OVERFLOWS(mul, least / 2, 2, __int128, least, 0);
  OVERFLOWS(add, ~(unsigned __int128)0, least, __int128, ~least, 0);
  OVERFLOWS(sub, least, 1, __int128, ~least, 1);
  OVERFLOWS(sub, least, least, char, 0, 0);
}

static void floating_point(void) {
  BOTH(fpclassify, FLT_MIN / 2, FP_SUBNORMAL);
  BOTH(fpclassify, LDBL_MIN, FP_NORMAL);
  BOTH(fpclassify, NAN, FP_NAN);
  BOTH(fpclassify, -0.0, FP_ZERO);
  BOTH(isinf, -HUGE_VAL, -1);
  BOTH(!!signbit, -0.0L, 1);
  BOTH(isfinite, DBL_MAX, 1);
  BOTH(fabs, -2.5, 2.5);
  CHECK(isunordered(OPAQUE(NAN), 1) && !islessgreater(OPAQUE(NAN), 1) && isless(OPAQUE(1.0), 2));
  CHECK(copysignl(OPAQUE(2.0L), OPAQUE(-0.0L)) == -2 && sqrt(16.0) == 4 && pow(2, 10) == 1024);
  union {
    float real;
    unsigned bits;
  } quiet = {__builtin_nanf("0x12")}, signalling = {__builtin_nansf("")};
  CHECK(quiet.bits == 0x7fc00012 && signalling.bits == 0x7fa00000);
}

struct Padded {
  char first;
  int rest[3];
  char last;
};

static void questions(void) {
  struct Padded padded;
  static int table[5], choice = __builtin_constant_p(failures) ? failures : 7;
  CHECK(choice == 7 && __builtin_constant_p(3 * 4) && !__builtin_constant_p(failures++));
  CHECK(__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(int, long));
  CHECK(sizeof __builtin_choose_expr(0, 1, 1L) == 8 && __builtin_classify_type(1.0) == 8);
  CHECK(offsetof(struct Padded, rest[OPAQUE(2)]) == 12 &&
        __builtin_object_size(table + 1, 0) == 16);
  CHECK(__builtin_object_size(&padded.rest[1], 1) == 8 && __builtin_LINE() == __LINE__);
  CHECK(sizeof(char[strlen("four")]) == 4 && __builtin_strcmp("a", "b") < 0);
  memset(&padded, 0xff, sizeof padded);
  __builtin_clear_padding(&padded);
  CHECK(((char *)&padded)[1] == 0 && padded.last == -1 && ((char *)&padded)[17] == 0);
  __builtin_cpu_init();
  CHECK(__builtin_cpu_supports("sse2") && __builtin_cpu_supports("x86-64"));
}

__attribute__((noinline)) static void jump_back(void **buffer) {
  __builtin_longjmp(buffer, 1);
}

static inline __attribute__((always_inline)) void *return_address_of_caller(void) {
  return __builtin_return_address(0);
}

int main(void) {
  CHECK(return_address_of_caller() == __builtin_return_address(0));
  bits();
  overflow();
  floating_point();
  questions();
  void *buffer[5];
  if (!__builtin_setjmp(buffer)) {
    jump_back(buffer);
    CHECK(!"reached");
  }
  char *memory = __builtin_alloca(OPAQUE(40));
  __builtin_prefetch(memory);
  CHECK((char *)__builtin_frame_address(0) > memory && __builtin_expect(OPAQUE(5), 0) == 5);
  static _Thread_local char own;
  __builtin_unwind_init();
  CHECK((char *)__builtin_dwarf_cfa() > memory && __builtin_speculation_safe_value(OPAQUE(3)) == 3);
  CHECK((char *)__builtin_thread_pointer() - &own < 4096);
  return failures;
}
