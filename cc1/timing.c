// -ftime-report: where the processor's time goes.
#include "cc1/timing.h"

#include "common/base/names.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static NameTable phases;
static Vector(double) seconds;

void charge_phase(const char *name) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static _Thread_local double last;
  struct timespec clock;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
  double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
  pthread_mutex_lock(&lock);
  uint32_t phase = name_table_intern(&phases, text_of(name));
  vector_resize(&seconds, phases.names.count);
  seconds.items[phase] += now - last;
  pthread_mutex_unlock(&lock);
  last = now;
}

void print_time_report(void) {
  double total = 0;
  vector_each (spent, &seconds)
    total += *spent;
  for (uint32_t i = 0; i < seconds.count; i++)
    fprintf(stderr, " %-24s %9.2f ms %4.0f%%\n", phases.names.items[i].bytes,
            1e3 * seconds.items[i], 100 * seconds.items[i] / total);
  fprintf(stderr, " %-24s %9.2f ms\n", "TOTAL", 1e3 * total);
}
