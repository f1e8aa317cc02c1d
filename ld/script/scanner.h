// Reading a script's text. What makes a word depends on where it stands (`a-b` is one file name
// but two symbols), so there are no tokens: the parser asks for what it expects next.
#pragma once

#include "ld/link.h"

typedef struct {
  Link *link;
  const char *path;
  const char *cursor, *end; // The cursor is never at white space or a comment.
  const char *last_word_end;
  unsigned line;
  unsigned depth; // Of expressions and included files.
  InputMode mode;
  InputItems *inputs;
} Scanner;

typedef enum {
  WORD_SYMBOL,  // Letters, digits and _.$
  WORD_SECTION, // Ends at a colon.
  WORD_PATTERN, // A file name or a wildcard.
  WORD_VERSION, // A wildcard that may hold C++'s "::".
} WordKind;

Scanner open_scanner(Link *link, const char *path, Text text);

// Reads the file, looking in the library folders too.
Scanner open_script_file(Link *link, const char *path);

_Noreturn void script_error(ScriptPlace place, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void syntax_error(const Scanner *scanner, const char *expected);

static inline ScriptPlace scanner_place(const Scanner *scanner) {
  return (ScriptPlace){scanner->path, scanner->line};
}

// What has been read from `start` on.
static inline Text text_since(const Scanner *scanner, const char *start) {
  return text_between(start, scanner->last_word_end);
}

static inline bool at_end(const Scanner *scanner) {
  return scanner->cursor == scanner->end;
}

static inline bool is_at(const Scanner *scanner, const char *text) {
  return !at_end(scanner) && *scanner->cursor == *text &&
         text_starts_with(text_between(scanner->cursor, scanner->end), text_of(text));
}

bool accept(Scanner *scanner, const char *punctuation);
void expect(Scanner *scanner, const char *punctuation);
bool accept_keyword(Scanner *scanner, const char *keyword);

// A word may be in double quotes. accept_word returns a null text if there is none.
Text accept_word(Scanner *scanner, WordKind kind);
Text expect_word(Scanner *scanner, WordKind kind, const char *what);
const char *expect_name(Scanner *scanner, WordKind kind, const char *what);

// ---- The parts of the grammar, each in a file of its own ----

Expression *parse_expression(Scanner *scanner);
Expression *parse_parenthesized(Scanner *scanner);

// An assignment or ASSERT, which may stand almost anywhere. Returns false if none is next.
bool parse_assignment(Scanner *scanner, Statements *list);
void parse_entry(Scanner *scanner);
void parse_sections(Scanner *scanner);
void parse_versions(Scanner *scanner);

// After INCLUDE: a scanner for the file that is named next.
Scanner open_included_file(Scanner *scanner);
