// Scopes, declarators, compatible types and the less common corners of C17.
#include "check.h"

#include <stdarg.h>
#include <string.h>

typedef int T;
extern int tentative[];
int tentative[3], tentative[];
static int café = 1;

struct Inner {
  long cells[3];
};

static struct Inner make(long start) {
  return (struct Inner){{start, start + 1, start + 2}};
}

static int (*pick(int (*choices[static 1])(T), int index))(int) {
  return choices[index];
}

static int hides_type(T T) {
  return T * 2;
}

static double total(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  double sum = va_arg(copy, struct Inner).cells[2];
  while (count--)
    sum += va_arg(list, struct Inner).cells[0], sum += va_arg(list, double);
  va_end(list);
  return sum;
}

static void scopes(void) {
  struct Tag {
    char small;
  };
  int tentative = 1;
  {
    struct Tag;
    struct Tag *pointer;
    struct Tag {
      long large;
    };
    extern int tentative[3];
    enum { T = sizeof(T) + 1 };
    CHECK(sizeof *pointer == 8 && sizeof tentative == 12 && T == 5);
  }
  if (sizeof(enum {T = 9}))
    CHECK(T == 9);
  T value = tentative;
T:
  CHECK(value && sizeof(struct Tag) == 1 && strcmp(__func__, "scopes") == 0);
}

static void bodies_are_scopes(void) {
  enum { OUTER = 1 };
  if (OPAQUE(0))
    (void)sizeof(enum {OUTER = 2});
  else
    CHECK(OUTER == 1);
}

int main(void) {
  bodies_are_scopes();
  scopes();
  int (*choices[])(int) = {0, hides_type};
  CHECK((**pick(choices, 1))(4) == 8 && make(4).cells[1] == 5 && caf\u00e9);
  CHECK((café ? make(1) : make(2)).cells[2] == 3 && total(2, make(1), 0.5, make(10), 0.25) == 14.75);

  const int *constant = 0;
  void *untyped = 0;
  CHECK(HAS_TYPE(1 ? constant : untyped, const void *) && HAS_TYPE(1 ? constant : (void *)0, const int *));
  CHECK(HAS_TYPE(1 ? (int *)0 : (void *)(0L * café), void *) && HAS_TYPE("", char *));
  CHECK(HAS_TYPE(&tentative, int(*)[3]) && HAS_TYPE((const int)1, int));

  struct {
    struct {
      int first;
      union {
        int second;
      };
    };
  } nested = {{1, {2}}};
  CHECK(nested.second == 2 && sizeof L"ab" "c" == 16 && '\377' == -1);
  return failures;
}
