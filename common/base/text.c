// Copying and formatting text.
#include "common/base/text.h"

#include "common/base/arena.h"
#include "common/base/buffer.h"

char *text_to_string(Text text) {
  char *string = allocate(text.length + 1);
  write_short_text(string, text);
  return string;
}

char *format_string(const char *format, ...) {
  Buffer buffer = {0};
  va_list arguments;
  va_start(arguments, format);
  put_format_list(&buffer, format, arguments);
  va_end(arguments);
  put_char(&buffer, '\0');
  return buffer.bytes;
}
