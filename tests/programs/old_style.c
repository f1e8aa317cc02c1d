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

/* A declaration without `extern` makes this the external definition. */
inline int exported(void);
extern inline int exported(void) {
  return 3;
}

enum { SHADOWED = 1 };

/* Before C99, only braces make a scope. */
static void scopes(void) {
  if (sizeof(enum{SHADOWED = 2}))
    CHECK(OPAQUE(&exported)() == 3);
  CHECK(SHADOWED == 2);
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
  scopes();
  return value + 1;
}
