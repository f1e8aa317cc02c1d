// Entering and leaving files.
#include "cpp/source.h"

#include "cpp/comments.h"
#include "cpp/conditionals.h"
#include "cpp/dependencies.h"
#include "cpp/messages.h"
#include "cpp/names.h"
#include "cpp/options.h"
#include "cpp/printer.h"

#include <stdio.h>

Source source;
PlaceVector include_chain;
GuardWatch guard_watch;

static Vector(Source) outer_sources;

Source source_for_text(Text text) {
  Source result = source;
  result.start = result.cursor = result.line_start = result.obstacle = text.bytes;
  result.end = text.bytes + text.length;
  result.next_flags = 0;
  return result;
}

unsigned include_depth(void) {
  return outer_sources.count;
}

void enter_imaginary_file(const char *name) {
  source = (Source){.name = name};
  source = source_for_text(padded_copy(TEXT("")));
  print_marker(0, MARKER_PLAIN);
}

static void start_reading(Header *header, Origin origin) {
  source = (Source){.name = header->path,
                    .header = header,
                    .origin = origin,
                    .line = 1,
                    .outer_conditionals = open_conditional_count(),
                    .outer_includes = include_chain.count};
  source = source_for_text(header->contents);
  source.next_flags = STARTS_LINE;
  guard_watch = (GuardWatch){.holds = true};
  header->times_entered++;
}

void enter_main_file(Header *header) {
  start_reading(header, ORIGIN_USER);
  print_marker(1, MARKER_PLAIN);
}

// For -H, which leaves out what the command line includes.
static void list_header(const Header *header) {
  if (!outer_sources.items[0].header)
    return;
  Buffer dots = {0};
  put_repeated(&dots, '.', include_depth());
  fprintf(stderr, "%.*s %s\n", TEXT_ARGUMENTS(buffer_text(&dots)), header->path);
  buffer_free(&dots);
}

// A file that includes another twice, at each of 200 levels, would never end.
static void count_repeated_inclusion(const Header *header) {
  enum { MOST_REPEATS = 1000 * 1000, MOST_REPEATED_MIB = 1024 };
  static size_t repeats, repeated_bytes;
  Token place = token_at(source.cursor);
  if (++repeats > MOST_REPEATS)
    fatal_at(&place, "#include has read files again more than the limit of %d times", MOST_REPEATS);
  if ((repeated_bytes += header->contents.length) > (size_t)MOST_REPEATED_MIB * MIB)
    fatal_at(&place, "#include has read more than the limit of %d MiB of text again",
             MOST_REPEATED_MIB);
}

void enter_header(Header *header) {
  if ((header->guard && name_at(header->guard)->macro) || was_entered_once(header))
    return;
  Origin origin = MAX(source.origin, header->folder ? header->folder->origin : ORIGIN_USER);
  if (!header->times_entered)
    add_dependency(header->path, origin != ORIGIN_USER);
  else
    count_repeated_inclusion(header);
  move_to_line(source.line);
  vector_push(&include_chain, (Place){source.name, source.line, 0});
  vector_push(&outer_sources, source);
  start_reading(header, origin);
  print_marker(1, MARKER_ENTERS);
  if (options.lists_headers)
    list_header(header);
}

bool leave_file(void) {
  close_conditionals(source.outer_conditionals);
  if (source.header && guard_watch.holds && !source.header->guard)
    source.header->guard = guard_watch.name;
  guard_watch.holds = false;
  if (!outer_sources.count)
    return false;
  include_chain.count = MIN(include_chain.count, source.outer_includes - 1);
  source = vector_pop(&outer_sources);
  // The includer still stands before the newline of its #include.
  print_marker(source.line + (source.header != NULL), MARKER_LEAVES);
  return true;
}

void renumber_next_line(uint32_t line, const char *name, Origin origin, MarkerKind kind) {
  if (kind == MARKER_ENTERS) {
    move_to_line(source.line);
    vector_push(&include_chain, (Place){source.name, source.line, 0});
  } else if (kind == MARKER_LEAVES) {
    include_chain.count--;
  }
  source.line = line - 1;
  source.name = name;
  source.origin = origin;
  print_marker(line, kind);
}
