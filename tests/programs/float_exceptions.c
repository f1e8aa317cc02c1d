// Ordering a quiet NaN raises FE_INVALID. Equality and the macros of <math.h> do not.
// Options: -lm
#include "check.h"

#include <fenv.h>
#include <math.h>

static volatile int outcome;

#define RAISES(test) (feclearexcept(FE_INVALID), outcome = (test), fetestexcept(FE_INVALID) != 0)

#define CHECK_TYPE(Type)                                                         \
  do {                                                                           \
    volatile Type nan = NAN, one = 1, two = 2;                                   \
    CHECK(RAISES(nan < one) && RAISES(nan <= one) && RAISES(!(nan > one)));      \
    CHECK(!RAISES(nan == one) && !RAISES(nan != one) && !RAISES(one >= two));    \
    CHECK(!RAISES(isless(nan, one)) && !outcome);                                \
    CHECK(!RAISES(!isgreaterequal(nan, one)) && outcome);                        \
    CHECK(!RAISES(islessequal(nan, 1)) && !RAISES(islessgreater(one, nan)));     \
    CHECK(!RAISES(isfinite(nan)) && !RAISES(isnormal(nan)));                     \
    CHECK(!RAISES(fpclassify(nan)) && isless(one, two) && !isgreater(one, two)); \
  } while (0)

static __attribute__((noinline)) int clamp_all(float *numbers, float limit) {
  for (int i = 0; i < 64; i++)
    numbers[i] = isless(numbers[i], limit) ? numbers[i] : limit;
  return numbers[0] == limit;
}

static __attribute__((noinline)) int count_guarded(const int *wanted, int count, double x) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    if (wanted[i])
      sum += x < 1;
  return sum;
}

int main(void) {
  CHECK_TYPE(float);
  CHECK_TYPE(double);
  CHECK_TYPE(long double);
  CHECK_TYPE(_Float128);
  CHECK(!RAISES(clamp_all((float[64]){NAN}, OPAQUE(1))) && outcome);
  CHECK(!RAISES(count_guarded((int[9]){0}, OPAQUE(9), OPAQUE(NAN))));
  return failures;
}
