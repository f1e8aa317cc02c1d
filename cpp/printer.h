// Writing the preprocessed text, with GNU cpp's spacing and line markers.
#pragma once

#include "cpp/source.h"

// Under -M and -dM the text is not wanted, and all but these first three do nothing.
Buffer *open_output(bool wants_text);
void close_output(void);
void abandon_output(void); // Before a fatal error: a pipe or terminal still gets the text so far.

void end_text(void); // Ends the last line.
void print_token(const Token *token);

// Brings the output to a line of the current file, with blank lines or a marker.
void move_to_line(uint32_t line);

// The same, and indents for a token that starts the line.
void start_output_line(uint32_t line, uint32_t column);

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
