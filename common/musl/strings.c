// Takes the place of musl's memcmp, strchrnul and strlen, which go a byte or a word at a time. The
// names in a C++ program are long, and ld measures and compares each of them.
#include "common/musl/replace.h"

#include <emmintrin.h>

int compare_bytes(const void *left, const void *right, size_t count) REPLACES(memcmp);
char *find_byte_or_end(const char *string, int wanted) REPLACES(strchrnul);
size_t measure_string(const char *string) REPLACES(strlen);

// Debian builds xxHash with _FORTIFY_SOURCE. `room` is the size of the array, as far as it knew.
void *checked_copy(void *to, const void *from, size_t count, size_t room) REPLACES(__memcpy_chk);

enum { STEP = sizeof(__m128i) };

// A bit for each byte.
static inline unsigned equal_bytes(__m128i a, __m128i b) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(a, b));
}

int compare_bytes(const void *left, const void *right, size_t count) {
  const uint8_t *a = left, *b = right;
  size_t offset = 0;
  while (count >= STEP) { // The last step overlaps the one before it.
    unsigned differing = equal_bytes(_mm_loadu_si128((const void *)(a + offset)),
                                     _mm_loadu_si128((const void *)(b + offset))) ^
                         0xffff;
    if (differing) {
      offset += __builtin_ctz(differing);
      return a[offset] - b[offset];
    }
    if (offset + STEP == count)
      return 0;
    offset = MIN(offset + STEP, count - STEP);
  }
  for (; offset < count; offset++)
    if (a[offset] != b[offset])
      return a[offset] - b[offset];
  return 0;
}

// An aligned load stays in its page, though it may reach outside the string.
static inline const char *find_either(const char *string, __m128i wanted) {
  size_t skew = (uintptr_t)string % STEP;
  const char *next = string - skew;
  for (unsigned inside = ~0u << skew;; next += STEP, inside = ~0u) {
    __m128i bytes = *(const __m128i *)next;
    unsigned found =
        (equal_bytes(bytes, wanted) | equal_bytes(bytes, _mm_setzero_si128())) & inside;
    if (found)
      return next + __builtin_ctz(found);
  }
}

char *find_byte_or_end(const char *string, int wanted) {
  return (char *)find_either(string, _mm_set1_epi8((char)wanted));
}

size_t measure_string(const char *string) {
  return find_either(string, _mm_setzero_si128()) - string;
}

void *checked_copy(void *to, const void *from, size_t count, size_t room) {
  if (count > room)
    __builtin_trap();
  return memcpy(to, from, count);
}
