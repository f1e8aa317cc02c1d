// The layout of bit-fields, their arithmetic, and what a store to one may touch.
#include "check.h"

#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

struct Mixed {
  char before;
  int small : 3;
  unsigned flag : 1;
  unsigned long wide : 40;
  int : 0;
  char after;
};

struct __attribute__((packed)) Straddling {
  unsigned low : 5;
  long across : 63;
  unsigned high : 4;
};

#pragma pack(push, 2)
struct Packed {
  char first;
  long second;
  int bits : 20;
};
#pragma pack(pop)

struct __attribute__((ms_struct)) Microsoft {
  char a : 3;
  int b : 4;
  char c;
};

static void arithmetic(void) {
  struct Mixed mixed = {'b', -4, 1, 0xffffffffff, 'a'};
  CHECK(mixed.small == -4 && mixed.flag - 2 < 0);
  CHECK(mixed.wide + 1 == 0); // GCC computes in the field's own width.
  CHECK((mixed.small = OPAQUE(13)) == -3 && (mixed.flag += 3) == 0);
  CHECK(mixed.small-- == -3 && --mixed.small == 3);
  CHECK(mixed.before == 'b' && mixed.after == 'a' && mixed.wide == 0xffffffffff);
}

// The struct ends where the memory does.
static void stays_inside(void) {
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_NONE);
  struct Straddling *last = (struct Straddling *)(pages + 4096) - 1;
  *last = (struct Straddling){31, -2, 9};
  last->across -= 5;
  last->high++;
  CHECK(last->low == 31 && last->across == -7 && last->high == 10);
  static const struct Straddling constant = {31, -7, 10};
  CHECK(memcmp(last, &constant, sizeof constant) == 0);
}

static void unpromoted_types(void) {
  struct {
    unsigned char whole : 8;
    unsigned half : 16, odd : 3;
  } fields;
  CHECK(HAS_TYPE(fields.whole, unsigned char) && HAS_TYPE(fields.half, unsigned short));
  CHECK(!HAS_TYPE(fields.odd, int) && HAS_TYPE(+fields.odd, int));
}

typedef long Loose __attribute__((aligned(2)));
typedef char Spaced __attribute__((aligned(4)));

static void whole_integers(void) {
  CHECK(_Alignof(struct { Loose whole : 64; }) == 8 && _Alignof(struct { Loose part : 63; }) == 2);
  CHECK(sizeof(struct {
          char first;
          Spaced whole : 8;
        }) == 4);
}

int main(void) {
  CHECK(sizeof(struct Mixed) == 16 && offsetof(struct Mixed, after) == 8);
  CHECK(sizeof(struct Straddling) == 9 && sizeof(struct Microsoft) == 12);
  CHECK(sizeof(struct Packed) == 14 && _Alignof(struct Packed) == 2);
  arithmetic();
  stays_inside();
  unpromoted_types();
  whole_integers();
  return failures;
}
