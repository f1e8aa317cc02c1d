// Shapes of code that each of the optimiser's passes acts on. Every result is compared with the same
// computation on volatile values, which no pass may touch.
#include "check.h"

#include <limits.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

#define APART __attribute__((noipa))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const uint64_t samples[] = {0, 1, 2, 6, 7, 8, 99, 127, 128, 255, 256, 65535, 1000000007, INT_MAX, 1ull << 31,
                                   UINT_MAX, 1ull << 32, 0x0123456789abcdef, LONG_MAX, 1ull << 63, -7ull, -2ull, -1ull};

#define CHECK_DIVISOR(Type, divisor) \
  for (size_t i = 0; i < COUNT(samples); i++) { \
    volatile Type hidden = (Type)(divisor), dividend = (Type)samples[i]; \
    CHECK(dividend / (Type)(divisor) == dividend / hidden); \
    CHECK(dividend % (Type)(divisor) == dividend % hidden); \
  }
#define CHECK_DIVISORS(Type) \
  CHECK_DIVISOR(Type, 2) CHECK_DIVISOR(Type, 3) CHECK_DIVISOR(Type, 7) CHECK_DIVISOR(Type, 10) \
  CHECK_DIVISOR(Type, 14) CHECK_DIVISOR(Type, 64) CHECK_DIVISOR(Type, 641) CHECK_DIVISOR(Type, -3) \
  CHECK_DIVISOR(Type, -8) CHECK_DIVISOR(Type, 1000000007) CHECK_DIVISOR(Type, INT_MIN + 2) \
  CHECK_DIVISOR(Type, LONG_MAX - 2)

static void division_by_constants(void) {
  CHECK_DIVISORS(uint8_t)
  CHECK_DIVISORS(int16_t)
  CHECK_DIVISORS(int32_t)
  CHECK_DIVISORS(uint32_t)
  CHECK_DIVISORS(int64_t)
  CHECK_DIVISORS(uint64_t)
}

// Runs a loop on every length and overlap, beside its twin on volatile memory.
#define LOOP(name, Type, ...) \
  APART static long name(Type *a, Type *b, int n) { \
    Type sum = 3; \
    __VA_ARGS__; \
    return (long)sum; \
  } \
  APART static long name##_slowly(volatile Type *a, volatile Type *b, int n) { \
    volatile Type sum = 3; \
    __VA_ARGS__; \
    return (long)sum; \
  } \
  static void check_##name(void) { \
    for (int n = 0; n < 50; n++) \
      for (int distance = -18; distance <= 18; distance++) { \
        Type quick[256], slow[256]; \
        for (int i = 0; i < 256; i++) \
          quick[i] = slow[i] = (Type)(i * 37 % 101 - 50); \
        CHECK(name(quick + 40, quick + 40 + distance, n) == name##_slowly(slow + 40, slow + 40 + distance, n)); \
        CHECK(memcmp(quick, slow, sizeof quick) == 0); \
      } \
  }

LOOP(add_bytes, uint8_t, for (int i = 0; i < n; i++) a[i] = a[i] + b[i + 1])
LOOP(copy_forward, short, while (n--) *a++ = *b++)
LOOP(scale, float, for (long i = 0; i <= n; i++) a[i] = b[i] * 0.5f + 1)
LOOP(total, int, for (int i = 1; i != n + 1; i++) sum += a[i] ^ b[i] >> 2)
LOOP(greatest, short, for (int i = 0; i < n; i++) sum = a[i] > sum ? a[i] : sum; (void)b)
LOOP(clamp, int, for (unsigned long i = 0; i < (unsigned long)n; i++) { int x = b[i]; a[i] = x < 5 ? 7 : x; })
LOOP(dot, unsigned, for (int i = 0; i < n; i++) sum += a[i] * b[i])
LOOP(least, int, for (int i = 0; i < n; i++) sum = a[i] < sum ? a[i] : sum; (void)b)
LOOP(running_total, int, for (int i = 0; i < n; i++) a[i] = sum += b[i] & 15)
LOOP(strided, long, for (int i = n; i > -3; i--) a[3 * i + 2] += b[i - 1])
LOOP(nested, unsigned, for (int i = 0; i < 3; i++) for (int j = 0; j < 4; j++) { if (j == n) break; a[i] += b[j] * i; })

