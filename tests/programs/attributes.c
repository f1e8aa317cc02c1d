// Attributes and pragmas that decide symbols, sections, types and the order of start-up.
#include "check.h"

#include <stdarg.h>
#include <stdio.h>

static int order;

__attribute__((constructor(200))) static void second(void) {
  order = order * 10 + 2;
}

__attribute__((constructor(101))) static void first(void) {
  order = order * 10 + 1;
}

int original(void) {
  return 7;
}

static int (*resolve(void))(void) {
  return original;
}

int aliased(void) __attribute__((alias("original")));
int chosen(void) __attribute__((ifunc("resolve")));
static int optional(void) __attribute__((weakref("missing")));
extern int absent __attribute__((weak));
int by_pragma(void);
#pragma weak by_pragma = original

__attribute__((section("entries"), used)) static const int entry = 5;
extern const int __start_entries[], __stop_entries[];

typedef unsigned Byte __attribute__((mode(QI)));
typedef int Loose __attribute__((aligned(1), may_alias));
enum __attribute__((packed)) Tiny { TINY = 200 };

typedef union {
  int *whole;
  const char *text;
} Either __attribute__((transparent_union));

static int first_byte(Either either) {
  return *either.text;
}

__attribute__((always_inline)) static inline int format(char *to, const char *pattern, ...) {
  return sprintf(to, pattern, __builtin_va_arg_pack()) + 100 * __builtin_va_arg_pack_len();
}

// Only the second definition makes a symbol.
__attribute__((gnu_inline)) extern inline int replaced(void) {
  return 1;
}
int replaced(void) {
  return 1;
}

inline int promoted(void) {
  return 2;
}
extern int promoted(void);

static _Thread_local int per_thread = 3;

__attribute__((noipa)) static long misalignment(void) {
  return (long)__builtin_dwarf_cfa() % 16;
}

__attribute__((force_align_arg_pointer, used)) static int is_realigned(void) {
  return !misalignment();
}

int call_misaligned(void);
asm(".text\ncall_misaligned: call is_realigned\n\tret");

typedef struct {
  long words[4];
} Large;

__attribute__((const, noipa)) static long first_word(int unused, ...) {
  va_list list;
  va_start(list, unused);
  Large large = va_arg(list, Large);
  va_end(list);
  return large.words[0];
}

enum __attribute__((may_alias)) Bits { NO_BITS };

__attribute__((noipa)) static float clear_as_enum(float *number, enum Bits *same) {
  *number = 1;
  *same = NO_BITS;
  return *number;
}

struct IgnoresPacked {
  char first;
  __attribute__((packed)) struct { int second; };
};

static int visits;

static void visit(void) {
  visits++;
}

typedef short __attribute__((may_alias)) AnyShort;

__attribute__((noipa)) static int store_through_choice(int *word, short *plain, AnyShort *any) {
  *word = 0;
  *(plain ? plain : any) = 1;
  return *word;
}

// A conditional promises only what both of its pointers do.
static void merged_pointers(void) {
  void (*fatal)(void) __attribute__((noreturn)) = 0;
  (OPAQUE(0) ? fatal : visit)();
  CHECK(visits == 1);
  int word;
  CHECK(store_through_choice(&word, 0, (AnyShort *)&word) == 1);
}

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define VECTOR __attribute__((vector_size(16)))

static void order_of_alignments(void) {
  typedef int Last ALIGNED(16) ALIGNED(4);
  typedef ALIGNED(8) int PrefixWins ALIGNED(16);
  typedef float Reset ALIGNED(4) VECTOR;
  typedef float Kept VECTOR ALIGNED(4);
  typedef int Moded __attribute__((aligned(16), mode(DI)));
  struct ALIGNED(16) SuffixWins {
    char byte;
  } ALIGNED(8);
  CHECK(_Alignof(Last) == 4 && _Alignof(PrefixWins) == 8 && sizeof(struct SuffixWins) == 8);
  CHECK(_Alignof(Reset) == 16 && _Alignof(Kept) == 4 && _Alignof(Moded) == 8);
}

void release(void *);
__attribute__((malloc(release), noipa)) static int *share(int *counted) {
  return counted;
}

__attribute__((noipa)) static int change_through_shared(int *counted) {
  int *shared = share(counted);
  *counted = 1;
  *shared = 2;
  return *counted;
}

static int labelled(void) __asm__("symbol_of_labelled");
static int labelled(void) {
  return 1;
}
int swapped(void) __asm__("labelled");
int swapped(void) {
  return 2;
}
int by_label(void) __attribute__((alias("symbol_of_labelled")));
int by_swapped_label(void) __attribute__((alias("labelled")));

int main(void) {
  merged_pointers();
  order_of_alignments();
  CHECK(change_through_shared(&(int){0}) == 2 && by_label() == 1 && by_swapped_label() == 2);
  Large large = {{1}};
  long before = first_word(0, large);
  large.words[0] = 2;
  CHECK(before == 1 && first_word(0, large) == 2);
  CHECK(order == 12 && aliased() == 7 && chosen() == 7 && by_pragma() == 7);
  CHECK(!optional && !&absent && __stop_entries - __start_entries == 1 && *__start_entries == 5);
  CHECK((Byte)-1 == 255 && sizeof(enum Tiny) == 1 && _Alignof(Loose) == 1);

  __attribute__((aligned(128))) char bytes[16] = "\0\1\2\3\4";
  CHECK(OPAQUE((unsigned long)bytes) % 128 == 0 && *(Loose *)(bytes + 1) == 0x04030201);
  CHECK(first_byte("a") == 'a' && first_byte(&order) == 12);
  CHECK(format(bytes, "%d %.1f", 1, 2.0) == 205 && bytes[2] == '2');
  int (*volatile pointer)(void) = promoted;
  CHECK(replaced() == 1 && pointer() == 2 && ++per_thread == 4);
  CHECK(call_misaligned());
  float number;
  CHECK(clear_as_enum(&number, (enum Bits *)&number) == 0);
  CHECK(sizeof(struct IgnoresPacked) == 8);
  return failures;
}
