// The functions and variables that .debug_info describes, found by address.
#pragma once

#include "common/dwarf/reader.h"

typedef struct DwarfDefinitions DwarfDefinitions;

// A place in the source. dwarf_file_path turns the table and file into a path.
typedef struct {
  uint64_t line_table;
  uint32_t file, line;
  bool has_file;
} DwarfPlace;

typedef struct DwarfDefinition {
  const char *name;    // May be null.
  bool is_symbol_name; // The name is the linker's, and not just the source's.
  DwarfPlace declared;
  // For a copy of a function that was inlined: into what, and where.
  const struct DwarfDefinition *caller;
  DwarfPlace called;
} DwarfDefinition;

// Never fails: what is missing or damaged just finds nothing. The result lives in `arena`.
DwarfDefinitions *dwarf_read_definitions(const ElfFile *file, Arena *arena);

// Addresses are those of dwarf_address. These return null if nothing is there. Given a symbol's
// name, they find only a definition whose own name is part of it; otherwise the innermost.
const DwarfDefinition *dwarf_find_function(const DwarfDefinitions *definitions, uint64_t address,
                                           const char *symbol);
const DwarfDefinition *dwarf_find_variable(const DwarfDefinitions *definitions, uint64_t address,
                                           const char *symbol);
