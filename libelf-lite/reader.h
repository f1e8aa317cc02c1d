// Reading x86-64 ELF64 files: sections, segments, symbols, relocations and the dynamic section.
//
// Everything returned is a view into the caller's bytes. elf_open checks once that every table and
// section lies inside them, so that later look-ups need at most to check an index.
#pragma once

#include "common/base/text.h"

#include <elf.h>

// An archive aligns its members to two bytes only, so no record may be assumed aligned.
typedef Elf64_Ehdr ElfHeader __attribute__((aligned(1)));
typedef Elf64_Shdr ElfSection __attribute__((aligned(1)));
typedef Elf64_Phdr ElfSegment __attribute__((aligned(1)));
typedef Elf64_Sym ElfSymbol __attribute__((aligned(1)));
typedef Elf64_Rela ElfRelocation __attribute__((aligned(1)));
typedef Elf64_Dyn ElfDynamic __attribute__((aligned(1)));
typedef uint16_t ElfHalf __attribute__((aligned(1)));
typedef uint32_t ElfWord __attribute__((aligned(1)));

typedef enum {
  ELF_OK,
  ELF_NOT_ELF,
  ELF_WRONG_CLASS,
  ELF_WRONG_MACHINE,
  ELF_TRUNCATED,
  ELF_BAD_SECTIONS,
  ELF_BAD_SEGMENTS,
  ELF_BAD_SYMBOLS,
  ELF_BAD_VERSIONS,
  ELF_BAD_ARCHIVE,
} ElfError;

// In binutils' words where it has them, such as "file format not recognized".
const char *elf_error_text(ElfError error);

typedef struct {
  Text contents;
  const ElfHeader *header;
  const ElfSection *sections;
  const ElfSegment *segments;
  uint32_t section_count, segment_count;
  uint32_t section_names_index;
  Text section_names;
} ElfFile;

static inline bool is_elf(Text contents) {
  return text_starts_with(contents, TEXT(ELFMAG));
}

ElfError elf_open(ElfFile *file, Text contents);

// Copies of a file's first and last bytes, where an object has its header and its section table.
typedef struct {
  Text head, tail;
} ElfEnds;

// The same, but what lies in the copies is read there, so that the file's pages stay untouched.
ElfError elf_open_by_copy(ElfFile *file, Text contents, ElfEnds ends);

// ---- Strings and sections ----

// `table` is empty or ends in a zero byte.
static inline const char *elf_string(Text table, uint64_t offset) {
  return LIKELY(offset < table.length) ? table.bytes + offset : offset ? "(null)" : "";
}

// The string table in section `index`, up to its last zero byte; empty if there is no such section.
Text elf_string_table(const ElfFile *file, uint32_t index);

static inline const char *elf_section_name(const ElfFile *file, const ElfSection *section) {
  return elf_string(file->section_names, section->sh_name);
}

// Empty for a section that takes no room in the file.
static inline Text elf_section_bytes(const ElfFile *file, const ElfSection *section) {
  if (section->sh_type == SHT_NOBITS || section->sh_type == SHT_NULL)
    return (Text){file->contents.bytes, 0};
  return (Text){file->contents.bytes + section->sh_offset, section->sh_size};
}

// These return the first match, or null.
const ElfSection *elf_find_section(const ElfFile *file, const char *name);
const ElfSection *elf_find_section_of_type(const ElfFile *file, uint32_t type);
const ElfSegment *elf_find_segment(const ElfFile *file, uint32_t type);

// ---- Symbols ----

typedef struct {
  const ElfSymbol *items;
  uint32_t count;        // With the null symbol at index 0.
  uint32_t first_global; // At most `count`.
  Text names;
  const ElfWord *large_section_indexes; // Null unless the file has over 65,279 sections.
} ElfSymbols;

// Reads the table of type SHT_SYMTAB or SHT_DYNSYM. It is empty if the file has none.
ElfError elf_read_symbols(const ElfFile *file, uint32_t type, ElfSymbols *symbols);

static inline const char *elf_symbol_name(const ElfSymbols *symbols, uint32_t index) {
  return elf_string(symbols->names, symbols->items[index].st_name);
}

// The index of the section that holds a symbol, which the caller must check against the file's
// count. It is 0 for an undefined, absolute or common symbol, which `st_shndx` tells apart.
static inline uint32_t elf_symbol_section(const ElfSymbols *symbols, uint32_t index) {
  uint32_t section = symbols->items[index].st_shndx;
  if (LIKELY(section < SHN_LORESERVE))
    return section;
  bool is_large = section == SHN_XINDEX && symbols->large_section_indexes;
  return is_large ? symbols->large_section_indexes[index] : 0;
}

enum { SHN_X86_64_LARGE_COMMON = 0xff02 };

static inline bool elf_symbol_is_common(const ElfSymbol *symbol) {
  return symbol->st_shndx == SHN_COMMON || symbol->st_shndx == SHN_X86_64_LARGE_COMMON;
}

// ---- Relocations ----

typedef struct {
  const ElfRelocation *items;
  size_t count;
} ElfRelocations;

// `section` has type SHT_RELA. The caller checks each entry's offset and symbol index.
static inline ElfRelocations elf_relocations(const ElfFile *file, const ElfSection *section) {
  Text bytes = elf_section_bytes(file, section);
  return (ElfRelocations){(const ElfRelocation *)bytes.bytes, bytes.length / sizeof(Elf64_Rela)};
}

// ---- The dynamic section ----

typedef struct {
  const ElfDynamic *items;
  size_t count; // Without the closing DT_NULL.
  Text strings;
} ElfDynamicEntries;

// Empty if the file has no dynamic section.
ElfDynamicEntries elf_dynamic_entries(const ElfFile *file);

// The hashes of a dynamic symbol's name, for .gnu.hash and for .hash and version records.
uint32_t elf_gnu_hash(Text name);
uint32_t elf_sysv_hash(Text name);
