// Reading a pipe by whole lines, into memory that grows in place.
#include "common/base/stream.h"

#include "common/base/message.h"
#include "common/base/pages.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_READ = 256 * KIB, GROWTH = 8 * MIB };

static struct {
  bool is_open;
  char *bytes;
  size_t shown, received, capacity;
  char covered[INPUT_PADDING]; // What the zeros after the text stand in place of.
} stream;

static void cover(void) {
  memcpy(stream.covered, stream.bytes + stream.shown, INPUT_PADDING);
  memset(stream.bytes + stream.shown, 0, INPUT_PADDING);
}

static void uncover(void) {
  memcpy(stream.bytes + stream.shown, stream.covered, INPUT_PADDING);
}

static Text receive(void) {
  if (stream.received + LARGEST_READ + INPUT_PADDING > stream.capacity) {
    grow_in_place(stream.bytes, stream.capacity, stream.capacity + GROWTH);
    stream.capacity += GROWTH;
  }
  char *end = stream.bytes + stream.received;
  ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, end, LARGEST_READ));
  if (count < 0 || (stream.received += count) > LONGEST_STREAM)
    fatal("fatal error: standard input: %s", strerror(count < 0 ? errno : EFBIG));
  stream.is_open = count > 0;
  return (Text){end, count};
}

bool read_more(Text *text) {
  if (!stream.is_open && stream.shown == stream.received)
    return false;
  uncover();
  const char *newline = NULL;
  while (stream.is_open && !newline) {
    Text news = receive();
    newline = memrchr(news.bytes, '\n', news.length);
  }
  size_t added = (newline ? (size_t)(newline + 1 - stream.bytes) : stream.received) - stream.shown;
  stream.shown += added;
  text->length += added;
  cover();
  return added;
}

void wait_for_writer(void) {
  if (!stream.is_open)
    return;
  uncover();
  while (stream.is_open)
    receive();
  cover();
}

void read_rest(Text *text) {
  wait_for_writer();
  read_more(text);
}

bool open_stream(const char *path, Text *text) {
  struct stat status;
  if (stream.bytes || !string_equal(path, "-") || fstat(STDIN_FILENO, &status) != 0 ||
      !S_ISFIFO(status.st_mode))
    return map_text_file(path, text);
  stream.is_open = true;
  stream.bytes = map_with_room_to_grow(stream.capacity = GROWTH);
  *text = (Text){stream.bytes, 0};
  read_more(text);
  return true;
}
