// Skipping what yields no tokens: comments and line splices.
//
// These keep the current file's line count. Its cursor is the caller's to set.
#pragma once

#include "common/c/blocks.h"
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

// The next character that passes the test, or a place past the file's end. Counts the lines passed.
static inline __attribute__((always_inline)) const char *advance_to(const char *cursor,
                                                                    ByteTest *test) {
  for (; cursor < source.end; cursor += BLOCK_SIZE) {
    uint64_t marks = test_block(cursor, test);
    uint64_t newlines = test_block(cursor, are_newlines) & bits_before_first(marks);
    const char *line_start = cursor + floor_log2(newlines | 1) + 1;
    source.line += count_bits(newlines);
    source.line_start = newlines ? line_start : source.line_start;
    if (marks)
      return cursor + __builtin_ctzll(marks);
  }
  return cursor;
}

const char *advance_to_slash(const char *cursor);

// From a slash, returns the end of the comment that it starts, or null if it starts none.
const char *skip_comment(const char *slash);

// A token that shows a message at one character of the current line.
Token token_at(const char *cursor);
