// Collects the functions and variables of .debug_info, with the addresses that each covers.
#include "common/dwarf/definitions.h"

#include "common/dwarf/constants.h"
#include "common/dwarf/entries.h"

typedef struct {
  DwarfDefinitions *found;
  Arena *arena;
  DwarfInfo info;
  Text old_ranges, range_lists;
  const DwarfInfoUnit *unit;
} Reader;

// ---- Names and places ----

// Whether the compiler gives functions their source names as symbols.
static bool keeps_names(const DwarfInfoUnit *unit) {
  uint64_t language = dwarf_number(&unit->root, FIELD_LANGUAGE);
  return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
         language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler;
}

static void complete_place(DwarfPlace *place, const DwarfInfoUnit *unit, const DwarfEntry *entry,
                           DwarfField file, DwarfField line) {
  if (!place->has_file && dwarf_has(entry, file)) {
    place->has_file = true;
    place->line_table = dwarf_number(&unit->root, FIELD_LINE_TABLE);
    place->file = dwarf_number(entry, file);
  }
  place->line = place->line ? place->line : dwarf_number(entry, line);
}

// What an entry leaves out is said by its declaration or, for a copy of a function, by the
// original. Like binutils, we look for no variable's original, and for no original's own.
static DwarfDefinition *new_definition(Reader *reader, const DwarfEntry *own) {
  enum { MOST_LINKS = 16 };
  DwarfDefinition *definition = ARENA_NEW(reader->arena, DwarfDefinition);
  const DwarfInfoUnit *unit = reader->unit;
  DwarfEntry entry = *own;
  const char *name = NULL, *linkage_name = NULL;
  complete_place(&definition->called, unit, own, FIELD_CALL_FILE, FIELD_CALL_LINE);
  bool is_function = own->tag == DW_TAG_subprogram || own->tag == DW_TAG_inlined_subroutine;
  DwarfField link =
      is_function && dwarf_has(own, FIELD_ORIGINAL) ? FIELD_ORIGINAL : FIELD_DECLARATION;
  for (unsigned i = 0; i < MOST_LINKS; i++, link = FIELD_DECLARATION) {
    name = name ? name : dwarf_field_string(&reader->info, unit, &entry, FIELD_NAME);
    if (!linkage_name)
      linkage_name = dwarf_field_string(&reader->info, unit, &entry, FIELD_LINKAGE_NAME);
    complete_place(&definition->declared, unit, &entry, FIELD_FILE, FIELD_LINE);
    if (!dwarf_follow_link(&reader->info, &unit, &entry, link))
      break;
  }
  definition->unit = reader->unit - reader->info.units.items;
  definition->name = linkage_name && is_function ? linkage_name : name;
  definition->is_symbol_name = linkage_name || (name && keeps_names(reader->unit));
  return definition;
}

// ---- Addresses ----

static void add_code(Reader *reader, const DwarfDefinition *function, uint64_t start,
                     uint64_t end) {
  if (start >= end)
    return;
  __typeof__(reader->found->functions.ranges) *ranges = &reader->found->functions.ranges;
  DwarfRange *last = ranges->count ? &vector_last(ranges) : NULL;
  if (last && last->definition == function && last->end == start)
    last->end = end;
  else
    vector_push_in(reader->arena, ranges, (DwarfRange){start, end, function});
}

static uint64_t base_address(const Reader *reader) {
  return dwarf_field_address(&reader->info, reader->unit, &reader->unit->root, FIELD_LOW);
}

// Before DWARF 5: pairs of addresses, up to a pair of zeros.
static void add_old_ranges(Reader *reader, const DwarfDefinition *function, uint64_t offset) {
  DwarfCursor list = dwarf_cursor(reader->old_ranges, offset);
  for (uint64_t base = base_address(reader);;) {
    uint64_t start = dwarf_fixed(&list, 8), end = dwarf_fixed(&list, 8);
    if (!start && !end)
      return;
    if (start == UINT64_MAX)
      base = end;
    else
      add_code(reader, function, base + start, base + end);
  }
}

static uint64_t read_address(const Reader *reader, DwarfCursor *list, bool is_index) {
  return is_index ? dwarf_indexed_address(&reader->info, reader->unit, dwarf_unsigned(list))
                  : dwarf_fixed(list, 8);
}

// DWARF 5, section 2.17.3.
static void add_range_list(Reader *reader, const DwarfDefinition *function, uint64_t offset) {
  DwarfCursor list = dwarf_cursor(reader->range_lists, offset);
  uint64_t base = base_address(reader);
  for (uint8_t kind; (kind = dwarf_byte(&list)) && kind <= DW_RLE_start_length;) {
    bool is_index = kind < DW_RLE_offset_pair;
    if (kind == DW_RLE_offset_pair) {
      uint64_t start = dwarf_unsigned(&list);
      add_code(reader, function, base + start, base + dwarf_unsigned(&list));
      continue;
    }
    uint64_t start = read_address(reader, &list, is_index);
    if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
      base = start;
    else if (kind == DW_RLE_start_length || kind == DW_RLE_startx_length)
      add_code(reader, function, start, start + dwarf_unsigned(&list));
    else
      add_code(reader, function, start, read_address(reader, &list, is_index));
  }
}

