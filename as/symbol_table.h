// The object's symbol table: which symbols it has, in what order, and their entries.
#pragma once

#include "as/symbols.h"
#include "libelf-lite/string_table.h"

typedef struct {
  IndexVector order; // The symbols after the null one.
  uint32_t first_global;
  Vector(Elf64_Sym) entries;
  IndexVector large_section_indexes;
  uint32_t *indexes; // In the table, by SymbolId.
  StringTable names;
  bool uses_gnu_extensions;
} SymbolTable;

// Lists the symbols, and fills in `indexes`.
void choose_symbols(SymbolTable *table);

// Fills in the entries. The sections must have their header indexes.
void describe_symbols(SymbolTable *table);
