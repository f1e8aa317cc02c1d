// Reading symbol tables into the form that binutils shows.
#include "common/inspect/symbols.h"

static const Section *section_of(const Object *object, const ElfSymbols *table, uint32_t index) {
  const Section *section = object_section(object, elf_symbol_section(table, index));
  if (section)
    return section;
  switch (table->items[index].st_shndx) {
  case SHN_UNDEF:
    return &undefined_section;
  case SHN_COMMON:
    return &common_section;
  case SHN_X86_64_LARGE_COMMON:
    return &large_common_section;
  default:
    return &absolute_section;
  }
}

static const char *name_of(const Object *object, const ElfSymbols *table, uint32_t index) {
  const ElfSymbol *entry = &table->items[index];
  if (!entry->st_name && ELF64_ST_TYPE(entry->st_info) == STT_SECTION) {
    uint32_t section = elf_symbol_section(table, index);
    if (section < object->elf.section_count)
      return elf_section_name(&object->elf, &object->elf.sections[section]);
  }
  return elf_symbol_name(table, index);
}

ElfError read_symbols(Object *object, uint32_t type, SymbolList *symbols) {
  *symbols = (SymbolList){0};
  ElfSymbols table;
  ElfError error = elf_read_symbols(&object->elf, type, &table);
  if (error || table.count < 2)
    return error;
  bool is_dynamic = type == SHT_DYNSYM, is_linked = object_is_linked(object);
  if (is_linked && !object->versions.of_symbols)
    error = elf_read_versions(&object->elf, object->arena, &object->versions);
  if (error && is_dynamic)
    return error;

  symbols->count = symbols->capacity = table.count - 1;
  symbols->items = ARENA_ARRAY(object->arena, Symbol, symbols->count);
  for (uint32_t i = 1; i < table.count; i++) {
    const ElfSymbol *entry = &table.items[i];
    const Section *section = section_of(object, &table, i);
    uint64_t address = entry->st_value + (is_linked ? 0 : section->address);
    symbols->items[i - 1] = (Symbol){
        .name = name_of(object, &table, i),
        .section = section,
        .value = elf_symbol_is_common(entry) ? entry->st_size : address,
        .size = entry->st_size,
        .index = i,
        .binding = ELF64_ST_BIND(entry->st_info),
        .type = ELF64_ST_TYPE(entry->st_info),
        .other = entry->st_other,
        .is_dynamic = is_dynamic,
    };
  }
  return ELF_OK;
}

static char section_letter(const Section *section) {
  uint32_t flags = section->flags;
  if (section == &absolute_section)
    return 'a';
  if (flags & SECTION_CODE)
    return 't';
  if (flags & SECTION_DATA)
    return flags & SECTION_READ_ONLY ? 'r' : 'd';
  if (!(flags & SECTION_CONTENTS))
    return 'b';
  if (section_is_debugging(section))
    return 'N';
  return flags & SECTION_READ_ONLY ? 'n' : '?';
}

char symbol_letter(const Symbol *symbol) {
  bool is_weak = symbol->binding == STB_WEAK;
  if (symbol_is_common(symbol))
    return 'C';
  if (symbol_is_undefined(symbol))
    return !is_weak ? 'U' : symbol_is_object(symbol) ? 'v' : 'w';
  if (symbol->type == STT_GNU_IFUNC)
    return 'i';
  if (is_weak)
    return symbol_is_object(symbol) ? 'V' : 'W';
  if (symbol->binding > STB_GLOBAL)
    return symbol->binding == STB_GNU_UNIQUE ? 'u' : '?';
  char letter = section_letter(symbol->section);
  return symbol->binding == STB_GLOBAL && letter >= 'a' ? letter - 'a' + 'A' : letter;
}

SymbolVersion symbol_version(const Object *object, const Symbol *symbol, bool names_base) {
  const ElfVersions *versions = &object->versions;
  if (!versions->of_symbols || (!versions->defined.count && !versions->needed.count) ||
      symbol->is_synthetic || symbol->is_from_other_file)
    return (SymbolVersion){0};
  uint16_t entry = symbol->is_dynamic ? elf_symbol_version(versions, symbol->index) : 0;
  uint16_t number = entry & VERSION_INDEX_MASK;
  bool is_hidden = entry & VERSION_HIDDEN;
  const ElfVersion *version = elf_version(versions, entry);
  if (number == VER_NDX_LOCAL)
    return (SymbolVersion){"", is_hidden};
  if (number == VER_NDX_GLOBAL && (!version || version->flags == VER_FLG_BASE))
    return (SymbolVersion){names_base ? "Base" : "", is_hidden};
  if (!version)
    return (SymbolVersion){"<corrupt>", is_hidden};
  if (version->file)
    return (SymbolVersion){version->name, true};
  bool is_own_name = !names_base && string_equal(symbol->name, version->name);
  return (SymbolVersion){is_own_name ? "" : version->name, is_hidden};
}
