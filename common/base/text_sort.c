// Texts are sorted eight bytes at a time: as numbers by their first eight, then each run that ties
// by the next eight, and so on.
#include "common/base/sort.h"

typedef struct {
  uint32_t start, count;
  size_t depth;
} Run;

static uint64_t eight_bytes_at(Text text, size_t depth) {
  if (depth + 8 <= text.length)
    return __builtin_bswap64(load64(text.bytes + depth));
  uint64_t bytes = 0;
  for (size_t i = depth; i < text.length; i++)
    bytes |= (uint64_t)(uint8_t)text.bytes[i] << (56 - 8 * (i - depth));
  return bytes;
}

void sort_by_text(SortEntry *entries, SortEntry *spare, uint32_t count, const Text *texts,
                  bool is_reversed) {
  uint64_t flip = is_reversed ? UINT64_MAX : 0;
  Vector(Run) runs = {0};
  vector_push(&runs, (Run){.count = count});
  while (runs.count) {
    Run run = vector_pop(&runs);
    SortEntry *part = entries + run.start;
    for (uint32_t i = 0; i < run.count; i++)
      part[i].key = eight_bytes_at(texts[part[i].value], run.depth) ^ flip;
    sort_by_key(part, spare, run.count);
    for (uint32_t start = 0, end; start < run.count; start = end) {
      end = end_of_tie(part, start, run.count);
      bool texts_go_on = (uint8_t)(part[start].key ^ flip);
      if (end - start > 1 && texts_go_on)
        vector_push(&runs, (Run){run.start + start, end - start, run.depth + 8});
    }
  }
  vector_free(&runs);
}
