// Messages on standard error, and the ways a tool ends.
#include "common/base/message.h"

#include "common/base/temporary_files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *program_name = "baton";
int failure_status = 1;
_Atomic unsigned error_count;

// Keeps away from the arenas, since running out of memory is reported here too.
static void print_message(const char *kind, const char *format, va_list arguments) {
  char *message;
  if (vasprintf(&message, format, arguments) < 0)
    message = NULL;
  fprintf(stderr, "%s: %s%s\n", program_name, kind, message ? message : format);
  free(message);
}

#define PRINT_MESSAGE(kind, format)         \
  do {                                      \
    va_list arguments;                      \
    va_start(arguments, format);            \
    print_message(kind, format, arguments); \
    va_end(arguments);                      \
  } while (0)

void report(const char *format, ...) {
  PRINT_MESSAGE("", format);
}

void report_error(const char *format, ...) {
  PRINT_MESSAGE("", format);
  error_count++;
}

void fatal(const char *format, ...) {
  PRINT_MESSAGE("", format);
  exit_program(failure_status);
}

void internal_error(const char *format, ...) {
  PRINT_MESSAGE("internal error: ", format);
  exit_program(INTERNAL_ERROR_STATUS);
}

void stop_if_errors(void) {
  if (error_count)
    exit_program(failure_status);
}

void exit_program(int status) {
  remove_temporary_files();
  _exit(status);
}
