// What a relocation refers to: a global symbol, or a local one read straight from its object.
#pragma once

#include "ld/link.h"
#include "ld/sections/merge.h"

typedef struct {
  Symbol *symbol;        // Null for a local symbol that has no needs.
  InputSection *section; // Null if it is absolute, undefined or in a library.
  uint64_t value;        // Of a local symbol.
  uint8_t type;
  bool is_preemptible, is_absolute;
} Target;

static inline uint32_t relocation_type(const ElfRelocation *relocation) {
  return ELF64_R_TYPE(relocation->r_info);
}

// `index` is inside the symbol table.
static inline Target symbol_target(const InputFile *file, uint32_t index) {
  Symbol *symbol = index >= file->elf_symbols.first_global ? global_symbol(file, index)
                   : file->locals                          ? file->locals[index]
                                                           : NULL;
  if (symbol)
    return (Target){symbol,       symbol->section,        0,
                    symbol->type, symbol->is_preemptible, symbol->is_absolute};
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  uint32_t section = elf_symbol_section(&file->elf_symbols, index);
  return (Target){
      .section = section ? file->section_at[section] : NULL,
      .value = entry->st_value,
      .type = ELF64_ST_TYPE(entry->st_info),
      .is_absolute = !section,
  };
}

// A symbol index that is out of range gives the null symbol; scanning reports it.
static inline Target relocation_target(const InputFile *file, const ElfRelocation *relocation) {
  uint32_t index = ELF64_R_SYM(relocation->r_info);
  return symbol_target(file, index < file->elf_symbols.count ? index : 0);
}

// The symbol's offset in its section.
static inline uint64_t target_offset(Target target) {
  return target.symbol ? target.symbol->value : target.value;
}

// Where the byte at `offset` in an input section ended up.
static inline uint64_t address_in_section(const InputSection *section, uint64_t offset) {
  if (section->kind == SECTION_MERGEABLE && section->is_live)
    return merged_address(section, offset);
  return section_address(section) + offset;
}

// The symbol's address plus the addend. With a section's own symbol, it is the addend that says
// which of its strings is meant, so the sum must be formed before the string is looked for.
__attribute__((always_inline)) static inline uint64_t target_address(Target target,
                                                                     int64_t addend) {
  if (target.symbol)
    return target.symbol->address + addend;
  if (!target.section)
    return target.value + addend;
  if (target.type == STT_SECTION)
    return address_in_section(target.section, target.value + addend);
  return address_in_section(target.section, target.value) + addend;
}

static inline bool is_discarded(Target target) {
  return target.symbol ? target.symbol->is_discarded : target.section && !target.section->is_live;
}
