// Errors and warnings about the source, in GNU's form.
#include "as/diagnostics.h"

#include "as/options.h"
#include "as/scan.h"
#include "common/base/look_alikes.h"
#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/stream.h"

#include <stdio.h>

jmp_buf statement_recovery;
static unsigned warning_count;

// A short file can repeat one fault for ever.
enum { MOST_MESSAGES = 100000, MOST_INVOCATIONS_SHOWN = 10 };

static void put_position(Buffer *message, SourceLine where) {
  put_format(message, "%s:", source_file_name(where.file));
  if (where.line)
    put_format(message, "%u:", where.line);
}

static void put_look_alike(Buffer *message) {
  const char *cause = find_look_alike_in_line(statement_start);
  if (cause)
    put_format(message, " (this line has %s)", cause);
}

static void put_invocations(Buffer *message) {
  SourceLine where;
  for (unsigned level = 0; level < MOST_INVOCATIONS_SHOWN && macro_invocation(level, &where);
       level++) {
    put_position(message, where);
    put_format(message, "%*sInfo: macro invoked from here\n", (int)level + 2, "");
  }
}

static _Noreturn void fail(void) {
  remove_stale_output(options.output);
  exit_program(1);
}

// A null `where` means the statement being read.
static void print_message(const SourceLine *where, const char *kind, const char *format,
                          va_list arguments) {
  static unsigned printed;
  wait_for_writer();
  Buffer message = {0};
  SourceLine position = where ? *where : source_line;
  if (!printed++) {
    put_position(&message, (SourceLine){.file = position.file});
    put_string(&message, " Assembler messages:\n");
  }
  put_position(&message, position);
  put_format(&message, " %s: ", kind);
  put_format_list(&message, format, arguments);
  if (!where)
    put_look_alike(&message);
  put_char(&message, '\n');
  if (!where)
    put_invocations(&message);
  fwrite(message.bytes, 1, message.length, stderr);
  buffer_free(&message);
  statement_is_repeatable = false;
  if (printed == MOST_MESSAGES) {
    report("stopping after %d messages", MOST_MESSAGES);
    fail();
  }
}

#define PRINT_MESSAGE(where, kind)                 \
  do {                                             \
    va_list arguments;                             \
    va_start(arguments, format);                   \
    print_message(where, kind, format, arguments); \
    va_end(arguments);                             \
  } while (0)

void reject(const char *format, ...) {
  PRINT_MESSAGE(NULL, "Error");
  error_count++;
  _longjmp(statement_recovery, 1);
}

void give_up(const char *format, ...) {
  PRINT_MESSAGE(NULL, "Fatal error");
  fail();
}

void error(const char *format, ...) {
  PRINT_MESSAGE(NULL, "Error");
  error_count++;
}

void error_at(SourceLine where, const char *format, ...) {
  PRINT_MESSAGE(&where, "Error");
  error_count++;
}

void warning(const char *format, ...) {
  if (options.hides_warnings)
    return;
  PRINT_MESSAGE(NULL, "Warning");
  warning_count++;
}

void warning_at(SourceLine where, const char *format, ...) {
  if (options.hides_warnings)
    return;
  PRINT_MESSAGE(&where, "Warning");
  warning_count++;
}

const char *did_you_mean(const Suggestion *suggestion) {
  Text best = suggestion->best;
  return best.length ? format_string("; did you mean `%.*s'?", TEXT_ARGUMENTS(best)) : "";
}

void stop_if_source_errors(void) {
  if (options.warnings_are_fatal && warning_count)
    error_at((SourceLine){0}, "%u warning%s, treating warnings as errors", warning_count,
             warning_count == 1 ? "" : "s");
  if (error_count)
    fail();
}
