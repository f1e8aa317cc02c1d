// Growing a buffer, and writing numbers without printf.
#include "common/base/buffer.h"

#include "common/base/pages.h"

#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra) {
  size_t capacity = block_size_for(buffer->length + MIN(extra, (size_t)PTRDIFF_MAX) + 1);
  buffer->bytes = block_grow(buffer->bytes, buffer->length, buffer->capacity, capacity);
  buffer->capacity = capacity;
}

void buffer_free(Buffer *buffer) {
  block_free(buffer->bytes, buffer->capacity);
  *buffer = (Buffer){0};
}

char *write_unsigned(char *to, uint64_t value) {
  char *end = to + 1;
  for (uint64_t power = 10; value >= power && end - to < 20; power *= 10)
    end++;
  for (char *digit = end; digit > to; value /= 10)
    *--digit = '0' + value % 10;
  return end;
}

char *write_signed(char *to, int64_t value) {
  *to = '-';
  return write_unsigned(to + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

char *write_hex(char *to, uint64_t value, unsigned least_digits) {
  unsigned digits = floor_log2(value | 1) / 4 + 1;
  char *end = to + MAX(digits, least_digits);
  for (char *digit = end; digit > to; value >>= 4)
    *--digit = "0123456789abcdef"[value & 15];
  return end;
}

void put_unsigned(Buffer *buffer, uint64_t value) {
  buffer_commit(buffer, write_unsigned(buffer_reserve(buffer, LONGEST_NUMBER), value));
}

void put_signed(Buffer *buffer, int64_t value) {
  buffer_commit(buffer, write_signed(buffer_reserve(buffer, LONGEST_NUMBER), value));
}

void put_hex(Buffer *buffer, uint64_t value, unsigned least_digits) {
  char *to = buffer_reserve(buffer, LONGEST_NUMBER + least_digits);
  buffer_commit(buffer, write_hex(to, value, least_digits));
}

void put_uleb128(Buffer *buffer, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    put_char(buffer, (char)(value | 0x80));
  put_char(buffer, (char)value);
}

void put_sleb128(Buffer *buffer, int64_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7)
    put_char(buffer, (char)(value | 0x80));
  put_char(buffer, (char)(value & 0x7f));
}

void put_format_list(Buffer *buffer, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  size_t length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  vsnprintf(buffer_reserve(buffer, length + 1), length + 1, format, arguments);
  buffer->length += length;
}

void put_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_format_list(buffer, format, arguments);
  va_end(arguments);
}
