// The statement loop: labels, assignments, directives, macros and instructions.
#include "as/statements.h"

#include "as/conditionals.h"
#include "as/diagnostics.h"
#include "as/directives.h"
#include "as/line_cache.h"
#include "as/listing.h"
#include "as/macros.h"
#include "as/options.h"
#include "as/scan.h"
#include "as/symbols.h"
#include "as/x86/syntax.h"

#include <stdlib.h>

static bool has_stopped;

void stop_assembling(void) {
  has_stopped = true;
  close_conditionals_from_depth(0);
  cursor = source_end;
}

static void skip_comment(void) {
  cursor = find_character(cursor, source_end, '\n');
}

// Steps past what ends a statement, unless that is a zero byte.
static inline void finish_statement(void) {
  if (*cursor == '#')
    skip_comment();
  if (LIKELY(*cursor == '\n')) {
    if (UNLIKELY(options.listing.is_wanted))
      list_line();
    source_line.line++;
  }
  cursor += *cursor != '\0';
}

Text skip_to_directive(void) {
  for (;;) {
    cursor = find_statement_end(cursor);
    if (!*cursor)
      return TEXT("");
    finish_statement();
    if (!*cursor)
      lengthen_source();
    statement_start = cursor;
    Text word = scan_word();
    while (word.length && accept(':')) {
      statement_start = cursor;
      word = scan_word();
    }
    if (word.length && word.bytes[0] == '.')
      return word;
  }
}

static void assemble_label(Text name, bool is_numeric) {
  if (!is_numeric) {
    SymbolId id = symbol_named(name);
    const Symbol *symbol = symbol_at(id);
    Place place = current_place();
    if (LIKELY(symbol->kind == SYMBOL_UNDEFINED))
      place_label(id);
    else if (symbol->fragment != place.fragment || symbol->offset != place.offset)
      place_label(symbol_to_define(name));
    if (UNLIKELY(options.listing.is_wanted))
      list_definition(symbol_named(name));
    return;
  }
  char *end;
  uint64_t number = strtoul(name.bytes, &end, 10);
  if (end != name.bytes + name.length)
    reject("a label that starts with a digit must be all digits");
  define_numeric_label(number);
}

static void assemble_operation(Text name) {
  size_t start = current->bytes.length;
  bool is_directive = name.length && name.bytes[0] == '.';
  if (!is_directive || !obey_directive(name)) {
    if (any_macros && invoke_macro(name))
      return;
    if (is_directive)
      reject_directive(name);
    assemble_instruction(name);
  }
  if (at_statement_end() && statement_is_repeatable)
    remember_line(start, !is_directive);
}

static _Noreturn void reject_junk(void) {
  uint8_t junk = *cursor;
  if (junk >= ' ' && junk < 0x7f)
    reject("junk at end of line, first unrecognized character is `%c'", junk);
  reject("junk at end of line, first unrecognized character valued 0x%x", junk);
}

// With debug information, one line in four is a .loc, and so it is not looked up.
static inline bool is_plain_loc(const char *line) {
  return load32(line) == load32("\t.lo") && line[4] == 'c' && is_space(line[5]) &&
         is_digit(line[6]);
}

// Returns false if it read only a label, which another statement may follow at once.
static inline bool assemble_statement(void) {
  statement_start = cursor;
  statement_is_repeatable = false;
  if (is_plain_loc(cursor)) {
    cursor += strlen("\t.loc");
    directive_loc(0);
    return true;
  }
  cursor += *cursor == '\t'; // Taking the usual space needs no branch.
  char first = peek();
  if (!is_name_character(first) && first != '"' && first != '{') {
    if (first == '#' && cursor == statement_start)
      read_line_marker();
    if (first == '#' || first == '/')
      skip_comment();
    return true;
  }
  Text name = first == '"' ? parse_name() : scan_word();
  cursor += *cursor == '\t';
  char next = peek();
  if (next == ':' && name.length) {
    cursor++;
    assemble_label(name, is_digit(first));
    return *cursor == '\n';
  }
  if (next == '=' && name.length)
    assemble_assignment(name);
  else if (first == '"')
    reject("expected `:' or `=' after a name in quotes");
  else
    assemble_operation(name);
  return true;
}

static void assemble_statements(void) {
  for (;;) {
    if (UNLIKELY(has_pushed_source)) {
      if (options.listing.is_wanted)
        list_source_start();
      enter_pushed_source();
    }
    if (LIKELY(!options.listing.is_wanted))
      replay_known_lines();
    if (UNLIKELY(!*cursor)) {
      if (UNLIKELY(options.listing.is_wanted))
        list_source_end();
      if (!continue_after_zero() || has_stopped)
        return;
    } else if (assemble_statement()) {
      if (UNLIKELY(!at_statement_end()))
        reject_junk();
      finish_statement();
    }
  }
}

void assemble_file(const char *path, Text contents) {
  if (has_stopped)
    return;
  push_file(path, contents);
  if (_setjmp(statement_recovery)) {
    bool is_in_text = cursor >= statement_start && cursor <= source_end;
    cursor = find_statement_end(is_in_text ? cursor : statement_start);
    finish_statement();
  }
  assemble_statements();
  statement_start = "";
}
