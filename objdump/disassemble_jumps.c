// --visualize-jumps: draws a line from each jump to its target, beside the instructions.
#include "objdump/disassemble_jumps.h"

#include <stdlib.h>

enum { COLUMN_WIDTH = 3 };

static void gather_sources(Jumps *jumps, const Code *code, Stretch stretch) {
  uint64_t base = code->section.address, target;
  Decoded decoded;
  uint8_t spare[DECODE_WINDOW];
  for (uint64_t offset = stretch.start; offset < stretch.stop; offset += decoded.length) {
    decode_at(code, offset, stretch.stop, &decoded, spare);
    if (find_branch_target(&decoded, base + offset, &target) && target >= base + stretch.start &&
        target < base + stretch.stop)
      vector_push(&jumps->sources, (SortEntry){target, base + offset});
  }
  size_t size = jumps->sources.count * sizeof(SortEntry);
  SortEntry *room = block_grow(NULL, 0, 0, size);
  sort_by_key(jumps->sources.items, room, jumps->sources.count);
  block_free(room, size);
}

// Shortest first; of two as long, the one whose last jump comes later.
static int compare_lines(const void *left, const void *right, void *context) {
  const JumpLine *a = left, *b = right;
  const SortEntry *sources = context;
  if (a->highest - a->lowest != b->highest - b->lowest)
    return a->highest - a->lowest < b->highest - b->lowest ? -1 : 1;
  return sources[a->first_source + a->source_count - 1].value >
                 sources[b->first_source + b->source_count - 1].value
             ? -1
             : 1;
}

static int compare_starts(const void *left, const void *right) {
  const JumpLine *a = left, *b = right;
  return a->lowest < b->lowest ? -1 : 1;
}

// Each level takes the shortest line left, and then every other that fits beside those it has.
// Those are no longer than it is, so one that is in its way has an end within it.
static void assign_levels(Jumps *jumps, uint64_t start, uint64_t size) {
  Buffer is_end = {0}; // By address from `start`, for this level's lines.
  put_repeated(&is_end, false, size);
  JumpLineVector left = jumps->lines;
  jumps->lines = (JumpLineVector){0};
  while (left.count) {
    uint32_t first = jumps->lines.count, kept = 0;
    vector_each (line, &left) {
      if (memchr(is_end.bytes + (line->lowest - start), true, line->highest - line->lowest + 1)) {
        left.items[kept++] = *line;
        continue;
      }
      is_end.bytes[line->lowest - start] = is_end.bytes[line->highest - start] = true;
      vector_push(&jumps->lines, *line);
    }
    left.count = kept;
    JumpLine *placed = jumps->lines.items + first, *end = jumps->lines.items + jumps->lines.count;
    for (const JumpLine *line = placed; line < end; line++)
      is_end.bytes[line->lowest - start] = is_end.bytes[line->highest - start] = false;
    qsort(placed, end - placed, sizeof *placed, compare_starts);
    vector_push(&jumps->levels, (JumpLevel){first, jumps->lines.count});
  }
  vector_free(&left);
  buffer_free(&is_end);
}

void find_jumps(Jumps *jumps, const Code *code, Stretch stretch) {
  gather_sources(jumps, code, stretch);
  vector_each (source, &jumps->sources) {
    if (!jumps->lines.count || vector_last(&jumps->lines).target != source->key)
      vector_push(&jumps->lines, (JumpLine){source->key, source->key, source->key,
                                            .first_source = source - jumps->sources.items});
    JumpLine *line = &vector_last(&jumps->lines);
    line->source_count++;
    line->lowest = MIN(line->lowest, source->value);
    line->highest = MAX(line->highest, source->value);
  }
  if (!jumps->lines.count)
    return;
  qsort_r(jumps->lines.items, jumps->lines.count, sizeof(JumpLine), compare_lines,
          jumps->sources.items);
  assign_levels(jumps, code->section.address + stretch.start, stretch.stop - stretch.start);
}

void free_jumps(Jumps *jumps) {
  vector_free(&jumps->sources);
  vector_free(&jumps->lines);
  vector_free(&jumps->levels);
}

// Forgets the jumps before `address`.
static bool starts_at(const Jumps *jumps, JumpLine *line, uint64_t address) {
  const SortEntry *sources = jumps->sources.items;
  for (; line->source_count && sources[line->first_source].value < address; line->source_count--)
    line->first_source++;
  return line->source_count && sources[line->first_source].value == address;
}

// The level's line that passes `address`, or null. Forgets those before it.
static JumpLine *line_at(Jumps *jumps, JumpLevel *level, uint64_t address) {
  JumpLine *lines = jumps->lines.items;
  while (level->next < level->end && lines[level->next].highest < address)
    level->next++;
  bool has_begun = level->next < level->end && lines[level->next].lowest <= address;
  return has_begun ? &lines[level->next] : NULL;
}

// A row of the drawing, with a colour for each character.
typedef struct {
  char *characters;
  uint8_t *colors;
  unsigned width;
} Row;

static void draw_line(Row row, unsigned column, const Jumps *jumps, JumpLine *line,
                      uint64_t address) {
  unsigned last = row.width - 1;
  uint8_t color = (uint8_t)(line->target * 0x9e3779b1 >> 16) | 1;
  bool is_source = starts_at(jumps, line, address);
  if (is_source || address == line->target) {
    for (unsigned i = column + 1; i <= last; i++) {
      char *character = &row.characters[i];
      bool is_crossing = i == last && *character == (is_source ? '>' : '-');
      if (*character != ' ' && !is_crossing)
        continue;
      *character = is_crossing ? 'X' : i == last && !is_source ? '>' : '-';
      row.colors[i] = color;
    }
    row.characters[column] = address == line->lowest ? '/' : address == line->highest ? '\\' : '+';
  } else {
    row.characters[column] = '|';
  }
  row.colors[column] = color;
}

static void put_colored(Buffer *out, Row row, ColorMode mode) {
  for (unsigned i = 0; i < row.width; i++) {
    uint8_t color = row.colors[i];
    if (color != (i ? row.colors[i - 1] : 0)) {
      if (!color)
        put_string(out, "\033[0m");
      else if (mode == COLOR_EXTENDED)
        put_format(out, "\033[38;5;%dm", 124 + color % 108);
      else
        put_format(out, "\033[%dm", 31 + color / 2 % 6);
    }
    put_char(out, row.characters[i]);
  }
  put_string(out, row.colors[row.width - 1] ? "\033[0m" : "");
}

void put_jump_lines(Buffer *out, Jumps *jumps, uint64_t address, ColorMode colors) {
  unsigned width = jumps->levels.count * COLUMN_WIDTH;
  Buffer storage = {0};
  put_repeated(&storage, ' ', width);
  put_repeated(&storage, 0, width);
  Row row = {storage.bytes, (uint8_t *)storage.bytes + width, width};
  unsigned column = width;
  vector_each (level, &jumps->levels) {
    column -= COLUMN_WIDTH;
    JumpLine *line = line_at(jumps, level, address);
    if (line)
      draw_line(row, column, jumps, line, address);
  }
  if (colors)
    put_colored(out, row, colors);
  else
    put_bytes(out, row.characters, width);
  put_char(out, ' ');
  buffer_free(&storage);
}
