// __builtin_object_size as _FORTIFY_SOURCE asks it: from inside a wrapper, once that is inlined.
#include "check.h"

#include <stdlib.h>

#define WRAPPER extern inline __attribute__((always_inline, gnu_inline))

WRAPPER size_t in_object(const void *pointer) {
  return __builtin_object_size(pointer, 0);
}

WRAPPER size_t in_member(const void *pointer) {
  return __builtin_object_size(pointer, 1);
}

WRAPPER size_t at_least(const void *pointer) {
  return __builtin_object_size(pointer, 2);
}

WRAPPER size_t at_run_time(const void *pointer) {
  return __builtin_dynamic_object_size(pointer, 1);
}

// Without the optimiser, each answer is "unknown".
#ifdef __OPTIMIZE__
#define MOST(size) (size)
#define LEAST(size) (size)
#else
#define MOST(size) ((size_t)-1)
#define LEAST(size) 0
#endif

struct record {
  char name[8], place[16], rest[4];
};

static void check_members(void) {
  struct record record, *unknown = OPAQUE(&record);
  CHECK(in_member(record.name) == MOST(8) && in_object(record.name) == MOST(28));
  CHECK(in_member(record.place + 3) == MOST(13) && in_member(&record.place[16]) == MOST(0));
  CHECK(in_member(unknown->place) == MOST(16) && in_object(unknown->place) == (size_t)-1);
  int index = OPAQUE(2);
  CHECK(in_member(&record.place[index]) == MOST(16));
  CHECK(in_member(unknown->rest) == (size_t)-1); // A last array may run on.
}

static void check_paths(void) {
  char small[8], large[32];
  char *either = OPAQUE(1) ? small : large + 2;
  CHECK(in_object(either) == MOST(30) && at_least(either) == LEAST(8));
  CHECK(in_object(either + 4) == MOST(26));
  CHECK(in_object(OPAQUE(1) ? small : OPAQUE(&large[0])) == (size_t)-1);
}

static void check_run_time(size_t length) {
  char fixed[20], variable[length], *block = calloc(length, 3);
  struct record record;
  CHECK(at_run_time(variable) == MOST(10) && at_run_time(fixed + length) == MOST(10));
  CHECK(at_run_time(block) == MOST(30) && at_run_time(block + length + 1) == MOST(19));
  CHECK(at_run_time(&record.place[length]) == MOST(6) && in_object(block) == (size_t)-1);
  free(block);
}

int main(void) {
  check_members();
  check_paths();
  check_run_time(OPAQUE(10));
  return failures;
}
