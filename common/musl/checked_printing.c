// Debian builds libiberty with _FORTIFY_SOURCE, so its demangler calls these three, which musl
// lacks. `room` is the size of the array, as far as the compiler knew it.
#include "common/base/core.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

int checked_sprintf(char *to, int level, size_t room, const char *format,
                    ...) __asm__("__sprintf_chk");
int checked_snprintf(char *to, size_t size, int level, size_t room, const char *format,
                     ...) __asm__("__snprintf_chk");
int checked_fprintf(FILE *file, int level, const char *format, ...) __asm__("__fprintf_chk");

#define RETURN_PRINTED(print, ...)                    \
  (void)level;                                        \
  va_list arguments;                                  \
  va_start(arguments, format);                        \
  int length = print(__VA_ARGS__, format, arguments); \
  va_end(arguments);                                  \
  return length

int checked_sprintf(char *to, int level, size_t room, const char *format, ...) {
  RETURN_PRINTED(vsnprintf, to, MIN(room, INT_MAX));
}

int checked_snprintf(char *to, size_t size, int level, size_t room, const char *format, ...) {
  RETURN_PRINTED(vsnprintf, to, MIN(size, room));
}

int checked_fprintf(FILE *file, int level, const char *format, ...) {
  RETURN_PRINTED(vfprintf, file);
}
