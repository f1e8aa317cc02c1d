// Makes a libFuzzer target of any tool: FUZZER LIBFUZZER-ARGUMENTS -- TOOL TOOL-ARGUMENTS.
//
// The tools keep global state and exit on errors, so each input is written to the file "input" and
// the tool's own `main` runs in a forked child, which hands its coverage back as it ends. The
// linker's --wrap gives this file the calls of `main` and `_exit`, and the place of the counters.
#include "common/base/message.h"
#include "common/base/text.h"

#include <errno.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  LAST_ORDINARY_STATUS = 3, // Above it are internal errors and the sanitizers' reports.
  MOST_CPU_SECONDS = 30,
};

typedef int InputRunner(const uint8_t *bytes, size_t size);
int run_libfuzzer(int *argc, char ***argv, InputRunner *run) __asm__("LLVMFuzzerRunDriver");

int fuzzer_main(int argc, char **argv) __asm__("__wrap_main");
int tool_main(int argc, char **argv) __asm__("__real_main");
_Noreturn void exit_with_coverage(int status) __asm__("__wrap__exit");
_Noreturn void exit_at_once(int status) __asm__("__real__exit");
void note_counters(char *start, char *end) __asm__("__wrap___sanitizer_cov_8bit_counters_init");
void register_counters(char *start, char *end) __asm__("__real___sanitizer_cov_8bit_counters_init");

// One byte for each edge of the tool's code.
static char *counters;
static size_t counter_count;

static char *shared_counters;
static int tool_argc;
static char **tool_argv;

void note_counters(char *start, char *end) {
  counters = start;
  counter_count = end - start;
  register_counters(start, end);
}

void exit_with_coverage(int status) {
  memcpy(shared_counters, counters, counter_count);
  exit_at_once(status);
}

static _Noreturn void run_tool(void) {
  // Only the parent saves a failing input.
  __sanitizer_set_death_callback(NULL);
  signal(SIGABRT, SIG_DFL);
  setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
  if (!freopen("/dev/null", "r", stdin) || !freopen("/dev/null", "w", stdout) ||
      !freopen("messages", "w", stderr))
    abort();
  setbuf(stderr, NULL);
  exit_program(tool_main(tool_argc, tool_argv));
}

static int run_input(const uint8_t *bytes, size_t size) {
  FILE *input = fopen("input", "w");
  if (!input || fwrite(bytes, 1, size, input) != size || fclose(input) != 0)
    fatal("cannot write the input: %m");

  pid_t child = fork();
  if (child < 0)
    fatal("cannot fork: %m");
  if (child == 0)
    run_tool();

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (!WIFEXITED(status) || WEXITSTATUS(status) > LAST_ORDINARY_STATUS) {
    report("the tool ended with wait status %#x", status);
    abort();
  }
  memcpy(counters, shared_counters, counter_count);
  return 0;
}

int fuzzer_main(int argc, char **argv) {
  shared_counters =
      mmap(NULL, counter_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared_counters == MAP_FAILED)
    abort();

  int fuzzer_argc = 1;
  while (fuzzer_argc < argc && !string_equal(argv[fuzzer_argc], "--"))
    fuzzer_argc++;
  tool_argc = argc - fuzzer_argc - 1;
  tool_argv = argv + fuzzer_argc + 1;
  if (tool_argc < 1)
    fatal("usage: %s LIBFUZZER-ARGUMENTS -- TOOL TOOL-ARGUMENTS", argv[0]);
  return run_libfuzzer(&fuzzer_argc, &argv, run_input);
}
