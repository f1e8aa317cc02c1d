// Holds the preprocessed text and its line markers. Lines are counted only when one is asked for.
#include "cc1/source.h"

#include "common/base/message.h"
#include "common/base/names.h"
#include "common/base/stream.h"
#include "common/c/characters.h"
#include "common/c/literals.h"

#include <errno.h>

Text source_text;

static Vector(SourceStretch) stretches;
static NameTable quoted_names;
static StringVector file_names;
static Vector(bool) system_files;
static const char *main_file, *directory;

static uint32_t add_file(Text key, const char *name) {
  uint32_t number = name_table_intern(&quoted_names, key);
  if (number < file_names.count)
    return number;
  if (!name) {
    Buffer plain = {0};
    decode_string(key, ENCODING_PLAIN, &plain, &(LiteralProblem){0});
    name = text_to_string(buffer_text(&plain));
    buffer_free(&plain);
  }
  vector_push(&file_names, name);
  vector_push(&system_files, false);
  return number;
}

void open_source(const char *path) {
  if (!open_stream(path, &source_text))
    fatal("fatal error: %s: %s", path, strerror(errno));
  const char *fault = accept_source_text(&source_text);
  if (fault)
    fatal("fatal error: %s: %s", path, fault);
  if (source_text.length >= UINT32_MAX - 1)
    fatal("fatal error: %s: the preprocessed text is larger than the limit of 4 GiB", path);
  main_file = string_equal(path, "-") ? "<stdin>" : path;
  vector_push(&stretches,
              (SourceStretch){.start = 1, .line = 1, .file = add_file(TEXT(""), main_file)});
}

const SourceStretch *stretch_at(Position position) {
  uint32_t low = 0, high = stretches.count;
  if (vector_last(&stretches).start <= position)
    return &vector_last(&stretches);
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(stretches.items[middle].start <= position ? &low : &high) = middle;
  }
  return &stretches.items[low];
}

void add_line_marker(Position start, uint32_t line, Text quoted_name, MarkerKind kind,
                     bool is_system) {
  SourceStretch stretch = vector_last(&stretches);
  // The markers around a system header's macro name the same file over and over.
  if (quoted_name.length && !text_equal(quoted_name, quoted_names.names.items[stretch.file]))
    stretch.file = add_file(quoted_name, NULL);
  const char *name = file_names.items[stretch.file];
  if (stretches.count == 1) {
    main_file = name;
  } else if (stretches.count == 2 && text_ends_with(text_of(name), TEXT("//"))) {
    directory = text_to_string((Text){name, strlen(name) - 2});
    return;
  }
  if (kind == MARKER_ENTERS_FILE)
    stretch.included_at = start - 1; // The marker stands where the #include did.
  else if (kind == MARKER_LEAVES_FILE && stretch.included_at)
    stretch.included_at = stretch_at(stretch.included_at)->included_at;
  stretch.start = start;
  stretch.line = line;
  stretch.is_system = is_system;
  system_files.items[stretch.file] |= is_system && kind != MARKER_PLAIN;
  stretch.is_system_macro = is_system && !system_files.items[stretch.file];
  vector_push(&stretches, stretch);
}

static uint32_t count_newlines(const char *from, const char *to) {
  uint32_t count = 0;
  for (; from < to; from += 16) {
    unsigned found = _mm_movemask_epi8(bytes_equal(load_16_bytes(from), '\n'));
    if (to - from < 16)
      found &= (1u << (to - from)) - 1;
    for (; found; found &= found - 1)
      count++;
  }
  return count;
}

static const char *line_start(const char *at, const char *floor) {
  const char *newline = memrchr(floor, '\n', at - floor);
  return newline ? newline + 1 : floor;
}

Location locate(Position position) {
  static _Thread_local struct {
    Position stretch_start, position, line_start;
    uint32_t line;
  } last;
  if (!position)
    return (Location){.file = main_file, .stretch = stretches.items};
  const SourceStretch *stretch = stretch_at(position);
  if (last.stretch_start != stretch->start) {
    last.stretch_start = last.position = last.line_start = stretch->start;
    last.line = stretch->line;
  }
  const char *here = text_at(position), *before = text_at(last.position);
  uint32_t crossed = count_newlines(MIN(here, before), MAX(here, before));
  last.line += here > before ? crossed : -crossed;
  last.position = position;
  if (crossed)
    last.line_start = position_of(line_start(here, text_at(stretch->start)));
  return (Location){file_names.items[stretch->file], stretch->file, last.line,
                    position - last.line_start + 1, stretch};
}

bool is_in_system_header(Position position) {
  return position && stretch_at(position)->is_system;
}

Text preprocessed_line(Position position, size_t reach) {
  read_rest(&source_text); // Its caller may go on to the lines that follow.
  const char *here = text_at(position);
  size_t before = MIN(reach, position - 1), after = MIN(reach, source_text.length - (position - 1));
  const char *newline = memchr(here, '\n', after);
  return text_between(line_start(here, here - before), newline ? newline : here + after);
}

const char *source_file_name(uint32_t file_number) {
  return file_names.items[file_number];
}

uint32_t source_file_count(void) {
  return file_names.count;
}

bool is_system_file(uint32_t file_number) {
  return system_files.items[file_number];
}

const char *main_file_name(void) {
  return main_file;
}

const char *preprocessing_directory(void) {
  return directory;
}
