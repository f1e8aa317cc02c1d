// Where statements come from: a stack of files, macro expansions and repeated blocks.
#include "as/source.h"

#include "as/comments.h"
#include "as/diagnostics.h"
#include "as/options.h"
#include "as/scan.h"
#include "common/base/names.h"
#include "common/base/stream.h"

#include <errno.h>

enum {
  MOST_INCLUDE_DEPTH = 200,
  MOST_EXPANSION_DEPTH = 20000,
  // For one macro or repeat in a file, with all that it expands in turn. Each expansion also
  // counts for EXPANSION_COST bytes, so that a flood of empty ones is stopped too.
  MOST_EXPANDED_BYTES = 256 * MIB,
  EXPANSION_COST = 32,
};

typedef struct {
  SourceKind kind;
  Text text;
  Buffer storage; // Of an expansion.
  uint64_t repeats_left;
  SourceLine origin;
  SourceLine pushed_at;
  const char *outer_cursor;
  SourceLine outer_line;
  size_t counted_bytes, counted_lines; // How far a file's true lines have been counted.
} Source;

SourceLine source_line;
const char *source_end;
bool source_is_transient, has_pushed_source;
StringVector files_read;

static Vector(Source) sources;
static Source pushed;
static unsigned expansions_open;
static uint64_t expanded_bytes;
static NameTable file_names;

const char *source_file_name(uint32_t file) {
  return file < file_names.names.count ? file_names.names.items[file].bytes : "as";
}

// Numbers a file name for use in a SourceLine.
static uint32_t source_file_number(const char *name) {
  uint32_t number = name_table_find(&file_names, text_of(name));
  if (number != NO_NAME)
    return number;
  return name_table_intern(&file_names, text_of(text_to_string(text_of(name))));
}

Text read_included_file(const char *name, const char **path) {
  Text contents;
  *path = name;
  for (uint32_t i = 0; !read_file(*path, &contents); i++) {
    if (errno != ENOENT && errno != ENOTDIR)
      reject("can't open %s for reading: %s", *path, strerror(errno));
    if (i == options.include_folders.count)
      reject("can't open %s for reading: %s", name, strerror(ENOENT));
    *path = format_string("%s/%s", options.include_folders.items[i], name);
  }
  vector_push(&files_read, *path);
  return contents;
}

// A carriage return is only a space, so the first comment would swallow such a file whole.
static const char *check_line_ends(Text text) {
  if (!text.length || memchr(text.bytes, '\n', text.length) ||
      !memchr(text.bytes, '\r', text.length - 1))
    return NULL;
  return "the lines end in carriage returns alone; save the file with LF or CRLF";
}

void push_file(const char *path, Text contents) {
  if (sources.count - expansions_open > MOST_INCLUDE_DEPTH)
    give_up("files are included more than %d deep", MOST_INCLUDE_DEPTH);
  uint32_t file = source_file_number(path);
  const char *problem = accept_source_text(&contents) ?: check_line_ends(contents);
  if (problem) {
    error_at((SourceLine){.file = file}, "%s", problem);
    stop_if_source_errors();
  }
  contents = without_block_comments(contents, !sources.count);
  pushed = (Source){.text = contents, .origin = {file, 1}, .pushed_at = source_line};
  has_pushed_source = true;
}

void check_expansion_size(Uint128 size) {
  if (size + (expansions_open ? expanded_bytes : 0) > MOST_EXPANDED_BYTES)
    give_up("a macro or repeat expands to more than the limit of %d MiB",
            MOST_EXPANDED_BYTES / MIB);
}

