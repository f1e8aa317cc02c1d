// Building an ELF string table as binutils does: strings in order of arrival, each stored once, and
// a string that is the end of another stored only as that end (".text" within ".rela.text").
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"

// Starts as `{0}`. It keeps views of the strings, not copies.
typedef struct {
  Vector(Text) strings;      // By handle. One may be there many times.
  uint32_t *offsets, *hosts; // By handle, once finished.
  size_t size;               // In bytes, once finished.
} StringTable;

// Returns a handle, which gives the offset once the table is finished.
static inline uint32_t string_table_add(StringTable *table, Text string) {
  vector_push(&table->strings, string);
  return table->strings.count - 1;
}

void string_table_finish(StringTable *table);

static inline uint32_t string_table_offset(const StringTable *table, uint32_t handle) {
  return table->offsets[handle];
}

// Writes all `size` bytes of a finished table.
void string_table_write(const StringTable *table, char *to);

// For each string, the index of the one to store it in: a longer one that ends in it, or else the
// first that equals it.
void find_suffix_hosts(const Text *strings, uint32_t count, uint32_t *hosts);
