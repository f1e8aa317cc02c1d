// Under -frounding-math, arithmetic on constants follows the mode that the program has set.
// Options: -frounding-math -lm
#include "check.h"

#include <fenv.h>

static const double third = 1.0 / 3.0; // A static initialiser is rounded to nearest.

typedef struct {
  double quotient;
  float narrowed, from_integer;
} Results;

static __attribute__((noinline)) Results compute(int mode) {
  fesetround(mode);
  volatile Results results = {1.0 / 3.0, 0.1, 16777217};
  fesetround(FE_TONEAREST);
  return results;
}

int main(void) {
  Results down = compute(FE_DOWNWARD), up = compute(FE_UPWARD);
  CHECK(down.quotient == third && down.quotient < up.quotient);
  CHECK(down.narrowed < up.narrowed && down.from_integer < up.from_integer);
  return failures;
}
