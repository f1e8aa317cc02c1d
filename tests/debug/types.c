// Something of every kind of type, for a debugger to print.
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef uint32_t Count;
typedef const Count Limit;
typedef struct Node Node;
typedef int Comparison(const void *, const void *);
typedef float Lanes __attribute__((vector_size(16)));

enum Colour { RED, GREEN = 5, BLUE, NONE = -1 };
enum { ONLY_A_CONSTANT = 77 };
enum Large { HUGE_VALUE = 0xffffffffffu };
struct Opaque;
struct OnlyInACast {
  short first, second;
};
struct NeverUsed {
  int member;
};

struct Node {
  Node *next;
  unsigned low : 3, : 2, high : 9;
  signed negative : 4;
  bool flag : 1;
  union {
    int whole;
    struct {
      char a, b;
    };
  };
  enum Colour colour;
  long tail[];
};

struct __attribute__((packed)) Packed {
  char tag;
  long value;
  unsigned long long wide : 41;
};

struct Big {
  long parts[5];
};

Node node = {.low = 5, .high = 300, .negative = -3, .flag = true, .whole = 0x4241, .colour = BLUE};
static struct Packed packed = {'p', -2, 1ull << 40};
const volatile Count qualified = 9;
Limit limit = 12;
char *restrict const text = "text";
int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*row)[3] = grid + 1, empty[0];
struct Opaque *opaque;
_Atomic long counter = 4;
_Thread_local int per_thread = 31;
Lanes lanes = {1, 2, 3, 4};
double _Complex complex_number = 1.5 + 2.0i;
long double extended = 0.25L;
_Float128 quadruple = 3;
unsigned __int128 wide = (unsigned __int128)1 << 100;
enum Large large = HUGE_VALUE;
Comparison *comparison;
int (*old_style)();
int (*printer)(const char *, ...) = printf;
int renamed __asm__("another_name") = 8;

int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0;
  while (count--)
    total += va_arg(list, int);
  va_end(list);
  return total;
}

double mix(struct Big big, float scale, struct Packed odd, char letter) {
  return (double)big.parts[4] * scale + (double)odd.value + letter;
}

static int corner(int rows, int columns, int table[rows][columns]) {
  typedef int Line[columns];
  Line copy;
  for (int i = 0; i < columns; i++)
    copy[i] = table[rows - 1][i];
  return copy[columns - 1];
}

int main(void) {
  static short calls = 3;
  _Alignas(64) int aligned = ONLY_A_CONSTANT;
  int length = calls + 1;
  long variable[length];
  for (int i = 0; i < length; i++)
    variable[i] = i * i;
  int unused;
  aligned += ((struct OnlyInACast *)grid)->first + packed.tag + corner(2, 3, grid);
  aligned += (int)mix((struct Big){{1, 2, 3, 4, 5}}, 0.5f, packed, 'A');
  return sum(2, aligned, (int)variable[1]) == 0 && stdout;
}
