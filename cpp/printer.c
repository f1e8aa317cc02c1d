// Writing the preprocessed text, with GNU cpp's spacing and line markers.
#include "cpp/printer.h"

#include "common/c/characters.h"
#include "cpp/lexer.h"
#include "cpp/names.h"
#include "cpp/options.h"

#include <stdlib.h>
#include <unistd.h>

enum {
  MOST_BLANK_LINES = 7, // A longer jump takes a marker.
  // The first blocks are small, so that a reader at the end of a pipe can start early.
  EARLY_OUTPUT_BLOCK = 16 * KIB,
  EARLY_BLOCK_COUNT = 8,
  OUTPUT_BLOCK = 64 * KIB,
  USUAL_INDENT = 32,
  WIDEST_INDENT = 4096, // GCC keeps no column past this one.
};

Printer printer;

Buffer *open_output(bool wants_text) {
  printer.output = output_open(options.output, OUTPUT_DATA);
  buffer_reserve(&printer.output.buffer, OUTPUT_BLOCK + 32 * KIB);
  printer.block_size = printer.output.temporary_path ? OUTPUT_BLOCK : EARLY_OUTPUT_BLOCK;
  printer.is_silent = !wants_text;
  printer.tracks_lines = !options.omits_markers && !options.is_assembly;
  return &printer.output.buffer;
}

static void flush_blocks(void) {
  static unsigned count;
  output_flush_blocks(&printer.output, printer.block_size);
  if (++count == EARLY_BLOCK_COUNT)
    printer.block_size = OUTPUT_BLOCK;
}

static inline void flush_if_large(void) {
  if (UNLIKELY(printer.output.buffer.length >= printer.block_size))
    flush_blocks();
}

static void end_line(void) {
  if (printer.line_has_text) {
    put_char(&printer.output.buffer, '\n');
    printer.line++;
    printer.line_has_text = false;
  }
}

void end_text(void) {
  end_line();
}

void abandon_output(void) {
  if (printer.output.temporary_path)
    remove_stale_output(printer.output.path);
  else if (printer.output.path)
    output_flush(&printer.output);
}

void close_output(void) {
  output_close(&printer.output);
}

void put_escaped(Buffer *buffer, Text text) {
  char *to = buffer_reserve(buffer, 2 * text.length);
  for (size_t i = 0; i < text.length; i++) {
    char character = text.bytes[i];
    if (character == '\\' || character == '"' || character == '\n')
      *to++ = '\\';
    *to++ = character == '\n' ? 'n' : character;
  }
  buffer_commit(buffer, to);
}

// A file's markers come in runs, so its name is escaped once for each run.
static Text quoted_file_name(void) {
  static const char *name;
  static Buffer quoted;
  if (name != source.name) {
    name = source.name;
    quoted.length = 0;
    put_string(&quoted, " \"");
    put_escaped(&quoted, text_of(name));
    put_char(&quoted, '"');
    buffer_reserve(&quoted, 16); // As padding.
  }
  return buffer_text(&quoted);
}

static void write_marker(uint32_t line, MarkerKind kind, Origin origin) {
  Buffer *out = &printer.output.buffer;
  Text name = quoted_file_name();
  printer.line = line;
  put_string(out, "# ");
  put_unsigned(out, line);
  char *to = copy_loosely(buffer_reserve(out, name.length + 32), name.bytes, name.length);
  if (kind != MARKER_PLAIN)
    to = mempcpy(to, kind == MARKER_ENTERS ? " 1" : " 2", 2);
  store32(to, load32(" 3 4"));
  buffer_commit(out, to + 2 * (size_t)origin);
  put_char(out, '\n');
}

void print_marker(uint32_t line, MarkerKind kind) {
  if (printer.is_silent || options.omits_markers)
    return;
  end_line();
  write_marker(line, kind, source.origin);
}

void print_working_directory(void) {
  const char *name = source.name, *folder = get_current_dir_name();
  source.name = format_string("%s//", folder ?: ".");
  print_marker(1, MARKER_PLAIN);
  source.name = name;
  free((void *)folder);
}

