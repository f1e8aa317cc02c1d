// Aligns the tokens of a preprocessed line with those of the user's.
//
// Each token that the user wrote either appears unchanged, or starts a macro call that stands for
// any run of tokens. The alignment that needs the fewest such calls is taken to be the true one.
#include "cc1/alignment.h"

#include "common/base/buffer.h"

enum { MOST_ALIGNED_PAIRS = 1 << 20, MOST_LINES_BETWEEN_PIECES = 8, NO_MATCH = 1 << 28 };

// ---- The two sides ----

// A system header's macro splits a line into pieces, with line markers between them. These two
// return the piece before or after one, or an empty text.
static Text previous_piece(Text piece, Location location) {
  for (int skipped = 0; skipped < MOST_LINES_BETWEEN_PIECES; skipped++) {
    if (position_of(piece.bytes) == 1)
      break;
    piece = preprocessed_line(position_of(piece.bytes) - 1, SIZE_MAX);
    if (piece.length && *piece.bytes != '#')
      return is_same_line(locate(position_of(piece.bytes)), location) ? piece : (Text){0};
  }
  return (Text){0};
}

// The parser may not have come to the next marker, and until then `locate` knows nothing of it.
static Text next_piece(Text piece, Text marker) {
  for (int skipped = 0; skipped < MOST_LINES_BETWEEN_PIECES; skipped++) {
    Position next = position_of(piece.bytes) + piece.length + 1;
    if (next > source_text.length)
      break;
    bool follows_marker = text_starts_with(piece, marker);
    piece = preprocessed_line(next, SIZE_MAX);
    if (piece.length && *piece.bytes != '#')
      return follows_marker ? piece : (Text){0};
  }
  return (Text){0};
}

static void read_expanded_words(Words *words, Position position, Location location) {
  Text piece = preprocessed_line(position, SIZE_MAX);
  for (Text earlier; (earlier = previous_piece(piece, location)).length;)
    piece = earlier;
  Buffer marker = {0};
  put_format(&marker, "# %u %.*s", location.line, TEXT_ARGUMENTS(location.file->quoted_name));
  for (; piece.length; piece = next_piece(piece, buffer_text(&marker)))
    read_words(words, piece.bytes, piece.bytes, location.line, false);
  buffer_free(&marker);
}

// ---- Aligning them ----

static uint32_t *cost_row(const Alignment *alignment, uint32_t written_index) {
  return alignment->costs.items + written_index * (alignment->expanded.count + 1);
}

static bool are_same(const Alignment *alignment, uint32_t written, uint32_t expanded) {
  return expanded < alignment->expanded.count &&
         text_equal(alignment->written.items[written].text,
                    alignment->expanded.items[expanded].text);
}

// A call costs more than one plain macro and less than two. Few macros expand to their own name.
static uint32_t cost_of_macro(const Alignment *alignment, uint32_t first, uint32_t end,
                              uint32_t column) {
  enum { PLAIN_COST = 2, CALL_COST = 3, OWN_NAME_COST = 1000 };
  return (end > first + 1 ? CALL_COST : PLAIN_COST) +
         (are_same(alignment, first, column) ? OWN_NAME_COST : 0);
}

// A macro from `first` up to `end` may stand for any number of expanded words.
static void allow_macro(const Alignment *alignment, uint32_t first, uint32_t end) {
  uint32_t *row = cost_row(alignment, first), *after = cost_row(alignment, end), least = NO_MATCH;
  for (uint32_t column = alignment->expanded.count + 1; column-- > 0;) {
    least = MIN(least, after[column]);
    row[column] = MIN(row[column], least + cost_of_macro(alignment, first, end, column));
  }
}

static void fill_costs(Alignment *alignment) {
  const Words *written = &alignment->written;
  uint32_t count = alignment->expanded.count;
  vector_resize(&alignment->costs, (written->count + 1) * (count + 1));
  for (uint32_t index = written->count + 1; index-- > 0;) {
    uint32_t *row = cost_row(alignment, index);
    bool is_past = index == written->count;
    for (uint32_t column = 0; column <= count; column++)
      row[column] = !is_past && are_same(alignment, index, column)
                        ? cost_row(alignment, index + 1)[column + 1]
                        : NO_MATCH;
    if (is_past || written->items[index].line > alignment->line)
      row[count] = 0; // What is on later lines need not have come out on this one.
    if (is_past || !is_name(&written->items[index]))
      continue;
    allow_macro(alignment, index, index + 1);
    if (end_of_call(written, index))
      allow_macro(alignment, index, end_of_call(written, index));
  }
}

// Where the expansion of a macro ends if it is on the cheapest path, or else NO_MATCH.
static uint32_t end_of_expansion(const Alignment *alignment, Match macro, uint32_t start) {
  uint32_t left = cost_row(alignment, macro.first)[start] -
                  cost_of_macro(alignment, macro.first, macro.end, start);
  for (uint32_t column = alignment->expanded.count + 1; column-- > start;)
    if (cost_row(alignment, macro.end)[column] == left)
      return column;
  return NO_MATCH;
}

// The line may start with the last arguments of a call that began on an earlier one.
static uint32_t first_aligned_word(const Alignment *alignment) {
  uint32_t first = 0;
  for (uint32_t index = 0, depth = 0; index < alignment->written.count; index++) {
    const Word *word = &alignment->written.items[index];
    if (is_sign(word, ')') && !depth &&
        cost_row(alignment, index + 1)[0] < cost_row(alignment, first)[0])
      first = index + 1;
    depth += is_sign(word, '(') - (is_sign(word, ')') && depth);
  }
  return first;
}

static void trace_matches(Alignment *alignment) {
  uint32_t index = first_aligned_word(alignment);
  if (cost_row(alignment, index)[0] >= NO_MATCH)
    return;
  for (uint32_t column = 0; column < alignment->expanded.count;) {
    Match match = {index, index + 1};
    uint32_t end = column + 1;
    match.is_macro = !are_same(alignment, index, column) ||
                     cost_row(alignment, index)[column] != cost_row(alignment, index + 1)[end];
    if (match.is_macro && (end = end_of_expansion(alignment, match, column)) == NO_MATCH) {
      match.end = end_of_call(&alignment->written, index);
      end = end_of_expansion(alignment, match, column);
    }
    for (; column < end; column++)
      vector_push(&alignment->matches, match);
    index = match.end;
  }
}

static bool covers(const Alignment *alignment, Position position, Location location) {
  const Words *words = &alignment->expanded;
  return words->count && alignment->file == location.file && alignment->line == location.line &&
         text_at(position) >= words->items->text.bytes &&
         text_at(position) <= vector_last(words).text.bytes + vector_last(words).text.length;
}

// Messages come in runs about one line, so the last alignment is kept.
const Alignment *align_line(Position position, Location location, Text line) {
  static _Thread_local Alignment alignment;
  if (covers(&alignment, position, location))
    return &alignment;
  alignment.written.count = alignment.expanded.count = alignment.matches.count = 0;
  alignment.file = location.file;
  alignment.line = location.line;
  read_words(&alignment.written, line.bytes, start_of_code(line), location.line, true);
  read_expanded_words(&alignment.expanded, position, location);
  if ((uint64_t)alignment.written.count * alignment.expanded.count <= MOST_ALIGNED_PAIRS) {
    fill_costs(&alignment);
    trace_matches(&alignment);
  }
  return &alignment;
}

uint32_t word_at(const Alignment *alignment, Position position) {
  uint32_t index = 0;
  while (index + 1 < alignment->expanded.count &&
         alignment->expanded.items[index + 1].text.bytes <= text_at(position))
    index++;
  return index;
}
