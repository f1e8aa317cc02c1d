// Decides whether a message is wanted at its place in the source, and has it printed.
#include "cc1/diagnostics.h"

#include "common/base/message.h"
#include "common/base/vector.h"
#include "common/c/diagnostic.h"

#include <pthread.h>

// The settings that held up to each `#pragma GCC diagnostic`.
typedef struct {
  Position end;
  const WarningSettings *settings;
} Era;

static Vector(Era) eras;
static bool enabled_by_pragma[WARNING_COUNT];
static _Thread_local Text diagnosed_function;

void set_diagnosed_function(Text name) {
  diagnosed_function = name;
}

bool apply_diagnostic_pragma(Position position, Text action, Text option) {
  vector_push(&eras, (Era){position, warning_settings});
  for (Warning warning = 0; warning < WARNING_COUNT; warning++)
    enabled_by_pragma[warning] |= is_warning_enabled(warning);
  return apply_warning_pragma(action, option);
}

static const WarningSettings *settings_at(Position position) {
  uint32_t low = 0, high = eras.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (eras.items[middle].end < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low < eras.count ? eras.items[low].settings : warning_settings;
}

bool may_warn(Warning warning) {
  return is_warning_enabled(warning) || enabled_by_pragma[warning];
}

// ---- Printing ----

static Place place_of(Location location) {
  return (Place){location.file, location.line, location.column};
}

// Says which function the message is about, if the last message was about another.
static const char *heading(void) {
  static Text last;
  if (text_equal(last, diagnosed_function))
    return NULL;
  last = diagnosed_function;
  return last.length ? format_string("In function '%.*s'", TEXT_ARGUMENTS(last)) : "At top level";
}

static void print(Severity severity, Warning warning, Position position, const char *format,
                  va_list arguments) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static Vector(Place) includes;
  Buffer message = {0};
  put_format_list(&message, format, arguments);
  put_char(&message, '\0');
  pthread_mutex_lock(&lock);
  Location location = locate(position);
  Diagnostic diagnostic = {severity, warning, place_of(location), .message = message.bytes};
  if (severity != SEVERITY_NOTE)
    diagnostic.heading = heading();
  if (position)
    diagnostic.line = preprocessed_line(position);
  for (includes.count = 0; location.stretch->included_at;) {
    location = locate(location.stretch->included_at);
    vector_push(&includes, place_of(location));
  }
  diagnostic.includes = includes.items;
  diagnostic.include_count = includes.count;
  print_diagnostic(&diagnostic);
  pthread_mutex_unlock(&lock);
  buffer_free(&message);
}

#define PRINT(severity, warning)                           \
  do {                                                     \
    va_list arguments;                                     \
    va_start(arguments, format);                           \
    print(severity, warning, position, format, arguments); \
    va_end(arguments);                                     \
  } while (0)

void error_at(Position position, const char *format, ...) {
  PRINT(SEVERITY_ERROR, WARN_ALWAYS);
}

void fatal_at(Position position, const char *format, ...) {
  PRINT(SEVERITY_FATAL, WARN_ALWAYS);
  exit_program(failure_status);
}

void unsupported_at(Position position, const char *format, ...) {
  PRINT(SEVERITY_UNSUPPORTED, WARN_ALWAYS);
}

void note_at(Position position, const char *format, ...) {
  PRINT(SEVERITY_NOTE, WARN_ALWAYS);
}

static Severity severity_at(Warning warning, Position position, bool is_pedantic) {
  if (!may_warn(warning) || (is_in_system_header(position) && !may_warn(WARN_SYSTEM_HEADERS)))
    return SEVERITY_IGNORED;
  return warning_severity(settings_at(position), warning, is_pedantic);
}

bool warning_at(Warning warning, Position position, const char *format, ...) {
  Severity severity = severity_at(warning, position, false);
  if (severity != SEVERITY_IGNORED)
    PRINT(severity, warning);
  return severity != SEVERITY_IGNORED;
}

bool pedantic_at(Warning warning, Position position, const char *format, ...) {
  Severity severity = severity_at(warning, position, true);
  if (severity != SEVERITY_IGNORED)
    PRINT(severity, warning);
  return severity != SEVERITY_IGNORED;
}

void finish_diagnostics(void) {
  print_promotion_remark();
}
