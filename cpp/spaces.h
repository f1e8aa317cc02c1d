// Passing the white space, comments and line splices that stand between tokens.
#pragma once

#include "common/c/blocks.h"
#include "cpp/comments.h"
#include "cpp/lexer.h"

typedef enum { SPACE_NONE, SPACE_BLANK, SPACE_NEWLINE, SPACE_SLASH, SPACE_ODD } SpaceKind;

// What each character may start.
extern const uint8_t space_kinds[256];

// From the backslash of a splice, returns its end.
const char *pass_splice(const char *backslash);

// The rarer kinds of space. Returns `cursor` itself if it is at none of them.
const char *skip_odd_space(const char *cursor, unsigned *flags);

// Returns the start of the next token, and adds what it follows to its `flags`.
static inline __attribute__((always_inline)) const char *skip_space(const char *cursor,
                                                                    unsigned *flags) {
  // One blank is the usual case, and taking it needs no branch.
  bool has_blank = *cursor == ' ';
  *flags |= has_blank * AFTER_SPACE;
  cursor += has_blank;
  for (SpaceKind kind; (kind = space_kinds[(uint8_t)*cursor]);) {
    const char *end = cursor + 1;
    if (kind == SPACE_NEWLINE) {
      if (lexer.in_directive)
        break;
      begin_line(end);
      unsigned indent = count_blanks(end);
      *flags = STARTS_LINE | (lexer.in_arguments | (indent > 0)) * AFTER_SPACE;
      end += indent;
    } else if (kind == SPACE_BLANK) {
      *flags |= AFTER_SPACE;
      end += count_blanks(end);
    } else if (kind == SPACE_SLASH) {
      if (lexer.keeps_comments || !(end = skip_comment(cursor)))
        break;
      *flags |= AFTER_SPACE;
    } else {
      unsigned odd_flags = *flags; // Its own variable, so that `flags` can stay in a register.
      if ((end = skip_odd_space(cursor, &odd_flags)) == cursor)
        break;
      *flags = odd_flags;
    }
    cursor = end;
  }
  return cursor;
}
