// What C23 adds to the language.
// Options: -std=c23
#include "check.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stddef.h>

enum Small : unsigned char { LOW, HIGH = 255 };
enum Large { NEGATIVE = -1, LARGE = 0x100000000 };

constexpr int three = 3;
constexpr struct {
  int width;
} sizes = {three + 1};

struct Pair {
  int first, second;
};
struct Pair {
  int first, second;
};

[[gnu::noipa]] static int store_through_both(struct Pair *outer, void *same) {
  struct Pair {
    int first, second;
  } *inner = same;
  outer->first = 1;
  inner->first = 2;
  return outer->first;
}

[[nodiscard, gnu::noinline]] static int sum_of_two(...) {
  va_list list;
  va_start(list);
  int first = va_arg(list, int);
  return first + va_arg(list, int);
}

static int ignore(int, [[maybe_unused]] int unused) {
  return 1;
}

static _BitInt(100) negate(_BitInt(100) value, unsigned _BitInt(3) scale) {
  return -value * scale;
}

static void bit_precise(void) {
  unsigned _BitInt(5) small = OPAQUE(31);
  CHECK(++small == 0 && (small -= 2uwb) == 30 && small * small == 4);
  _BitInt(7) signed_small = OPAQUE(100);
  CHECK(signed_small == -28 && sizeof signed_small == 1 && HAS_TYPE(-signed_small, _BitInt(7)));
  CHECK(sizeof(_BitInt(65)) == 16 && alignof(_BitInt(65)) == 8 && HAS_TYPE(4wb, _BitInt(4)));
  CHECK(negate((_BitInt(100))1 << 90, 11) == -((__int128)3 << 90));
}

int main() {
  static_assert(sizeof(enum Small) == 1 && HAS_TYPE(NEGATIVE, enum Large));
  auto inferred = 1.5f;
  const int fixed = 1;
  typeof_unqual(fixed) loose = 0b1'0;
  loose++;
  CHECK(HAS_TYPE(inferred, float) && loose == 3 && HAS_TYPE(true, bool));

  constexpr long local = three * sizes.width;
  static char array[local];
  int empty[OPAQUE(2)] = {}, *pointer = nullptr;
  CHECK(sizeof array == 12 && !empty[1] && pointer == nullptr && !nullptr);
  CHECK(sum_of_two(4, 5) == 9 && ignore(0, 0) && HAS_TYPE(u8'a', unsigned char));
  for (int turn = 0; turn < 2; turn++)
    CHECK((static struct Pair){1, 2}.first++ == turn + 1);
  nullptr_t nothing = nullptr;
  CHECK(!nothing && ckd_mul(&loose, 1 << 30, 2) && HAS_TYPE(nullptr, nullptr_t));
  if (pointer)
    unreachable();
  struct Pair pair;
  CHECK(store_through_both(&pair, &pair) == 2);
  bit_precise();
  static_assert((constexpr int){3} == 3);
  switch (three) {
  case three:
    int after_label = 1;
    CHECK(after_label);
  default:
  }
  return failures;
}
