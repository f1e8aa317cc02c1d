// Complex arithmetic, folded and at run time.
// Options: -lm
#include "check.h"

#include <complex.h>
#include <tgmath.h>

static const double complex folded = (1 + 2 * I) * (3 - I) / (1 + I);

static long double complex conjugate(long double complex value) {
  return ~value;
}

static void special_constants(void) {
  CHECK(signbit(cimag(-4.0 - 0.0 * I)) && signbit(cimag(conj(CMPLX(1.0, 0.0)) + 1.0)));
  CHECK(cimag(csqrt(-4.0 - 0.0 * I)) == -2);
  static double complex vanishing = (1.0 + I) / CMPLX(INFINITY, 0.0);
  CHECK(vanishing == 0 && isinf(creal(CMPLX(INFINITY, INFINITY) * CMPLX(1.0, 0.0))));
  CHECK(cimagl(1 / (0x1p9000L * I)) == -0x1p-9000L);
}

int main(void) {
  double complex a = OPAQUE(1 + 2 * I), b = OPAQUE(3 - I);
  CHECK(a * b == 5 + 5 * I && a * b / (1 + I) == 5 && folded == 5);
  CHECK(a + 1 == 2 + 2 * I && 1 - a == -2 * I && 2 * a == a + a && a / 2 == 0.5 + I && 5 / a == ~a);
  CHECK(conjugate(a) == 1 - 2 * I && a != b && !(a - a) && (_Bool)(a - 1) && (int)a == 1);

  float complex narrow = a;
  __imag__ narrow += 2;
  narrow++;
  narrow *= 2;
  CHECK(crealf(narrow) == 4 && cimagf(narrow) == 8);

  _Complex int whole = OPAQUE(7 + 1i);
  CHECK(whole / (1 + 1i) == 4 - 3i && sizeof whole == 8);

  double complex infinite = CMPLX(OPAQUE(INFINITY), NAN) * a;
  CHECK(isinf(creal(infinite)) && signbit(cimag(CMPLX(1.0, -0.0) + OPAQUE(1.0))));
  CHECK(fabs(OPAQUE(3.0) + 4 * I) == 5 && HAS_TYPE(sqrt(narrow), float complex));
  CHECK(HAS_TYPE(sqrt(4), double) && HAS_TYPE(pow(2.0f, 2.0L), long double));
  special_constants();
  return failures;
}
