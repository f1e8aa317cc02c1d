// Skipping what yields no tokens: comments, line splices and the groups that #if leaves out.
//
// These keep the current file's line count. Its cursor is the caller's to set, unless said.
#pragma once

#include "cpp/source.h"

static inline void begin_line(const char *start) {
  source.line++;
  source.line_start = start;
}

// The length of the backslash, any blanks and the newline at `cursor`; 0 if it is no splice.
unsigned splice_length(const char *cursor);

// The backslash of the splice that this newline of the file ends, or null if it ends none.
const char *splice_ending_at(const char *newline);

// The first character from `cursor` on that is not part of a splice. It counts no lines.
const char *look_past_splices(const char *cursor);

// Counts the newlines in a stretch that has been passed.
void count_lines(const char *start, const char *end);

// The next slash, or a place past the file's end. It counts the lines that it passes.
const char *advance_to_slash(const char *cursor);

// From a slash, returns the end of the comment that it starts, or null if it starts none.
const char *skip_comment(const char *slash);

// Moves the file's cursor to the `#` of the next directive, or to the file's end.
void skip_to_directive(void);

// A token that shows a message at one character of the current line.
Token token_at(const char *cursor);
