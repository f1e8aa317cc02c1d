// Takes the place of musl's memcpy, memmove and memchr. Those start slowly or go a word at a time,
// and would give back on a large input what musl's start-up saves.
#include "common/base/bytes.h"

// Under their own names, the compiler would take these for its builtins and drop them as unused.
#define REPLACES(name) __asm__(#name) __attribute__((used))

void *move_bytes(void *destination, const void *source, size_t count) REPLACES(memmove);
void *copy_bytes(void *destination, const void *source, size_t count) REPLACES(memcpy);
void *find_byte(const void *start, int wanted, size_t count) REPLACES(memchr);

enum { STEP = sizeof(__m128i), LONGEST_LOOP = 2 * KIB };

// The empty asm keeps a loop of these from being turned back into a call to memmove.
static inline void store(char *to, __m128i bytes) {
  __asm__("" : "+x"(bytes));
  _mm_storeu_si128((__m128i *)to, bytes);
}

// Two pieces, one from each end, cover any count up to twice their size.
static inline void move_few(char *to, const char *from, size_t count) {
  if (count >= 8) {
    uint64_t head = load64(from), tail = load64(from + count - 8);
    store64(to, head);
    store64(to + count - 8, tail);
  } else if (count >= 4) {
    uint32_t head = load32(from), tail = load32(from + count - 4);
    store32(to, head);
    store32(to + count - 4, tail);
  } else if (count) {
    char first = from[0], middle = from[count / 2], last = from[count - 1];
    to[0] = first;
    to[count / 2] = middle;
    to[count - 1] = last;
  }
}

void *move_bytes(void *destination, const void *source, size_t count) {
  char *to = destination;
  const char *from = source;
  if (count < STEP) {
    move_few(to, from, count);
  } else if ((uintptr_t)to - (uintptr_t)from < count) { // Only going backwards is safe.
    __m128i head = load_16_bytes(from);
    for (size_t end = count; end > STEP; end -= STEP)
      store(to + end - STEP, load_16_bytes(from + end - STEP));
    store(to, head);
  } else if (count <= LONGEST_LOOP) {
    __m128i tail = load_16_bytes(from + count - STEP);
    for (size_t offset = 0; offset < count - STEP; offset += STEP)
      store(to + offset, load_16_bytes(from + offset));
    store(to + count - STEP, tail);
  } else {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
  }
  return destination;
}

void *copy_bytes(void *destination, const void *source, size_t count) {
  return move_bytes(destination, source, count);
}

// `count` may reach past the object, as it does from strnlen. An aligned load stays in its page.
void *find_byte(const void *start, int wanted, size_t count) {
  if (!count)
    return NULL;
  size_t skew = (uintptr_t)start % STEP, offset = 0;
  const char *bytes = start;
  unsigned found = byte_mask(bytes_equal(load_16_bytes(bytes - skew), (char)wanted)) >> skew;
  for (size_t next = STEP - skew; !found; offset = next, next += STEP) {
    if (next >= count)
      return NULL;
    found = byte_mask(bytes_equal(load_16_bytes(bytes + next), (char)wanted));
  }
  offset += __builtin_ctz(found);
  return offset < count ? (char *)bytes + offset : NULL;
}
