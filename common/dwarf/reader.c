// The groundwork for reading DWARF.
#include "common/dwarf/reader.h"

#include "common/compression.h"
#include "common/dwarf/constants.h"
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
static const Form forms[] = {
    [DW_FORM_addr] = {READ_ADDRESS, 0},       [DW_FORM_block2] = {READ_BLOCK, 2},
    [DW_FORM_block4] = {READ_BLOCK, 4},       [DW_FORM_data2] = {READ_FIXED, 2},
    [DW_FORM_data4] = {READ_FIXED, 4},        [DW_FORM_data8] = {READ_FIXED, 8},
    [DW_FORM_string] = {READ_STRING, 0},      [DW_FORM_block] = {READ_BLOCK, 0},
    [DW_FORM_block1] = {READ_BLOCK, 1},       [DW_FORM_data1] = {READ_FIXED, 1},
    [DW_FORM_flag] = {READ_FIXED, 1},         [DW_FORM_sdata] = {READ_SIGNED, 0},
    [DW_FORM_strp] = {READ_STRING_OFFSET, 0}, [DW_FORM_udata] = {READ_UNSIGNED, 0},
    [DW_FORM_ref_addr] = {READ_OFFSET, 0},    [DW_FORM_ref1] = {READ_FIXED, 1},
    [DW_FORM_ref2] = {READ_FIXED, 2},         [DW_FORM_ref4] = {READ_FIXED, 4},
    [DW_FORM_ref8] = {READ_FIXED, 8},         [DW_FORM_ref_udata] = {READ_UNSIGNED, 0},
    [DW_FORM_indirect] = {READ_INDIRECT, 0},  [DW_FORM_sec_offset] = {READ_OFFSET, 0},
    [DW_FORM_exprloc] = {READ_BLOCK, 0},      [DW_FORM_flag_present] = {READ_FIXED, 0},
    [DW_FORM_strx] = {READ_UNSIGNED, 0},      [DW_FORM_addrx] = {READ_UNSIGNED, 0},
    [DW_FORM_ref_sup4] = {READ_FIXED, 4},     [DW_FORM_strp_sup] = {READ_OFFSET, 0},
    [DW_FORM_data16] = {READ_FIXED, 16},      [DW_FORM_line_strp] = {READ_LINE_STRING_OFFSET, 0},
    [DW_FORM_ref_sig8] = {READ_FIXED, 8},     [DW_FORM_implicit_const] = {READ_FIXED, 0},
    [DW_FORM_loclistx] = {READ_UNSIGNED, 0},  [DW_FORM_rnglistx] = {READ_UNSIGNED, 0},
    [DW_FORM_ref_sup8] = {READ_FIXED, 8},     [DW_FORM_strx1] = {READ_FIXED, 1},
    [DW_FORM_strx2] = {READ_FIXED, 2},        [DW_FORM_strx3] = {READ_FIXED, 3},
    [DW_FORM_strx4] = {READ_FIXED, 4},        [DW_FORM_addrx1] = {READ_FIXED, 1},
    [DW_FORM_addrx2] = {READ_FIXED, 2},       [DW_FORM_addrx3] = {READ_FIXED, 3},
    [DW_FORM_addrx4] = {READ_FIXED, 4},
};

// GNU's additions are indexes for split DWARF, and offsets into a file that dwz shares.
static Form find_form(uint64_t number) {
  if (number == DW_FORM_GNU_addr_index || number == DW_FORM_GNU_str_index)
    return (Form){.reading = READ_UNSIGNED};
  if (number == DW_FORM_GNU_ref_alt || number == DW_FORM_GNU_strp_alt)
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
