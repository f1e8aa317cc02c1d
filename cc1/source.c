// Holds the preprocessed text and its line markers, and finds the line that a position is in.
//
// Nothing here moves once it is made, so other threads can look up what the parser has passed while
// it reads on.
#include "cc1/source.h"

#include "common/base/message.h"
#include "common/base/names.h"
#include "common/base/stream.h"
#include "common/c/blocks.h"
#include "common/c/literals.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

Text source_text;

static NameTable quoted_names;
static Vector(SourceFile *) files;
static SourceFile *main_file;
static const char *directory;
static SourceStretch first_stretch, *_Atomic last_stretch = &first_stretch;

// ---- Files and markers ----

static SourceFile *add_file(Text quoted_name, const char *name) {
  uint32_t number = name_table_intern(&quoted_names, quoted_name);
  if (number < files.count)
    return files.items[number];
  if (!name) {
    Buffer plain = {0};
    decode_string(quoted_name, ENCODING_PLAIN, &plain, &(LiteralProblem){0});
    name = text_to_string(buffer_text(&plain));
    buffer_free(&plain);
  }
  SourceFile *file = NEW(SourceFile);
  *file = (SourceFile){name, quoted_name};
  vector_push(&files, file);
  return file;
}

void open_source(const char *path) {
  if (!open_stream(path, &source_text))
    fatal("fatal error: %s: %s", path, strerror(errno));
  const char *fault = accept_source_text(&source_text);
  if (fault)
    fatal("fatal error: %s: %s", path, fault);
  if (source_text.length >= UINT32_MAX - 1)
    fatal("fatal error: %s: the preprocessed text is larger than the limit of 4 GiB", path);
  main_file = add_file(TEXT(""), string_equal(path, "-") ? "<stdin>" : path);
  first_stretch = (SourceStretch){.start = 1, .line = 1, .file = main_file};
}

void add_line_marker(Position start, uint32_t line, Text quoted_name, MarkerKind kind,
                     bool is_system) {
  SourceStretch *last = last_stretch;
  // The markers around a system header's macro name the same file over and over.
  SourceFile *file = quoted_name.length && !text_equal(quoted_name, last->file->quoted_name)
                         ? add_file(quoted_name, NULL)
                         : last->file;
  if (last == &first_stretch) {
    main_file = file;
  } else if (last == first_stretch.next && text_ends_with(text_of(file->name), TEXT("//"))) {
    directory = text_to_string((Text){file->name, strlen(file->name) - 2});
    return;
  }
  SourceStretch *stretch = NEW(SourceStretch);
  file->is_system |= is_system && kind != MARKER_PLAIN;
  *stretch = (SourceStretch){start,
                             line,
                             file,
                             last->includer,
                             last->included_at,
                             is_system,
                             is_system && !file->is_system};
  if (kind == MARKER_ENTERS_FILE) {
    stretch->includer = last;
    stretch->included_at = start - 1; // The marker stands where the #include did.
  } else if (kind == MARKER_LEAVES_FILE && last->includer) {
    stretch->includer = last->includer->includer;
    stretch->included_at = last->includer->included_at;
  }
  atomic_store_explicit(&last->next, stretch, memory_order_release);
  atomic_store_explicit(&last_stretch, stretch, memory_order_release);
}

SourceFile *source_file(uint32_t index) {
  return index < files.count ? files.items[index] : NULL;
}

SourceFile *main_source_file(void) {
  return main_file;
}

const char *preprocessing_directory(void) {
  return directory;
}

// ---- The index of lines, which is built only as far as it is needed ----

enum { SPAN_SIZE = BLOCK_SIZE, SPANS_PER_GROUP = 1024 };

// All but the first field describe the span's first byte.
typedef struct {
  _Atomic uint64_t newlines; // A bit for each byte. More are set if more text arrives.
  const SourceStretch *stretch;
  uint32_t newlines_before;
  Position line_start;
} Span;

static Span *groups[UINT32_MAX / SPAN_SIZE / SPANS_PER_GROUP + 1];
static _Atomic Position indexed_up_to;

static Span *span_at(uint32_t offset) {
  return &groups[offset / SPAN_SIZE / SPANS_PER_GROUP][offset / SPAN_SIZE % SPANS_PER_GROUP];
}

// What the span would say if it started at `position`, having passed the bytes in the mask.
static inline Span move_along(const Span *span, uint32_t span_offset, uint64_t passed_mask,
                              Position position) {
  uint64_t passed = atomic_load_explicit(&span->newlines, memory_order_relaxed) & passed_mask;
  const SourceStretch *stretch = span->stretch;
  for (const SourceStretch *next; (next = stretch->next) && next->start <= position;)
    stretch = next;
  return (Span){0, stretch, span->newlines_before + count_bits(passed),
                passed ? span_offset + floor_log2(passed) + 2 : span->line_start};
}

__attribute__((noinline)) static void extend_index(Position position) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static uint32_t offset; // Of the last span, which is read again.
  pthread_mutex_lock(&lock);
  if (!groups[0]) {
    groups[0] = NEW_ARRAY(Span, SPANS_PER_GROUP);
    *groups[0] = (Span){.stretch = &first_stretch, .line_start = 1};
  }
  for (Span *span = span_at(offset);; offset += SPAN_SIZE) {
    atomic_store_explicit(&span->newlines, test_block(source_text.bytes + offset, are_newlines),
                          memory_order_relaxed);
    if (position <= (uint64_t)offset + SPAN_SIZE)
      break;
    Span next = move_along(span, offset, UINT64_MAX, offset + SPAN_SIZE + 1);
    uint32_t number = offset / SPAN_SIZE + 1;
    span = number % SPANS_PER_GROUP
               ? span + 1
               : (groups[number / SPANS_PER_GROUP] = NEW_ARRAY(Span, SPANS_PER_GROUP));
    span->stretch = next.stretch;
    span->newlines_before = next.newlines_before;
    span->line_start = next.line_start;
  }
  indexed_up_to = MAX(position, indexed_up_to);
  pthread_mutex_unlock(&lock);
}

static inline Span look_up(Position position) {
  if (UNLIKELY(position > indexed_up_to))
    extend_index(position);
  uint32_t offset = position - 1, within = offset % SPAN_SIZE;
  return move_along(span_at(offset), offset - within, ((uint64_t)1 << within) - 1, position);
}

const SourceStretch *stretch_at(Position position) {
  const SourceStretch *last = last_stretch;
  return position >= last->start ? last : position ? look_up(position).stretch : &first_stretch;
}

Location locate(Position position) {
  if (!position)
    return (Location){main_file, .stretch = &first_stretch};
  Span here = look_up(position);
  uint32_t lines_into_stretch = here.newlines_before - look_up(here.stretch->start).newlines_before;
  return (Location){here.stretch->file, here.stretch, here.stretch->line + lines_into_stretch,
                    position - here.line_start + 1};
}

bool is_in_system_header(Position position) {
  return stretch_at(position)->is_system;
}

Text preprocessed_line(Position position, size_t reach) {
  read_rest(&source_text); // Its caller may go on to the lines that follow.
  const char *here = text_at(position);
  size_t after = MIN(reach, source_text.length - (position - 1));
  const char *newline = memchr(here, '\n', after);
  return text_between(here - MIN(reach, locate(position).column - 1),
                      newline ? newline : here + after);
}
