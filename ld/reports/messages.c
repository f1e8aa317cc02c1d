// Printing a line of a report, a warning, or a message whose severity an option chooses.
#include "ld/reports/reports.h"

void print_line(const char *format, ...) {
  Output output = output_open("-", OUTPUT_DATA);
  FORMAT_ARGUMENTS(&output.buffer, format);
  put_char(&output.buffer, '\n');
  output_close(&output);
}

void warn(const Link *link, const char *format, ...) {
  if (link->options.no_warnings)
    return;
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  report("%.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  error_count += link->options.fatal_warnings;
  buffer_free(&message);
}

void report_at(const Link *link, Severity severity, const char *format, ...) {
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  if (severity == SEVERITY_ERROR)
    report_error("error: %.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  else if (severity == SEVERITY_WARNING)
    warn(link, "warning: %.*s", TEXT_ARGUMENTS(buffer_text(&message)));
  buffer_free(&message);
}
