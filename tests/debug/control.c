// Every kind of statement, for a debugger to step through.
#include <stdlib.h>

int total;

static int twice(int value) {
  return 2 * value;
}

static void nothing(void) {
}

static int classify(int value)
{
  if (value < 0)
    return -1;
  else if (value == 0) {
    if (total)
      total++;
  } else
    return 1;
  switch (total) {
  case 0:
    total = 10;
    break;
  case 1:
  case 2:
    total += 2;
  default:
    total--;
    break;
  }
  return 0;
}

static void count_down(int from) {
  while (from > 0) {
    from--;
    if (from == 2)
      continue;
    total += from;
  }
  do
    from++;
  while (from < 2);
  if (from)
    return;
  total = 0;
}

static int factorial(int n) {
  if (n < 2)
    return 1;
  return n * factorial(n - 1);
}

static int fibonacci(int n) {
  if (n < 2)
    return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

typedef struct {
  int flags, size;
} Box;

static Box make_box(int flags, int size, long scale) {
  Box box = {flags,
             twice(size) * (int)scale};
  return box;
}

static int use_results(Box *box, int *cells) {
  box->size = twice(box->size);
  total = twice(1);
  total += twice(2);
  long wide = twice(3);
  cells[twice(0)] = 1;
  cells[1] = twice(twice(1) + 1);
  total = box->size - twice(total);
  *box = make_box(5, twice(1), wide);
  if (twice(box->flags) > box->size)
    total++;
  if (box->flags && twice(box->size))
    total++;
  while (twice(wide) > 9)
    wide--;
  for (int i = 0; i < twice(1); i++)
    total += twice(i);
  switch (twice(1)) {
  case 2:
    total = twice(0) ? 1 : twice(2);
  }
  return box->size == twice(total);
}

static int spread_out(Box *box, int low, int high) {
  if (box &&
      box->size > low &&
      low < high &&
      box->flags & 1)
    total++;
  if (!(low > 5 ||
        box->size < 0) ||
      high)
    total--;
  int is_inside = box->size > low &&
                  box->size < high;
  int sum = low +
            high * box->size +
            is_inside;
  sum = box->flags & 2 ? low + 1
        : box->size    ? box->size * 2 + 1
                       : high;
  Box other = make_box(low,
                       box->size * 2 + 1,
                       twice(high));
  while (low < high &&
         other.size != low)
    low++;
  for (;;) {
    int left = high--;
    if (left == low - 1)
      goto done;
    total++;
  }
done:
  if (sum < 0)
    goto out;
  if (sum > 99)
    total = 0;
out:
  return sum > 0 ||
         other.flags;
}

static void crash(int *pointer, int depth) {
  if (depth)
    crash(pointer, depth - 1);
  *pointer = depth;
}

int main(int argc, char **argv) {
  int value = twice(argc);
  nothing();
  for (int i = -1; i < 2; i++) {
    int value = classify(i);
    total += value;
  }
  count_down(4);
  value = abs(value +
              total);
  while (1) {
    if (value++ > 14)
      break;
    goto next;
  next:
    total ^= value;
  }
  Box box = make_box(1, 2, 3);
  int cells[2] = {fibonacci(3)};
  use_results(&box, cells);
  spread_out(&box, 1, 3);
  value = factorial(4);
  if (argv[1])
    crash(NULL, 2);
  return value != 24;
}
