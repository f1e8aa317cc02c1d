// The symbols that the loader sees: .dynsym, its strings, and the hash tables that index it.
#include "ld/output/output.h"
#include "ld/tables/tables.h"

enum { SYMBOLS_PER_BUCKET = 2, FILTER_BITS_PER_SYMBOL = 8, FILTER_SHIFT = 26 };

uint32_t add_dynamic_string(Link *link, Text string) {
  Buffer *strings = &link->dynamic_strings;
  uint32_t offset = strings->length;
  put_text(strings, string);
  put_char(strings, '\0');
  return offset;
}

static bool is_dynamic_symbol(const Link *link, const Symbol *symbol) {
  if (symbol->state == SYMBOL_DEFINED)
    return symbol->is_exported && !symbol->is_discarded;
  // Without --gc-sections a library lists even a name that no code uses, as -u relies on.
  return symbol->is_preemptible &&
         (symbol->needs || (link->options.shared && !link->options.collect_garbage));
}

// The loader may look for anything that has an address here.
static bool is_hashed(const Symbol *symbol) {
  return symbol->state == SYMBOL_DEFINED || symbol->section ||
         (symbol->needs & NEEDS_FIXED_ADDRESS);
}

// .gnu.hash covers the end of the symbol table, which must be in order of bucket. Each symbol has a
// word with its hash, whose lowest bit marks the last of a bucket; a Bloom filter comes first.
static void build_gnu_hash(Link *link, const SortEntry *hashed, uint32_t count, uint32_t buckets) {
  uint32_t first = link->dynamic_symbols.count - count;
  uint32_t filter_words = 1u << floor_log2(2 * (uint64_t)count * FILTER_BITS_PER_SYMBOL / 64 | 1);
  table(link, TABLE_GNU_HASH)->size = 4 * (4 + 2 * (uint64_t)filter_words + buckets + count);
  uint32_t *header = allocate_table(link, TABLE_GNU_HASH);
  memcpy(header, (uint32_t[]){buckets, first, filter_words, FILTER_SHIFT}, 4 * sizeof *header);
  uint64_t *filter = (uint64_t *)(header + 4);
  uint32_t *starts = (uint32_t *)(filter + filter_words), *hashes = starts + buckets;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t hash = hashed[i].value, bucket = hashed[i].key;
    filter[hash / 64 % filter_words] |= 1ull << hash % 64 | 1ull << (hash >> FILTER_SHIFT) % 64;
    if (!starts[bucket])
      starts[bucket] = first + i;
    hashes[i] = (hash & ~1u) | (i + 1 == count || hashed[i + 1].key != bucket);
  }
}

static void build_sysv_hash(Link *link) {
  uint32_t count = link->dynamic_symbols.count, buckets = count / SYMBOLS_PER_BUCKET | 1;
  table(link, TABLE_SYSV_HASH)->size = 4 * (2 + (uint64_t)buckets + count);
  uint32_t *words = allocate_table(link, TABLE_SYSV_HASH);
  uint32_t *heads = words + 2, *chains = heads + buckets;
  words[0] = buckets;
  words[1] = count;
  for (uint32_t i = 1; i < count; i++) {
    uint32_t *head = &heads[elf_sysv_hash(symbol_name(link->dynamic_symbols.items[i])) % buckets];
    chains[i] = *head;
    *head = i;
  }
}

static void add_dynamic_symbol(Link *link, Symbol *symbol) {
  give_slots(link, symbol);
  slots_of(link, symbol)->dynamic_index = link->dynamic_symbols.count;
  vector_push(&link->dynamic_symbols, symbol);
}

void build_dynamic_symbols(Link *link) {
  vector_push(&link->dynamic_symbols, NULL);
  SortVector hashed = {0}; // The value is the symbol's number, and under that its hash.
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    Symbol *symbol = symbol_numbered(link, number);
    if (!is_dynamic_symbol(link, symbol))
      continue;
    give_slots(link, symbol);
    slots_of(link, symbol)->dynamic_name = add_dynamic_string(link, symbol_name(symbol));
    if (is_hashed(symbol))
      vector_push(&hashed,
                  (SortEntry){0, (uint64_t)number << 32 | elf_gnu_hash(symbol_name(symbol))});
    else
      add_dynamic_symbol(link, symbol);
  }
  uint32_t buckets = hashed.count / SYMBOLS_PER_BUCKET | 1;
  vector_each (entry, &hashed)
    entry->key = (uint32_t)entry->value % buckets;
  sort_vector(&hashed);
  vector_each (entry, &hashed)
    add_dynamic_symbol(link, symbol_numbered(link, entry->value >> 32));

  table(link, TABLE_DYNAMIC_SYMBOLS)->size = link->dynamic_symbols.count * sizeof(Elf64_Sym);
  table(link, TABLE_DYNAMIC_SYMBOLS)->output->info = 1; // The first that is not local.
  if (link->options.hash_style & HASH_GNU)
    build_gnu_hash(link, hashed.items, hashed.count, buckets);
  if (link->options.hash_style & HASH_SYSV)
    build_sysv_hash(link);
}

void fill_dynamic_symbols(Link *link) {
  Elf64_Sym *entries = allocate_table(link, TABLE_DYNAMIC_SYMBOLS);
  for (uint32_t i = 1; i < link->dynamic_symbols.count; i++) {
    const Symbol *symbol = link->dynamic_symbols.items[i];
    note_gnu_extensions(link, symbol);
    describe_global_symbol(link, symbol, &entries[i]);
    entries[i].st_name = slots_of(link, symbol)->dynamic_name;
    // An executable's code uses the stub as the function's address, so everyone else must too.
    if (symbol->type == STT_GNU_IFUNC && (symbol->needs & NEEDS_PLT_STUB) &&
        !link->options.shared) {
      entries[i].st_info = ELF64_ST_INFO(symbol->binding, STT_FUNC);
      entries[i].st_value = symbol->address;
      entries[i].st_size = 0;
      entries[i].st_shndx =
          table(link, has_table(link, TABLE_SECOND_PLT) ? TABLE_SECOND_PLT : TABLE_PLT)
              ->output->index;
    }
  }
}
