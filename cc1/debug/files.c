// Names and numbers the files of the line table.
//
// The assembler wants files numbered without gaps, and most headers give neither code nor a type
// that is used. So a file gets its number when it is first needed, and only on the main thread.
#include "cc1/debug/files.h"

#include "cc1/debug/debug.h"
#include "cc1/debug/program.h"
#include "cc1/options.h"
#include "cc1/x86/print/printer.h"
#include "common/base/paths.h"

#include <limits.h>
#include <unistd.h>

const char *debug_path(const char *path) {
  return map_path_prefix(&language.prefix_maps, path);
}

const char *compilation_directory(void) {
  const char *directory = preprocessing_directory() ?: getcwd(allocate(PATH_MAX), PATH_MAX);
  return debug_path(directory ?: ".");
}

uint32_t number_file(SourceFile *file, Buffer *out) {
  static uint32_t count;
  if (!file->debug_number) {
    put_format(out, "\t.file %u ", file->debug_number = ++count);
    put_quoted(out, text_of(debug_path(file->name)));
    put_char(out, '\n');
  }
  return file->debug_number;
}

// DWARF 5 calls it file 0, but readers that began with DWARF 4 look for it as file 1.
void print_main_file(Buffer *out) {
  if (code_options.dwarf_version >= 5) {
    put_string(out, "\t.file 0 ");
    put_quoted(out, text_of(compilation_directory()));
    put_char(out, ' ');
    put_quoted(out, text_of(debug_path(main_source_file()->name)));
    put_char(out, '\n');
  }
  number_file(main_source_file(), out);
}

void print_files_of(const IrFunction *function, Buffer *out) {
  const SourceFunction *source = function->scopes.items[0].origin;
  const SourceStretch *last = locate(function->end_position).stretch;
  for (const SourceStretch *stretch = stretch_at(source->start); stretch != last->next;
       stretch = stretch->next)
    number_file(stretch->file, out);
}
