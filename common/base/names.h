// NameTable: gives each distinct name a small number, so that it is hashed and compared only once.
//
// Numbers count up from 0 in order of arrival. What a tool knows of a name goes in a vector of its
// own under the same number.
#pragma once

#include "common/base/bytes.h"
#include "common/base/prefetch.h"
#include "common/base/text.h"
#include "common/base/vector.h"

// A hash picks a group of slots, whose tags are all compared at once. The tags lie apart from the
// numbers, since they alone tell that a name is new, and so small an array stays in the cache.
enum { SLOTS_PER_GROUP = 16 };

// Starts as `{0}`. It keeps the callers' views of the names, not copies.
typedef struct {
  uint32_t *numbers;
  uint16_t *tags; // Zero marks an empty slot. A group fills from its start.
  uint32_t slot_count;
  Vector(Text) names;
  uint32_t *hashes; // Of each name.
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
    for (size_t offset = 8; offset + 8 < length; offset += 16)
      seed = hash_mix(seed ^ load64(start + offset), load64(start + MIN(offset + 8, length - 8)));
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

static inline uint32_t first_slot_for(const NameTable *table, uint32_t hash) {
  return hash * SLOTS_PER_GROUP & (table->slot_count - 1);
}

static inline uint16_t tag_for(uint32_t hash) {
  return hash >> 16 | 1;
}

// A bit for each slot that has this tag, in the group that starts at `first`.
static inline uint32_t slots_tagged(const NameTable *table, uint32_t first, uint16_t tag) {
  const __m128i *tags = (const __m128i *)&table->tags[first], wanted = _mm_set1_epi16((short)tag);
  return byte_mask(
      _mm_packs_epi16(_mm_cmpeq_epi16(tags[0], wanted), _mm_cmpeq_epi16(tags[1], wanted)));
}

// Returns the name's number. Or else it returns NO_NAME, and gives the slot where the name belongs.
static inline __attribute__((always_inline)) uint32_t
name_table_search(const NameTable *table, Text name, uint32_t hash, uint32_t *free_slot) {
  uint32_t first = first_slot_for(table, hash);
  prefetch(&table->numbers[first]);
  for (;; first = (first + SLOTS_PER_GROUP) & (table->slot_count - 1)) {
    for (uint32_t found = slots_tagged(table, first, tag_for(hash)); found; found &= found - 1) {
      uint32_t number = table->numbers[first + __builtin_ctz(found)];
      if (LIKELY(names_equal(table->names.items[number], name)))
        return number;
    }
    uint32_t empty = slots_tagged(table, first, 0);
    if (LIKELY(empty)) {
      *free_slot = first + __builtin_ctz(empty);
      return NO_NAME;
    }
  }
}

// Starts to fetch the slots of a name that will soon be looked up. The table is not empty.
static inline void name_table_prefetch(const NameTable *table, uint32_t hash) {
  prefetch(&table->tags[first_slot_for(table, hash)]);
  prefetch(&table->numbers[first_slot_for(table, hash)]);
}

// The number that a name with this hash most probably has, or NO_NAME. The table is not empty.
static inline uint32_t name_table_guess(const NameTable *table, uint32_t hash) {
  uint32_t first = first_slot_for(table, hash), found = slots_tagged(table, first, tag_for(hash));
  return found ? table->numbers[first + __builtin_ctz(found)] : NO_NAME;
}

// Returns NO_NAME for a name that was never added.
static inline uint32_t name_table_find_hashed(const NameTable *table, Text name, uint32_t hash) {
  return table->slot_count ? name_table_search(table, name, hash, &(uint32_t){0}) : NO_NAME;
}

static inline uint32_t most_names_in(uint32_t slot_count) {
  return slot_count / 4 * 3;
}

// A name is new if its number equals the count of names before the call.
static inline uint32_t name_table_intern_hashed(NameTable *table, Text name, uint32_t hash) {
  if (UNLIKELY(table->names.count >= most_names_in(table->slot_count)))
    name_table_reserve(table, table->names.count + 1);
  uint32_t slot = 0, number = name_table_search(table, name, hash, &slot);
  if (number == NO_NAME) {
    number = table->numbers[slot] = table->names.count;
    table->tags[slot] = tag_for(hash);
    table->hashes[number] = hash;
    vector_push(&table->names, name);
  }
  return number;
}

uint32_t name_table_find(const NameTable *table, Text name);
uint32_t name_table_intern(NameTable *table, Text name);
void name_table_free(NameTable *table);
