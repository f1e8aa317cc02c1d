// Times commands beside each other:
//
//   measure TITLE NAME COMMAND... [-- NAME COMMAND...]...
//
// The first is ours. They take turns, so that a busy machine slows all alike, and each figure is a
// median. A status other than 0 is an error unless MAY_FAIL is set.
// Standard output goes to the file "measured.out". With IN_NEW_FOLDER set, each run starts in an
// empty folder of its own, which the caller removes.
#include "common/base/message.h"
#include "common/base/text.h"
#include "common/base/vector.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ROUNDS = 301 };
enum { WALL, CPU, MEMORY, FIGURE_COUNT };

typedef struct {
  const char *name;
  char **words;
  double samples[FIGURE_COUNT][MOST_ROUNDS];
} Command;

static double now(void) {
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  return 1e3 * (double)clock.tv_sec + (double)clock.tv_nsec / 1e6;
}

static double milliseconds(struct timeval time) {
  return 1e3 * (double)time.tv_sec + (double)time.tv_usec / 1e3;
}

static void run(Command *command, int round) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  unlink("measured.out");
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "measured.out", O_WRONLY | O_CREAT,
                                   0666);
  char folder[] = "run-XXXXXX";
  if (getenv("IN_NEW_FOLDER") && mkdtemp(folder))
    posix_spawn_file_actions_addchdir_np(&actions, folder);
  double start = now();
  pid_t child;
  int status;
  struct rusage usage;
  if (posix_spawnp(&child, command->words[0], &actions, NULL, command->words, environ) != 0 ||
      wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
      (status != 0 && !getenv("MAY_FAIL")))
    fatal("%s failed", command->words[0]);
  command->samples[WALL][round] = now() - start;
  command->samples[CPU][round] = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
  command->samples[MEMORY][round] = (double)usage.ru_maxrss / KIB;
  posix_spawn_file_actions_destroy(&actions);
}

static int compare_samples(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(Command *command, int figure, int rounds) {
  qsort(command->samples[figure], rounds, sizeof(double), compare_samples);
  return command->samples[figure][rounds / 2];
}

static void print_row(Command *command, Command *ours, int rounds) {
  static const char *const labels[] = {"ms", "ms CPU", "MB"};
  printf("  %-12s", command->name);
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    printf(" %9.2f %s", median(command, figure, rounds), labels[figure]);
    if (command == ours)
      printf("%10s", "");
    else
      printf(" (%6.2fx)", median(command, figure, rounds) / median(ours, figure, rounds));
  }
  putchar('\n');
}

// Slow commands get fewer rounds, but enough that one disturbed run is not the median.
static bool wants_another_round(int rounds, double elapsed) {
  return rounds < 3 || (rounds < 11 && elapsed < 10000) || (rounds < MOST_ROUNDS && elapsed < 1500);
}

int main(int argc, char **argv) {
  program_name = "measure";
  Vector(Command) commands = {0};
  for (int i = 2; i + 1 < argc; i++) {
    vector_push(&commands, (Command){argv[i], argv + i + 1});
    while (i < argc && !string_equal(argv[i], "--"))
      i++;
    argv[i] = NULL;
  }
  if (!commands.count)
    fatal("usage: measure TITLE NAME COMMAND... [-- NAME COMMAND...]...");
  int rounds = 0;
  for (double start = now(); wants_another_round(rounds, now() - start); rounds++)
    vector_each (command, &commands)
      run(command, rounds);
  puts(argv[1]);
  vector_each (command, &commands)
    print_row(command, commands.items, rounds);
  return 0;
}
