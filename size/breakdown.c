// Shares out each loaded section's bytes among its symbols, and prints the shares or their changes.
// Sections of one name, as in an archive's members, count as one. So do their symbols.
#include "size/breakdown.h"

#include "common/base/names.h"
#include "common/base/sort.h"
#include "common/inspect/columns.h"
#include "common/inspect/demangle.h"
#include "common/inspect/json.h"
#include "common/inspect/listing.h"
#include "size/fields.h"
#include "size/options.h"

typedef struct Share Share;

struct Share {
  const char *name;
  uint64_t sizes[2]; // By side.
  NameTable part_names;
  Vector(Share *) parts; // A file's sections, or a section's symbols.
};

static Share whole;

static const char unnamed[] = "(no symbol)";

static Share *add_share(Share *parent, const char *name, Side side, uint64_t size) {
  uint32_t number = name_table_find(&parent->part_names, text_of(name));
  if (number == NO_NAME) {
    name = text_to_string(text_of(name)); // It outlives its file.
    number = name_table_intern(&parent->part_names, text_of(name));
    vector_push(&parent->parts, NEW(Share));
    vector_last(&parent->parts)->name = name;
  }
  parent->parts.items[number]->sizes[side] += size;
  return parent->parts.items[number];
}

// ---- Counting ----

void start_breakdown(void) {
  whole = (Share){0};
}

// By address. Of the names for one place, the largest comes first, and then a global one.
static SortEntry *sorted_symbols(const SymbolList *symbols, Arena *arena) {
  SortEntry *order = ARENA_ARRAY(arena, SortEntry, 2 * (size_t)symbols->count);
  for (uint32_t i = 0; i < symbols->count; i++) {
    const Symbol *symbol = &symbols->items[i];
    order[i] = (SortEntry){~(symbol->size * 2 + (symbol->binding == STB_GLOBAL)), i};
  }
  sort_by_key(order, order + symbols->count, symbols->count);
  for (uint32_t i = 0; i < symbols->count; i++)
    order[i].key = symbols->items[order[i].value].value;
  sort_by_key(order, order + symbols->count, symbols->count);
  return order;
}

typedef struct {
  Share *share; // Null if the section is not loaded.
  uint64_t reached, named;
} Tally;

static Share *add_section(const char *name, Side side, uint64_t size) {
  whole.sizes[side] += size;
  return add_share(&whole, name, side, size);
}

// In a linked file, a thread-local symbol's value counts from the start of the thread's data.
static uint64_t thread_data_address(const ElfFile *file) {
  const ElfSegment *segment = elf_find_segment(file, PT_TLS);
  return segment ? segment->p_vaddr : 0;
}

// Each byte goes to the first symbol that covers it, so the shares add up to the section's size.
static void add_symbol(const Object *object, const Symbol *symbol, Tally *tally, Side side) {
  uint64_t base = symbol->type == STT_TLS ? thread_data_address(&object->elf) : 0;
  uint64_t offset = base + symbol->value - symbol->section->address;
  uint64_t start = MAX(offset, tally->reached);
  uint64_t end = MIN(offset + symbol->size, symbol->section->size);
  if (start >= end)
    return;
  add_share(tally->share, symbol->name, side, end - start);
  tally->named += end - start;
  tally->reached = end;
}

void add_to_breakdown(Object *object, Side side) {
  SymbolList symbols;
  ElfError error = read_symbols(object, SHT_SYMTAB, &symbols);
  if (!error && !symbols.count)
    error = read_symbols(object, SHT_DYNSYM, &symbols);
  if (error)
    complain_and_fail("%s: %s", object->name, elf_error_text(error));

  Tally *tallies = ARENA_ARRAY(object->arena, Tally, object->elf.section_count);
  vector_each (section, &object->sections)
    if ((*section)->flags & SECTION_ALLOCATED)
      tallies[(*section)->index].share = add_section((*section)->name, side, (*section)->size);
  const SortEntry *order = sorted_symbols(&symbols, object->arena);
  for (uint32_t i = 0; i < symbols.count; i++) {
    const Symbol *symbol = &symbols.items[order[i].value];
    if (symbol_is_common(symbol) && options.common)
      add_share(add_section(common_section.name, side, symbol->size), symbol->name, side,
                symbol->size);
    else if (tallies[symbol->section->index].share)
      add_symbol(object, symbol, &tallies[symbol->section->index], side);
  }
  vector_each (section, &object->sections) {
    const Tally *tally = &tallies[(*section)->index];
    if (tally->share)
      add_share(tally->share, unnamed, side, (*section)->size - tally->named);
  }
}

