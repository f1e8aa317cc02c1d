// Reading whole files, pipes and standard input.
#include "common/base/input.h"

#include "common/base/buffer.h"
#include "common/base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Copying a smaller file onto a huge page is cheaper than mapping it and taking its faults.
enum { SMALLEST_MAPPED_FILE = 64 * KIB };

static bool read_stream(int descriptor, Text *contents) {
  Buffer buffer = {0};
  for (;;) {
    char *to = buffer_reserve(&buffer, 64 * KIB);
    ssize_t count = read(descriptor, to, MIN(buffer.capacity - buffer.length, (size_t)MIB));
    if (count == 0)
      break;
    if (count < 0 && errno != EINTR)
      return false;
    buffer.length += MAX(count, 0);
    if (buffer.length > LONGEST_STREAM) {
      errno = EFBIG;
      return false;
    }
  }
  *contents = buffer_text(&buffer);
  memset(buffer.bytes + buffer.length, 0, INPUT_PADDING);
  return true;
}

// `padding` is how far past the end the caller may read.
static bool read_regular_file(int descriptor, size_t size, size_t padding, BinaryFile *file) {
  size_t room = size + INPUT_PADDING + ARENA_GUARD;
  char *bytes = file->arena ? arena_allocate(file->arena, room) : pages_allocate(room);
  ASAN_POISON_MEMORY_REGION(bytes + size + padding, INPUT_PADDING - padding + ARENA_GUARD);
  size_t length = 0;
  while (length < size) {
    ssize_t count = read(descriptor, bytes + length, size - length);
    if (count == 0)
      break;
    if (count < 0 && errno != EINTR)
      return false;
    length += MAX(count, 0);
  }
  file->contents = (Text){bytes, length};
  return true;
}

// The file is mapped over a longer stretch of zeros, which supplies the padding.
static bool map_padded(int descriptor, size_t size, Text *contents) {
  char *bytes =
      mmap(NULL, size + INPUT_PADDING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *contents = (Text){bytes, size};
  // Populating a writable mapping would copy every page.
  return bytes != MAP_FAILED &&
         mmap(bytes, size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, descriptor, 0) ==
             bytes &&
         mprotect(bytes, size, PROT_READ | PROT_WRITE) == 0 && lseek(descriptor, 0, SEEK_END) >= 0;
}

typedef enum { LOAD_COPY, LOAD_TEXT, LOAD_BINARY } Loading;

static bool load_descriptor(int descriptor, Loading loading, BinaryFile *file) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return false;
  if (!S_ISREG(status.st_mode) || status.st_size == 0) // Files in /proc claim to be empty.
    return read_stream(descriptor, &file->contents);
  if (loading == LOAD_TEXT && status.st_size >= MIB && lseek(descriptor, 0, SEEK_CUR) == 0)
    return map_padded(descriptor, status.st_size, &file->contents);
  if (loading != LOAD_BINARY || status.st_size < SMALLEST_MAPPED_FILE)
    return read_regular_file(descriptor, status.st_size, loading == LOAD_BINARY ? 0 : INPUT_PADDING,
                             file);
  void *mapping = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  file->contents = (Text){mapping, status.st_size};
  return file->is_mapped = mapping != MAP_FAILED;
}

static bool load_file(const char *path, Loading loading, BinaryFile *file) {
  if (string_equal(path, "-"))
    return load_descriptor(STDIN_FILENO, loading == LOAD_TEXT ? LOAD_TEXT : LOAD_COPY, file);
  int descriptor = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC); // musl's open adds an fcntl.
  if (descriptor < 0)
    return false;
  bool loaded = load_descriptor(descriptor, loading, file);
  int saved_errno = errno;
  file->descriptor = descriptor;
  if (!has_descriptor(file))
    close(descriptor);
  errno = saved_errno;
  return loaded;
}

static bool load_for_good(const char *path, Loading loading, Text *contents) {
  BinaryFile file = {0};
  bool is_loaded = load_file(path, loading, &file);
  *contents = file.contents;
  return is_loaded;
}

bool read_descriptor(int descriptor, Text *contents) {
  BinaryFile file = {0};
  bool is_loaded = load_descriptor(descriptor, LOAD_COPY, &file);
  *contents = file.contents;
  return is_loaded;
}

bool read_file(const char *path, Text *contents) {
  return load_for_good(path, LOAD_COPY, contents);
}

bool map_file(const char *path, Text *contents) {
  return load_for_good(path, LOAD_BINARY, contents);
}

bool map_text_file(const char *path, Text *contents) {
  return load_for_good(path, LOAD_TEXT, contents);
}

bool open_binary_file(BinaryFile *file, const char *path) {
  if (file->is_mapped)
    munmap((void *)file->contents.bytes, file->contents.length);
  if (has_descriptor(file))
    close(file->descriptor);
  if (file->arena)
    arena_reset(file->arena);
  *file = (BinaryFile){file->arena, file->keeps_descriptor};
  return load_file(path, LOAD_BINARY, file);
}

void release_part(BinaryFile *file, Text part) {
  enum { STEP = 256 * KIB };
  size_t end = (uintptr_t)part.bytes + part.length - (uintptr_t)file->contents.bytes;
  if (!file->is_mapped || end > file->contents.length)
    return;
  end = end == file->contents.length ? end : end & -STEP;
  size_t start = end < file->released ? 0 : file->released; // It may be a second pass.
  if (start < end)
    madvise((char *)file->contents.bytes + start, end - start, MADV_DONTNEED);
  file->released = end & -STEP;
}

// Without a byte-order mark, it shows in the zero beside each ASCII character.
static bool is_utf16(Text text) {
  if (text_starts_with(text, TEXT("\xff\xfe")) || text_starts_with(text, TEXT("\xfe\xff")))
    return true;
  const char *bytes = text.bytes;
  return text.length >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
         !bytes[1] == !bytes[3];
}

const char *accept_source_text(Text *text) {
  if (is_utf16(*text))
    return "the file is encoded as UTF-16; save it as UTF-8";
  if (text_starts_with(*text, TEXT("\xef\xbb\xbf")))
    *text = text_after(*text, 3);
  return NULL;
}
