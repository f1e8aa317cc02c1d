// Writing the preprocessed text, with GNU cpp's spacing and line markers.
#pragma once

#include "common/base/output.h"
#include "common/c/blocks.h"
#include "cpp/source.h"

// This is in view only so that the loops which copy text can have their printing inlined.
typedef struct {
  Output output;
  size_t block_size;
  bool is_silent;
  bool tracks_lines;     // Whether a token in the middle of a line is moved to its own line.
  bool line_has_text;    // Even if only an indent of no spaces.
  bool was_system;       // The origin that the last marker for a token announced.
  uint8_t previous_kind; // PUNCTUATOR_NONE at the start of a line.
  char previous_start;
  bool previous_took_marker; // To change `was_system`.
  Text after_marker;         // The last token that did.
  uint32_t line;
  uint32_t text_line, text_column; // Where the latest line of text began.
} Printer;

extern Printer printer;

// Under -M and -dM the text is not wanted, and nothing more is printed.
Buffer *open_output(bool wants_text);
void close_output(void);
void abandon_output(void); // Before a fatal error: a pipe or terminal still gets the text so far.

void end_text(void); // Ends the last line.
void print_token(const Token *token);

// Whether a token of this origin can be printed with no marker to say so.
static inline bool is_printing_in_step(Origin origin) {
  return (origin != ORIGIN_USER) == printer.was_system || !printer.tracks_lines;
}

static inline bool is_printing_on_line(uint32_t line) {
  return line == printer.line || !printer.tracks_lines;
}

static inline void note_printed(uint8_t kind, char start) {
  printer.previous_kind = kind;
  printer.previous_start = start;
  printer.previous_took_marker = false;
  printer.line_has_text = true;
}

// For whole tokens from the file, less than a block of them.
static inline void print_block(Text text, uint8_t last_kind, bool has_space) {
  Buffer *out = &printer.output.buffer;
  char *to = buffer_reserve(out, 1 + BLOCK_SIZE);
  *to = ' ';
  memcpy(to + has_space, text.bytes, BLOCK_SIZE);
  buffer_commit(out, to + has_space + text.length);
  note_printed(last_kind, 0);
}

// Prints tokens of an expansion on that line, up to the first that needs any thought. `gap`
// comes before them.
const Token *print_plain_tokens(const Token *token, const Token *end, uint32_t line, Gap gap);

// Brings the output to a line of the current file, with blank lines or a marker.
void move_to_line(uint32_t line);

// The same, and indents for a token that starts the line.
void start_output_line(uint32_t line, uint32_t column);

// The same, for the first token of a line of text. A _Pragma goes back there afterwards.
void start_text_line(uint32_t line, uint32_t column);
void restart_text_line(void);

// Says that the next line of output is this line of the current file.
void print_marker(uint32_t line, MarkerKind kind);
void print_working_directory(void);

// For a line that cc1 is to see, such as a #pragma: append its text, or print its tokens, between
// the two calls.
Buffer *begin_directive_line(uint32_t line);
void end_directive_line(void);

// Spells a name with \U escapes for what is not ASCII.
void put_name(Buffer *buffer, uint32_t name);

// Escapes what cannot stand in a string literal.
void put_escaped(Buffer *buffer, Text text);
