// From an address or a symbol to its source, by whatever a file has: DWARF of its own or in a
// separate debugging file, and otherwise the names of files and functions in its symbol table.
#pragma once

#include "common/dwarf/definitions.h"
#include "common/inspect/symbols.h"

typedef struct SourceMap SourceMap;

typedef struct {
  const char *path, *function; // Null if not known.
  uint32_t line, discriminator;
  const DwarfDefinition *definition; // Of the function; it leads to those that it was inlined into.
} SourcePosition;

// It lives in the object's arena, and reads nothing until it is asked something.
SourceMap *new_source_map(Object *object);

SourcePosition source_position(SourceMap *map, const Section *section, uint64_t address);

// Where a symbol of a real section is declared.
SourcePosition source_of_symbol(SourceMap *map, const Symbol *symbol);

// Null if the place names no file.
const char *source_path(SourceMap *map, DwarfPlace place);
