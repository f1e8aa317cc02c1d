// Extended asm: constraints, names, modifiers, flag outputs and jumps.
#include "check.h"

asm(".data\nfrom_assembly: .long 42\n.text");
extern int renamed asm("from_assembly");

static long get_process_id(void) {
  register long number asm("rax") = 39;
  asm volatile("syscall" : "+r"(number) : : "rcx", "r11", "memory");
  return number;
}

static int is_bit_set(unsigned value, unsigned bit) {
  asm goto("bt %1, %0\n\tjc %l[set]" : : "r"(value), "Ir"(bit) : "cc" : set);
  return 0;
set:
  return 1;
}

static int count_down(int value) {
  asm goto("dec %0\n\tjz %l2" : "+r"(value) : : "cc" : zero);
  return value;
zero:
  return -1;
}

int getpid(void);

static void check_alternatives(void) {
  struct {
    int words[10];
  } block = {{7}};
  int first, count = OPAQUE(3), shifted = 1;
  asm("movl %1, %0" : "=r,r"(first) : "r,m"(block));
  asm("shll %b1, %0" : "+r,r"(shifted) : "I,c"(count));
  asm("shll %b1, %0" : "+r,r"(shifted) : "I,c"(2));
  CHECK(first == 7 && shifted == 32);
}

// An aligned object beside an array of variable length makes the frame keep a third register.
__attribute__((noipa)) static int shares_frame_register(int length) {
  _Alignas(64) volatile int aligned = 3;
  volatile char variable[length];
  variable[0] = 1;
  int written;
  asm volatile("movl $10, %0" : "=b"(written) : : "r12");
  return aligned + variable[0] + written;
}

int main(void) {
  CHECK(shares_frame_register(2) == 14);
  check_alternatives();
  int sum, cells[2] = {1, 2};
  asm("lea (%[a],%[b]), %k[sum]" : [sum] "=r"(sum) : [a] "r"(3L), [b] "r"(4L));
  asm("addl %2, %0" : "=r"(sum) : "0"(sum), "i"(10));
  asm("incl %0" : "+m"(cells[1]));
  CHECK(sum == 17 && cells[1] == 3);

  unsigned long low, high;
  _Bool carried;
  asm("mulq %4" : "=a"(low), "=d"(high), "=@ccc"(carried) : "0"(1ul << 63), "rm"(6ul));
  CHECK(low == 0 && high == 3 && carried);

  unsigned short halves = 0x1234;
  asm("xchg %b0, %h0" : "+Q"(halves));
  double root;
  asm("sqrtsd %1, %0" : "=x"(root) : "xm"(OPAQUE(9.0)));
  long double negated;
  asm("fchs" : "=t"(negated) : "0"(OPAQUE(2.0L)));
  float real = 1;
  asm("xorl $0x80000000, %0" : "+r"(real));
  CHECK(halves == 0x3412 && root == 3 && negated == -2 && real == -1);

  // The x87 holds every number as a long double.
  double scaled;
  asm("fscale" : "=t"(scaled) : "0"(OPAQUE(3.0f)), "u"(OPAQUE(2.0)));
  asm("fabs" : "+t"(real));
  int rounded;
  asm("fistpl %0" : "=m"(rounded) : "t"(OPAQUE(2.6)) : "st");
  unsigned __int128 wide = OPAQUE(5);
  asm("pslldq $8, %0" : "+x"(wide));
  CHECK(scaled == 12 && real == 1 && rounded == 3 && wide >> 64 == 5);

  CHECK(is_bit_set(4, 2) && !is_bit_set(4, 1) && count_down(5) == 4 && count_down(1) == -1);
  CHECK(renamed == 42 && get_process_id() == getpid());
  register unsigned long stack_pointer asm("rsp");
  asm("" : "=r"(stack_pointer));
  CHECK((unsigned long)cells - stack_pointer < 4096);
  return failures;
}