// Returns whether it took a marker.
static inline bool reach_line(uint32_t line, Origin origin) {
  uint32_t next_line = printer.line + printer.line_has_text;
  if (UNLIKELY(options.omits_markers || line < next_line || line - next_line > MOST_BLANK_LINES)) {
    end_line();
    if (!options.omits_markers)
      write_marker(line, MARKER_PLAIN, origin);
    return !options.omits_markers;
  }
  Buffer *out = &printer.output.buffer;
  char *to = memset(buffer_reserve(out, MOST_BLANK_LINES + 1), '\n', MOST_BLANK_LINES + 1);
  buffer_commit(out, to + (line - printer.line));
  printer.line = line;
  printer.line_has_text = false;
  return false;
}

void move_to_line(uint32_t line) {
  if (!printer.is_silent)
    reach_line(line, source.origin);
}

// The indent is one short, since a token that has one also has a space before it.
static inline __attribute__((always_inline)) bool reach_place(uint32_t line, uint32_t column,
                                                              Origin origin) {
  bool took_marker = reach_line(line, origin);
  size_t indent = column > 2 && column < WIDEST_INDENT ? column - 2 : 0;
  char *to = buffer_reserve(&printer.output.buffer, indent + USUAL_INDENT);
  memset(to, ' ', USUAL_INDENT);
  if (UNLIKELY(indent > USUAL_INDENT))
    memset(to, ' ', indent);
  buffer_commit(&printer.output.buffer, to + indent);
  printer.line_has_text = true;
  printer.previous_kind = PUNCTUATOR_NONE;
  printer.previous_took_marker = false;
  return took_marker;
}

void start_output_line(uint32_t line, uint32_t column) {
  if (!printer.is_silent)
    reach_place(line, column, source.origin);
}

void start_text_line(uint32_t line, uint32_t column) {
  printer.text_line = line;
  printer.text_column = column;
  guard_watch.holds = false;
  flush_if_large();
  start_output_line(line, column);
}

void restart_text_line(void) {
  start_output_line(printer.text_line, printer.text_column);
}

void put_name(Buffer *buffer, uint32_t name) {
  Text spelling = name_spelling(name);
  for (size_t offset = 0; offset < spelling.length;) {
    uint32_t code_point;
    offset += decode_utf8(spelling.bytes + offset, &code_point);
    if (code_point < 0x80) {
      put_char(buffer, (char)code_point);
    } else {
      put_string(buffer, "\\U");
      put_hex(buffer, code_point, 8);
    }
  }
}

// `to` has room for the spelling, the space, and 16 bytes more.
static inline char *write_spelling(char *to, Text spelling, bool has_space) {
  *to = ' ';
  return copy_loosely(to + has_space, spelling.bytes, spelling.length);
}

// For a token that is known to belong just here.
static inline void print_spelling(Text spelling, uint8_t kind, bool has_space) {
  Buffer *out = &printer.output.buffer;
  buffer_commit(out,
                write_spelling(buffer_reserve(out, spelling.length + 1 + 16), spelling, has_space));
  note_printed(kind, spelling.bytes[0]);
}

static void print_special_spelling(const Token *token) {
  if (token->kind == TOKEN_NAME) {
    put_name(&printer.output.buffer, token->name);
    return;
  }
  put_text(&printer.output.buffer, token_text(token));
  for (size_t i = 0; i < token->length; i++)
    printer.line += token->spelling[i] == '\n';
}

// GNU cpp forgets a token that a marker for its origin precedes, and so keeps nothing apart from
// it. That is followed wherever it does no harm.
static bool are_read_as_one(Text first, const Token *second) {
  if (!would_merge(printer.previous_kind, printer.previous_start, second))
    return false;
  Text both = padded_copy(
      text_of(format_string("%.*s%.*s", TEXT_ARGUMENTS(first), TOKEN_ARGUMENTS(second))));
  bool may_be_longer =
      printer.previous_kind == PUNCTUATOR_SLASH || printer.previous_kind == PUNCTUATOR_DOT;
  return may_be_longer || scan_lone_token(both, &(Token){0}) != both.bytes + first.length;
}

