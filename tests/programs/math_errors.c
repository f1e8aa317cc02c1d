// A function of constants is not folded if the call would set errno.
// Options: -lm
#include "check.h"

#include <errno.h>
#include <math.h>

#define SETS_ERRNO(call, wanted) (errno = 0, (void)OPAQUE(call), errno == (wanted))

int main(void) {
  CHECK(SETS_ERRNO(sqrt(-1), EDOM));
  CHECK(SETS_ERRNO(exp(1e4), ERANGE));
  CHECK(SETS_ERRNO(erfc(200), ERANGE));
  CHECK(SETS_ERRNO(ldexp(1, -99999), ERANGE));
  static const double exact_zeros[] = {pow(0, 2), expm1(0)};
  CHECK(!exact_zeros[0] && !exact_zeros[1]);
  return failures;
}
