// Holds the generated instruction tables, and looks names up in them.
#include "common/x86/instructions.h"

#include "instructions.inc"

const uint8_t segment_prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

static inline const NameEntry *find_entry(Text name, const NameEntry *entries,
                                          const uint16_t *seeds, uint32_t slot_count) {
  uint32_t hash = hash_text(name);
  uint32_t seed = seeds[hash % (slot_count / SLOTS_PER_BUCKET)];
  const NameEntry *entry = &entries[perfect_hash_slot(hash, seed, slot_count)];
  if (entry->length != name.length || !name.length)
    return NULL;
  const char *stored = instruction_names + entry->name;
  for (size_t i = 0; i < name.length; i++)
    if (stored[i] != name.bytes[i])
      return NULL;
  return entry;
}

const NameEntry *find_mnemonic(Text name) {
  return find_entry(name, mnemonic_entries, mnemonic_seeds, MNEMONIC_SLOTS);
}

Register find_register(Text name) {
  const NameEntry *entry = find_entry(name, register_entries, register_seeds, REGISTER_SLOTS);
  return entry ? (Register){entry->first, entry->count} : (Register){0};
}
