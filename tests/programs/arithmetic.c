// Promotions, conversions and operators, both folded and at run time.
#include "check.h"

// The folded result and the computed one must both be right.
#define BOTH(a, operator, b, result) \
  (CHECK(((a) operator(b)) == (result)), CHECK((OPAQUE(a) operator OPAQUE(b)) == (result)))
#define CONVERTS(type, value, result) \
  (CHECK((type)(value) == (result)), CHECK((type)OPAQUE(value) == (result)))

static void integers(void) {
  BOTH(-7, /, 2, -3);
  BOTH(-7, %, 2, -1);
  BOTH(-7, /, 2u, 2147483644);
  BOTH(-1, <, 1u, 0);
  BOTH(-1L, <, 1u, 1);
  BOTH(-8, >>, 1L, -4);
  BOTH(0x80000000, >>, 31, 1);
  BOTH((unsigned char)200, +, (unsigned char)100, 300);
  BOTH((__int128)1 << 100, /, 3, ((__int128)0x555555555 << 64) + 0x5555555555555555);
  int count = OPAQUE(2), dividend = OPAQUE(-9);
  CHECK(dividend / (1 << count) == -2);
  CHECK(HAS_TYPE(2147483648, long) && HAS_TYPE(0x80000000, unsigned) && HAS_TYPE('a', int));
  CHECK(HAS_TYPE(1L + 1ull, unsigned long long) && HAS_TYPE(1u + 1L, long));
  CHECK(HAS_TYPE(1LL + 1ul, unsigned long long) && HAS_TYPE((short)1 << 1L, int));
}

static void conversions(void) {
  CONVERTS(_Bool, 256, 1);
  CONVERTS(_Bool, 0.25, 1);
  CONVERTS(signed char, 200, -56);
  CONVERTS(int, -2.9, -2);
  CONVERTS(unsigned long, 0x1.8p63, 0xc000000000000000);
  CONVERTS(float, 0x8000008000000001ul, 0x1.000002p63f);
  CONVERTS(double, (unsigned __int128)1 << 127, 0x1p127);
  CONVERTS(__int128, -0x1p100L, -((__int128)1 << 100));
  CONVERTS(_Float16, 2049, 2048);
  CONVERTS(_Float128, 0x7fffffffffffffff, 9223372036854775807.0f128);
  CHECK(HAS_TYPE(1.0f32 + 1.0f, _Float32) && HAS_TYPE(1.0f32x + 1.0, double));
}

static int shared;

static int change_shared(void) {
  shared = 10;
  return 1;
}

static void assignments(void) {
  unsigned char byte = 250;
  CHECK((byte += 10) == 4 && byte-- == 4 && --byte == 2);
  _Bool flag = 1;
  CHECK(++flag == 1 && --flag == 0 && --flag == 1);
  int whole = 7;
  CHECK((whole *= 1.5) == 10);
  float real = 0x1p24f;
  CHECK(real++ == 0x1p24f && real == 0x1p24f);
  shared += change_shared();
  CHECK(shared == 11);
  long cells[4] = {0}, *cursor = cells;
  *cursor++ += 3;
  cursor += 2;
  CHECK(cells[0] == 3 && cursor - cells == 3 && &2 [cells] == cursor - 1);
}

static void not_a_number(void) {
  double nan = OPAQUE(0.0) / OPAQUE(0.0);
  CHECK(nan != nan && !(nan == nan) && !(nan < 1) && !(nan >= 1) && nan && !!nan);
  CHECK(1 / -OPAQUE(0.0) < 0);
}

// _Float16 is computed as float, and rounded only by an assignment or a cast.
static void excess_precision(void) {
  volatile _Float16 even = 2048, one = 1, large = 60000;
  _Float16 sum = even + one + one, quotient = large * large / large;
  CHECK(sum == 2050 && quotient == 60000 && (float)-(large * large) == -3.6e9f);
  CHECK((_Float16)(even + one) == even && (one ? even + one : one) != even);
  CHECK(((void)one, even + one) != even);
  CHECK(HAS_TYPE(even + one, _Float16) && 0.1f16 == 0.1f && (_Float16)0.1f16 != 0.1f);
}

int main(void) {
  integers();
  conversions();
  assignments();
  not_a_number();
  CHECK((OPAQUE(0) ?: 5) == 5 && (shared++ ?: 5) == 11 && shared == 12);
  excess_precision();
  return failures;
}