APART static uint32_t big_endian(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

APART static void little_endian(uint8_t *p, uint64_t x) {
  for (int i = 0; i < 8; i++)
    p[i] = (uint8_t)(x >> 8 * i);
}

// A store between the loads must keep them apart.
APART static unsigned interrupted(uint8_t *p, uint8_t *q) {
  unsigned low = p[0];
  *q = 9;
  return low | p[1] << 8;
}

static void bytes(void) {
  uint8_t buffer[8];
  little_endian(buffer, 0x0807060504030201);
  CHECK(big_endian(buffer + 3) == 0x04050607);
  CHECK(interrupted(buffer, buffer) == 0x0201);
}

APART static void count_call(int *calls) {
  ++*calls;
}

static void bump(int *calls) {
  count_call(calls);
}

// A call that is inlined at a label whose address is taken.
APART static int interpret(const uint8_t *code) {
  static const void *const handlers[] = {&&step, &&stop};
  int calls = 0;
  goto *handlers[*code];
step:
  bump(&calls);
  goto *handlers[*++code];
stop:
  return calls;
}

// More values alive than there are registers, around a loop with a rare call.
APART static long crowded(const long *in, int n) {
  long a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5], g = in[6], h = in[7];
  long i = -a, j = -b, k = -c, l = -d, m = -e, o = -f, p = -g, q = -h;
  for (int calls = 0; n; n--) {
    long first = a;
    a = b, b = c, c = d, d = e, e = f, f = g, g = h, h = i, i = j, j = k, k = l, l = m, m = o, o = p, p = q, q = first;
    if (__builtin_expect(n % 5 == 0, 0))
      count_call(&calls);
  }
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * o + 15 * p + 16 * q;
}

typedef struct {
  long first, second;
} Pair;

APART static Pair pair_of(long x) {
  return (Pair){x, -x};
}

// The counter's step moves down past the call, but must not come between it and its second result.
APART static long sum_of_seconds(long n) {
  long sum = 0;
  for (long i = 0; n--;)
    sum += pair_of(i++).second;
  return sum;
}

// Once `b` is known, the select's condition is no comparison any more.
APART static int tests_a_choice(unsigned a, unsigned b) {
  int calls = 0;
  if (b == 3 && ((a > 5) & (a < 90) ? b : 0))
    count_call(&calls);
  return calls;
}

// Each record is read through a copy of the other, around a loop.
APART static long ping_pong(Pair *a, Pair *b, int n) {
  long sum = 0;
  for (*a = *b; n--; *a = *b) {
    sum += a->second;
    if (n & 1)
      *b = *a;
  }
  return sum;
}

static jmp_buf resume;

APART static void leave(void) {
  longjmp(resume, 1);
}

APART static int survives_longjmp(int seed) {
  int kept = seed * 3;
  volatile int changed = 0;
  if (setjmp(resume))
    return kept + changed;
  changed = 100;
  leave();
  return 0;
}

APART static int in_ranges(int x) {
  return (x >= 'a' && x <= 'z') + 2 * (x == 4 || x == 5) + 4 * (x < -10 || x > 10) + 8 * (x != 7 && x != 9);
}

// Allocated memory takes the type of each store, so pointers to different types may meet there.
APART static void borrow_as_float(int *number, float *real) {
  int saved = *number;
  *real = 1;
  *number = saved;
}

APART static void store_both(int *numbers, float *reals, int count) {
  for (int i = 0; i < count; i++) {
    numbers[i] = 1;
    reals[i] = 2;
  }
}

APART static int read_ahead_of_stores(const int *numbers, float *reals, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) {
    reals[i] = 2;
    total += numbers[i];
  }
  return total;
}

static void memory_that_changes_type(void) {
  int *numbers = malloc(41 * sizeof *numbers);
  *numbers = 7;
  borrow_as_float(numbers, (float *)numbers);
  CHECK(*numbers == 7);
  store_both(numbers, (float *)numbers + 1, 40);
  for (int i = 0; i < 40; i++)
    CHECK(numbers[i] == 1);
  CHECK(read_ahead_of_stores(numbers + 1, (float *)numbers, 39) == 39);
  free(numbers);
}

