// A bit-field stays signed only if `signed` is written, in it or in its typedef.
// Options: -funsigned-bitfields
#include "check.h"

#include <stdint.h>

typedef int Plain;

int main(void) {
  int ones = OPAQUE(-1);
  struct {
    int bare : 2;
    Plain plain : 2;
    signed written : 2;
    int32_t inherited : 2;
  } fields = {ones, ones, ones, ones};
  CHECK(fields.bare == 3 && fields.plain == 3);
  CHECK(fields.written == -1 && fields.inherited == -1);
  return failures;
}
