// GNU C's vectors, in sizes below, at and above that of a register.
// Options: -Wno-psabi
#include "check.h"

#include <emmintrin.h>

#define VECTOR(type, lanes) type __attribute__((vector_size(lanes * sizeof(type))))

#define CHECK_OPERATORS(type, lanes)                                               \
  do {                                                                             \
    VECTOR(type, lanes) a, b;                                                      \
    for (int lane = 0; lane < lanes; lane++)                                       \
      a[lane] = 3 * lane + 2, b[lane] = 5 - lane % 4;                              \
    __auto_type mixed = (a + 1) * b - a / b;                                       \
    __auto_type less = a < b;                                                      \
    __auto_type old = a++;                                                         \
    for (int lane = 0; lane < lanes; lane++) {                                     \
      CHECK(mixed[lane] == (type)(a[lane] * b[lane] - old[lane] / b[lane]));       \
      CHECK(less[lane] == -(old[lane] < b[lane]) && (-a)[lane] == (type)-a[lane]); \
    }                                                                              \
  } while (0)

typedef VECTOR(int, 4) Ints;
typedef VECTOR(float, 4) Floats;
typedef VECTOR(short, 4) Shorts;

static const Ints ramp = {10, 11, 12};

int main(void) {
  CHECK_OPERATORS(signed char, 4);
  CHECK_OPERATORS(unsigned char, 16);
  CHECK_OPERATORS(short, 4);
  CHECK_OPERATORS(int, 4);
  CHECK_OPERATORS(unsigned long, 4);
  CHECK_OPERATORS(float, 2);
  CHECK_OPERATORS(float, 16);
  CHECK_OPERATORS(double, 2);

  Ints value = OPAQUE(ramp), counts = {0, 1, 2, 3};
  value[3] = -8;
  CHECK((value << counts)[2] == 48 && (value >> 1)[3] == -4 && (~value & 3)[0] == 1);
  CHECK(__builtin_shuffle(value, (Ints){3, 2, 1, 4})[3] == 10);
  CHECK(__builtin_shuffle(value, counts, counts + 3)[2] == 1);
  CHECK(__builtin_shufflevector(value, counts, 7, 1)[1] == 11);
  CHECK(__builtin_convertvector(value, Floats)[3] == -8 && ((Ints)(Floats){1})[0] == 0x3f800000);
  CHECK((long)__builtin_convertvector(counts, Shorts) == 0x0003000200010000);
  __m128i shifted = _mm_slli_epi64(__builtin_ia32_psrldqi128((__m128i)value, 32), OPAQUE(8));
  CHECK(_mm_movemask_epi8(shifted) == 0x1e00 && _mm_movemask_epi8(_mm_srli_epi64(shifted, 8)) == 0xf00);
  return failures;
}
