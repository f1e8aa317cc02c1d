// A large link spends most of its time waiting for memory, since what it reads next is scattered
// over the inputs. These ask for it early.
#pragma once

#include "common/base/prefetch.h"
#include "ld/model.h"

enum { CACHE_LINE = 64, NAMES_PER_BATCH = 32, OUTPUTS_AHEAD = 12 };

static inline void prefetch_range(const void *bytes, size_t size) {
  for (size_t offset = 0; offset < MIN(size, 32 * KIB); offset += CACHE_LINE)
    prefetch((const char *)bytes + offset);
}

// The processor notices a longer run by itself.
static inline void prefetch_start(const void *bytes, size_t size) {
  prefetch_range(bytes, MIN(size, 512));
}

// It may reach past the end of what `bytes` points into.
static inline void prefetch_beyond(const void *bytes, size_t distance) {
  prefetch((const void *)((uintptr_t)bytes + distance));
}

static inline void prefetch_name(const char *name) {
  prefetch(name);
  prefetch_beyond(name, CACHE_LINE); // Those of C++ are long.
}

static inline void prefetch_relocations(const InputSection *section) {
  prefetch_start(section->relocations, section->relocation_count * sizeof(ElfRelocation));
}

// Under -r there may be an output section for each function. What the script says of one lies just
// after it.
static inline void prefetch_output(const OutputSection *output) {
  prefetch_start(output, SIZE_MAX);
}

static inline void prefetch_later_output(const OutputVector *outputs,
                                         OutputSection *const *current) {
  if (outputs->items + outputs->count - current > OUTPUTS_AHEAD)
    prefetch_output(current[OUTPUTS_AHEAD]);
}

// The processor's own guessing stops at the end of each page.
static inline void prefetch_later_relocations(const ElfRelocation *current) {
  prefetch_beyond(current, 64 * sizeof *current);
}

// An object's relocations jump about in its small tables. Fetching those in order is far quicker.
static inline void prefetch_targets(const InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  prefetch_range(symbols->items, symbols->first_global * sizeof *symbols->items);
  prefetch_range(file->section_at, file->elf.section_count * sizeof *file->section_at);
  for (uint32_t i = 0; i < MIN(file->sections.count, 1024); i++)
    prefetch(&file->sections.items[i]);
  for (uint32_t i = 0; i < MIN(global_count(file), 1024); i++)
    prefetch(file->globals[i].symbol);
}

// Looking a name up misses the cache three times in a row: for its slot, for the record of the name
// that is there, and for that one's bytes. Taking each step for a whole batch lets the misses
// overlap. Lists the numbers of the names that will probably be found, and returns their count.
static inline uint32_t prefetch_batch(const NameTable *table, const uint32_t *hashes,
                                      uint32_t count, uint32_t likely[NAMES_PER_BATCH]) {
  for (uint32_t i = 0; i < count; i++)
    name_table_prefetch(table, hashes[i]);
  uint32_t likely_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    likely[likely_count] = name_table_guess(table, hashes[i]);
    likely_count += likely[likely_count] != NO_NAME;
  }
  for (uint32_t i = 0; i < likely_count; i++)
    prefetch_name(table->names.items[likely[i]].bytes);
  return likely_count;
}
