// Finds a token's origin from the alignment of its line: in the user's text, in an argument of a
// macro, or in the body of one.
#include "cc1/origin.h"

#include "cc1/alignment.h"
#include "common/base/names.h"

enum {
  LONGEST_ALIGNED_LINE = 64 * KIB,
  DEEPEST_MACRO_SEARCH = 4,
  MOST_BODIES_SEARCHED = 200,
};

uint32_t token_length_at(Position position) {
  return end_of_word(text_at(position)) - text_at(position);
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
  const Alignment *alignment = align_line(position, location, line);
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
      align_line(position, location, read_source_line(location.file->name, location.line));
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
