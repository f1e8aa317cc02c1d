// The groundwork for reading DWARF.
#include "common/dwarf/reader.h"

#include "common/compression.h"
#include "libelf-lite/relocation_types.h"

// ---- Sections ----

static void relocate(const ElfFile *file, const ElfSection *relocations, char *bytes, size_t size) {
  ElfSymbols symbols;
  if (elf_read_symbols(file, SHT_SYMTAB, &symbols))
    return;
  ElfRelocations list = elf_relocations(file, relocations);
  for (const ElfRelocation *next = list.items; next < list.items + list.count; next++) {
    const RelocationType *type = find_relocation_type(ELF64_R_TYPE(next->r_info));
    uint32_t symbol = ELF64_R_SYM(next->r_info);
    if (!type || type->target != TO_SYMBOL || symbol >= symbols.count || next->r_offset > size ||
        type->size > size - next->r_offset)
      continue;
    uint64_t section = elf_symbol_section(&symbols, symbol);
    uint64_t value = symbols.items[symbol].st_value + next->r_addend;
    if (section < file->section_count && (file->sections[section].sh_flags & SHF_ALLOC))
      value += section << DWARF_SECTION_SHIFT;
    memcpy(bytes + next->r_offset, &value, type->size);
  }
}

// Type units have sections of the same name, in groups. The one outside any group is the main one.
static const ElfSection *find_section(const ElfFile *file, const char *name) {
  const ElfSection *found = NULL;
  for (uint32_t i = 1; i < file->section_count; i++) {
    const char *own = elf_section_name(file, &file->sections[i]);
    if (own[0] != '.' || !string_equal(own + 1 + (own[1] == 'z'), name + 1))
      continue;
    found = &file->sections[i];
    if (!(found->sh_flags & SHF_GROUP))
      break;
  }
  return found;
}

Text dwarf_section(const ElfFile *file, const char *name, Arena *arena) {
  const ElfSection *section = find_section(file, name);
  SectionContents contents;
  if (!section || read_section_contents(file, section, arena, &contents))
    return (Text){0};
  for (uint32_t i = 1; i < file->section_count && file->header->e_type == ET_REL; i++) {
    if (file->sections[i].sh_type == SHT_RELA &&
        file->sections[i].sh_info == section - file->sections) {
      char *copy = arena_copy(arena, contents.bytes.bytes, contents.bytes.length);
      relocate(file, &file->sections[i], copy, contents.bytes.length);
      return (Text){copy, contents.bytes.length};
    }
  }
  return contents.bytes;
}

// ---- Numbers and strings ----

uint64_t dwarf_fixed(DwarfCursor *cursor, uint64_t size) {
  Text bytes = dwarf_take(cursor, size);
  uint64_t value = 0;
  if (bytes.length)
    memcpy(&value, bytes.bytes, MIN(bytes.length, sizeof value));
  return value;
}

