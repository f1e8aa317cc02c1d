// Reading a script's text: white space, comments, punctuation and words.
#include "ld/script/scanner.h"

#include "common/base/input.h"
#include "ld/input/search.h"
#include "ld/reports/reports.h"

#include <errno.h>

enum { DEEPEST_INCLUDE = 200 };

void script_error(ScriptPlace place, const char *format, ...) {
  Buffer message = {0};
  FORMAT_ARGUMENTS(&message, format);
  fatal("%s:%u: error: %.*s", place.path, place.line, TEXT_ARGUMENTS(buffer_text(&message)));
}

static bool is_space(char character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

void syntax_error(const Scanner *scanner, const char *expected) {
  if (at_end(scanner))
    script_error(scanner_place(scanner), "syntax error: expected %s at end of file", expected);
  const char *end = scanner->cursor;
  while (end < scanner->end && end < scanner->cursor + 30 && !is_space(*end))
    end++;
  script_error(scanner_place(scanner), "syntax error: expected %s before `%.*s'", expected,
               TEXT_ARGUMENTS(text_between(scanner->cursor, end)));
}

// Word processors and web pages put these where a script needs their plain forms.
static void refuse_lookalike(const Scanner *scanner, const char *at) {
  Text rest = text_between(at, scanner->end);
  if (text_starts_with(rest, TEXT("\xc2\xa0")))
    script_error(scanner_place(scanner), "no-break space (U+00A0); use an ordinary space");
  if (text_starts_with(rest, TEXT("\xe2\x80\x9c")) || text_starts_with(rest, TEXT("\xe2\x80\x9d")))
    script_error(scanner_place(scanner), "curly quotation mark; use a straight one (\")");
}

static void move_to(Scanner *scanner, const char *to) {
  for (; scanner->cursor < to; scanner->cursor++)
    scanner->line += *scanner->cursor == '\n';
}

static void skip_blanks(Scanner *scanner) {
  scanner->last_word_end = scanner->cursor;
  while (!at_end(scanner)) {
    size_t left = scanner->end - scanner->cursor;
    if (is_space(*scanner->cursor)) {
      scanner->line += *scanner->cursor++ == '\n';
    } else if (*scanner->cursor == '#') {
      const char *newline = memchr(scanner->cursor, '\n', left);
      scanner->cursor = newline ? newline : scanner->end;
    } else if (is_at(scanner, "/*")) {
      const char *close = memmem(scanner->cursor + 2, left - 2, "*/", 2);
      if (!close)
        script_error(scanner_place(scanner), "unterminated comment");
      move_to(scanner, close + 2);
    } else {
      if (*scanner->cursor & 0x80)
        refuse_lookalike(scanner, scanner->cursor);
      return;
    }
  }
}

Scanner open_scanner(Link *link, const char *path, Text text) {
  const char *problem = accept_source_text(&text);
  if (problem)
    fatal("%s: %s", path, problem);
  if (text.length > 6 * KIB) // Only a long script can hold deep expressions.
    allow_deep_recursion();
  Scanner scanner = {link, path, text.bytes, text.bytes + text.length, .line = 1};
  skip_blanks(&scanner);
  return scanner;
}

Scanner open_script_file(Link *link, const char *path) {
  FoundFile file;
  if (!find_file(link, path, &file))
    fatal("cannot open linker script file %s: %s", path, strerror(errno));
  return open_scanner(link, file.path, file.contents);
}

Scanner open_included_file(Scanner *scanner) {
  if (scanner->depth >= DEEPEST_INCLUDE)
    script_error(scanner_place(scanner),
                 "INCLUDE is nested more than %d deep; does a script include itself?",
                 DEEPEST_INCLUDE);
  const char *path = expect_name(scanner, WORD_PATTERN, "a file name");
  Scanner included = open_script_file(scanner->link, path);
  included.depth = scanner->depth + 1;
  included.mode = scanner->mode;
  included.inputs = scanner->inputs;
  return included;
}

bool accept(Scanner *scanner, const char *punctuation) {
  if (!is_at(scanner, punctuation))
    return false;
  scanner->cursor += strlen(punctuation);
  skip_blanks(scanner);
  return true;
}

void expect(Scanner *scanner, const char *punctuation) {
  if (!accept(scanner, punctuation))
    syntax_error(scanner, format_string("`%s'", punctuation));
}

static bool is_symbol_character(char character) {
  return (unsigned)((character | 0x20) - 'a') < 26 || (unsigned)(character - '0') < 10 ||
         character == '_' || character == '.' || character == '$' || (character & 0x80);
}

bool accept_keyword(Scanner *scanner, const char *keyword) {
  if (!is_at(scanner, keyword))
    return false;
  const char *after = scanner->cursor + strlen(keyword);
  return (after == scanner->end || !is_symbol_character(*after)) && accept(scanner, keyword);
}

static bool continues_word(char character, WordKind kind) {
  if (is_symbol_character(character))
    return true;
  if (kind == WORD_SYMBOL || is_space(character) || strchr("(){};,\"=", character))
    return false;
  return character != ':' || kind == WORD_PATTERN;
}

static Text take_quoted(Scanner *scanner) {
  const char *start = scanner->cursor + 1;
  const char *close = memchr(start, '"', scanner->end - start);
  if (!close)
    script_error(scanner_place(scanner), "unterminated string");
  move_to(scanner, close + 1);
  skip_blanks(scanner);
  return text_between(start, close);
}

Text accept_word(Scanner *scanner, WordKind kind) {
  if (is_at(scanner, "\""))
    return take_quoted(scanner);
  const char *start = scanner->cursor;
  while (!at_end(scanner)) {
    if (*scanner->cursor & 0x80)
      refuse_lookalike(scanner, scanner->cursor);
    if (continues_word(*scanner->cursor, kind))
      scanner->cursor++;
    else if (kind == WORD_VERSION && is_at(scanner, "::"))
      scanner->cursor += 2;
    else
      break;
  }
  Text word = text_between(start, scanner->cursor);
  skip_blanks(scanner);
  return word.length ? word : (Text){0};
}

Text expect_word(Scanner *scanner, WordKind kind, const char *what) {
  Text word = accept_word(scanner, kind);
  if (!word.bytes)
    syntax_error(scanner, what);
  return word;
}

const char *expect_name(Scanner *scanner, WordKind kind, const char *what) {
  return text_to_string(expect_word(scanner, kind, what));
}
