// The functions and variables that .debug_info describes, found by address.
#pragma once

#include "common/base/sort.h"
#include "common/base/vector.h"
#include "common/dwarf/reader.h"

// A place in the source. dwarf_file_path turns the table and file into a path.
typedef struct {
  uint64_t line_table;
  uint32_t file, line;
  bool has_file;
} DwarfPlace;

typedef struct DwarfDefinition {
  const char *name;    // May be null.
  bool is_symbol_name; // The name is the linker's, and not just the source's.
  uint32_t unit;       // Which of .debug_info's it is in, from 0.
  DwarfPlace declared;
  // For a copy of a function that was inlined: into what, and where.
  const struct DwarfDefinition *caller;
  DwarfPlace called;
} DwarfDefinition;

// Addresses are those of dwarf_address. A variable covers only its first byte.
typedef struct DwarfRange {
  uint64_t start, end;
  const DwarfDefinition *definition;
  const struct DwarfRange *around; // The nearest earlier one that reaches past this one's start.
} DwarfRange;

typedef struct {
  Vector(DwarfRange) ranges;
  SortEntry *starts; // By address; of those that start together, the shortest is last.
} DwarfRangeIndex;

typedef struct {
  DwarfRangeIndex functions, variables;
  uint32_t unit_count;
} DwarfDefinitions;

// Never fails: what is missing or damaged just finds nothing. The result lives in `arena`.
DwarfDefinitions *dwarf_read_definitions(const ElfFile *file, Arena *arena);

// The innermost range that holds the address, and of equal ones the last. Null if there is none.
const DwarfRange *dwarf_functions_at(const DwarfDefinitions *definitions, uint64_t address);
const DwarfRange *dwarf_variables_at(const DwarfDefinitions *definitions, uint64_t address);

// The first that holds the address, of `range`, which may be null, and those around it.
static inline const DwarfRange *dwarf_range_at(const DwarfRange *range, uint64_t address) {
  while (range && range->end <= address)
    range = range->around;
  return range;
}
