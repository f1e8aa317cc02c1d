// Turns positions into the file numbers and lines of the line table.
//
// The assembler wants files numbered without gaps, and most headers give neither code nor a type
// that is used. So a file gets its number when it is first needed, and only on the main thread.
#include "cc1/debug/files.h"

#include "cc1/debug/debug.h"
#include "cc1/debug/program.h"
#include "cc1/options.h"
#include "cc1/x86/print/printer.h"
#include "common/base/input.h"

#include <limits.h>
#include <unistd.h>

enum { NEARBY_LINES = 6 };

static IndexVector line_starts;  // The Position of each line of the preprocessed text.
static IndexVector file_numbers; // By the source's own number.

void index_lines(void) {
  static size_t indexed;
  const char *end = source_text.bytes + source_text.length;
  if (line_starts.count)
    line_starts.count--;
  else
    vector_push(&line_starts, 1);
  for (const char *at = source_text.bytes + indexed; (at = memchr(at, '\n', end - at));)
    vector_push(&line_starts, position_of(++at));
  vector_push(&line_starts, UINT32_MAX);
  indexed = source_text.length;
}

static uint32_t line_index_of(Position position, uint32_t guess) {
  const Position *starts = line_starts.items;
  if (starts[guess] <= position)
    for (uint32_t index = guess; index < guess + NEARBY_LINES; index++)
      if (position < starts[index + 1])
        return index;
  uint32_t low = 0;
  for (uint32_t count = line_starts.count; count > 1; count -= count / 2)
    low += starts[low + count / 2] <= position ? count / 2 : 0;
  return low;
}

Coordinates find_coordinates(Position position) {
  static _Thread_local struct {
    uint32_t index, line, file;
    Position stretch_start;
    uint32_t stretch_index; // Of the line at `stretch_start`.
  } last;
  uint32_t index = line_index_of(position, last.index);
  if (index != last.index || !last.stretch_start) {
    const SourceStretch *stretch = stretch_at(position);
    if (stretch->start != last.stretch_start)
      last.stretch_index = line_index_of(last.stretch_start = stretch->start, last.index);
    last.index = index;
    last.line = stretch->line + index - last.stretch_index;
    last.file = stretch->file;
  }
  return (Coordinates){last.file < file_numbers.count ? file_numbers.items[last.file] : 0,
                       last.line, position - line_starts.items[index] + 1};
}

const char *debug_path(const char *path) {
  return map_path_prefix(&language.prefix_maps, path);
}

const char *compilation_directory(void) {
  const char *directory = preprocessing_directory() ?: getcwd(allocate(PATH_MAX), PATH_MAX);
  return debug_path(directory ?: ".");
}

static void number_file(uint32_t source_file, Buffer *out) {
  static uint32_t count;
  if (source_file >= file_numbers.count)
    vector_resize(&file_numbers, source_file + 1);
  if (file_numbers.items[source_file])
    return;
  put_format(out, "\t.file %u ", file_numbers.items[source_file] = ++count);
  put_quoted(out, text_of(debug_path(source_file_name(source_file))));
  put_char(out, '\n');
}

// DWARF 5 calls it file 0, but readers that began with DWARF 4 look for it as file 1.
void print_main_file(Buffer *out) {
  const char *name = main_file_name();
  if (code_options.dwarf_version >= 5) {
    put_string(out, "\t.file 0 ");
    put_quoted(out, text_of(compilation_directory()));
    put_char(out, ' ');
    put_quoted(out, text_of(debug_path(name)));
    put_char(out, '\n');
  }
  uint32_t file = 0;
  while (source_file_name(file) != name)
    file++;
  number_file(file, out);
}

void number_file_at(Position position, Buffer *out) {
  number_file(stretch_at(position)->file, out);
}

void print_files_of(const IrFunction *function, Buffer *out) {
  const SourceFunction *source = function->scopes.items[0].origin;
  const SourceStretch *last = stretch_at(function->end_position);
  for (const SourceStretch *stretch = stretch_at(source->start); stretch <= last; stretch++)
    number_file(stretch->file, out);
}
