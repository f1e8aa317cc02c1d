// NameTable: gives each distinct name a small number, so that it is hashed and compared only once.
//
// Numbers count up from 0 in order of arrival. What a tool knows of a name goes in a vector of its
// own under the same number.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"

typedef struct {
  uint32_t hash;
  uint32_t number_plus_one; // Zero marks an empty slot.
} NameSlot;

// Starts as `{0}`. It keeps the callers' views of the names, not copies.
typedef struct {
  NameSlot *slots;
  uint32_t slot_count;
  Vector(Text) names;
} NameTable;

#define NO_NAME UINT32_MAX

static inline uint64_t hash_mix(uint64_t a, uint64_t b) {
  Uint128 product = (Uint128)(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd6e8feb86659fd93);
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Most names are short, and two overlapping loads cover those without a loop.
static inline uint32_t hash_text(Text text) {
  const char *start = text.bytes;
  size_t length = text.length;
  uint64_t head = 0, tail = 0, seed = length << 56;
  if (length >= 8) {
    for (size_t offset = 8; offset + 8 < length; offset += 8)
      seed = hash_mix(seed, load64(start + offset));
    head = load64(start);
    tail = load64(start + length - 8);
  } else if (length >= 4) {
    head = load32(start);
    tail = load32(start + length - 4);
  } else if (length) {
    head = (uint8_t)start[0] | (uint8_t)start[length / 2] << 8;
    tail = (uint8_t)start[length - 1];
  }
  return (uint32_t)hash_mix(head ^ seed, tail);
}

// Its branches are those that hash_text has just taken, so they are well predicted.
static inline bool names_equal(Text a, Text b) {
  size_t length = a.length;
  if (length != b.length)
    return false;
  if (length >= 8) {
    uint64_t difference = (load64(a.bytes) ^ load64(b.bytes)) |
                          (load64(a.bytes + length - 8) ^ load64(b.bytes + length - 8));
    for (size_t offset = 8; offset + 8 < length; offset += 8)
      difference |= load64(a.bytes + offset) ^ load64(b.bytes + offset);
    return !difference;
  }
  if (length >= 4)
    return !((load32(a.bytes) ^ load32(b.bytes)) |
             (load32(a.bytes + length - 4) ^ load32(b.bytes + length - 4)));
  return !length || ((a.bytes[0] == b.bytes[0]) & (a.bytes[length / 2] == b.bytes[length / 2]) &
                     (a.bytes[length - 1] == b.bytes[length - 1]));
}

// Makes room for `count` names in all, to spare the table its doublings.
void name_table_reserve(NameTable *table, size_t count);

// The slot that holds `name`, or the empty one where it belongs.
static inline __attribute__((always_inline)) NameSlot *name_table_slot(const NameTable *table,
                                                                       Text name, uint32_t hash) {
  for (uint32_t probe = hash;; probe++) {
    NameSlot *slot = &table->slots[probe & (table->slot_count - 1)];
    if (!slot->number_plus_one ||
        (slot->hash == hash && names_equal(table->names.items[slot->number_plus_one - 1], name)))
      return slot;
  }
}

// Starts to fetch the slot of a name that will soon be looked up. The table is not empty.
static inline void name_table_prefetch(const NameTable *table, uint32_t hash) {
  __builtin_prefetch(&table->slots[hash & (table->slot_count - 1)]);
}

// Returns NO_NAME for a name that was never added.
static inline uint32_t name_table_find_hashed(const NameTable *table, Text name, uint32_t hash) {
  return table->slots ? name_table_slot(table, name, hash)->number_plus_one - 1 : NO_NAME;
}

// A name is new if its number equals the count of names before the call.
static inline uint32_t name_table_intern_hashed(NameTable *table, Text name, uint32_t hash) {
  if (UNLIKELY(table->names.count >= table->slot_count / 2))
    name_table_reserve(table, table->names.count + 1);
  NameSlot *slot = name_table_slot(table, name, hash);
  if (!slot->number_plus_one) {
    vector_push(&table->names, name);
    *slot = (NameSlot){hash, table->names.count};
  }
  return slot->number_plus_one - 1;
}

uint32_t name_table_find(const NameTable *table, Text name);
uint32_t name_table_intern(NameTable *table, Text name);
void name_table_free(NameTable *table);
