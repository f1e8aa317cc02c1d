// Takes the place of musl's strerror, whose words are not always those that GNU's tools print.
#include "common/base/core.h"

char *strerror(int errnum) {
  static char *const texts[] = {
#include "error_texts.inc"
  };
  return (size_t)errnum < COUNT_OF(texts) ? texts[errnum] : "Unknown error";
}
