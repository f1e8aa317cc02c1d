// Runs generated cases on drawn operands, and prints a digest of each one's results.
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef enum { BITS, NONZERO, SMALL, FLOATS, DOUBLES, FINITE_FLOATS, FINITE_DOUBLES } Kind;

typedef struct {
  const char *name;
  void (*run)(void);
} Case;

static uint64_t state, digest;
static _Alignas(64) unsigned char memory[1024];
static sigjmp_buf after_illegal_instruction;

static uint64_t next(void) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state ^ state >> 29) * 0xbf58476d1ce4e5b9 >> 8 ^ state << 40;
}

// The only NaN is the one that the processor makes, so an operation's order of operands is free.
static double draw_real(int is_finite) {
  static const double special[] = {
      0, -0.0, 1, -1, 2.5, 3e9, -1e19, __builtin_inf(), -__builtin_nan("")};
  return next() % 4 ? (double)(int)next() / (1 << next() % 28)
                    : special[next() % (is_finite ? 7 : 9)];
}

static uint64_t draw_word(Kind kind, unsigned style) {
  union {
    uint64_t word;
    unsigned char bytes[8];
    float floats[2];
    double real;
  } drawn = {next()};
  if (kind == FLOATS || kind == FINITE_FLOATS)
    for (int i = 0; i < 2; i++)
      drawn.floats[i] = (float)draw_real(kind == FINITE_FLOATS);
  else if (kind == DOUBLES || kind == FINITE_DOUBLES)
    drawn.real = draw_real(kind == FINITE_DOUBLES);
  else if (kind == SMALL || style == 0)
    drawn.word %= 70;
  else if (style == 1)
    for (int i = 0; i < 8; i++)
      drawn.bytes[i] = "\0\0\1\x7f\x80\xff\xff\xff"[drawn.bytes[i] % 8];
  else if (style == 2)
    drawn.word = -(drawn.word & 1);
  return drawn.word | (kind == NONZERO) << 4;
}

__attribute__((noinline)) static void draw(void *object, size_t size, Kind kind) {
  unsigned style = next() % 6;
  for (size_t done = 0; done < size; done += 8) {
    uint64_t word = draw_word(kind, style);
    memcpy((char *)object + done, &word, size < 8 ? size : 8);
  }
}

__attribute__((noinline)) static void record(const void *object, size_t size) {
  for (size_t i = 0; i < size; i++)
    digest = (digest ^ ((const unsigned char *)object)[i]) * 0x100000001b3;
}

static void give_up(int signal) {
  siglongjmp(after_illegal_instruction, signal);
}

static void run_case(const Case *test, uint64_t seed) {
  state = digest = seed;
  if (sigsetjmp(after_illegal_instruction, 1)) {
    printf("%s is not on this processor\n", test->name);
    return;
  }
  for (int round = 0; round < 40; round++)
    test->run();
  printf("%s %016lx\n", test->name, digest);
}

static int run_cases(const Case *cases, uint64_t seed) {
  signal(SIGILL, give_up);
  for (; cases->name; cases++)
    run_case(cases, seed);
  return 0;
}
