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

static bool overlaps_any(const JumpLine *line, const JumpLine *from, const JumpLine *to) {
  while (from < to && (from->highest < line->lowest || from->lowest > line->highest))
    from++;
  return from < to;
}

// Each level takes the shortest line left, and then every other that fits beside those it has.
static void assign_levels(Jumps *jumps) {
  JumpLine *end = jumps->lines.items + jumps->lines.count;
  for (JumpLine *first = jumps->lines.items, *placed; first < end; first = placed) {
    placed = first;
    for (JumpLine *line = first; line < end; line++) {
      if (overlaps_any(line, first, placed))
        continue;
      JumpLine fitting = *line;
      fitting.level = jumps->levels;
      memmove(placed + 1, placed, (line - placed) * sizeof *line);
      *placed++ = fitting;
    }
    jumps->levels++;
  }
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
  assign_levels(jumps);
}

void free_jumps(Jumps *jumps) {
  vector_free(&jumps->sources);
  vector_free(&jumps->lines);
}

static bool starts_at(const Jumps *jumps, const JumpLine *line, uint64_t address) {
  for (uint32_t i = 0; i < line->source_count; i++)
    if (jumps->sources.items[line->first_source + i].value == address)
      return true;
  return false;
}

// A row of the drawing, with a colour for each character.
typedef struct {
  char *characters;
  uint8_t *colors;
  unsigned width;
} Row;

static void draw_line(Row row, const Jumps *jumps, const JumpLine *line, uint64_t address) {
  unsigned column = (jumps->levels - 1 - line->level) * COLUMN_WIDTH, last = row.width - 1;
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

void put_jump_lines(Buffer *out, const Jumps *jumps, uint64_t address, ColorMode colors) {
  unsigned width = jumps->levels * COLUMN_WIDTH;
  Buffer storage = {0};
  put_repeated(&storage, ' ', width);
  put_repeated(&storage, 0, width);
  Row row = {storage.bytes, (uint8_t *)storage.bytes + width, width};
  vector_each (line, &jumps->lines)
    if (address >= line->lowest && address <= line->highest)
      draw_line(row, jumps, line, address);
  if (colors)
    put_colored(out, row, colors);
  else
    put_bytes(out, row.characters, width);
  put_char(out, ' ');
  buffer_free(&storage);
}
