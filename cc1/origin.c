// Finds a token's origin by aligning the tokens of a preprocessed line with those of the user's.
//
// Each token that the user wrote either appears unchanged, or starts a macro call that stands for
// any run of tokens. The alignment that needs the fewest such calls is taken to be the true one.
#include "cc1/origin.h"

#include "cc1/words.h"
#include "common/base/names.h"

enum {
  LONGEST_ALIGNED_LINE = 64 * KIB,
  MOST_ALIGNED_PAIRS = 1 << 20,

  MOST_LINES_BETWEEN_PIECES = 8,
  DEEPEST_MACRO_SEARCH = 4,
  MOST_BODIES_SEARCHED = 200,
  NO_MATCH = 1 << 28,
};

uint32_t token_length_at(Position position) {
  return end_of_word(text_at(position)) - text_at(position);
}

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

typedef struct {
  uint32_t first, end; // Of the written words: one, or a whole macro call.
  bool is_macro;
} Match;

typedef struct {
  Words written, expanded;
  Vector(Match) matches; // One for each expanded word; none if they cannot be aligned.
  const SourceFile *file;
  uint32_t line;
  IndexVector costs; // Of aligning what follows each pair of indexes.
} Alignment;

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
static const Alignment *align(Position position, Location location, Text line) {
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

// The last expanded word that starts at or before the position.
static uint32_t word_at(const Alignment *alignment, Position position) {
  uint32_t index = 0;
  while (index + 1 < alignment->expanded.count &&
         alignment->expanded.items[index + 1].text.bytes <= text_at(position))
    index++;
  return index;
}

// ---- Inside a macro call ----

typedef struct {
  const Words *expanded;
  uint32_t index; // Of the word whose origin is sought.
  int best_score; // How many neighbours the best candidate so far has in common with it.
} Search;

// A pasted token is blamed on its first part.
static bool could_become(const Word *word, const Word *end, Text text) {
  bool is_pasted = word + 1 < end && text_equal(word[1].text, TEXT("##"));
  return is_pasted ? text_starts_with(text, word->text) : text_equal(text, word->text);
}

// The word from `first` up to `end` that is the best candidate so far, or null.
static const Word *find_likest(Search *search, const Word *first, const Word *end) {
  const Words *expanded = search->expanded;
  uint32_t index = search->index;
  const Word *sought = &expanded->items[index], *best = NULL;
  for (const Word *word = first; word < end; word++) {
    if (!could_become(word, end, sought->text))
      continue;
    int before = 0, after = 0;
    while (before < MIN(word - first, index) &&
           text_equal(word[-before - 1].text, sought[-before - 1].text))
      before++;
    while (after + 1 < MIN(end - word, expanded->count - index) &&
           text_equal(word[after + 1].text, sought[after + 1].text))
      after++;
    if (before + after > search->best_score) {
      best = word;
      search->best_score = before + after;
    }
  }
  return best;
}

static void place_at(Origin *origin, const Word *word, size_t offset) {
  origin->place.line = word->line;
  origin->place.column = word->column + offset;
  origin->last_column = word->column + MAX(word->text.length - 1, offset);
}

static void place_in_macro(Origin *origin, const Alignment *alignment, uint32_t index,
                           size_t offset) {
  Match match = alignment->matches.items[index];
  const Word *name = &alignment->written.items[match.first];
  const Word *last = &alignment->written.items[match.end - 1];
  if (offset >= alignment->expanded.items[index].text.length) {
    place_at(origin, last, last->text.length);
    return;
  }
  // A punctuator could as well be the macro's own, unless a neighbour matches too.
  const Word *sought = &alignment->expanded.items[index];
  bool is_distinct = is_in_name(*sought->text.bytes) || is_sign(sought, '"');
  Search search = {&alignment->expanded, index, is_distinct ? -1 : 0};
  const Word *argument = last > name ? find_likest(&search, name + 2, last) : NULL;
  origin->is_argument = argument;
  origin->macro = name->text;
  origin->macro_place = (Place){origin->place.file, name->line, name->column};
  place_at(origin, argument ? argument : name, argument ? offset : 0);
}

Origin find_origin(Position position) {
  Location location = locate(position);
  Origin origin = {.place = {location.file->name, location.line, location.column}};
  Text line = position ? read_source_line(location.file->name, location.line) : (Text){0};
  if (!line.bytes || line.length > LONGEST_ALIGNED_LINE || location.column > LONGEST_ALIGNED_LINE)
    return origin;
  const Alignment *alignment = align(position, location, line);
  if (!alignment->matches.count)
    return origin;
  uint32_t index = word_at(alignment, position);
  Text text = alignment->expanded.items[index].text;
  size_t offset = MIN((size_t)MAX(text_at(position) - text.bytes, 0), text.length);
  Match match = alignment->matches.items[index];
  origin.is_known = true;
  if (match.is_macro)
    place_in_macro(&origin, alignment, index, offset);
  else
    place_at(&origin, &alignment->written.items[match.first], offset);
  return origin;
}

bool may_be_in_macro(Position position) {
  Origin origin = find_origin(position);
  return !origin.is_known || origin.macro.length;
}

bool may_be_from_macro_body(Position position) {
  Origin origin = find_origin(position);
  return !origin.is_known || (origin.macro.length && !origin.is_argument);
}

// ---- Definitions ----

typedef struct {
  Place place;
  uint32_t earlier; // One more than the index of the same macro's previous definition.
} Definition;

// Which of a macro's definitions was in force is not known, so all are kept.
static NameTable macro_names;
static IndexVector latest_definitions;
static Vector(Definition) definitions;

static void note_if_definition(Text line, Place place) {
  const char *at = line.bytes + strspn(line.bytes, " \t");
  if (*at != '#')
    return;
  at += 1 + strspn(at + 1, " \t");
  if (!string_starts_with(at, "define") || !is_blank(at[strlen("define")]))
    return;
  at += strlen("define");
  at += strspn(at, " \t");
  uint32_t number = name_table_intern(&macro_names, text_between(at, skip_name_characters(at)));
  vector_resize(&latest_definitions, macro_names.names.count);
  vector_push(&definitions, (Definition){place, latest_definitions.items[number]});
  latest_definitions.items[number] = definitions.count;
}

static void index_new_files(void) {
  static uint32_t indexed;
  for (const SourceFile *file; (file = source_file(indexed)); indexed++) {
    Place place = {file->name, 1};
    Text line;
    for (; !file->is_system && (line = read_source_line(place.file, place.line)).bytes;
         place.line++)
      note_if_definition(line, place);
  }
}

// The words of a definition are `#`, `define`, the name, any parameters, and the body.
static uint32_t start_of_body(const Words *words) {
  const Word *name = &words->items[2];
  return name->text.bytes[name->text.length] == '(' ? end_of_call(words, 2) : 3;
}

typedef struct {
  Origin *origin;
  Search search;
  unsigned bodies_left;
  bool is_found;
} BodySearch;

static void search_macro(BodySearch *body_search, Text macro, int depth);

static void search_body(BodySearch *body_search, Place place, int depth) {
  Words words = {0};
  const char *line = read_source_line(place.file, place.line).bytes;
  read_words(&words, line, line, place.line, false);
  const Word *body = words.items + start_of_body(&words), *end = words.items + words.count;
  const Word *found = find_likest(&body_search->search, body, end);
  if (found) {
    body_search->is_found = true;
    body_search->origin->place.file = place.file;
    place_at(body_search->origin, found, 0);
  }
  for (const Word *word = body; word < end && depth; word++)
    if (is_name(word))
      search_macro(body_search, word->text, depth - 1);
  vector_free(&words);
}

static void search_macro(BodySearch *body_search, Text macro, int depth) {
  uint32_t number = name_table_find(&macro_names, macro);
  uint32_t next = number == NO_NAME ? 0 : latest_definitions.items[number];
  for (; next && body_search->bodies_left; next = definitions.items[next - 1].earlier) {
    Place place = definitions.items[next - 1].place, use = body_search->origin->macro_place;
    body_search->bodies_left--;
    if (place.file != use.file || place.line < use.line)
      search_body(body_search, place, depth);
  }
}

bool move_to_definition(Origin *origin, Position position) {
  if (!origin->macro.length || origin->is_argument || is_in_system_header(position))
    return false;
  index_new_files();
  Location location = locate(position);
  const Alignment *alignment =
      align(position, location, read_source_line(location.file->name, location.line));
  Search search = {&alignment->expanded, word_at(alignment, position), -1};
  BodySearch body_search = {origin, search, MOST_BODIES_SEARCHED};
  search_macro(&body_search, origin->macro, DEEPEST_MACRO_SEARCH);
  return body_search.is_found;
}

// ---- Comments ----

static bool contains_word(Text text, const char *word) {
  size_t length = strlen(word);
  for (size_t offset = 0; offset + length <= text.length; offset++)
    if (!strncasecmp(text.bytes + offset, word, length))
      return true;
  return false;
}

// Reads back from the token over comments, blank lines and directives.
bool may_follow_comment(Position position, const char *word) {
  Origin origin = find_origin(position);
  if (!origin.is_known || origin.macro.length)
    return true;
  bool is_inside = false;
  for (uint32_t line = origin.place.line; line; line--) {
    Text text = read_source_line(origin.place.file, line);
    if (line == origin.place.line)
      text.length = origin.place.column - 1;
    const char *open = memmem(text.bytes, text.length, "/*", 2);
    is_inside |= !open && memmem(text.bytes, text.length, "*/", 2);
    open = open || is_inside ? open : memmem(text.bytes, text.length, "//", 2);
    const char *comment = open ? open : is_inside ? text.bytes : text.bytes + text.length;
    if ((open || is_inside) && contains_word(text_after(text, comment - text.bytes), word))
      return true;
    is_inside &= !open;
    const char *code = text.bytes + strspn(text.bytes, " \t\f");
    if (code < comment && *code != '#')
      break;
  }
  return false;
}
