// Reading symbol versions: those a file defines, those it needs, and the one each symbol has.
#pragma once

#include "common/base/vector.h"
#include "libelf-lite/reader.h"

// In a symbol's entry: only a reference that names the version finds it (name@V, not name@@V).
enum { VERSION_HIDDEN = 0x8000, VERSION_INDEX_MASK = 0x7fff };

typedef struct {
  const char *name;
  const char *file; // The library that a needed version is in; null for a defined one.
  uint32_t hash;
  uint16_t index, flags;
  StringVector parents; // Of a defined version.
} ElfVersion;

typedef struct {
  const ElfHalf *of_symbols; // An entry per dynamic symbol; null if the file has no versions.
  uint32_t symbol_count;
  Vector(ElfVersion) defined, needed; // In the file's order.
  Vector(const ElfVersion *) by_index;
} ElfVersions;

// The lists live in `arena`.
ElfError elf_read_versions(const ElfFile *file, Arena *arena, ElfVersions *versions);

// A dynamic symbol's entry, with VERSION_HIDDEN if that is set.
static inline uint16_t elf_symbol_version(const ElfVersions *versions, uint32_t symbol) {
  return symbol < versions->symbol_count ? versions->of_symbols[symbol] : VER_NDX_GLOBAL;
}

// Null if no version has that index. Index 1, where it exists, names the file itself.
static inline const ElfVersion *elf_version(const ElfVersions *versions, uint16_t entry) {
  entry &= VERSION_INDEX_MASK;
  return entry < versions->by_index.count ? versions->by_index.items[entry] : NULL;
}
