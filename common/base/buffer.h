// Buffer: bytes that grow at the end, with quick ways to append text and numbers.
#pragma once

#include "common/base/text.h"

#include <stdarg.h>

// Starts as `{0}`.
typedef struct {
  char *bytes;
  size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);

// Makes room for `extra` bytes and returns where they go. Follow it with buffer_commit.
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
  if (UNLIKELY(extra >= buffer->capacity - buffer->length))
    buffer_grow(buffer, extra);
  return buffer->bytes + buffer->length;
}

static inline void buffer_commit(Buffer *buffer, const char *end) {
  buffer->length = end - buffer->bytes;
}

// Appends `count` bytes for the caller to fill.
static inline char *buffer_extend(Buffer *buffer, size_t count) {
  char *start = buffer_reserve(buffer, count);
  buffer->length += count;
  return start;
}

static inline Text buffer_text(const Buffer *buffer) {
  return (Text){buffer->bytes, buffer->length};
}

static inline void put_char(Buffer *buffer, char character) {
  *buffer_extend(buffer, 1) = character;
}

static inline void put_bytes(Buffer *buffer, const void *bytes, size_t count) {
  if (count)
    memcpy(buffer_extend(buffer, count), bytes, count);
}

static inline void put_text(Buffer *buffer, Text text) {
  put_bytes(buffer, text.bytes, text.length);
}

static inline void put_short_text(Buffer *buffer, Text text) {
  write_short_text(buffer_extend(buffer, text.length), text);
}

static inline void put_string(Buffer *buffer, const char *string) {
  put_text(buffer, text_of(string));
}

static inline void put_repeated(Buffer *buffer, char character, size_t count) {
  memset(buffer_extend(buffer, count), character, count);
}

// The write_ forms go into room that the caller reserved, and return the new end.
enum { LONGEST_NUMBER = 24 };
char *write_unsigned(char *to, uint64_t value);
char *write_signed(char *to, int64_t value);
char *write_hex(char *to, uint64_t value, unsigned least_digits); // Lower case, with no "0x".

// The same with no leading zeros and no loop. It may scribble on the 8 bytes after the number.
static inline char *write_hex_loosely(char *to, uint64_t value) {
  if (UNLIKELY(value >> 32))
    return write_hex(to, value, 1);
  const uint64_t ones = 0x0101010101010101;
  unsigned digits = floor_log2(value | 1) / 4 + 1;
  value = (value | value << 16) & 0x0000ffff0000ffff; // Spreads the digits, one to a byte.
  value = (value | value << 8) & 0x00ff00ff00ff00ff;
  value = (value | value << 4) & 15 * ones;
  value += '0' * ones + ((value + 6 * ones) >> 4 & ones) * ('a' - '0' - 10);
  store64(to, __builtin_bswap64(value) >> (8 - digits) * 8);
  return to + digits;
}

void put_unsigned(Buffer *buffer, uint64_t value);
void put_signed(Buffer *buffer, int64_t value);
void put_hex(Buffer *buffer, uint64_t value, unsigned least_digits);
void put_uleb128(Buffer *buffer, uint64_t value);
void put_sleb128(Buffer *buffer, int64_t value);

// For cold paths only.
void put_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void put_format_list(Buffer *buffer, const char *format, va_list arguments);
