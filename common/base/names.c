// Growing a name table, and the look-ups that are not worth inlining.
#include "common/base/names.h"

void name_table_reserve(NameTable *table, size_t count) {
  vector_reserve(&table->names, count);
  size_t size = block_size_for(2 * count * sizeof(NameSlot));
  uint32_t slot_count = size / sizeof(NameSlot);
  if (slot_count <= table->slot_count)
    return;
  NameSlot *slots = memset(block_grow(NULL, 0, 0, size), 0, size);
  for (uint32_t i = 0; i < table->slot_count; i++) {
    if (!table->slots[i].number_plus_one)
      continue;
    uint32_t probe = table->slots[i].hash;
    while (slots[probe & (slot_count - 1)].number_plus_one)
      probe++;
    slots[probe & (slot_count - 1)] = table->slots[i];
  }
  block_free(table->slots, table->slot_count * sizeof(NameSlot));
  table->slots = slots;
  table->slot_count = slot_count;
}

uint32_t name_table_find(const NameTable *table, Text name) {
  return name_table_find_hashed(table, name, hash_text(name));
}

uint32_t name_table_intern(NameTable *table, Text name) {
  return name_table_intern_hashed(table, name, hash_text(name));
}

void name_table_free(NameTable *table) {
  block_free(table->slots, table->slot_count * sizeof(NameSlot));
  vector_free(&table->names);
  *table = (NameTable){0};
}
