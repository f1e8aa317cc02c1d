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

#define APART __attribute__((noinline))

static APART int upper_half(long whole, long *copy) {
  int half;
  asm("shr $32, %q0" : "=r"(half) : "0"(whole));
  *copy = whole;
  return half;
}

// Needs more registers than the nine that calls may change, which are all that -O0 otherwise uses.
static APART long sum_of_ten(const long *p) {
  long sum;
  asm("lea (%1,%2), %0; add %3, %0; add %4, %0; add %5, %0; add %6, %0; add %7, %0\n\t"
      "add %8, %0; add %9, %0; add %10, %0"
      : "=r"(sum)
      : "r"(p[0]), "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6]), "r"(p[7]),
        "r"(p[8]), "r"(p[9]));
  return sum;
}

static APART long short_of_registers(long a, long b) {
  long c;
  asm("incq %0; incq %1; movq $7, %2"
      : "+g"(a), "+rm"(b), "=g"(c)
      :
      : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14");
  return a * 100 + b * 10 + c;
}

static void check_choice_of_registers(void) {
  long copy, numbers[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
  CHECK(upper_half(OPAQUE(0x500000007), &copy) == 5);
  CHECK(sum_of_ten(numbers) == 1023 && short_of_registers(1, 2) == 237);

  long one = OPAQUE(1), two = OPAQUE(2), sum;
  asm("lea (%1,%2), %0" : "=r"(sum) : "r0"(one), "r0"(two));
  CHECK(sum == 3);
  asm("lea (%1,%2), %0" : "=r"(sum) : "a"(two), "a"(two));
  CHECK(sum == 4);
  register long named asm("r11") = two;
  asm("inc %%r11" : "=r"(sum) : "0"(named));
  CHECK(sum == 3);

  __int128 first = (__int128)one << 64, second = (__int128)two << 64;
  asm("inc %q0; inc %q1" : "+r"(first), "+r"(second) : "d"(one));
  CHECK(first + second == ((__int128)3 << 64) + 2);

  long double negated;
  asm("fld %1; fchs" : "=&t"(negated) : "f"(OPAQUE(2.0L)));
  double widened;
  float narrow = 4;
  asm("fld%Z1 %1; fstp%Z0 %0" : "=m"(widened) : "m"(narrow));
  CHECK(negated == -2 && widened == 4);

  asm("mov (%1), %0; add %a1, %0" : "=&r"(sum) : "p"(numbers), "m"(numbers));
  CHECK(sum == 2);
  register void *frame_pointer asm("rbp");
  CHECK(frame_pointer == __builtin_frame_address(0));
}

static void check_x87_operands(void) {
  long double first, second;
  asm("fld %1" : "=&t"(first) : "f"(OPAQUE(7.0L)), "f"(OPAQUE(2.0L)));
  asm("fld %2" : "=&t"(second) : "f"(OPAQUE(7.0L)), "f"(OPAQUE(2.0L)));
  CHECK(first == 7 && second == 2);
}

int main(void) {
  check_x87_operands();
  check_choice_of_registers();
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

  // Each `+` adds an input, numbered after those that are written.
  int in_memory = 1, in_register = 20;
  asm("addl %2, %1" : "+m"(in_memory), "+r"(in_register));
  CHECK(in_register == 21);

  CHECK(is_bit_set(4, 2) && !is_bit_set(4, 1) && count_down(5) == 4 && count_down(1) == -1);
  CHECK(renamed == 42 && get_process_id() == getpid());
  register unsigned long stack_pointer asm("rsp");
  asm("" : "=r"(stack_pointer));
  CHECK((unsigned long)cells - stack_pointer < 4096);
  return failures;
}
