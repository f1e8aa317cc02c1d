// Thread-local objects, in each way that an instruction can reach them.
#include "check.h"

typedef struct {
  long words[40];
} Large;

static _Thread_local Large records[2] = {{{1, 2, 3}}, {{4, 5, 6}}};
static _Thread_local long double extended = 1.5L;

__attribute__((noipa)) static long third(Large record) {
  return record.words[2];
}

int main(void) {
  CHECK(third(records[0]) == 3 && third(records[OPAQUE(1)]) == 6);
  records[0] = records[1];
  records[OPAQUE(0)].words[OPAQUE(2)] += 10;
  CHECK(records[0].words[2] == 16 && (extended *= OPAQUE(2)) == 3);
  return failures;
}
