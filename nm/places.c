// Finds symbols in the source, through the debugging information.
#include "nm/places.h"

#include "common/base/names.h"
#include "common/inspect/source_map.h"

// A relocation that names an undefined symbol.
typedef struct Use {
  const Section *section;
  uint64_t address;
  const struct Use *next;
} Use;

typedef struct {
  NameTable names;
  const Use **first; // By a name's number.
} Uses;

// Goes backwards, so that each list is in the file's order.
static void add_uses_in(Uses *uses, const Object *object, const Section *section,
                        const ElfSymbols *symbols) {
  ElfRelocations list = elf_relocations(&object->elf, section->relocations);
  for (size_t i = list.count; i-- > 0;) {
    uint32_t symbol = ELF64_R_SYM(list.items[i].r_info);
    if (!symbol || symbol >= symbols->count || symbols->items[symbol].st_shndx != SHN_UNDEF)
      continue;
    const Use **first =
        &uses->first[name_table_intern(&uses->names, text_of(elf_symbol_name(symbols, symbol)))];
    uint64_t address = list.items[i].r_offset + (object_is_linked(object) ? 0 : section->address);
    *first = arena_copy(object->arena, &(Use){section, address, *first}, sizeof(Use));
  }
}

static Uses find_uses(const Object *object) {
  ElfSymbols symbols;
  elf_read_symbols(&object->elf, SHT_SYMTAB, &symbols);
  Uses uses = {.first = ARENA_ARRAY(object->arena, const Use *, symbols.count)};
  for (uint32_t i = object->sections.count; i-- > 0;)
    if (object->sections.items[i]->relocations)
      add_uses_in(&uses, object, object->sections.items[i], &symbols);
  return uses;
}

static Place place_of_first_use(SourceMap *map, const Uses *uses, const char *name) {
  uint32_t number = name_table_find(&uses->names, text_of(name));
  for (const Use *use = number == NO_NAME ? NULL : uses->first[number]; use; use = use->next) {
    SourcePosition position = source_position(map, use->section, use->address);
    if (position.path)
      return (Place){position.path, position.line};
  }
  return (Place){0};
}

const Place *find_places(Object *object, Lineup lineup) {
  SourceMap *map = new_source_map(object);
  Uses uses = find_uses(object);
  Place *places = ARENA_ARRAY(object->arena, Place, lineup.count);
  for (uint32_t i = 0; i < lineup.count; i++) {
    const Symbol *symbol = lineup_symbol(lineup, i);
    if (symbol_is_undefined(symbol)) {
      places[i] = place_of_first_use(map, &uses, symbol->name);
    } else if (symbol->section->header) {
      SourcePosition position = source_of_symbol(map, symbol);
      places[i] = (Place){position.line ? position.path : NULL, position.line};
    }
  }
  name_table_free(&uses.names);
  return places;
}
