// Sorting symbols. Those that are equal keep the file's order.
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

typedef struct {
  Arena *arena;
  SortEntry *spare;
  Text *keys;
  uint64_t *symbols; // The lineup's values, while it holds indexes of keys.
  uint64_t flip;     // All ones turns the order of keys round.
} Sorter;

static void sort_by_name(Sorter *sorter, Lineup lineup) {
  if (lineup.count < 2)
    return;
  for (uint32_t i = 0; i < lineup.count; i++) {
    sorter->keys[i] = collation_key(lineup_symbol(lineup, i)->name, sorter->arena);
    sorter->symbols[i] = lineup.entries[i].value;
    lineup.entries[i].value = i;
  }
  sort_by_text(lineup.entries, sorter->spare, lineup.count, sorter->keys, sorter->flip);
  for (uint32_t i = 0; i < lineup.count; i++)
    lineup.entries[i].value = sorter->symbols[lineup.entries[i].value];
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
                   ARENA_ARRAY(arena, Text, lineup->count),
                   ARENA_ARRAY(arena, uint64_t, lineup->count)};
  if (options.order == BY_SIZE) {
    measure_gaps(&sorter, *lineup);
    drop_empty_symbols(lineup);
  }
  sorter.flip = options.reverse ? UINT64_MAX : 0;
  sort_by(&sorter, *lineup, keys[options.order]);
}
