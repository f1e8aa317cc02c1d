// The groundwork for reading DWARF: its sections, its numbers, and the forms of its values.
#pragma once

#include "common/base/arena.h"
#include "libelf-lite/reader.h"

// In an object, every section starts at address 0. To tell them apart, relocating gives each loaded
// section the address `index << DWARF_SECTION_SHIFT`.
enum { DWARF_SECTION_SHIFT = 40 };

// The address that DWARF gives the byte at `offset` in the loaded section with that index.
static inline uint64_t dwarf_address(const ElfFile *file, uint32_t section, uint64_t offset) {
  return offset + (file->header->e_type == ET_REL ? (uint64_t)section << DWARF_SECTION_SHIFT
                                                  : file->sections[section].sh_addr);
}

// The bytes of the section called `name`, decompressed and, in an object, relocated. Empty if
// there is none, or if it is damaged.
Text dwarf_section(const ElfFile *file, const char *name, Arena *arena);

// Reading past the end gives zeros and sets `has_failed`, so callers check once, not at each step.
typedef struct {
  const char *next, *end;
  bool has_failed;
} DwarfCursor;

static inline DwarfCursor dwarf_failed_cursor(void) {
  const char *nothing = "";
  return (DwarfCursor){nothing, nothing, .has_failed = true};
}

static inline DwarfCursor dwarf_cursor(Text section, uint64_t offset) {
  if (offset >= section.length)
    return dwarf_failed_cursor();
  return (DwarfCursor){section.bytes + offset, section.bytes + section.length, false};
}

static inline Text dwarf_take(DwarfCursor *cursor, uint64_t size) {
  if (UNLIKELY(size > (uint64_t)(cursor->end - cursor->next))) {
    *cursor = dwarf_failed_cursor();
    return TEXT("");
  }
  cursor->next += size;
  return (Text){cursor->next - size, size};
}

static inline uint8_t dwarf_byte(DwarfCursor *cursor) {
  return *dwarf_take(cursor, 1).bytes;
}

uint64_t dwarf_fixed(DwarfCursor *cursor, uint64_t size);
uint64_t dwarf_unsigned(DwarfCursor *cursor); // LEB128
int64_t dwarf_signed(DwarfCursor *cursor);
const char *dwarf_string(DwarfCursor *cursor);

// What the header of a unit, in any of the sections, says of how to read it.
typedef struct {
  DwarfCursor cursor; // Over the rest of the unit.
  uint16_t version;
  uint8_t offset_size, address_size;
  Text strings, line_strings; // .debug_str and .debug_line_str
} DwarfUnit;

// Reads a unit's length and version, and steps `section` past the unit.
void dwarf_open_unit(DwarfCursor *section, DwarfUnit *unit);

typedef struct {
  uint64_t number;
  const char *string; // Null unless the form is a string that needs no other table to find.
  Text block;         // Empty unless the form is a block or an expression.
} DwarfValue;

DwarfValue dwarf_value(DwarfUnit *unit, uint64_t form);
