// Single-steps through many shapes of frame, and unwinds at every instruction. Each time, the
// unwinder must find the caller with its saved registers as they were.
#define _GNU_SOURCE
#include <alloca.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>

#define OPAQUE __attribute__((noipa))

// Calls function(argument) with the trap flag set, and with 100 plus its DWARF number in each
// register that a callee must save.
long call_stepping(long (*function)(long), long argument);
extern const char after_call[], after_stepping[];
__asm__(".text\n"
        "call_stepping:\n"
        "  .cfi_startproc; .cfi_undefined rip\n"
        "  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "  mov $103, %ebx; mov $106, %ebp; mov $112, %r12d\n"
        "  mov $113, %r13d; mov $114, %r14d; mov $115, %r15d\n"
        "  xchg %rdi, %rsi; pushf; orl $0x100, (%rsp); popf\n"
        "  call *%rsi\n"
        "after_call:\n"
        "  pushf; andl $~0x100, (%rsp); popf\n"
        "after_stepping:\n"
        "  pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
        "  .cfi_endproc\n");

static long steps, failures;

static _Unwind_Reason_Code check_frame(struct _Unwind_Context *context, void *is_right) {
  static const int saved[] = {3, 6, 12, 13, 14, 15};
  if (_Unwind_GetIP(context) != (_Unwind_Ptr)after_call)
    return _URC_NO_REASON;
  *(int *)is_right = 1;
  for (int i = 0; i < 6; i++)
    *(int *)is_right &= _Unwind_GetGR(context, saved[i]) == 100u + saved[i];
  return _URC_NORMAL_STOP;
}

static void on_step(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  const char *at = (const char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  if (at >= after_call && at <= after_stepping)
    return;
  int is_right = 0;
  _Unwind_Backtrace(check_frame, &is_right);
  steps++;
  if (!is_right && failures++ < 10)
    printf("cannot unwind at call_stepping%+ld\n", (long)(at - (const char *)call_stepping));
}

OPAQUE static long use(void *memory, long value) {
  *(volatile char *)memory = 1;
  return value + 1;
}

static char sink[8];

static long leaf(long n) {
  volatile long cells[4] = {n, 1, 2, 3};
  return cells[n & 3];
}

static long busy_leaf(long n) {
  long a = n, b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7, i = 8, j = 9, k = 10;
  while (n-- > 0) {
    a += b * k, b ^= c, c += d, d *= e, e -= f, f ^= g, g += h, h *= i, i -= j, j ^= k, k += a;
    if (a == 15)
      return b;
  }
  return a + b + c + d + e + f + g + h + i + j + k;
}

static long early_exits(long n) {
  if (n == 0)
    return 7;
  if (n == 1)
    return use(sink, n) + n;
  if (n == 2)
    return use(sink, n);
  long a = use(sink, n), b = use(sink, a), c = use(sink, b);
  if (n == 3)
    return a + b;
  return n == 4 ? use(sink, a + c) : use(sink, c) * a + b + n;
}

static long cases(long n) {
  switch (n) {
  case 0:
    return 1;
  case 1:
    return use(sink, 1) + n;
  case 2:
    return early_exits(n);
  case 3:
    n += use(sink, 3);
    break;
  case 4:
    return n * n;
  }
  return n + 2;
}

static long with_alloca(long n) {
  long kept = use(alloca(n * 3000 + 1), n);
  for (long i = 1; i < n; i++) {
    char line[i * 10];
    kept += use(line, i);
  }
  return kept;
}

static long realigned(long n) {
  _Alignas(128) char block[200];
  long kept = use(block, n);
  return n & 1 ? use(block, kept) + kept : kept;
}

static long realigned_with_alloca(long n) {
  _Alignas(64) char block[64];
  return use(block, n) + use(alloca(n + 1), n);
}

static long large_frame(long n) {
  char block[20000];
  return n ? use(block + n, n) + n : 0;
}

static long threaded(long n) {
  static const void *const targets[] = {&&even, &&odd};
  goto *targets[n & 1];
even:
  if (n > 4)
    return n;
  n = use(sink, n);
  goto *targets[n & 1];
odd:
  n += 3;
  goto *targets[n & 1];
}

static void release(long *value) {
  use(sink, *value);
}

static long with_cleanup(long n) {
  if (n == 0)
    return 0;
  __attribute__((cleanup(release))) long held = n;
  return n == 1 ? n : use(sink, held);
}

int main(void) {
  static long (*const functions[])(long) = {
      leaf,      busy_leaf,   early_exits, cases,        with_alloca,
      realigned, large_frame, threaded,    with_cleanup, realigned_with_alloca};
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    for (long n = 0; n < 6; n++)
      call_stepping(functions[i], n);
  return failures || steps < 1000;
}
