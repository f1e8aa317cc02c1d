// Decides whether a message is wanted at its place in the source, and has it printed.
#include "cc1/diagnostics.h"

#include "cc1/origin.h"
#include "common/base/message.h"
#include "common/base/vector.h"
#include "common/c/diagnostic.h"

#include <pthread.h>

// The settings that held up to each `#pragma GCC diagnostic`.
typedef struct {
  Position end;
  const WarningSettings *settings;
} Era;

typedef struct {
  Position position, first, last;
  const char *fix;
  bool stays_at_use;
} Markup;

WantedWarnings wanted_warnings;
bool has_seen_error;

static _Thread_local Markup markup;
static Vector(Era) eras;
static _Thread_local Text diagnosed_function;

void set_diagnosed_function(Text name) {
  diagnosed_function = name;
}

static void want_if_enabled(Warning warning) {
  if (may_warn(warning) || !is_warning_enabled(warning))
    return;
  wanted_warnings.each[warning] = true;
  wanted_warnings.any_beyond_default |= !is_default_warning(warning);
}

void start_diagnostics(void) {
  for (Warning warning = 0; warning < WARNING_COUNT; warning++)
    want_if_enabled(warning);
}

bool apply_diagnostic_pragma(Position position, Text action, Text option) {
  vector_push(&eras, (Era){position, warning_settings});
  bool is_known = apply_warning_pragma(action, option);
  if (text_equal(action, TEXT("warning")) || text_equal(action, TEXT("error")))
    start_diagnostics();
  return is_known;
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

Position with_range(Position position, Position first, Position last) {
  markup = (Markup){position, first, last};
  return position;
}

Position with_fix(Position position, const char *fix) {
  markup = (Markup){position, .fix = fix};
  return position;
}

Position at_macro_use(Position position) {
  markup = (Markup){position, .stays_at_use = true};
  return position;
}

// ---- Printing ----

static Place place_of(Location location) {
  return (Place){location.file->name, location.line, location.column};
}

// Says which function the message is about, if the last message was about another.
static const char *heading(void) {
  static Text last;
  if (text_equal(last, diagnosed_function))
    return NULL;
  last = diagnosed_function;
  return last.length ? format_string("In function '%.*s'", TEXT_ARGUMENTS(last)) : "At top level";
}

static void print_with_includes(Diagnostic diagnostic, Location location) {
  static Vector(Place) includes;
  includes.count = 0;
  bool is_elsewhere = diagnostic.place.file != location.file->name; // In a macro's definition.
  while (!is_elsewhere && location.stretch->included_at) {
    location = locate(location.stretch->included_at);
    vector_push(&includes, place_of(location));
  }
  diagnostic.includes = includes.items;
  diagnostic.include_count = includes.count;
  print_diagnostic(&diagnostic);
}

static bool is_on_line(Origin origin, Place place) {
  return origin.is_known && origin.place.line == place.line && origin.place.file == place.file;
}

static void apply_markup(Diagnostic *diagnostic, Position position) {
  if (markup.position != position)
    return;
  diagnostic->fix = markup.fix;
  if (!markup.first || diagnostic->line.bytes)
    return;
  Origin first = find_origin(markup.first), last = find_origin(markup.last);
  if (is_on_line(first, diagnostic->place))
    diagnostic->first_column = first.place.column;
  if (is_on_line(last, diagnostic->place)) // A range that ends inside a token ends just there.
    diagnostic->last_column = markup.last == position ? 0 : last.last_column;
}

// As GCC does, this shows a token from a macro's body at the #define, and then the macro's use.
static void print_at_origin(Diagnostic diagnostic, Position position) {
  Location location = locate(position);
  Origin origin = find_origin(position);
  bool stays = markup.stays_at_use && markup.position == position;
  if (stays && origin.is_argument) {
    origin.place = origin.macro_place;
    origin.last_column = 0;
  }
  bool has_moved = !stays && move_to_definition(&origin, position);
  diagnostic.place = origin.place;
  diagnostic.last_column = origin.last_column;
  if (position && !origin.is_known)
    diagnostic.line = preprocessed_line(position, LONGEST_QUOTED_LINE + 1);
  if (!has_moved)
    apply_markup(&diagnostic, position);
  print_with_includes(diagnostic, location);
  if (!origin.macro.length || origin.is_argument || diagnostic.severity == SEVERITY_NOTE ||
      location.stretch->is_system || stays)
    return;
  Diagnostic note = {SEVERITY_NOTE, .place = origin.macro_place};
  note.last_column = note.place.column + origin.macro.length - 1;
  note.message = format_string("in expansion of macro '%.*s'", TEXT_ARGUMENTS(origin.macro));
  print_with_includes(note, location);
}

static void print(Severity severity, Warning warning, Position position, const char *format,
                  va_list arguments) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  Buffer message = {0};
  put_format_list(&message, format, arguments);
  put_char(&message, '\0');
  pthread_mutex_lock(&lock);
  has_seen_error |= severity >= SEVERITY_ERROR;
  Diagnostic diagnostic = {severity, warning, .message = message.bytes};
  if (severity != SEVERITY_NOTE)
    diagnostic.heading = heading();
  print_at_origin(diagnostic, position);
  markup.position = 0;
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

// In `int n = NULL`, the token is the system's but the mistake is the user's.
static bool blames_user_of_macro(Warning warning) {
  return warning == WARN_INT_CONVERSION || warning == WARN_INCOMPATIBLE_POINTER_TYPES ||
         warning == WARN_DISCARDED_QUALIFIERS || warning == WARN_OVERFLOW ||
         warning == WARN_CONVERSION || warning == WARN_SIGN_CONVERSION;
}

static Severity severity_at(Warning warning, Position position, bool is_pedantic) {
  if (!may_warn(warning))
    return SEVERITY_IGNORED;
  if (is_in_system_header(position) && !may_warn(WARN_SYSTEM_HEADERS) &&
      !(blames_user_of_macro(warning) && locate(position).stretch->is_system_macro))
    return SEVERITY_IGNORED;
  return warning_severity(settings_at(position), warning, is_pedantic);
}

bool would_warn(Warning warning, Position position) {
  return severity_at(warning, position, false) != SEVERITY_IGNORED;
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
