/* C89: implicit int, undeclared functions, and definitions without prototypes. */
// Options: -std=gnu89 -w
#include "check.h"

static counter = 4;

double scale(value, factor, flag, count)
char flag;
float value;
register double factor;
{
  return value * factor + flag + count;
}

int exact(char, float);
int exact(letter, real)
char letter;
float real;
{
  return letter + (int)real;
}

/* Under GNU C89's rules, this is the one that makes a symbol. */
inline int twice(value) {
  return 2 * value;
}

row_size(length, rows)
int length;
__typeof__(char[length]) *rows;
{
  return sizeof *rows;
}

main() {
  int restrict = 1;
  int (*pointer)() = twice;
  CHECK(scale(1.5f, 2.0, 0x101, counter) == 8 && exact(1, 2.5) == 3);
  CHECK(defined_later(restrict) == 2 && pointer(4) == 8 && strlen("abc") == 3);
  CHECK(row_size(5, (void *)0) == 5);
  return failures;
}

defined_later(value) {
  return value + 1;
}
