// Writing ELF headers, with the escapes that a file of over 65,279 sections needs.
#pragma once

#include "libelf-lite/reader.h"

// A header of type ET_REL, ET_EXEC or ET_DYN for x86-64, with no sections or segments yet.
Elf64_Ehdr elf_new_header(uint16_t type);

// Says where the section headers are. Numbers too large for `header` go in `null_section`.
void elf_set_section_table(Elf64_Ehdr *header, Elf64_Shdr *null_section, uint64_t offset,
                           uint32_t count, uint32_t names_index);

// Puts a symbol in a real section. Returns its entry for the SHT_SYMTAB_SHNDX section.
static inline uint32_t elf_set_symbol_section(Elf64_Sym *symbol, uint32_t section) {
  symbol->st_shndx = section < SHN_LORESERVE ? section : SHN_XINDEX;
  return section < SHN_LORESERVE ? 0 : section;
}
