// Addresses at the limits: 2 GiB from a pointer, and of an object that does not exist.
#include "check.h"

#include <stdint.h>

typedef struct __attribute__((packed)) {
  char before[INT32_MAX - 7];
  __int128 wide;
} Far;

static __attribute__((noinline)) __int128 swap_far(Far *far, __int128 value) {
  __int128 old = far->wide;
  far->wide = value;
  return old;
}

static int absent __attribute__((weakref("nowhere")));

static __attribute__((noinline)) int sum_if_wanted(const int *wanted, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    if (wanted[i])
      sum += absent * 3;
  return sum;
}

int main(void) {
  __int128 wide = (__int128)1 << 64;
  Far *far = (Far *)OPAQUE((uintptr_t)&wide - __builtin_offsetof(Far, wide));
  CHECK(swap_far(far, (__int128)2 << 64) >> 64 == 1 && swap_far(far, 0) >> 64 == 2);
  CHECK(sum_if_wanted((int[9]){0}, OPAQUE(9)) == 0);
  return failures;
}
