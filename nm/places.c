// Finds symbols in the source, through the debugging information.
#include "nm/places.h"

#include "common/base/names.h"
#include "common/inspect/source_map.h"

typedef struct {
  NameTable names;
  Place *places; // By a name's number.
} Uses;

static void add_uses_in(Uses *uses, SourceMap *map, const Object *object, const Section *section,
                        const ElfSymbols *symbols) {
  ElfRelocations list = elf_relocations(&object->elf, section->relocations);
  for (const ElfRelocation *next = list.items; next < list.items + list.count; next++) {
    uint32_t symbol = ELF64_R_SYM(next->r_info);
    if (!symbol || symbol >= symbols->count || symbols->items[symbol].st_shndx != SHN_UNDEF)
      continue;
    Place *place =
        &uses->places[name_table_intern(&uses->names, text_of(elf_symbol_name(symbols, symbol)))];
    if (place->path)
      continue;
    uint64_t address = next->r_offset + (object_is_linked(object) ? 0 : section->address);
    SourcePosition position = source_position(map, section, address);
    *place = (Place){position.path, position.line};
  }
}

static Uses find_uses(SourceMap *map, const Object *object) {
  ElfSymbols symbols;
  elf_read_symbols(&object->elf, SHT_SYMTAB, &symbols);
  Uses uses = {.places = ARENA_ARRAY(object->arena, Place, symbols.count)};
  vector_each (section, &object->sections)
    if ((*section)->relocations)
      add_uses_in(&uses, map, object, *section, &symbols);
  return uses;
}

const Place *find_places(Object *object, Lineup lineup) {
  SourceMap *map = read_source_map(object);
  Uses uses = find_uses(map, object);
  Place *places = ARENA_ARRAY(object->arena, Place, lineup.count);
  for (uint32_t i = 0; i < lineup.count; i++) {
    const Symbol *symbol = lineup_symbol(lineup, i);
    if (symbol_is_undefined(symbol)) {
      uint32_t number = name_table_find(&uses.names, text_of(symbol->name));
      places[i] = number == NO_NAME ? (Place){0} : uses.places[number];
    } else if (symbol->section->header) {
      SourcePosition position = source_of_symbol(map, symbol);
      places[i] = (Place){position.line ? position.path : NULL, position.line};
    }
  }
  name_table_free(&uses.names);
  return places;
}
