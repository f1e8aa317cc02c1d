// The preprocessed text, and how a place in it maps back to the user's file and line.
#pragma once

#include "common/base/text.h"

// One more than a byte offset in the preprocessed text, so that 0 can mean "nowhere".
typedef uint32_t Position;

typedef struct {
  const char *name;
  Text quoted_name; // As the line markers spell it.
  bool is_system;
  uint32_t debug_number; // The operand of .loc and DW_AT_decl_file, once it has one.
} SourceFile;

// A stretch of the text that comes from consecutive lines of one file, as a line marker tells.
typedef struct SourceStretch {
  Position start;
  uint32_t line; // The line at `start`.
  SourceFile *file;
  const struct SourceStretch *includer; // The one that holds `included_at`.
  Position included_at; // The #include that brought the file in; 0 for the main file.
  bool is_system;       // From a system header, or from one of its macros.
  bool is_system_macro; // The latter, in a file of the user's.
  const struct SourceStretch *_Atomic next;
} SourceStretch;

typedef struct {
  SourceFile *file;
  const SourceStretch *stretch;
  uint32_t line, column; // The column is that of the preprocessed text.
} Location;

static inline bool is_same_line(Location a, Location b) {
  return a.line == b.line && a.file == b.file;
}

extern Text source_text;

// Reads the input, which is "-" for standard input.
void open_source(const char *path);

static inline Position position_of(const char *byte) {
  return (Position)(byte - source_text.bytes) + 1;
}

static inline const char *text_at(Position position) {
  return source_text.bytes + position - 1;
}

typedef enum {
  MARKER_PLAIN,
  MARKER_ENTERS_FILE,
  MARKER_LEAVES_FILE,
  MARKER_SYSTEM_PRAGMA, // What `#pragma GCC system_header` leaves: the flag 3, with no 4.
} MarkerKind;

// Records a line marker whose effect begins at `start`. An empty `quoted_name` keeps the file.
void add_line_marker(Position start, uint32_t line, Text quoted_name, MarkerKind kind,
                     bool is_system);

// While the parser runs, another thread may ask only about positions up to one that it has located.
Location locate(Position position);
const SourceStretch *stretch_at(Position position);

bool is_in_system_header(Position position);

// The line of the preprocessed text that holds `position`, without its newline, and cut off at
// `reach` bytes on either side.
Text preprocessed_line(Position position, size_t reach);

// In order of appearance; null after the last.
SourceFile *source_file(uint32_t index);

// The file that the user compiled, and the directory that cpp ran in if it left a marker for it.
SourceFile *main_source_file(void);
const char *preprocessing_directory(void);
