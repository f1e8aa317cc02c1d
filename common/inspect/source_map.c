// Finding the source of addresses and symbols.
#include "common/inspect/source_map.h"

#include "common/base/sort.h"
#include "common/compression.h"
#include "common/dwarf/lines.h"
#include "common/inspect/debug_file.h"
#include "common/inspect/declarations.h"
#include "common/inspect/listing.h"

typedef struct {
  const Symbol *symbol;
  const char *file; // From the STT_FILE symbol before it.
} Landmark;

struct SourceMap {
  Object *object;
  DwarfLines *lines; // Null until the first question.
  DeclarationFinder declarations;
  Vector(Landmark) code, data;
  Vector(SortEntry) code_starts, data_starts;
};

static uint64_t key_of(const SourceMap *map, const Section *section, uint64_t address) {
  if (!(section->flags & SECTION_ALLOCATED))
    return address;
  return dwarf_address(&map->object->elf, section->index, address - section->address);
}

static bool may_start_code(const Symbol *symbol) {
  bool is_note_marker = !symbol->size && symbol->binding == STB_LOCAL &&
                        symbol->type == STT_NOTYPE && symbol->other == STV_HIDDEN;
  return !symbol_is_for_debuggers(symbol) && !symbol_is_object(symbol) && symbol->type != STT_TLS &&
         !is_note_marker;
}

// A local symbol follows the symbol of its file. So does a global one, if there is just one file.
static void add_landmarks(SourceMap *map, const SymbolList *symbols) {
  Arena *arena = map->object->arena;
  const char *file = NULL;
  bool has_seen_symbol = false, has_several_files = false;
  vector_each (symbol, symbols) {
    if (symbol->type == STT_FILE) {
      file = symbol->name;
      has_several_files = has_seen_symbol;
      continue;
    }
    has_seen_symbol = true;
    if (!(symbol->section->flags & SECTION_ALLOCATED))
      continue;
    uint64_t key = key_of(map, symbol->section, symbol->value);
    Landmark landmark = {symbol, symbol->binding == STB_LOCAL || !has_several_files ? file : NULL};
    if (may_start_code(symbol)) {
      vector_push_in(arena, &map->code_starts, (SortEntry){key, map->code.count});
      vector_push_in(arena, &map->code, landmark);
    }
    if (!(symbol->section->flags & SECTION_CODE) && symbol->type != STT_SECTION) {
      vector_push_in(arena, &map->data_starts, (SortEntry){key, map->data.count});
      vector_push_in(arena, &map->data, landmark);
    }
  }
  SortEntry *spare = ARENA_ARRAY(arena, SortEntry, symbols->count);
  sort_by_key(map->code_starts.items, spare, map->code.count);
  sort_by_key(map->data_starts.items, spare, map->data.count);
}

SourceMap *new_source_map(Object *object) {
  SourceMap *map = ARENA_NEW(object->arena, SourceMap);
  map->object = object;
  return map;
}

// binutils takes compressed DWARF for damaged if it would be ten times as large as its file.
static bool is_too_big(const ElfFile *file) {
  const ElfSection *section = elf_find_section(file, ".debug_info");
  StoredSection stored;
  return section && !read_stored_section(file, section, &stored) &&
         stored.size / 10 > file->contents.length;
}

static void read_on_first_use(SourceMap *map) {
  static const ElfFile no_file;
  if (map->lines)
    return;
  Arena *arena = map->object->arena;
  Object *debugging = find_debugging_file(map->object) ?: map->object;
  const ElfFile *file = &debugging->elf;
  if (is_too_big(file)) {
    complain("DWARF error: section .debug_info is too big");
    debugging = map->object;
    file = &no_file;
  }
  map->lines = dwarf_read_lines(file, arena);
  map->declarations.definitions = dwarf_read_definitions(file, arena);
  SymbolList symbols;
  read_symbols(debugging, SHT_SYMTAB, &symbols);
  add_landmarks(map, &symbols);
}

const char *source_path(SourceMap *map, DwarfPlace place) {
  return place.has_file ? dwarf_file_path(map->lines, place.line_table, place.file) : NULL;
}

// The last symbol at or before the address; of several at one place, the first of the largest.
static const Landmark *nearest_code(const SourceMap *map, const Section *section, uint64_t key) {
  const SortEntry *starts = map->code_starts.items;
  const Landmark *best = NULL;
  uint32_t count = count_keys_up_to(starts, map->code.count, key);
  for (uint32_t i = count; i && starts[i - 1].key == starts[count - 1].key; i--) {
    const Landmark *landmark = &map->code.items[starts[i - 1].value];
    if (landmark->symbol->section->index == section->index &&
        (!best || MAX(landmark->symbol->size, 1) >= MAX(best->symbol->size, 1)))
      best = landmark;
  }
  return best;
}

// The first global symbol at the address, or else the last local one.
static const Symbol *data_at(const SourceMap *map, uint64_t key) {
  const SortEntry *starts = map->data_starts.items;
  const Symbol *best = NULL;
  for (uint32_t i = count_keys_up_to(starts, map->data.count, key); i && starts[i - 1].key == key;
       i--) {
    const Symbol *symbol = map->data.items[starts[i - 1].value].symbol;
    best = !best || symbol->binding == STB_GLOBAL ? symbol : best;
  }
  return best;
}

static bool find_declared(SourceMap *map, const Symbol *symbol, SourcePosition *position) {
  const DwarfDefinition *found =
      find_declaration(&map->declarations, symbol, key_of(map, symbol->section, symbol->value));
  if (found)
    *position = (SourcePosition){source_path(map, found->declared), .line = found->declared.line};
  return found;
}

SourcePosition source_position(SourceMap *map, const Section *section, uint64_t address) {
  read_on_first_use(map);
  SourcePosition position = {0};
  if (!(section->flags & SECTION_ALLOCATED))
    return position;
  uint64_t key = key_of(map, section, address);
  const Symbol *variable = section->flags & SECTION_CODE ? NULL : data_at(map, key);
  SourceLine line;
  if (variable) {
    find_declared(map, variable, &position);
  } else {
    if (dwarf_find_line(map->lines, section->index, address - section->address, &line))
      position = (SourcePosition){line.binutils_path, NULL, line.line, line.discriminator};
    const DwarfRange *range = dwarf_functions_at(map->declarations.definitions, key);
    position.definition = range ? range->definition : NULL;
  }
  if (position.definition) {
    position.function = position.definition->name;
    if (position.definition->is_symbol_name)
      return position;
  }
  const Landmark *landmark = nearest_code(map, section, key);
  if (landmark) {
    position.function = landmark->symbol->name;
    position.path = position.path ? position.path : landmark->file;
  }
  return position;
}

SourcePosition source_of_symbol(SourceMap *map, const Symbol *symbol) {
  read_on_first_use(map);
  SourcePosition position;
  return find_declared(map, symbol, &position)
             ? position
             : source_position(map, symbol->section, symbol->value);
}
