// Reading the entries of .debug_info.
#include "common/dwarf/entries.h"

#include "common/dwarf/constants.h"

static DwarfField field_for(uint64_t attribute) {
  static const uint8_t fields[] = {
      [DW_AT_name] = FIELD_NAME,
      [DW_AT_linkage_name] = FIELD_LINKAGE_NAME,
      [DW_AT_abstract_origin] = FIELD_ORIGINAL,
      [DW_AT_specification] = FIELD_DECLARATION,
      [DW_AT_decl_file] = FIELD_FILE,
      [DW_AT_decl_line] = FIELD_LINE,
      [DW_AT_call_file] = FIELD_CALL_FILE,
      [DW_AT_call_line] = FIELD_CALL_LINE,
      [DW_AT_low_pc] = FIELD_LOW,
      [DW_AT_high_pc] = FIELD_HIGH,
      [DW_AT_ranges] = FIELD_RANGES,
      [DW_AT_location] = FIELD_LOCATION,
      [DW_AT_external] = FIELD_EXTERNAL,
      [DW_AT_language] = FIELD_LANGUAGE,
      [DW_AT_stmt_list] = FIELD_LINE_TABLE,
      [DW_AT_comp_dir] = FIELD_BUILD_FOLDER,
      [DW_AT_str_offsets_base] = FIELD_STRINGS_BASE,
      [DW_AT_addr_base] = FIELD_ADDRESSES_BASE,
      [DW_AT_rnglists_base] = FIELD_RANGES_BASE,
  };
  if (attribute == DW_AT_MIPS_linkage_name)
    return FIELD_LINKAGE_NAME;
  return attribute < COUNT_OF(fields) ? fields[attribute] : FIELD_UNUSED;
}

typedef struct {
  uint64_t name, form;
  int64_t constant;
} Attribute;

static bool next_attribute(DwarfCursor *list, Attribute *attribute) {
  attribute->name = dwarf_unsigned(list);
  attribute->form = dwarf_unsigned(list);
  attribute->constant = attribute->form == DW_FORM_implicit_const ? dwarf_signed(list) : 0;
  return attribute->name || attribute->form;
}

static DwarfAbbreviations read_abbreviations(Text section, uint64_t offset, Arena *arena) {
  DwarfAbbreviations list = {0};
  DwarfCursor cursor = dwarf_cursor(section, offset);
  for (uint64_t number; (number = dwarf_unsigned(&cursor)) && !cursor.has_failed;) {
    vector_push_in(arena, &list, (SortEntry){number, cursor.next - section.bytes});
    dwarf_unsigned(&cursor); // Its tag, and whether it has children.
    dwarf_byte(&cursor);
    for (Attribute attribute; next_attribute(&cursor, &attribute);)
      continue;
  }
  sort_by_key(list.items, ARENA_ARRAY(arena, SortEntry, list.count), list.count);
  return list;
}

// Abbreviations are nearly always numbered from 1 with no gaps.
static const SortEntry *find_abbreviation(const DwarfAbbreviations *list, uint64_t number) {
  if (number <= list->count && list->items[number - 1].key == number)
    return &list->items[number - 1];
  uint32_t count = count_keys_up_to(list->items, list->count, number);
  return count && list->items[count - 1].key == number ? &list->items[count - 1] : NULL;
}

bool dwarf_read_entry(const DwarfInfo *info, const DwarfInfoUnit *unit, DwarfUnit *reader,
                      DwarfEntry *entry) {
  entry->tag = entry->present = 0;
  uint64_t number = dwarf_unsigned(&reader->cursor);
  if (!number)
    return !reader->cursor.has_failed;
  const SortEntry *abbreviation = find_abbreviation(&unit->abbreviations, number);
  if (!abbreviation)
    return false;
  DwarfCursor list = dwarf_cursor(info->abbreviations, abbreviation->value);
  entry->tag = dwarf_unsigned(&list);
  entry->has_children = dwarf_byte(&list);
  for (Attribute attribute; next_attribute(&list, &attribute);) {
    DwarfField field = field_for(attribute.name);
    entry->present |= 1u << field;
    entry->forms[field] = attribute.form;
    entry->values[field] = dwarf_value(reader, attribute.form);
    entry->values[field].number += attribute.constant;
  }
  return !reader->cursor.has_failed;
}

