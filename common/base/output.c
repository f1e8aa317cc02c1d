// Output files that appear whole or not at all.
#include "common/base/output.h"

#include "common/base/message.h"
#include "common/base/paths.h"
#include "common/base/temporary_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// Standard output may be a file that the user never chose, as cc's temporary ones are.
static const char *name_for_messages(const char *path) {
  if (!string_equal(path, "-"))
    return path;
  const char *file = realpath("/dev/stdout", NULL);
  return file && is_ordinary_file(file) ? file : "standard output";
}

static _Noreturn void fail(const Output *output, const char *action) {
  const char *cause = strerror(errno);
  fatal("cannot %s %s: %s", action, name_for_messages(output->path), cause);
}

// It holds the process's number, so that a parent can tell whose file it was.
static const char *temporary_prefix_beside(const char *path, pid_t process) {
  Buffer prefix = {0};
  put_text(&prefix, text_between(path, base_name(path)));
  put_string(&prefix, ".baton-");
  put_unsigned(&prefix, process);
  put_bytes(&prefix, "-", sizeof "-");
  return prefix.bytes;
}

void remove_unfinished_output(const char *path, pid_t process) {
  const char *prefix = temporary_prefix_beside(path, process), *start = base_name(prefix);
  DIR *folder = opendir(format_string("%.*s.", (int)(start - prefix), prefix));
  if (!folder)
    return;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (string_starts_with(entry->d_name, start))
      unlinkat(dirfd(folder), entry->d_name, 0);
  closedir(folder);
}

static unsigned mode_for(OutputKind kind) {
  return kind == OUTPUT_EXECUTABLE ? 0777 : 0666;
}

Output output_open_anew(const char *path, OutputKind kind) {
  Output output = {.path = path, .kind = kind};
  output.descriptor = create_temporary_file(temporary_prefix_beside(path, getpid()), "",
                                            mode_for(kind), &output.temporary_path);
  if (output.descriptor < 0)
    fail(&output, "open output file");
  return output;
}

bool output_create(Output *output, const char *path) {
  int descriptor =
      openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_for(OUTPUT_DATA));
  if (descriptor < 0)
    return false;
  note_temporary_file(path);
  *output = (Output){.path = path, .temporary_path = path, .descriptor = descriptor};
  return true;
}

// The file that a link leads to is removed unless it gets closed. But that behind /dev/stdout and
// its like is the caller's.
static Output open_in_place(const char *path, OutputKind kind) {
  Output output = {.path = path, .kind = kind};
  output.descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode_for(kind));
  if (output.descriptor < 0)
    fail(&output, "open output file");
  bool names_descriptor = string_starts_with(path, "/dev/") || string_starts_with(path, "/proc/");
  const char *target = !names_descriptor && is_ordinary_file(path) ? realpath(path, NULL) : NULL;
  if (target)
    note_temporary_file(output.path = output.temporary_path = target);
  return output;
}

Output output_open(const char *path, OutputKind kind) {
  Output output = {.path = path, .descriptor = STDOUT_FILENO, .kind = kind};
  if (string_equal(path, "-"))
    return output;

  struct stat old;
  bool exists = lstat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return open_in_place(path, kind);
  output = output_open_anew(path, kind);
  if (exists && kind == OUTPUT_PRECIOUS && fchmod(output.descriptor, old.st_mode & 07777) != 0)
    fail(&output, "keep the permissions of");
  return output;
}

enum { READ_WITHOUT_WAITING = 8 }; // RWF_NOWAIT. musl has neither it nor preadv2.

// The kernel grants a write lease only if no one else has the file open, mapped or running. A read
// that must not wait fails if the pages are not cached.
static bool is_ours_alone(int descriptor) {
  struct stat status;
  char byte;
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
         status.st_uid == geteuid() &&
         syscall(SYS_preadv2, descriptor, &(struct iovec){&byte, 1}, 1L, status.st_size / 2, 0L,
                 READ_WITHOUT_WAITING) == 1 &&
         fcntl(descriptor, F_SETSIG, SIGURG) == 0 && // Unlike SIGIO, it is ignored.
         fcntl(descriptor, F_SETLEASE, F_WRLCK) == 0 && fcntl(descriptor, F_SETLEASE, F_UNLCK) == 0;
}

bool output_recycle(Output *output, const char *path, OutputKind kind) {
  int old = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (old < 0)
    return false;
  if (!is_ours_alone(old)) {
    close(old);
    return false;
  }
  *output = output_open(path, kind);
  struct stat fresh; // It has the permissions that a new file gets.
  if (fstat(output->descriptor, &fresh) != 0 || fchmod(old, fresh.st_mode & 07777) != 0 ||
      unlink(output->temporary_path) != 0 || rename(path, output->temporary_path) != 0)
    fail(output, "replace");
  close(output->descriptor);
  output->descriptor = old;
  return true;
}

void output_truncate(const Output *output, uint64_t size) {
  if (ftruncate(output->descriptor, size) != 0)
    fail(output, "write");
}

static void write_all(const Output *output, const char *bytes, size_t count) {
  while (count) {
    ssize_t written = write(output->descriptor, bytes, count);
    if (written < 0 && errno == EPIPE) // The reader has seen enough, which needs no message.
      exit_program(failure_status);
    if (written < 0 && errno != EINTR)
      fail(output, "write");
    bytes += MAX(written, 0);
    count -= MAX(written, 0);
  }
}

void output_flush(Output *output) {
  write_all(output, output->buffer.bytes, output->buffer.length);
  output->buffer.length = 0;
}

void output_flush_blocks(Output *output, size_t block_size) {
  Buffer *buffer = &output->buffer;
  size_t whole = buffer->length & -block_size;
  if (!whole)
    return;
  write_all(output, buffer->bytes, whole);
  buffer->length -= whole;
  memmove(buffer->bytes, buffer->bytes + whole, buffer->length);
}

void output_write(Output *output, const void *bytes, size_t count) {
  output_flush(output);
  write_all(output, bytes, count);
}

void output_write_at(const Output *output, uint64_t offset, const void *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    ssize_t written =
        pwrite(output->descriptor, (const char *)bytes + done, count - done, offset + done);
    if (written < 0 && errno != EINTR)
      fail(output, "write");
    done += MAX(written, 0);
  }
}

static void give_final_name(const Output *output) {
  // Renaming over a file makes ext4 start writing the new one to disk, which doubles the cost.
  if (output->kind != OUTPUT_PRECIOUS)
    unlink(output->path);
  if (rename(output->temporary_path, output->path) != 0)
    fail(output, "write");
}

void output_close(Output *output) {
  output_flush(output);
  buffer_free(&output->buffer);
  if (output->descriptor != STDOUT_FILENO && close(output->descriptor) != 0)
    fail(output, "write");
  if (!output->temporary_path)
    return;
  if (output->temporary_path != output->path)
    give_final_name(output);
  forget_temporary_file(output->temporary_path);
}

void print_and_exit(const char *text) {
  Output output = output_open("-", OUTPUT_DATA);
  output_write(&output, text, strlen(text));
  exit_program(0);
}

void remove_stale_output(const char *path) {
  struct stat status;
  if (!string_equal(path, "-") && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
    unlink(path);
}
