// Printing a message about C source in GCC's form: the chain of includes, the place, the source
// line and a caret.
#pragma once

#include "common/c/warnings.h"

enum { LONGEST_QUOTED_LINE = 4096 };

typedef struct {
  const char *file; // Null blames the program itself.
  uint32_t line;    // 0 for a file as a whole.
  uint32_t column;  // Counts bytes from 1; 0 if unknown.
} Place;

typedef struct {
  Severity severity;
  Warning warning; // Gives the [-Wname] tag, unless it is WARN_ALWAYS.
  Place place;
  uint32_t first_column, last_column; // What to underline; 0 for only the caret.
  const char *message;
  const char *heading;   // Such as "In function 'main'", or null.
  const char *fix;       // Text to show under the caret, or null.
  Text line;             // The source line. Left empty, it is read from the file.
  const Place *includes; // The #include lines that led here, innermost first. They are printed
  size_t include_count;  // only when they differ from the last message's.
} Diagnostic;

// Handles -fdiagnostics-..., -fmax-errors=, -Wfatal-errors and their like; false for other words.
bool accept_diagnostic_option(const char *word);

bool uses_colour(void);

// Prints in one write, and counts an error. A fatal one ends the program. One thread at a time.
void print_diagnostic(const Diagnostic *diagnostic);

// Prints the closing remark about -Werror, if one is due.
void print_promotion_remark(void);

// A line of a source file, without its end. Its `bytes` are null if there is no such line.
// The rest of the file follows it in memory, and then a zero.
Text read_source_line(const char *path, uint32_t line);