// `gap` takes the place of the token's own.
static inline bool needs_space(const Token *token, Gap gap) {
  if (!gap)
    return token->flags & AFTER_SPACE;
  if (is_spaced(gap, token->flags))
    return true;
  if (printer.previous_kind == PUNCTUATOR_NONE) // Lest it be read as a directive.
    return token->kind == PUNCTUATOR_HASH;
  if (UNLIKELY(printer.previous_took_marker))
    return token->kind == PUNCTUATOR_HASH || are_read_as_one(printer.after_marker, token);
  return would_merge(printer.previous_kind, printer.previous_start, token);
}

// Starts a new line for a token that belongs on another one, or that comes from a system header's
// macro when the last did not, or the reverse. Returns whether a space is still to be written.
static bool place_token(const Token *token) {
  bool has_space = needs_space(token, token->gap), took_marker = false;
  if (token->line != printer.line && (token->gap || has_space)) {
    took_marker = reach_place(token->line, token->column, token->origin);
    has_space = true;
  }
  bool is_system = token->origin != ORIGIN_USER;
  if (took_marker || is_system == printer.was_system || (token->flags & PREDEFINED))
    return has_space;
  if (printer.previous_took_marker ? has_space_before(token) : has_space)
    put_char(&printer.output.buffer, ' ');
  reach_place(token->line, token->column, token->origin);
  printer.was_system = is_system;
  printer.after_marker = token_text(token);
  return false;
}

void print_token(const Token *token) {
  if (UNLIKELY(printer.is_silent))
    return;
  bool was_system = printer.was_system;
  bool is_in_place = token->line == printer.line && !!token->origin == was_system;
  bool has_space =
      is_in_place || !printer.tracks_lines ? needs_space(token, token->gap) : place_token(token);
  if (UNLIKELY(token->flags & PRINTS_SPECIALLY)) {
    print_spelling((Text){token->spelling, 0}, token->kind, has_space);
    print_special_spelling(token);
  } else {
    print_spelling(token_text(token), token->kind, has_space);
  }
  printer.previous_took_marker = printer.was_system != was_system;
  flush_if_large();
}

const Token *print_plain_tokens(const Token *token, const Token *end, uint32_t line, Gap gap) {
  if (!is_printing_on_line(line))
    return token;
  // Copies of what the loop needs, since a store of a character might change any variable.
  const Name *known = names.items;
  const bool takes[] = {is_printing_in_step(ORIGIN_USER), is_printing_in_step(ORIGIN_SYSTEM_PRAGMA),
                        is_printing_in_step(ORIGIN_SYSTEM)};
  const Token *first = token;
  Buffer out = printer.output.buffer;
  for (; token < end && token->length + 1 + 16 < out.capacity - out.length; token++) {
    if (known[name_of(token)].macro || (token->flags & (PRINTS_SPECIALLY | NEWLY_PASTED)) ||
        !takes[token->origin])
      break;
    bool has_space = token->flags & AFTER_SPACE;
    if (gap | token->gap) {
      if (token > first)
        note_printed(token[-1].kind, token[-1].spelling[0]);
      has_space = needs_space(token, join_gaps(gap, token->gap));
      gap = GAP_NONE;
    }
    buffer_commit(&out, write_spelling(out.bytes + out.length, token_text(token), has_space));
  }
  printer.output.buffer.length = out.length;
  if (token > first)
    note_printed(token[-1].kind, token[-1].spelling[0]);
  return token;
}

static size_t directive_line_start;

Buffer *begin_directive_line(uint32_t line) {
  move_to_line(line);
  flush_if_large();
  directive_line_start = printer.output.buffer.length;
  printer.tracks_lines = false;
  return &printer.output.buffer;
}

void end_directive_line(void) {
  printer.tracks_lines = !options.omits_markers && !options.is_assembly;
  printer.line_has_text = !printer.is_silent;
  if (printer.is_silent)
    printer.output.buffer.length = MIN(directive_line_start, printer.output.buffer.length);
  end_line();
}
