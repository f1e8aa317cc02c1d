// Switches, jumps, statement expressions, and the cleanups that jumps must run.
#include "check.h"

#include <setjmp.h>
#include <string.h>

static int classify(long value) {
  switch (value) {
  case -5 ... - 1:
    return 1;
  default:
    if (value > 100) {
    case 7:
      return 2;
    }
    __attribute__((fallthrough));
  case 0:
  case 0x100000000:
    return 3;
  }
}

static int classify_wide(unsigned __int128 value) {
  switch (value) {
  case (unsigned __int128)1 << 64:
    return 1;
  case 0 ... 9:
    return 2;
  }
  return 0;
}

static int interpret(const char *code) {
  static void *const handlers[] = {&&stop, &&add};
  static const int distances[] = {0, &&twice - &&add};
  int total = 0;
next:
  goto *(*code < 2 ? handlers[(int)*code++] : &&add + distances[*code++ - 1]);
add:
  total++;
  goto next;
twice:
  total *= 2;
  goto next;
stop:
  return total;
}

static char trace[16];

static void note(const char *letter) {
  strncat(trace, letter, 1);
}

#define NOTED(name, letter) char name __attribute__((cleanup(note))) = letter

static int leave_scopes(void) {
  NOTED(outer, 'o');
  for (int turn = 0;; turn++) {
    NOTED(inner, '0' + turn);
    if (turn == 0)
      continue;
    (void)({
      NOTED(deepest, 'd');
      if (turn == 2)
        goto out;
    });
  }
out:
  return (int)strlen(trace);
}

#define FIRST_NEGATIVE(array) \
  ({                          \
    __label__ found;          \
    int index = 0;            \
    for (;; index++)          \
      if (array[index] < 0)   \
        goto found;           \
  found:                      \
    index;                    \
  })

void never_defined(void);

int main(void) {
  CHECK(classify(-3) == 1 && classify(7) == 2 && classify(101) == 2 && classify(50) == 3);
  CHECK(classify(0x100000000) == 3 && classify_wide((unsigned __int128)1 << 64) == 1);
  CHECK(classify_wide(4) == 2 && classify_wide(((unsigned __int128)1 << 64) + 4) == 0);
  CHECK(interpret("\1\1\2\1\2") == 10);
  CHECK(leave_scopes() == 5 && strcmp(trace, "0d1d2o") == 0);
  int values[] = {1, 2, -3};
  CHECK(FIRST_NEGATIVE(values) + FIRST_NEGATIVE(values) == 4);
  if (sizeof(int) == 2 && values[0])
    never_defined();

  static jmp_buf place;
  volatile int visits = 0;
  if (setjmp(place) < 3)
    longjmp(place, ++visits);
  CHECK(visits == 3);
  return failures;
}
