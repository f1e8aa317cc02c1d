// Holds the generated instruction tables, and looks names up in them.
#include "common/x86/instructions.h"

#include "instructions.inc"

const uint8_t segment_prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

static inline bool is_stored_as(Text name, const char *stored) {
  return first_eight(name) == first_eight((Text){stored, name.length}) &&
         (LIKELY(name.length <= 8) || memcmp(name.bytes, stored, name.length) == 0);
}

static inline __attribute__((always_inline)) const NameEntry *
find_entry(Text name, const NameEntry *entries, const uint16_t *seeds, uint32_t slot_count) {
  if (!name.length)
    return NULL;
  uint32_t hash = hash_instruction_name(name);
  uint32_t seed = seeds[hash % (slot_count / SLOTS_PER_BUCKET)];
  const NameEntry *entry = &entries[perfect_hash_slot(hash, seed, slot_count)];
  return entry->length == name.length && is_stored_as(name, instruction_names + entry->name) ? entry
                                                                                             : NULL;
}

const NameEntry *find_mnemonic(Text name) {
  return find_entry(name, mnemonic_entries, mnemonic_seeds, MNEMONIC_SLOTS);
}

Register find_register(Text name) {
  const NameEntry *entry = find_entry(name, register_entries, register_seeds, REGISTER_SLOTS);
  return entry ? (Register){entry->first, entry->count} : (Register){0};
}
