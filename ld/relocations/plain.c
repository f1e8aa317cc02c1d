// Finds the plain symbols, and lists their addresses for each object.
#include "ld/relocations/plain.h"

static bool is_plain_place(const InputSection *section, unsigned type) {
  return section->is_live && !(section->flags & SHF_TLS) && type != STT_TLS &&
         type != STT_GNU_IFUNC;
}

static void classify_symbol(Link *link, Symbol *symbol) {
  (void)link;
  symbol->is_discarded = symbol->section && !symbol->section->is_live;
  symbol->is_plain = symbol->section && is_plain_place(symbol->section, symbol->type) &&
                     !symbol->is_preemptible && !symbol->is_absolute && !symbol->has_warning;
}

void classify_symbols(Link *link) {
  for_each_symbol(link, classify_symbol);
}

static const InputSection *local_section(const InputFile *file, uint32_t index) {
  return file->section_at[elf_symbol_section(&file->elf_symbols, index)];
}

void find_plain_symbols(InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  uint32_t *addresses = file->plain_addresses = NEW_ARRAY(uint32_t, symbols->count);
  for (uint32_t i = 0; i < symbols->first_global; i++) {
    unsigned type = ELF64_ST_TYPE(symbols->items[i].st_info);
    addresses[i] = is_plain_place(local_section(file, i), type) ? 0 : NOT_PLAIN;
  }
  for (uint32_t i = symbols->first_global; i < symbols->count; i++)
    addresses[i] = global_symbol(file, i)->is_plain ? 0 : NOT_PLAIN;
}

// The symbol of a mergeable section has no one address: the addend picks the string.
static uint64_t local_address(const InputFile *file, uint32_t index) {
  const ElfSymbol *entry = &file->elf_symbols.items[index];
  const InputSection *section = local_section(file, index);
  if (section->kind == SECTION_MERGEABLE && ELF64_ST_TYPE(entry->st_info) == STT_SECTION)
    return NOT_PLAIN;
  return address_in_section(section, entry->st_value);
}

void fill_plain_addresses(InputFile *file) {
  const ElfSymbols *symbols = &file->elf_symbols;
  uint32_t *addresses = file->plain_addresses;
  if (!addresses)
    return;
  for (uint32_t i = 0; i < symbols->first_global; i++) {
    uint64_t address = addresses[i] == NOT_PLAIN ? NOT_PLAIN : local_address(file, i);
    addresses[i] = MIN(address, NOT_PLAIN);
  }
  for (uint32_t i = symbols->first_global; i < symbols->count; i++)
    addresses[i] |= MIN(global_symbol(file, i)->address, NOT_PLAIN);
}
