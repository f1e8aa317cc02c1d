// The stack of files being read.
#pragma once

#include "common/c/diagnostic.h"
#include "cpp/headers.h"

typedef struct {
  const char *start, *cursor, *end;
  const char *line_start;
  const char *obstacle;        // Text before this is known not to be worth copying in bulk.
  uint32_t line;               // As #line has left it, like `name`.
  uint8_t next_flags;          // What the next token has been found to follow so far.
  uint8_t origin;              // An Origin.
  uint32_t outer_conditionals; // How many were open when this file began.
  uint32_t outer_includes;     // The length of `include_chain` then.
  const char *name;
  Header *header; // Null for text that is in no file.
} Source;

// The innermost file is kept apart from the others, at a fixed address, for the lexer's sake.
extern Source source;

// The #include lines that led to it, outermost first.
typedef Vector(Place) PlaceVector;
extern PlaceVector include_chain;

// A source that reads padded `text` as though it were the current line of the current file.
Source source_for_text(Text text);

// Puts a named stretch with no text, such as "<built-in>", at the bottom of the stack.
void enter_imaginary_file(const char *name);
void enter_main_file(Header *header);

// Does nothing if a guard or `#pragma once` would leave the header empty.
void enter_header(Header *header);

// At the end of a file. Returns false at the bottom of the stack.
bool leave_file(void);

unsigned include_depth(void);

typedef enum { MARKER_PLAIN, MARKER_ENTERS, MARKER_LEAVES } MarkerKind;

// From within a directive, gives the line after it a new number, name and origin.
void renumber_next_line(uint32_t line, const char *name, Origin origin, MarkerKind kind);

// Watches whether all of a file lies inside one `#ifndef NAME`, so that it need not be read again.
typedef struct {
  bool holds;    // Nothing has been seen since the file's start, or since that group's end.
  uint32_t name; // That group's macro, once it has ended.
} GuardWatch;

extern GuardWatch guard_watch;
