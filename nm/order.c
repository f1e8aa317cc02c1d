// Sorting symbols. Names are sorted eight bytes at a time: as numbers by their first eight, then
// each run that ties by the next eight, and so on. Symbols that are equal keep the file's order.
#include "nm/order.h"

#include "nm/options.h"

#include <locale.h>
#include <stdlib.h>

// Null if names collate by their bytes. A static program can only use a locale through this type.
static locale_t collation(void) {
  static bool is_known;
  static locale_t locale;
  if (is_known)
    return locale;
  is_known = true;
  static const char *const variables[] = {"LC_ALL", "LC_COLLATE", "LANG"};
  const char *name = NULL;
  for (size_t i = 0; i < COUNT_OF(variables) && !(name && *name); i++)
    name = getenv(variables[i]);
  if (name && *name && !string_equal(name, "C") && !string_starts_with(name, "C."))
    locale = newlocale(LC_COLLATE_MASK, name, NULL);
  return locale;
}

// Bytes that compare as the name collates.
static Text collation_key(const char *name, Arena *arena) {
  static Buffer key;
  locale_t locale = collation();
  if (!locale)
    return text_of(name);
  size_t length;
  while ((length = strxfrm_l(key.bytes, name, key.capacity, locale)) >= key.capacity)
    buffer_reserve(&key, length + 1);
  return (Text){arena_copy(arena, key.bytes, length), length};
}

static uint64_t eight_bytes_at(Text key, size_t depth) {
  if (depth + 8 <= key.length)
    return __builtin_bswap64(load64(key.bytes + depth));
  uint64_t bytes = 0;
  for (size_t i = depth; i < key.length; i++)
    bytes |= (uint64_t)(uint8_t)key.bytes[i] << (56 - 8 * (i - depth));
  return bytes;
}

typedef struct {
  Text key;
  uint64_t symbol;
} Name;

typedef struct {
  uint32_t start, count;
  size_t depth;
} Run;

typedef struct {
  Arena *arena;
  SortEntry *spare;
  Name *names;
  uint64_t flip; // All ones turns the order of keys round.
  Vector(Run) runs;
} Sorter;

static uint32_t end_of_tie(const SortEntry *entries, uint32_t start, uint32_t count) {
  uint32_t end = start + 1;
  while (end < count && entries[end].key == entries[start].key)
    end++;
  return end;
}

static void sort_run(Sorter *sorter, SortEntry *all, Run run) {
  SortEntry *entries = all + run.start;
  for (uint32_t i = 0; i < run.count; i++)
    entries[i].key = eight_bytes_at(sorter->names[entries[i].value].key, run.depth) ^ sorter->flip;
  sort_by_key(entries, sorter->spare, run.count);
  for (uint32_t start = 0, end; start < run.count; start = end) {
    end = end_of_tie(entries, start, run.count);
    bool names_go_on = (uint8_t)(entries[start].key ^ sorter->flip);
    if (end - start > 1 && names_go_on)
      vector_push_in(sorter->arena, &sorter->runs,
                     (Run){run.start + start, end - start, run.depth + 8});
  }
}

static void sort_by_name(Sorter *sorter, Lineup lineup) {
  if (lineup.count < 2)
    return;
  for (uint32_t i = 0; i < lineup.count; i++) {
    Text key = collation_key(lineup_symbol(lineup, i)->name, sorter->arena);
    sorter->names[i] = (Name){key, lineup.entries[i].value};
    lineup.entries[i].value = i;
  }
  sort_run(sorter, lineup.entries, (Run){.count = lineup.count});
  while (sorter->runs.count)
    sort_run(sorter, lineup.entries, vector_pop(&sorter->runs));
  for (uint32_t i = 0; i < lineup.count; i++)
    lineup.entries[i].value = sorter->names[lineup.entries[i].value].symbol;
}

typedef uint64_t SortKey(const Symbol *);

// Sorts by each of the keys, up to a null, and last by name.
static void sort_by(Sorter *sorter, Lineup lineup, SortKey *const *keys) {
  if (!*keys) {
    sort_by_name(sorter, lineup);
    return;
  }
  for (uint32_t i = 0; i < lineup.count; i++)
    lineup.entries[i].key = (*keys)(lineup_symbol(lineup, i)) ^ sorter->flip;
  sort_by_key(lineup.entries, sorter->spare, lineup.count);
  for (uint32_t start = 0, end; start < lineup.count; start = end) {
    end = end_of_tie(lineup.entries, start, lineup.count);
    if (end - start > 1)
      sort_by(sorter, (Lineup){lineup.entries + start, end - start}, keys + 1);
  }
}

static uint64_t is_defined(const Symbol *symbol) {
  return !symbol_is_undefined(symbol);
}

static uint64_t address_of(const Symbol *symbol) {
  return symbol_is_undefined(symbol) ? 0 : symbol->value;
}

static uint64_t section_address_of(const Symbol *symbol) {
  return symbol->section->address;
}

static uint64_t size_of(const Symbol *symbol) {
  return symbol->size;
}

// A section's symbol, or a stub's, has no size of its own: it reaches to the next symbol.
static void measure_gaps(Sorter *sorter, Lineup lineup) {
  sort_by(sorter, lineup, (SortKey *[]){address_of, section_address_of, NULL});
  for (uint32_t i = 0; i < lineup.count; i++) {
    Symbol *symbol = lineup_symbol(lineup, i);
    const Symbol *next = i + 1 < lineup.count ? lineup_symbol(lineup, i + 1) : NULL;
    const Section *section = symbol->section;
    uint64_t end =
        next && next->section == section ? next->value : section->address + section->size;
    if (symbol->type == STT_SECTION || symbol->is_synthetic)
      symbol->size = end - symbol->value;
  }
}

static void drop_empty_symbols(Lineup *lineup) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < lineup->count; i++)
    if (lineup_symbol(*lineup, i)->size)
      lineup->entries[kept++] = lineup->entries[i];
  lineup->count = kept;
}

void sort_symbols(Lineup *lineup, Arena *arena) {
  static SortKey *const keys[][3] = {
      [BY_NAME] = {NULL}, [BY_ADDRESS] = {is_defined, address_of}, [BY_SIZE] = {size_of}};
  if (options.order == UNSORTED)
    return;
  Sorter sorter = {arena, ARENA_ARRAY(arena, SortEntry, lineup->count),
                   ARENA_ARRAY(arena, Name, lineup->count)};
  if (options.order == BY_SIZE) {
    measure_gaps(&sorter, *lineup);
    drop_empty_symbols(lineup);
  }
  sorter.flip = options.reverse ? UINT64_MAX : 0;
  sort_by(&sorter, *lineup, keys[options.order]);
}