// Returns the offset of the unit's abbreviations.
static uint64_t read_unit_header(DwarfUnit *reader) {
  DwarfCursor *cursor = &reader->cursor;
  uint8_t type = reader->version >= 5 ? dwarf_byte(cursor) : DW_UT_compile;
  if (reader->version >= 5)
    reader->address_size = dwarf_byte(cursor);
  uint64_t abbreviations = dwarf_fixed(cursor, reader->offset_size);
  if (reader->version < 5)
    reader->address_size = dwarf_byte(cursor);
  if (type == DW_UT_type)
    dwarf_take(cursor, 8 + reader->offset_size);
  else if (type >= DW_UT_skeleton)
    dwarf_take(cursor, 8);
  return abbreviations;
}

DwarfInfo dwarf_read_info(const ElfFile *file, Arena *arena) {
  DwarfInfo info = {.entries = dwarf_section(file, ".debug_info", arena)};
  if (!info.entries.length)
    return info;
  info.abbreviations = dwarf_section(file, ".debug_abbrev", arena);
  info.string_offsets = dwarf_section(file, ".debug_str_offsets", arena);
  info.addresses = dwarf_section(file, ".debug_addr", arena);
  DwarfInfoUnit unit = {.reader = {.strings = dwarf_section(file, ".debug_str", arena),
                                   .line_strings = dwarf_section(file, ".debug_line_str", arena)}};
  uint64_t last_abbreviations = UINT64_MAX;
  for (DwarfCursor section = dwarf_cursor(info.entries, 0); section.next != section.end;) {
    unit.offset = section.next - info.entries.bytes;
    dwarf_open_unit(&section, &unit.reader);
    uint64_t abbreviations = read_unit_header(&unit.reader);
    if (abbreviations != last_abbreviations)
      unit.abbreviations = read_abbreviations(info.abbreviations, abbreviations, arena);
    last_abbreviations = abbreviations;
    if (!dwarf_read_entry(&info, &unit, &unit.reader, &unit.root))
      continue;
    vector_push_in(arena, &info.unit_offsets, (SortEntry){unit.offset});
    vector_push_in(arena, &info.units, unit);
  }
  return info;
}

bool dwarf_follow_link(const DwarfInfo *info, const DwarfInfoUnit **unit, DwarfEntry *entry,
                       DwarfField link) {
  if (!dwarf_has(entry, link))
    return false;
  uint64_t form = entry->forms[link], offset = entry->values[link].number;
  if (form < DW_FORM_ref_addr || form > DW_FORM_ref_udata) // It is in another file.
    return false;
  if (form == DW_FORM_ref_addr) {
    uint32_t count = count_keys_up_to(info->unit_offsets.items, info->units.count, offset);
    *unit = count ? &info->units.items[count - 1] : *unit;
  } else {
    offset += (*unit)->offset;
  }
  DwarfUnit reader = (*unit)->reader;
  reader.cursor = dwarf_cursor(info->entries, offset);
  return dwarf_read_entry(info, *unit, &reader, entry);
}

const char *dwarf_field_string(const DwarfInfo *info, const DwarfInfoUnit *unit,
                               const DwarfEntry *entry, DwarfField field) {
  if (!dwarf_has(entry, field))
    return NULL;
  uint64_t form = entry->forms[field], size = unit->reader.offset_size;
  if (form != DW_FORM_strx && (form < DW_FORM_strx1 || form > DW_FORM_strx4))
    return entry->values[field].string;
  uint64_t base = dwarf_number(&unit->root, FIELD_STRINGS_BASE);
  DwarfCursor slot = dwarf_cursor(info->string_offsets, base + entry->values[field].number * size);
  DwarfCursor string = dwarf_cursor(unit->reader.strings, dwarf_fixed(&slot, size));
  return dwarf_string(&string);
}

uint64_t dwarf_indexed_address(const DwarfInfo *info, const DwarfInfoUnit *unit, uint64_t index) {
  uint64_t base = dwarf_number(&unit->root, FIELD_ADDRESSES_BASE), size = unit->reader.address_size;
  DwarfCursor slot = dwarf_cursor(info->addresses, base + index * size);
  return dwarf_fixed(&slot, size);
}

uint64_t dwarf_field_address(const DwarfInfo *info, const DwarfInfoUnit *unit,
                             const DwarfEntry *entry, DwarfField field) {
  uint64_t number = dwarf_number(entry, field);
  bool is_index = dwarf_has(entry, field) && entry->forms[field] != DW_FORM_addr;
  return is_index ? dwarf_indexed_address(info, unit, number) : number;
}
