// Output files that appear whole or not at all.
//
// Bytes go to a temporary file beside the target, which takes the target's name when it is closed.
// Standard output ("-"), a device, a FIFO or a symbolic link is written in place. Any failure is
// fatal, and a fatal error or signal removes the temporary file, or the link's unfinished target.
#pragma once

#include "common/base/buffer.h"

#include <sys/types.h>

typedef enum {
  OUTPUT_DATA,
  OUTPUT_EXECUTABLE,
  // The old file is the user's data: one atomic rename replaces it, and its permissions are kept.
  OUTPUT_PRECIOUS,
} OutputKind;

typedef struct {
  Buffer buffer; // Append here.
  const char *path;
  const char *temporary_path; // Null when writing in place.
  int descriptor;
  OutputKind kind;
} Output;

Output output_open(const char *path, OutputKind kind);

// For a file that someone else named, as an archive names its members: whatever is at `path` is
// replaced, never written through, and "-" is a name like any other.
Output output_open_anew(const char *path, OutputKind kind);

// For many small files, where renaming would double the cost. If nothing is at `path`, the file has
// that name from the start, and is removed unless it gets closed. Any thread may call it.
bool output_create(Output *output, const char *path);

void output_flush(Output *output);
void output_close(Output *output);

// Writes only whole blocks, of a power of two. The kernel can then cache the file in pieces as
// large.
void output_flush_blocks(Output *output, size_t block_size);

// Writes the buffer and then `bytes`, without copying them.
void output_write(Output *output, const void *bytes, size_t count);

// For an output with a temporary file, which threads may fill in any order.
void output_write_at(const Output *output, uint64_t offset, const void *bytes, size_t count);

// Writing over a large file's cached pages is much cheaper than freeing them and getting new ones.
// So this makes the old file at `path` the temporary one, if nothing else has it open or linked.
// Its old bytes stay until they are written over or cut off.
bool output_recycle(Output *output, const char *path, OutputKind kind);
void output_truncate(const Output *output, uint64_t size);

// Call this between records: a buffer that is reused stays in cache, and faults in no new pages.
static inline void output_flush_if_large(Output *output) {
  if (output->buffer.length >= 120 * KIB)
    output_flush(output);
}

// Prints `text` on standard output and exits with success, as --help and --version do.
_Noreturn void print_and_exit(const char *text);

// Removes what an earlier run left at `path`, if it is an ordinary file.
void remove_stale_output(const char *path);

// Removes the temporary file of a process that was killed while it wrote `path`.
void remove_unfinished_output(const char *path, pid_t process);