// ---- Printing ----

static int64_t growth_of(const Share *share) {
  return share->sizes[SIDE_NEW] - share->sizes[SIDE_OLD];
}

static bool has_changed(const Share *share) {
  vector_each (part, &share->parts)
    if (has_changed(*part))
      return true;
  return growth_of(share);
}

// Those that grew most come first. Without --diff, the old sizes are all zero.
static void sort_parts(Share *share) {
  uint32_t count = share->parts.count;
  SortEntry *order = NEW_ARRAY(SortEntry, 2 * (size_t)count);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (SortEntry){(uint64_t)INT64_MAX - growth_of(share->parts.items[i]),
                           (uintptr_t)share->parts.items[i]};
  sort_by_key(order, order + count, count);
  for (uint32_t i = 0; i < count; i++)
    share->parts.items[i] = (Share *)order[i].value;
}

static void put_bar(Buffer *out, const Share *share) {
  enum { BAR_WIDTH = 20 };
  uint64_t all = whole.sizes[SIDE_NEW];
  double fraction = all ? MIN((double)share->sizes[SIDE_NEW] / all, 1) : 0;
  put_size(out, share->sizes[SIDE_NEW], 10);
  put_format(out, " %5.1f%% ", 100 * fraction);
  size_t start = out->length;
  put_repeated(out, '#', (size_t)((fraction * 2 * BAR_WIDTH + 1) / 2));
  pad_from(out, start, BAR_WIDTH);
}

static void put_change(Buffer *out, const Share *share) {
  put_size(out, share->sizes[SIDE_OLD], 10);
  put_size(out, share->sizes[SIDE_NEW], 11);
  put_format(out, growth_of(share) ? " %+10ld" : " %10ld", growth_of(share));
}

typedef enum { LEVEL_FILE, LEVEL_SECTION, LEVEL_SYMBOL } Level;

static void put_json(Buffer *out, const Share *share, const Share *parent, Level level) {
  static const char *const kinds[] = {"file", "section", "symbol"};
  json_begin(out, kinds[level], NULL);
  json_string(out, "file", whole.name);
  if (level == LEVEL_SYMBOL)
    json_string(out, "section", parent->name);
  if (string_equal(share->name, unnamed))
    json_string(out, "name", NULL);
  else if (level != LEVEL_FILE)
    json_symbol_name(out, "name", share->name);
  json_number(out, "size", share->sizes[SIDE_NEW]);
  if (options.difference) {
    json_number(out, "old_size", share->sizes[SIDE_OLD]);
    json_number(out, "change", growth_of(share));
  }
  json_end(out);
}

static void print_share(Share *share, const Share *parent, Level level) {
  Buffer *out = &listing.buffer;
  if (options.json) {
    put_json(out, share, parent, level);
  } else {
    (options.difference ? put_change : put_bar)(out, share);
    put_repeated(out, ' ', 2 + 2 * level);
    put_symbol_name(out, share->name);
    put_char(out, '\n');
  }
  flush_listing_if_large();
  sort_parts(share);
  vector_each (part, &share->parts) {
    bool adds_nothing =
        string_equal((*part)->name, unnamed) && share->parts.count == 1 && !options.json;
    if (has_changed(*part) && !adds_nothing)
      print_share(*part, share, level + 1);
  }
}

void print_breakdown(const char *path) {
  whole.name = path;
  if (!options.json)
    put_string(&listing.buffer, options.difference
                                    ? "       old        new     change  name\n"
                                    : "      size  share                       name\n");
  print_share(&whole, NULL, LEVEL_FILE);
}
