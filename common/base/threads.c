// Running the turns of a loop on several cores, and giving each thread a deep stack.
#include "common/base/threads.h"

#include "common/base/message.h"
#include "common/base/temporary_files.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

// The kernel keeps at least 128 MiB free below the main stack, whatever the limit was at start.
enum { STACK_SIZE = 112 * MIB };

_Thread_local unsigned thread_index;

unsigned thread_count(void) {
  static _Atomic unsigned known;
  if (!known) {
    const char *setting = getenv("BATON_THREADS");
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    long count = setting ? strtol(setting, NULL, 10) : CPU_COUNT(&cores);
    known = MAX(1, MIN(count, MOST_THREADS));
  }
  return known;
}

typedef struct {
  LoopBody *body;
  void *context;
  size_t count;
  _Atomic size_t next_index;
  _Atomic unsigned threads_started;
} Loop;

static void take_turns(Loop *loop) {
  for (size_t index; (index = loop->next_index++) < loop->count;)
    loop->body(loop->context, index);
}

static void *run_helper(void *shared) {
  Loop *loop = shared;
  thread_index = ++loop->threads_started;
  take_turns(loop);
  return NULL;
}

void parallel_for(size_t count, bool worth_threads, LoopBody *body, void *context) {
  if (!worth_threads || count < 2 || thread_count() < 2) {
    for (size_t index = 0; index < count; index++)
      body(context, index);
    return;
  }
  Loop loop = {.body = body, .context = context, .count = count};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_t helpers[MOST_THREADS];
  size_t started = 0, wanted = MIN(count, thread_count()) - 1;
  // The turns of a thread that fails to start go to the others.
  while (started < wanted && pthread_create(&helpers[started], &attributes, run_helper, &loop) == 0)
    started++;
  take_turns(&loop);
  while (started)
    pthread_join(helpers[--started], NULL);
  pthread_attr_destroy(&attributes);
}

// ---- The main thread's stack ----

// An overflow is a fault just beside the stack pointer.
static void explain_overflow(int signal_number, siginfo_t *fault, void *context) {
  uintptr_t stack_pointer = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
  if (fault->si_code > 0 && (uintptr_t)fault->si_addr - (stack_pointer - MIB) < 2 * MIB)
    fatal("fatal error: the input is nested too deeply for the stack's hard limit (ulimit -Hs)");
  clean_up_and_die(signal_number);
}

// The handler needs a stack of its own.
static void catch_overflow(void) {
  static char spare_stack[64 * KIB];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  struct sigaction action = {.sa_sigaction = explain_overflow, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
}

// Returns false if the hard limit is lower.
static bool raise_stack_limit(rlim_t wanted) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= wanted)
    return true;
  limit.rlim_cur = MIN(limit.rlim_max, wanted);
  setrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur == wanted;
}

void allow_deep_recursion(void) {
  if (!raise_stack_limit(STACK_SIZE))
    catch_overflow();
}

// Even with no limit, the stack may meet another mapping.
void allow_endless_recursion(void) {
  raise_stack_limit(RLIM_INFINITY);
  catch_overflow();
}
