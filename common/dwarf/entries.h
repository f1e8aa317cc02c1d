// Reading the entries of .debug_info. Each is a number that picks an abbreviation, which lists its
// attributes and their forms, and then the attributes' values (DWARF 5, section 7.5).
#pragma once

#include "common/base/sort.h"
#include "common/base/vector.h"
#include "common/dwarf/reader.h"

// The attributes that are kept. All others are skipped.
typedef enum {
  FIELD_UNUSED,
  FIELD_NAME,
  FIELD_LINKAGE_NAME,
  FIELD_ORIGINAL, // These two lead to another entry, which says the rest.
  FIELD_DECLARATION,
  FIELD_FILE,
  FIELD_LINE,
  FIELD_CALL_FILE,
  FIELD_CALL_LINE,
  FIELD_LOW,
  FIELD_HIGH,
  FIELD_RANGES,
  FIELD_LOCATION,
  FIELD_EXTERNAL,
  FIELD_LANGUAGE,
  FIELD_LINE_TABLE,
  FIELD_BUILD_FOLDER,
  FIELD_STRINGS_BASE,
  FIELD_ADDRESSES_BASE,
  FIELD_RANGES_BASE,
  FIELD_COUNT,
} DwarfField;

typedef struct {
  uint32_t tag; // 0 ends a list of children.
  bool has_children;
  uint32_t present; // A bit for each field.
  uint16_t forms[FIELD_COUNT];
  DwarfValue values[FIELD_COUNT];
} DwarfEntry;

typedef Vector(SortEntry) DwarfAbbreviations; // From a number to its offset in .debug_abbrev.

typedef struct {
  DwarfUnit reader; // Its cursor is just past the root.
  uint64_t offset;  // In .debug_info.
  DwarfAbbreviations abbreviations;
  DwarfEntry root;
} DwarfInfoUnit;

typedef struct {
  Text entries, abbreviations, string_offsets, addresses;
  Vector(DwarfInfoUnit) units;
  Vector(SortEntry) unit_offsets;
} DwarfInfo;

// Reads the header and the root of each unit.
DwarfInfo dwarf_read_info(const ElfFile *file, Arena *arena);

// `reader` is a copy of the unit's. Returns false at its end, or where it is damaged.
bool dwarf_read_entry(const DwarfInfo *info, const DwarfInfoUnit *unit, DwarfUnit *reader,
                      DwarfEntry *entry);

// Replaces an entry and its unit with those that its field `link` names. Returns whether it could.
bool dwarf_follow_link(const DwarfInfo *info, const DwarfInfoUnit **unit, DwarfEntry *entry,
                       DwarfField link);

static inline bool dwarf_has(const DwarfEntry *entry, DwarfField field) {
  return entry->present >> field & 1;
}

static inline uint64_t dwarf_number(const DwarfEntry *entry, DwarfField field) {
  return dwarf_has(entry, field) ? entry->values[field].number : 0;
}

// These look a value up in the unit's tables if its form is an index.
const char *dwarf_field_string(const DwarfInfo *info, const DwarfInfoUnit *unit,
                               const DwarfEntry *entry, DwarfField field);
uint64_t dwarf_field_address(const DwarfInfo *info, const DwarfInfoUnit *unit,
                             const DwarfEntry *entry, DwarfField field);
uint64_t dwarf_indexed_address(const DwarfInfo *info, const DwarfInfoUnit *unit, uint64_t index);
