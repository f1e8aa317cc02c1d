// Variable-length arrays: when their lengths are read, and when their memory is given back.
#include "check.h"

static long trace(int size, int matrix[size][size]) {
  size = 0;
  long sum = 0;
  for (unsigned index = 0; index < sizeof *matrix / sizeof **matrix; index++)
    sum += matrix[index][index];
  return sum;
}

// The stack would overflow if any way round kept its array.
static void reuse_the_stack(int size) {
  int turns = 0;
again:;
  volatile char first[size];
  first[0] = 1;
  for (int turn = 0; turn < 3; turn++) {
    volatile char second[size];
    second[size - 1] = first[0];
    if (turn)
      continue;
  }
  if (++turns < 1000)
    goto again;
}

static void alloca_outlives_the_array(int size) {
  volatile char *kept;
  {
    volatile char first[size];
    first[0] = 0;
    kept = __builtin_alloca(16);
    kept[0] = 1;
  }
  volatile char second[size + 256];
  for (int index = 0; index < size + 256; index++)
    second[index] = 2;
  CHECK(kept[0] == 1);
}

typedef struct {
  _Alignas(64) long value;
} Aligned;

static long take_aligned(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  Aligned argument = __builtin_va_arg(list, Aligned);
  __builtin_va_end(list);
  return argument.value;
}

static void arguments_stay_aligned_below_the_array(int size) {
  volatile char array[size];
  array[0] = 1;
  CHECK(take_aligned(1, (Aligned){size}) == size * array[0]);
}

int main(void) {
  int size = OPAQUE(3), evaluations = 0;
  typedef int Row[size++];
  Row matrix[3];
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++)
      matrix[row][column] = 10 * row + column;
  CHECK(size == 4 && sizeof(Row) == 12 && sizeof matrix == 36 && trace(3, matrix) == 33);

  Row *cursor = matrix;
  cursor += 2;
  CHECK(cursor - matrix == 2 && (*--cursor)[1] == 11);
  CHECK(sizeof(char[++evaluations + 1]) == 2 && sizeof(char(*)[size]) == 8);
  CHECK(sizeof *(evaluations++, cursor) == 12 && evaluations == 2);
  CHECK(((int(*)[size])matrix)[1][0] == 11);
  _Alignas(64) char aligned[size];
  CHECK(OPAQUE((unsigned long)aligned) % 64 == 0);
  reuse_the_stack(1 << 20);
  alloca_outlives_the_array(OPAQUE(8));
  arguments_stay_aligned_below_the_array(OPAQUE(1));
  arguments_stay_aligned_below_the_array(OPAQUE(17));
  return failures;
}