APART static void scale_unless_zero(double *reals, double divisor, int count) {
  for (int i = 0; i < count; i++)
    if (divisor != 0)
      reals[i] *= 1 / divisor;
}

static void guarded_division(void) {
  _MM_SET_EXCEPTION_STATE(0);
  scale_unless_zero((double[]){1, 2, 3}, 0, 3);
  CHECK(!(_MM_GET_EXCEPTION_STATE() & _MM_EXCEPT_DIV_ZERO));
}

// The signed sum is speculated, and then serves as the unsigned one too.
APART static int sign_of_shared_sum(int x, int wants_signed, int *out) {
  x &= INT_MAX;
  int result = 0;
  if (wants_signed)
    result = (x + 1) | 5;
  *out = result;
  return (int)(((unsigned)x + 1) | 5) < 0;
}

APART static int turns_after_wrapping(unsigned long start) {
  int turns = 0;
  for (unsigned long i = start; ++turns < 5 && ++i < start;)
    continue;
  return turns;
}

static void unsigned_wrapping(void) {
  CHECK(sign_of_shared_sum(INT_MAX, 0, &(int){0}));
  CHECK(turns_after_wrapping(ULONG_MAX) == 5 && turns_after_wrapping(7) == 1);
}

// The counter is extended both to 64 bits and to 128.
APART static long sum_below(const long *items, __int128 bound) {
  long sum = 0;
  for (int i = -2; i < bound; i++)
    sum += items[i];
  return sum;
}

typedef union {
  struct {
    float value;
  } real;
  struct {
    int value;
  } bits;
} Punned;

// Macros that take a member's address leave `(&member)->`, which is still an access to the union.
__attribute__((noipa)) static int pun_through_addresses(Punned *one, Punned *other) {
  (&one->bits)->value = 0;
  (&other->real)->value = 1;
  return (&one->bits)->value;
}

__attribute__((noipa)) static int pun_through_casts(Punned *one, Punned *other) {
  *(int *)&one->bits.value = 0;
  *(float *)&other->real.value = 1;
  return *(const int *)&one->bits.value;
}

typedef union {
  float reals[2];
  int bits[2];
} PunnedArrays;

APART static int pun_through_arithmetic(PunnedArrays *one, PunnedArrays *other, int i) {
  *(one->bits + i - 1) = 0;
  *(other->reals + i - 1) = 1;
  return *(one->bits + i - 1);
}

typedef struct __attribute__((may_alias)) {
  float reals[2];
} AnyReals;

APART static int pun_through_may_alias(int *bits, AnyReals *any, int i) {
  *bits = 0;
  *(any->reals + i - 1) = 1;
  return *bits;
}

int main(void) {
  PunnedArrays arrays;
  CHECK(pun_through_arithmetic(&arrays, &arrays, 1) == 0x3f800000);
  CHECK(pun_through_may_alias(arrays.bits, (AnyReals *)&arrays, 1) == 0x3f800000);
  Punned punned;
  CHECK(pun_through_casts(&punned, &punned) == 0x3f800000);
  CHECK(pun_through_addresses(&punned, &punned) == 0x3f800000);
  CHECK(sum_below((const long[]){1, 2, 4, 8} + 2, 1) == 7);
  unsigned_wrapping();
  guarded_division();
  memory_that_changes_type();
  division_by_constants();
  check_add_bytes();
  check_copy_forward();
  check_scale();
  check_total();
  check_greatest();
  check_clamp();
  check_dot();
  check_least();
  check_running_total();
  check_strided();
  check_nested();
  bytes();
  CHECK(interpret((const uint8_t[]){0, 0, 0, 1}) == 3);
  CHECK(crowded((const long[]){1, 2, 3, 4, 5, 6, 7, 8}, 24) == 288);
  CHECK(sum_of_seconds(5) == -10);
  CHECK(tests_a_choice(7, 3) == 1 && tests_a_choice(2, 3) == 0);
  CHECK(ping_pong(&(Pair){0, 0}, &(Pair){1, 2}, 4) == 8);
  CHECK(survives_longjmp(2) == 106);
  for (volatile int x = -20; x < 130; x++)
    CHECK(in_ranges(x) == (x >= 'a' && x <= 'z') + 2 * (x == 4 || x == 5) + 4 * (x < -10 || x > 10) + 8 * (x != 7 && x != 9));
  return failures;
}
