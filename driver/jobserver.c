// Permission to run more than one job at a time.
//
// make's jobserver is a pipe that holds a byte for each job that may still start.
#include "driver/jobserver.h"

#include "common/base/buffer.h"
#include "common/base/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_known;
static int jobserver = -1;
static unsigned idle_cores;
static Buffer taken; // The very bytes must go back.

// Opening the pipe anew gives a descriptor that can be non-blocking without make's being so.
static int open_jobserver(const char *setting) {
  Text value = {setting, strcspn(setting, " ")};
  const char *path = text_starts_with(value, TEXT("fifo:"))
                         ? text_to_string(text_after(value, strlen("fifo:")))
                         : format_string("/proc/self/fd/%ld", strtol(setting, NULL, 10));
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
    return -1;
  return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

// Under a make that shares no jobserver with us, only one job at a time keeps to the user's limit.
static void find_slots(void) {
  const char *option = "--jobserver-auth=", *flags = getenv("MAKEFLAGS"), *last = NULL;
  for (const char *at = flags; at && (at = strstr(at, option)); at++)
    last = at;
  if (last)
    jobserver = open_jobserver(last + strlen(option));
  else if (!flags)
    idle_cores = thread_count() - 1;
  is_known = true;
}

bool take_job_slot(void) {
  if (!is_known)
    find_slots();
  char slot = 0;
  if (jobserver >= 0 ? read(jobserver, &slot, 1) != 1 : taken.length >= idle_cores)
    return false;
  put_char(&taken, slot);
  return true;
}

void return_job_slot(void) {
  char slot = taken.bytes[--taken.length];
  if (jobserver >= 0)
    TEMP_FAILURE_RETRY(write(jobserver, &slot, 1));
}
