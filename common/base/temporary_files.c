// The list of temporary files, and the signal handlers that remove them.
#include "common/base/temporary_files.h"

#include "common/base/arena.h"
#include "common/base/buffer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/random.h>
#include <unistd.h>

// A list that only grows at its head, so that a signal handler can walk it at any moment.
typedef struct TemporaryFile {
  struct TemporaryFile *next;
  const char *_Atomic path; // Null once the file has its final name.
} TemporaryFile;

static TemporaryFile *_Atomic temporary_files;

void remove_temporary_files(void) {
  for (TemporaryFile *file = temporary_files; file; file = file->next) {
    const char *path = file->path;
    if (path)
      unlink(path);
  }
}

void forget_temporary_file(const char *path) {
  TemporaryFile *file = temporary_files;
  while (file->path != path)
    file = file->next;
  file->path = NULL;
}

// With SA_RESETHAND, a second signal could arrive before the first was blocked, and kill at once.
void clean_up_and_die(int signal_number) {
  remove_temporary_files();
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

// A signal that is ignored, as under nohup, or that the tool handles itself, is left alone.
static void catch_fatal_signals(void) {
  static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM, SIGALRM, SIGUSR1,
                                      SIGUSR2, SIGXCPU, SIGXFSZ, SIGSEGV, SIGBUS,  SIGABRT};
  struct sigaction action = {.sa_handler = clean_up_and_die};
  for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
    struct sigaction old;
    sigaction(fatal_signals[i], &action, &old);
    if (old.sa_handler != SIG_DFL)
      sigaction(fatal_signals[i], &old, NULL);
  }
}

void note_temporary_file(const char *path) {
  TemporaryFile *file = NEW(TemporaryFile);
  file->path = path;
  while (!atomic_compare_exchange_weak(&temporary_files, &file->next, file))
    continue;
  if (!file->next)
    catch_fatal_signals();
}

int create_temporary_file(const char *prefix, const char *suffix, unsigned mode,
                          const char **path) {
  uint64_t random;
  if (getrandom(&random, sizeof random, 0) < 0)
    return -1;
  Buffer name = {0};
  put_string(&name, prefix);
  put_hex(&name, random, 16);
  put_bytes(&name, suffix, strlen(suffix) + 1);
  *path = name.bytes;

  note_temporary_file(*path);
  int descriptor = open(*path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0)
    forget_temporary_file(*path);
  return descriptor;
}
