// Printing a message about C source in GCC's form.
#include "common/c/diagnostic.h"

#include "common/base/input.h"
#include "common/base/message.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "common/base/stream.h"
#include "common/c/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TAB_WIDTH = 8, LEAST_MARGIN = 5 };

static const struct {
  char label[24], colour[8];
} severities[] = {
    [SEVERITY_NOTE] = {"note: ", "01;36"},
    [SEVERITY_WARNING] = {"warning: ", "01;35"},
    [SEVERITY_PROMOTED] = {"error: ", "01;31"},
    [SEVERITY_ERROR] = {"error: ", "01;31"},
    [SEVERITY_UNSUPPORTED] = {"sorry, unimplemented: ", "01;31"},
    [SEVERITY_FATAL] = {"fatal error: ", "01;31"},
};

static enum { COLOUR_AUTO, COLOUR_NEVER, COLOUR_ALWAYS } colour_choice;
static bool hides_source, hides_option, stops_at_first_error, promoted_any;
static unsigned most_errors;

bool accept_diagnostic_option(const char *word) {
  if (string_equal(word, "-fdiagnostics-color") || string_equal(word, "-fdiagnostics-color=always"))
    colour_choice = COLOUR_ALWAYS;
  else if (string_equal(word, "-fno-diagnostics-color") ||
           string_equal(word, "-fdiagnostics-color=never"))
    colour_choice = COLOUR_NEVER;
  else if (string_equal(word, "-fdiagnostics-color=auto"))
    colour_choice = COLOUR_AUTO;
  else if (string_equal(word, "-fno-diagnostics-show-caret") ||
           string_equal(word, "-fdiagnostics-plain-output"))
    hides_source = true;
  else if (string_equal(word, "-fno-diagnostics-show-option"))
    hides_option = true;
  else if (string_equal(word, "-Wfatal-errors"))
    stops_at_first_error = true;
  else if (string_starts_with(word, "-fmax-errors="))
    most_errors = strtoul(word + strlen("-fmax-errors="), NULL, 10);
  else
    return false;
  return true;
}

bool uses_colour(void) {
  if (colour_choice == COLOUR_AUTO) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    bool suits = terminal && !string_equal(terminal, "dumb") && !(no_colour && *no_colour);
    colour_choice = suits && isatty(STDERR_FILENO) ? COLOUR_ALWAYS : COLOUR_NEVER;
  }
  return colour_choice == COLOUR_ALWAYS;
}

static void put_coloured(Buffer *out, const char *colour, Text text) {
  if (uses_colour())
    put_format(out, "\33[%sm\33[K%.*s\33[m\33[K", colour, TEXT_ARGUMENTS(text));
  else
    put_text(out, text);
}

typedef struct {
  Text contents;
  IndexVector line_starts;
} QuotedFile;

// Only an ordinary file can be read a second time.
static QuotedFile load_quoted_file(const char *path) {
  QuotedFile file = {0};
  if (!is_ordinary_file(path) || !read_file(path, &file.contents) ||
      accept_source_text(&file.contents))
    return file;
  const char *start = file.contents.bytes, *end = start + file.contents.length;
  for (const char *cursor = start; cursor < end; cursor++) {
    vector_push(&file.line_starts, cursor - start);
    cursor = memchr(cursor, '\n', end - cursor) ?: end;
  }
  return file;
}

Text read_source_line(const char *path, uint32_t line) {
  static _Thread_local NameTable paths;
  static _Thread_local Vector(QuotedFile) files;
  uint32_t number = name_table_find(&paths, text_of(path));
  if (number == NO_NAME) {
    number = name_table_intern(&paths, text_of(text_to_string(text_of(path))));
    vector_push(&files, load_quoted_file(path));
  }
  const QuotedFile *file = &files.items[number];
  if (line == 0 || line > file->line_starts.count)
    return (Text){0};
  size_t end =
      line < file->line_starts.count ? file->line_starts.items[line] : file->contents.length;
  Text text = text_after((Text){file->contents.bytes, end}, file->line_starts.items[line - 1]);
  while (text_ends_with(text, TEXT("\n")) || text_ends_with(text, TEXT("\r")))
    text.length--;
  return text;
}

// How far across a terminal the first `length` bytes of a line reach. If `out` is not null, they
// are also appended to it, with tabs as spaces.
static unsigned lay_out(Text line, size_t length, Buffer *out) {
  unsigned width = 0;
  size_t offset = 0;
  while (offset < MIN(length, line.length)) {
    uint32_t code_point = '?';
    unsigned size = decode_utf8(line.bytes + offset, &code_point);
    size += !size;
    unsigned step = code_point == '\t' ? TAB_WIDTH - width % TAB_WIDTH : display_width(code_point);
    if (out && (code_point == '\t' || code_point == 0 || code_point == '\r'))
      put_repeated(out, ' ', step);
    else if (out)
      put_bytes(out, line.bytes + offset, size);
    width += step;
    offset += size;
  }
  return width + (length > offset ? length - offset : 0);
}

