// Errors and warnings about the file being read.
#include "cpp/messages.h"

#include "common/base/look_alikes.h"
#include "cpp/lexer.h"
#include "cpp/printer.h"
#include "cpp/source.h"
#include "cpp/trace.h"

static const char *with_cause(const char *message) {
  const char *cause = find_look_alike_in_line(source.line_start);
  return cause ? format_string("%s (the line holds %s)", message, cause) : message;
}

// The chain of includes is known only for the current file.
static void print_with_includes(Diagnostic diagnostic) {
  PlaceVector chain = {0};
  if (diagnostic.place.file == source.name)
    for (size_t i = include_chain.count; i-- > 0;)
      vector_push(&chain, include_chain.items[i]);
  diagnostic.includes = chain.items;
  diagnostic.include_count = chain.count;
  print_diagnostic(&diagnostic);
  vector_free(&chain);
}

void report_at(const Token *token, Diagnostic diagnostic) {
  if (diagnostic.severity == SEVERITY_IGNORED)
    return;
  if (diagnostic.severity == SEVERITY_FATAL)
    abandon_output();
  if (diagnostic.severity == SEVERITY_ERROR && lexer.in_directive &&
      !string_starts_with(diagnostic.message, "#error"))
    diagnostic.message = with_cause(diagnostic.message);
  if (!token) {
    print_diagnostic(&diagnostic);
    return;
  }
  diagnostic.place = (Place){source.name, token->line, token->line ? token->column : 0};
  bool is_traced =
      (token->flags & TRACED) && token->expansion && find_spelling(token, &diagnostic.place);
  if (token->length && (is_traced || !(token->flags & FROM_MACRO)))
    diagnostic.last_column = diagnostic.place.column + token->length - 1;
  print_with_includes(diagnostic);
  if (is_traced)
    note_expansions(token);
}

static const char *format_message(const char *format, va_list arguments) {
  static Buffer message;
  message.length = 0;
  put_format_list(&message, format, arguments);
  put_char(&message, '\0');
  return message.bytes;
}

#define FORMATTED(format)                                    \
  ({                                                         \
    va_list arguments;                                       \
    va_start(arguments, format);                             \
    const char *message = format_message(format, arguments); \
    va_end(arguments);                                       \
    message;                                                 \
  })

void error_at(const Token *token, const char *format, ...) {
  report_at(token, (Diagnostic){SEVERITY_ERROR, .message = FORMATTED(format)});
}

void fatal_at(const Token *token, const char *format, ...) {
  report_at(token, (Diagnostic){SEVERITY_FATAL, .message = FORMATTED(format)});
  __builtin_unreachable();
}

static Severity severity_here(Warning warning, const Token *token, bool is_pedantic) {
  bool is_system = token && (source.origin || token->origin);
  if (is_system && warning != WARN_CPP && !is_warning_enabled(WARN_SYSTEM_HEADERS))
    return SEVERITY_IGNORED;
  return warning_severity(warning_settings, warning, is_pedantic);
}

bool warning_at(Warning warning, const Token *token, const char *format, ...) {
  Severity severity = severity_here(warning, token, false);
  if (severity)
    report_at(token, (Diagnostic){severity, warning, .message = FORMATTED(format)});
  return severity;
}

// GCC shows no [-Wpedantic] on the preprocessor's messages.
bool pedantic_at(Warning warning, const Token *token, const char *format, ...) {
  Severity severity = severity_here(warning, token, true);
  Warning tag = warning == WARN_PEDANTIC ? WARN_ALWAYS : warning;
  if (severity)
    report_at(token, (Diagnostic){severity, tag, .message = FORMATTED(format)});
  return severity;
}

void note_at(Place place, const char *format, ...) {
  print_with_includes((Diagnostic){SEVERITY_NOTE, .place = place, .message = FORMATTED(format)});
}

void note_token_at(Place place, uint32_t length, const char *format, ...) {
  print_with_includes((Diagnostic){SEVERITY_NOTE, .place = place, .message = FORMATTED(format),
                                   .last_column = place.column + length - 1});
}
