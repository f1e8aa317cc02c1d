// Braces, designators and overriding, for static and automatic objects alike.
// Options: -w
#include "check.h"

#include <string.h>

struct Point {
  int x, y;
};

struct Shape {
  char name[4];
  struct Point corners[2];
  union {
    long whole;
    char bytes[8];
  };
  const int *pointer;
};

static int cells[4] = {1, 2, 3, 4};

#define CHECK_ALL(storage)                                                                        \
  do {                                                                                            \
    storage struct Shape flat = {"abcd", 1, 2, 3, 4, 5, &cells[2]};                               \
    CHECK(flat.name[3] == 'd' && flat.corners[1].y == 4 && flat.whole == 5);                      \
    CHECK(*flat.pointer == 3);                                                                    \
    storage struct Shape named = {.corners[1].x = 7, 8, .whole = -1, .bytes[1] = 9};              \
    CHECK(!named.corners[0].x && named.corners[1].y == 8 && named.whole == 9 << 8);               \
    storage struct Shape redone = {.corners = {1, 2, 3, 4}, .corners[0] = {.y = 6}};              \
    CHECK(!redone.corners[0].x && redone.corners[0].y == 6 && redone.corners[1].x == 3);          \
    storage int *table[] = {[0 ... 5] = cells, [2] = cells + 3, [4] = 0, [3] = &cells[1]};        \
    CHECK(sizeof table == 48 && *table[2] == 4 && *table[3] == 2 && !table[4] && *table[5] == 1); \
    storage short grid[3][4] = {[1 ... 2][1 ... 2] = 5, 6};                                       \
    CHECK(grid[1][1] == 5 && grid[2][2] == 5 && grid[2][3] == 6 && !grid[1][3] && !grid[0][1]);   \
    storage char words[][3] = {"ab", {"c"}, 'd', 'e'};                                            \
    CHECK(sizeof words == 9 && memcmp(words, "ab\0c\0\0de", 9) == 0);                             \
    storage long many[50] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,       13,            \
                             14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,       26,            \
                             27, 28, 29, 30, 31, 32, 33, 34, 35, 36, -1, [34] = 0, [1] = 7};      \
    CHECK(many[1] == 7 && many[33] == 34 && !many[34] && many[36] == -1 && !many[49]);            \
  } while (0)

static const int limit = 3;
static const struct Point origin = {4, 5};
static int from_constants[] = {limit * 2, "abc"[1], &cells[3] - cells, 1 ? 2 : 1 / 0};
static struct Point copied = origin, *literal = &(struct Point){.y = 8};
static struct {
  int count;
  short items[];
} flexible = {2, {6, 7}};
static unsigned short wide[] = u"a\U0001F600";

static int calls;

static void ranges_of_unions(void) {
  union {
    struct Point first, second;
  } same[3] = {[0 ... 2].second.y = 1, [1].second.x = 2},
    other[3] = {[0 ... 2].second.y = 1, [1].first.x = 2};
  CHECK(same[1].second.x == 2 && same[1].second.y == 1);
  CHECK(other[1].first.y == 0 && other[0].second.y == 1);
}

static const char word[] = "four";

static void pieces_of_constants(void) {
  static const struct Named {
    const char *name;
    struct Point point;
  } table[] = {{"a", {1, 2}}, {"b", {3, 4}}};
  static struct Named row = table[1];
  static struct Point chosen = sizeof table ? table[0].point : table[1].point;
  CHECK(*row.name == 'b' && row.point.y == 4 && chosen.y == 2);
  typedef int Pair __attribute__((vector_size(8)));
  static Pair halves = (Pair)0x200000001;
  CHECK(halves[0] == 1 && halves[1] == 2);
  static int length = __builtin_strlen(word);
  CHECK(length == 4);
  static int same = &row.point == &chosen, differs = &length != &calls;
  static long rounded = __builtin_lround(-2.5);
  CHECK(!same && differs && rounded == -3);
  static unsigned long tagged = 0 | (unsigned long)&calls * 1;
  static char *rebased = (char *)0 + (long)&calls;
  CHECK(tagged == (unsigned long)&calls && rebased == (char *)&calls);
  static int offset = __builtin_offsetof(struct Shape, corners->y);
  CHECK(offset == __builtin_offsetof(struct Shape, corners[0].y));
}

static void unions_given_whole(void) {
  typedef union {
    struct Point first, second;
  } Either;
  typedef struct {
    Either either;
  } Holder;
  static Holder same = {.either = (Either){.second = {8, 9}}, .either.second.y = 3};
  CHECK(same.either.second.x == 8 && same.either.second.y == 3);
  Holder other = {.either = (Either){.second = {8, 9}}, .either.first.y = 3};
  CHECK(other.either.first.x == 0 && other.either.first.y == 3);
  Holder back = {.either.second.x = 1, .either = (Either){{8, 9}}, .either.first.y = 3};
  CHECK(back.either.first.x == 8 && back.either.first.y == 3);
}

int main(void) {
  CHECK_ALL(static);
  CHECK_ALL(auto);
  CHECK(from_constants[0] == 6 && from_constants[1] == 'b' && from_constants[2] == 3);
  CHECK(copied.y == 5 && literal->y == 8 && flexible.items[1] == 7);
  CHECK(sizeof wide == 8 && wide[1] == 0xd83d && wide[2] == 0xde00);

  int once[] = {[0 ... 2] = ++calls};
  CHECK(calls == 1 && once[2] == 1);
  struct Point point = {1, 2};
  point = (struct Point){point.y, point.x};
  struct Shape holder = {"", point, 9};
  CHECK(holder.corners[0].x == 2 && holder.corners[0].y == 1 && holder.corners[1].x == 9);
  for (int turn = 0; turn < 2; turn++)
    CHECK((int[2]){turn}[1]++ == 0);
  ranges_of_unions();
  unions_given_whole();
  pieces_of_constants();
  return failures;
}
