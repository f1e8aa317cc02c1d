// Starting a stage's program, and judging how it ended.
#include "driver/process.h"

#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 127 };

char **command_words(const StringVector *program, const Step *step) {
  StringVector words = {0};
  push_all(&words, program);
  push_all(&words, &step->options);
  if (step->stage != STAGE_LD)
    vector_push(&words, step->input ?: "-");
  vector_push(&words, "-o");
  vector_push(&words, step->output ?: "-");
  vector_push(&words, NULL);
  return (char **)words.items;
}

void put_command(Buffer *buffer, char **words) {
  static const char harmless[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  for (char **word = words; *word; word++) {
    put_string(buffer, word > words ? " " : "");
    bool needs_quotes = !**word || (*word)[strspn(*word, harmless)];
    put_string(buffer, needs_quotes ? "'" : "");
    for (const char *cursor = *word; *cursor; cursor++)
      put_text(buffer, *cursor == '\'' ? TEXT("'\\''") : (Text){cursor, 1});
    put_string(buffer, needs_quotes ? "'" : "");
  }
}

void prepare_for_processes(void) {
  signal(SIGCHLD, SIG_DFL); // Were it ignored, the stages' statuses would be lost.
  // A file between two stages must not take the place of a standard stream that is closed.
  int descriptor;
  do
    descriptor = open("/dev/null", O_RDONLY);
  while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  close(descriptor);
}

static const char *why_not_executed(const char *program, int error) {
  if (error == ENOEXEC)
    return "it is not a program, and has no #! line to make it a script";
  if (error == ENOENT && strchr(program, '/') && is_ordinary_file(program))
    return "its interpreter is missing, or its #! line ends in a carriage return";
  return strerror(error);
}

// posix_spawn would also map a stack and query every signal's action, some 130 calls in all. Our
// handlers only remove the temporary files, which is right in either process.
pid_t start_process(char **words, Streams streams) {
  volatile int error = 0;
  pid_t process = vfork();
  if (process == 0) {
    const int descriptors[] = {streams.input, streams.output, streams.errors};
    for (int standard = 0; standard < 3; standard++)
      if (descriptors[standard] != INHERITED)
        dup2(descriptors[standard], standard);
    // Without cc, nothing would stop a stage from taking a cut-off input for a whole one.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    (strchr(words[0], '/') ? execv : execvp)(words[0], words); // glibc's execvp may call a shell.
    error = errno;
    _exit(CANNOT_EXECUTE);
  }
  if (process > 0 && !error)
    return process;
  report_error("fatal error: cannot execute '%s': %s", words[0],
               why_not_executed(words[0], error ?: errno));
  if (process > 0)
    wait_for_process(process, NULL);
  return -1;
}

int create_nameless_file(void) {
  int descriptor = memfd_create("cc", MFD_CLOEXEC);
  if (descriptor < 0)
    fatal("fatal error: cannot create a temporary file: %s", strerror(errno));
  return descriptor;
}

pid_t wait_for_process(pid_t process, int *status) {
  pid_t ended = TEMP_FAILURE_RETRY(waitpid(process, status, 0));
  if (ended < 0)
    fatal("fatal error: cannot wait for a stage: %s", strerror(errno));
  return ended;
}

bool judge_step(const Step *step, pid_t process, int status) {
  if (status == 0)
    return true;
  const char *name = stage_names[step->stage];
  error_count++;
  if (WIFEXITED(status) && step->stage == STAGE_LD)
    report("error: ld returned %d exit status", WEXITSTATUS(status));
  if (WIFEXITED(status) && WEXITSTATUS(status) == INTERNAL_ERROR_STATUS)
    failure_status = INTERNAL_ERROR_STATUS;
  if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGPIPE)
    return false;

  int signal = WTERMSIG(status);
  bool is_crash = signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
                  signal == SIGABRT;
  report("%s: %s signal terminated program %s", is_crash ? "internal error" : "fatal error",
         strsignal(signal), name);
  if (is_crash)
    failure_status = INTERNAL_ERROR_STATUS;
  if (step->output) {
    remove_stale_output(step->output);
    remove_unfinished_output(step->output, process);
  }
  return false;
}

static double milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

Outcome run_timed(const StringVector *program, const Step *step, int errors) {
  char **words = command_words(program, step);
  double start = milliseconds_now();
  pid_t process = start_process(words, (Streams){INHERITED, INHERITED, errors});
  Outcome outcome = {process, W_EXITCODE(CANNOT_EXECUTE, 0)};
  if (process > 0)
    wait_for_process(process, &outcome.status);
  outcome.milliseconds = milliseconds_now() - start;
  return outcome;
}

void write_to_standard_error(Text text) {
  if (text.length)
    fwrite(text.bytes, 1, text.length, stderr);
}
