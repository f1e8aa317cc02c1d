// Growing a name table, and the look-ups that are not worth inlining.
#include "common/base/names.h"

static void free_slots(NameTable *table) {
  block_free(table->numbers, table->slot_count * sizeof *table->numbers);
  block_free(table->tags, table->slot_count * sizeof *table->tags);
}

static void place_again(NameTable *table, uint32_t number) {
  uint32_t hash = table->hashes[number], first = first_slot_for(table, hash), empty;
  while (!(empty = slots_tagged(table, first, 0)))
    first = (first + SLOTS_PER_GROUP) & (table->slot_count - 1);
  table->tags[first + __builtin_ctz(empty)] = tag_for(hash);
  table->numbers[first + __builtin_ctz(empty)] = number;
}

void name_table_reserve(NameTable *table, size_t count) {
  vector_reserve(&table->names, count);
  if (count <= most_names_in(table->slot_count))
    return;
  size_t tags_size = block_size_for((count + count / 3 + 1) * sizeof *table->tags);
  size_t old_count = table->slot_count, slot_count = tags_size / sizeof *table->tags;
  free_slots(table);
  table->slot_count = slot_count;
  table->hashes = block_grow(table->hashes, table->names.count * sizeof *table->hashes,
                             old_count * sizeof *table->hashes, slot_count * sizeof *table->hashes);
  table->numbers = block_grow(NULL, 0, 0, slot_count * sizeof *table->numbers);
  table->tags = memset(block_grow(NULL, 0, 0, tags_size), 0, tags_size);
  for (uint32_t number = 0; number < table->names.count; number++)
    place_again(table, number);
}

uint32_t name_table_find(const NameTable *table, Text name) {
  return name_table_find_hashed(table, name, hash_text(name));
}

uint32_t name_table_intern(NameTable *table, Text name) {
  return name_table_intern_hashed(table, name, hash_text(name));
}

void name_table_free(NameTable *table) {
  free_slots(table);
  block_free(table->hashes, table->slot_count * sizeof *table->hashes);
  vector_free(&table->names);
  *table = (NameTable){0};
}