static uint64_t read_leb128(DwarfCursor *cursor, bool is_signed) {
  uint64_t value = 0, shift = 0;
  uint8_t byte;
  do {
    byte = dwarf_byte(cursor);
    value |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
    shift += 7;
  } while (byte & 0x80);
  return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

uint64_t dwarf_unsigned(DwarfCursor *cursor) {
  return read_leb128(cursor, false);
}

int64_t dwarf_signed(DwarfCursor *cursor) {
  return read_leb128(cursor, true);
}

const char *dwarf_string(DwarfCursor *cursor) {
  size_t left = cursor->end - cursor->next;
  return dwarf_take(cursor, (left ? strnlen(cursor->next, left) : 0) + 1).bytes;
}

// ---- Units and forms ----

void dwarf_open_unit(DwarfCursor *section, DwarfUnit *unit) {
  uint64_t length = dwarf_fixed(section, 4);
  unit->offset_size = length == UINT32_MAX ? 8 : 4;
  if (length == UINT32_MAX)
    length = dwarf_fixed(section, 8);
  unit->cursor = dwarf_cursor(dwarf_take(section, length), 0);
  unit->version = dwarf_fixed(&unit->cursor, 2);
  unit->address_size = 8;
}

typedef enum {
  READ_UNKNOWN,
  READ_FIXED,
  READ_BLOCK, // A length, of the row's size or else in LEB128, and that many bytes.
  READ_UNSIGNED,
  READ_SIGNED,
  READ_ADDRESS,
  READ_OFFSET,
  READ_STRING,
  READ_STRING_OFFSET,
  READ_LINE_STRING_OFFSET,
  READ_INDIRECT,
} Reading;

typedef struct {
  Reading reading : 8;
  uint8_t size;
} Form;

// DWARF 5, section 7.5.6.
// clang-format off
static const Form forms[] = {
  [0x01] = {READ_ADDRESS, 0},            // addr
  [0x03] = {READ_BLOCK, 2},              // block2
  [0x04] = {READ_BLOCK, 4},              // block4
  [0x05] = {READ_FIXED, 2},              // data2
  [0x06] = {READ_FIXED, 4},              // data4
  [0x07] = {READ_FIXED, 8},              // data8
  [0x08] = {READ_STRING, 0},             // string
  [0x09] = {READ_BLOCK, 0},              // block
  [0x0a] = {READ_BLOCK, 1},              // block1
  [0x0b] = {READ_FIXED, 1},              // data1
  [0x0c] = {READ_FIXED, 1},              // flag
  [0x0d] = {READ_SIGNED, 0},             // sdata
  [0x0e] = {READ_STRING_OFFSET, 0},      // strp
  [0x0f] = {READ_UNSIGNED, 0},           // udata
  [0x10] = {READ_OFFSET, 0},             // ref_addr
  [0x11] = {READ_FIXED, 1},              // ref1
  [0x12] = {READ_FIXED, 2},              // ref2
  [0x13] = {READ_FIXED, 4},              // ref4
  [0x14] = {READ_FIXED, 8},              // ref8
  [0x15] = {READ_UNSIGNED, 0},           // ref_udata
  [0x16] = {READ_INDIRECT, 0},           // indirect
  [0x17] = {READ_OFFSET, 0},             // sec_offset
  [0x18] = {READ_BLOCK, 0},              // exprloc
  [0x19] = {READ_FIXED, 0},              // flag_present
  [0x1a] = {READ_UNSIGNED, 0},           // strx
  [0x1b] = {READ_UNSIGNED, 0},           // addrx
  [0x1c] = {READ_FIXED, 4},              // ref_sup4
  [0x1d] = {READ_OFFSET, 0},             // strp_sup
  [0x1e] = {READ_FIXED, 16},             // data16
  [0x1f] = {READ_LINE_STRING_OFFSET, 0}, // line_strp
  [0x20] = {READ_FIXED, 8},              // ref_sig8
  [0x21] = {READ_FIXED, 0},              // implicit_const
  [0x22] = {READ_UNSIGNED, 0},           // loclistx
  [0x23] = {READ_UNSIGNED, 0},           // rnglistx
  [0x24] = {READ_FIXED, 8},              // ref_sup8
  [0x25] = {READ_FIXED, 1},              // strx1
  [0x26] = {READ_FIXED, 2},              // strx2
  [0x27] = {READ_FIXED, 3},              // strx3
  [0x28] = {READ_FIXED, 4},              // strx4
  [0x29] = {READ_FIXED, 1},              // addrx1
  [0x2a] = {READ_FIXED, 2},              // addrx2
  [0x2b] = {READ_FIXED, 3},              // addrx3
  [0x2c] = {READ_FIXED, 4},              // addrx4
};
// clang-format on

// GNU's additions are indexes for split DWARF, and offsets into a file that dwz shares.
static Form find_form(uint64_t number) {
  if (number == 0x1f01 || number == 0x1f02)
    return (Form){.reading = READ_UNSIGNED};
  if (number == 0x1f20 || number == 0x1f21)
    return (Form){.reading = READ_OFFSET};
  return forms[number < COUNT_OF(forms) ? number : 0];
}

DwarfValue dwarf_value(DwarfUnit *unit, uint64_t form_number) {
  DwarfCursor *cursor = &unit->cursor;
  Form form = find_form(form_number);
  if (form.reading == READ_INDIRECT)
    form = find_form(dwarf_unsigned(cursor));
  switch (form.reading) {
  case READ_FIXED:
    return (DwarfValue){.number = dwarf_fixed(cursor, form.size)};
  case READ_BLOCK:
    return (DwarfValue){.block = dwarf_take(cursor, form.size ? dwarf_fixed(cursor, form.size)
                                                              : dwarf_unsigned(cursor))};
  case READ_UNSIGNED:
  case READ_SIGNED:
    return (DwarfValue){.number = read_leb128(cursor, form.reading == READ_SIGNED)};
  case READ_ADDRESS:
    return (DwarfValue){.number = dwarf_fixed(cursor, unit->address_size)};
  case READ_OFFSET:
    return (DwarfValue){.number = dwarf_fixed(cursor, unit->offset_size)};
  case READ_STRING:
    return (DwarfValue){.string = dwarf_string(cursor)};
  case READ_STRING_OFFSET:
  case READ_LINE_STRING_OFFSET: {
    Text table = form.reading == READ_STRING_OFFSET ? unit->strings : unit->line_strings;
    DwarfCursor string = dwarf_cursor(table, dwarf_fixed(cursor, unit->offset_size));
    return (DwarfValue){.string = dwarf_string(&string)};
  }
  default:
    *cursor = dwarf_failed_cursor();
    return (DwarfValue){0};
  }
}
