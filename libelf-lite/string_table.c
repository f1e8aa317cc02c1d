// Building an ELF string table. Sorted by their reversed bytes, the strings that end in a given
// string come straight after it, so one backward walk finds a host for each.
#include "libelf-lite/string_table.h"

#include "common/base/names.h"
#include "common/base/prefetch.h"
#include "common/base/sort.h"

// The eight bytes that come `depth` before the end, the last one highest; zeros before the start.
static uint64_t key_at(Text string, size_t depth) {
  if (string.length >= depth + 8)
    return load64(string.bytes + string.length - depth - 8);
  uint64_t key = 0;
  for (size_t i = 0; i + depth < string.length; i++)
    key = key >> 8 | (uint64_t)(uint8_t)string.bytes[i] << 56;
  return key;
}

// Entries whose strings agree in their last `depth` bytes.
typedef struct {
  uint32_t start, count;
  size_t depth;
} Run;

// Sorting scatters the strings, and each costs two cache misses in a row: for its record, and then
// for its bytes.
enum { LOOK_AHEAD = 24 };

static void prefetch_strings(const Text *strings, const SortEntry *entries, uint32_t count,
                             uint32_t soon, uint32_t later) {
  if (later >= count)
    return;
  const Text *string = &strings[entries[soon].value];
  prefetch(&strings[entries[later].value]);
  prefetch(string->bytes + string->length - MIN(string->length, 8));
}

static void sort_reversed(const Text *strings, SortEntry *entries, uint32_t count) {
  Vector(Run) runs = {0};
  vector_push(&runs, (Run){0, count, 0});
  while (runs.count) {
    Run run = vector_pop(&runs);
    SortEntry *first = entries + run.start, *end = first + run.count;
    bool any_left = false;
    for (SortEntry *entry = first; entry < end; entry++) {
      uint32_t place = entry - entries; // Runs are taken from the last to the first.
      prefetch_strings(strings, entries, count, place - LOOK_AHEAD, place - 2 * LOOK_AHEAD);
      entry->key = key_at(strings[entry->value], run.depth);
      any_left |= strings[entry->value].length > run.depth;
    }
    sort_by_key(first, entries + count, run.count);
    for (SortEntry *next = first; any_left && first < end; first = next) {
      while (next < end && next->key == first->key)
        next++;
      if (next - first > 1)
        vector_push(&runs, (Run){first - entries, next - first, run.depth + 8});
    }
  }
  vector_free(&runs);
}

void find_suffix_hosts(const Text *strings, uint32_t count, uint32_t *hosts) {
  if (!count)
    return;
  Vector(SortEntry) entries = {0};
  vector_reserve(&entries, 2 * (size_t)count); // The second half is the sort's spare room.
  for (uint32_t i = 0; i < count; i++) // The backward walk meets the first of equal strings first.
    entries.items[i].value = count - 1 - i;
  sort_reversed(strings, entries.items, count);
  uint32_t host = entries.items[count - 1].value;
  for (uint32_t i = count; i--;) {
    uint32_t string = entries.items[i].value;
    Text whole = strings[host], part = strings[string];
    prefetch_strings(strings, entries.items, count, i - LOOK_AHEAD, i - 2 * LOOK_AHEAD);
    if (whole.length < part.length ||
        !names_equal(text_after(whole, whole.length - part.length), part))
      host = string;
    hosts[string] = host;
  }
  vector_free(&entries);
}

void string_table_finish(StringTable *table) {
  const Text *strings = table->strings.items;
  uint32_t count = table->strings.count;
  uint32_t *hosts = table->hosts = NEW_ARRAY(uint32_t, count);
  find_suffix_hosts(strings, count, hosts);

  table->offsets = NEW_ARRAY(uint32_t, count);
  table->size = 1; // The empty string comes first.
  for (uint32_t i = 0; i < count; i++) {
    if (hosts[i] == i && strings[i].length) {
      table->offsets[i] = table->size;
      table->size += strings[i].length + 1;
    }
  }
  for (uint32_t i = 0; i < count; i++)
    if (hosts[i] != i && strings[i].length)
      table->offsets[i] = table->offsets[hosts[i]] + strings[hosts[i]].length - strings[i].length;
}

void string_table_write(const StringTable *table, char *to) {
  to[0] = '\0';
  for (uint32_t i = 0; i < table->strings.count; i++) {
    Text string = table->strings.items[i];
    if (table->hosts[i] == i && string.length) {
      write_short_text(to + table->offsets[i], string);
      to[table->offsets[i] + string.length] = '\0';
    }
  }
}
