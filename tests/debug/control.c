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
  int rest = factorial(n - 1);
  return n * rest;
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
  value = factorial(4);
  if (argv[1])
    crash(NULL, 2);
  return value != 24;
}