void push_expansion(SourceKind kind, Buffer text, uint64_t count, SourceLine origin) {
  if (expansions_open >= MOST_EXPANSION_DEPTH)
    give_up("macros nested too deeply: the limit is %d", MOST_EXPANSION_DEPTH);
  Uint128 size = (Uint128)text.length * count + EXPANSION_COST;
  check_expansion_size(size);
  expanded_bytes = size + (expansions_open ? expanded_bytes : 0);
  if (!count || !text.length) {
    buffer_free(&text);
    return;
  }
  memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);
  pushed = (Source){kind, buffer_text(&text), text, count - 1, origin, .pushed_at = source_line};
  has_pushed_source = true;
}

static void read_innermost(const char *from, SourceLine line) {
  const Source *source = &vector_last(&sources);
  cursor = statement_start = from;
  source_line = line;
  source_end = source->text.bytes + source->text.length;
  source_is_transient = source->kind != SOURCE_FILE;
}

void enter_pushed_source(void) {
  pushed.outer_cursor = cursor;
  pushed.outer_line = source_line;
  vector_push(&sources, pushed);
  expansions_open += pushed.kind != SOURCE_FILE;
  has_pushed_source = false;
  read_innermost(pushed.text.bytes, pushed.origin);
}

static bool pop_source(void) {
  Source ended = vector_pop(&sources);
  expansions_open -= ended.kind != SOURCE_FILE;
  buffer_free(&ended.storage);
  if (sources.count)
    read_innermost(ended.outer_cursor, ended.outer_line);
  return sources.count;
}

bool lengthen_source(void) {
  Text more = {source_end, 0};
  if (cursor != source_end || sources.count > 1 || !read_more(&more))
    return false;
  more = without_block_comments(more, true);
  sources.items[0].text.length += more.length;
  source_end += more.length;
  return true;
}

bool continue_after_zero(void) {
  if (lengthen_source())
    return true;
  Source *source = &vector_last(&sources);
  if (cursor < source_end) {
    read_innermost(cursor + 1, source->kind == SOURCE_REPEAT ? source->origin : source_line);
    return true;
  }
  if (!source->repeats_left)
    return pop_source();
  source->repeats_left--;
  read_innermost(source->text.bytes, source->origin);
  return true;
}

bool leave_expansion(void) {
  uint32_t depth = sources.count;
  while (depth && sources.items[depth - 1].kind == SOURCE_FILE)
    depth--;
  if (!depth)
    return false;
  while (sources.count > depth)
    pop_source();
  vector_last(&sources).repeats_left = 0;
  read_innermost(vector_last(&sources).text.bytes, source_line);
  cursor = source_end;
  return true;
}

unsigned source_depth(void) {
  return sources.count;
}

unsigned expansion_depth(void) {
  return expansions_open;
}

bool macro_invocation(unsigned level, SourceLine *where) {
  for (uint32_t depth = sources.count; depth--;) {
    if (sources.items[depth].kind == SOURCE_MACRO && !level--) {
      *where = sources.items[depth].pushed_at;
      return true;
    }
  }
  return false;
}

SourceLine debugger_line(void) {
  vector_each (source, &sources)
    if (source->kind == SOURCE_MACRO)
      return source->pushed_at;
  return source_line;
}

void read_line_marker(void) {
  const char *next = after_spaces(cursor + 1);
  uint32_t line = 0;
  if (!is_digit(*next))
    return;
  while (is_digit(*next))
    line = line * 10 + (*next++ - '0');
  next = after_spaces(next);
  if (*next != '"' || !memchr(next + 1, '"', strcspn(next + 1, "\n")))
    return;
  cursor = next;
  const char *name = parse_c_string();

  // gcc marks the end of inline assembly with `# 0 ""`, which goes back to the real file.
  Source *source = &vector_last(&sources);
  if (*name) {
    source_line = (SourceLine){source_file_number(name), line - 1};
  } else if (source->kind == SOURCE_FILE) {
    for (; source->counted_bytes < (size_t)(cursor - source->text.bytes); source->counted_bytes++)
      source->counted_lines += source->text.bytes[source->counted_bytes] == '\n';
    source_line = (SourceLine){source->origin.file, source->counted_lines + 1};
  }
}