static void add_ranges(Reader *reader, const DwarfDefinition *function, const DwarfEntry *entry) {
  uint64_t offset = dwarf_number(entry, FIELD_RANGES), size = reader->unit->reader.offset_size;
  if (entry->forms[FIELD_RANGES] == DW_FORM_rnglistx) {
    uint64_t base = dwarf_number(&reader->unit->root, FIELD_RANGES_BASE);
    DwarfCursor slot = dwarf_cursor(reader->range_lists, base + offset * size);
    offset = base + dwarf_fixed(&slot, size);
  }
  (reader->unit->reader.version < 5 ? add_old_ranges : add_range_list)(reader, function, offset);
}

// Null for a mere declaration.
static DwarfDefinition *add_function(Reader *reader, const DwarfEntry *entry) {
  if (!dwarf_has(entry, FIELD_RANGES) && !dwarf_has(entry, FIELD_HIGH))
    return NULL;
  DwarfDefinition *function = new_definition(reader, entry);
  if (dwarf_has(entry, FIELD_RANGES)) {
    add_ranges(reader, function, entry);
  } else {
    uint64_t start = dwarf_field_address(&reader->info, reader->unit, entry, FIELD_LOW);
    bool is_length = entry->forms[FIELD_HIGH] != DW_FORM_addr;
    add_code(reader, function, start, dwarf_number(entry, FIELD_HIGH) + (is_length ? start : 0));
  }
  return function;
}

// For binutils, an external variable with no plain address is at 0, even if it is only declared.
// A program's first thread-local symbol and a group's signature are at 0 too, and may be taken for
// one.
static void add_variable(Reader *reader, const DwarfEntry *entry) {
  Text block = dwarf_has(entry, FIELD_LOCATION) ? entry->values[FIELD_LOCATION].block : TEXT("");
  bool has_address = block.length && block.bytes[0] == DW_OP_addr;
  uint64_t address = has_address && block.length == 9 ? load64(block.bytes + 1) : 0;
  if (has_address || dwarf_has(entry, FIELD_EXTERNAL))
    vector_push_in(reader->arena, &reader->found->variables.ranges,
                   (DwarfRange){address, address + 1, new_definition(reader, entry)});
}

// ---- The walk, and the index ----

static void read_unit(Reader *reader) {
  Vector(const DwarfDefinition *) enclosing = {0}; // The function around each open entry.
  const DwarfDefinition *current = NULL;
  DwarfUnit cursor = reader->unit->reader;
  for (DwarfEntry entry; dwarf_read_entry(&reader->info, reader->unit, &cursor, &entry);) {
    DwarfDefinition *function = NULL;
    if (!entry.tag) {
      current = enclosing.count ? vector_pop(&enclosing) : NULL;
      continue;
    }
    if (entry.tag == DW_TAG_variable || entry.tag == DW_TAG_member)
      add_variable(reader, &entry);
    else if (entry.tag == DW_TAG_subprogram || entry.tag == DW_TAG_inlined_subroutine)
      function = add_function(reader, &entry);
    if (function && entry.tag == DW_TAG_inlined_subroutine)
      function->caller = current;
    if (entry.has_children) {
      vector_push(&enclosing, current);
      current = function ? function : current;
    }
  }
  vector_free(&enclosing);
}

static void build_index(DwarfRangeIndex *index, Arena *arena) {
  DwarfRange *ranges = index->ranges.items;
  uint32_t count = index->ranges.count;
  SortEntry *starts = index->starts = ARENA_ARRAY(arena, SortEntry, count);
  SortEntry *spare = ARENA_ARRAY(arena, SortEntry, count);
  for (uint32_t i = 0; i < count; i++)
    starts[i] = (SortEntry){~ranges[i].end, i};
  sort_by_key(starts, spare, count);
  for (uint32_t i = 0; i < count; i++)
    starts[i].key = ranges[starts[i].value].start;
  sort_by_key(starts, spare, count);

  const DwarfRange *open = NULL;
  for (uint32_t i = 0; i < count; i++) {
    DwarfRange *range = &ranges[starts[i].value];
    range->around = dwarf_range_at(open, range->start);
    open = range;
  }
}

DwarfDefinitions *dwarf_read_definitions(const ElfFile *file, Arena *arena) {
  Reader reader = {ARENA_NEW(arena, DwarfDefinitions), arena, dwarf_read_info(file, arena)};
  if (!reader.info.units.count)
    return reader.found;
  reader.found->unit_count = reader.info.units.count;
  reader.old_ranges = dwarf_section(file, ".debug_ranges", arena);
  reader.range_lists = dwarf_section(file, ".debug_rnglists", arena);
  vector_each (unit, &reader.info.units) {
    reader.unit = unit;
    read_unit(&reader);
  }
  build_index(&reader.found->functions, arena);
  build_index(&reader.found->variables, arena);
  return reader.found;
}

static const DwarfRange *find(const DwarfRangeIndex *index, uint64_t address) {
  uint32_t count = count_keys_up_to(index->starts, index->ranges.count, address);
  return count ? dwarf_range_at(&index->ranges.items[index->starts[count - 1].value], address)
               : NULL;
}

const DwarfRange *dwarf_functions_at(const DwarfDefinitions *definitions, uint64_t address) {
  return find(&definitions->functions, address);
}

const DwarfRange *dwarf_variables_at(const DwarfDefinitions *definitions, uint64_t address) {
  return find(&definitions->variables, address);
}