static void put_excerpt(Buffer *out, const Diagnostic *diagnostic, Text line) {
  const char *number = format_string("%u", diagnostic->place.line);
  int margin = MAX((int)strlen(number), LEAST_MARGIN);
  while (line.length && is_blank(line.bytes[line.length - 1]))
    line.length--;
  put_format(out, "%*s | ", margin, number);
  lay_out(line, line.length, out);
  put_format(out, "\n%*s | ", margin, "");

  uint32_t column = diagnostic->place.column;
  if (column) {
    uint32_t first = diagnostic->first_column ? MIN(diagnostic->first_column, column) : column;
    unsigned start = lay_out(line, first - 1, NULL), caret = lay_out(line, column - 1, NULL);
    unsigned end = lay_out(line, MAX(diagnostic->last_column, column), NULL);
    Buffer marks = {0};
    put_repeated(&marks, '~', MAX(end, caret + 1) - start);
    marks.bytes[caret - start] = '^';
    put_repeated(out, ' ', start);
    put_coloured(out, severities[diagnostic->severity].colour, buffer_text(&marks));
    buffer_free(&marks);
    if (diagnostic->fix) {
      put_format(out, "\n%*s | %*s", margin, "", (int)caret, "");
      put_coloured(out, "32", text_of(diagnostic->fix));
    }
  }
  put_char(out, '\n');
}

static bool repeats_last_excerpt(const Diagnostic *diagnostic) {
  static Diagnostic last;
  bool repeats =
      last.place.file == diagnostic->place.file && last.place.line == diagnostic->place.line &&
      last.place.column == diagnostic->place.column && last.last_column == diagnostic->last_column;
  last = *diagnostic;
  return repeats && !diagnostic->fix;
}

static const char *place_string(Place place) {
  if (!place.line)
    return place.file ? place.file : program_name;
  return place.column ? format_string("%s:%u:%u", place.file, place.line, place.column)
                      : format_string("%s:%u", place.file, place.line);
}

static void put_include_chain(Buffer *out, const Diagnostic *diagnostic) {
  static const char *last_chain = "";
  Buffer chain = {0};
  for (size_t i = 0; i < diagnostic->include_count; i++) {
    Place place = {diagnostic->includes[i].file, diagnostic->includes[i].line, 0};
    put_string(&chain, i ? "                 from " : "In file included from ");
    put_coloured(&chain, "01", text_of(place_string(place)));
    put_string(&chain, i + 1 < diagnostic->include_count ? ",\n" : ":\n");
  }
  if (!text_equal(buffer_text(&chain), text_of(last_chain))) {
    put_text(out, buffer_text(&chain));
    last_chain = chain.length ? text_to_string(buffer_text(&chain)) : "";
  }
  buffer_free(&chain);
}

static void put_option_tag(Buffer *out, const Diagnostic *diagnostic) {
  bool promoted = diagnostic->severity == SEVERITY_PROMOTED;
  if (hides_option || (!promoted && diagnostic->warning == WARN_ALWAYS))
    return;
  const char *tag =
      diagnostic->warning == WARN_ALWAYS
          ? "-Werror"
          : format_string("-W%s%s", promoted ? "error=" : "", warning_tag(diagnostic->warning));
  put_string(out, " [");
  put_coloured(out, severities[diagnostic->severity].colour, text_of(tag));
  put_char(out, ']');
}

void print_promotion_remark(void) {
  if (promoted_any)
    report("%s warnings being treated as errors", all_warnings_are_errors() ? "all" : "some");
}

static _Noreturn void terminate(const char *reason) {
  print_promotion_remark();
  fprintf(stderr, "compilation terminated%s.\n", reason);
  exit_program(failure_status);
}

void print_diagnostic(const Diagnostic *diagnostic) {
  wait_for_writer();
  Severity severity = diagnostic->severity;
  if (severity != SEVERITY_NOTE && most_errors && error_count >= most_errors)
    terminate(format_string(" due to -fmax-errors=%u", most_errors));

  Place place = diagnostic->place;
  Text line = diagnostic->line;
  if (!line.bytes && place.line)
    line = read_source_line(place.file, place.line);
  if (line.length > LONGEST_QUOTED_LINE)
    line = (Text){0};
  if (place.column)
    place.column = lay_out(line, place.column - 1, NULL) + 1;

  Buffer out = {0};
  put_include_chain(&out, diagnostic);
  if (diagnostic->heading)
    put_format(&out, "%s: %s:\n", place.file, diagnostic->heading);
  put_coloured(&out, "01", text_of(format_string("%s:", place_string(place))));
  put_char(&out, ' ');
  put_coloured(&out, severities[severity].colour, text_of(severities[severity].label));
  put_string(&out, diagnostic->message);
  put_option_tag(&out, diagnostic);
  put_char(&out, '\n');
  if (line.bytes && !hides_source && !repeats_last_excerpt(diagnostic))
    put_excerpt(&out, diagnostic, line);
  fwrite(out.bytes, 1, out.length, stderr);
  buffer_free(&out);

  promoted_any |= severity == SEVERITY_PROMOTED;
  error_count += severity >= SEVERITY_PROMOTED;
  if (severity == SEVERITY_FATAL)
    terminate("");
  if (severity >= SEVERITY_PROMOTED && stops_at_first_error)
    terminate(" due to -Wfatal-errors");
}
