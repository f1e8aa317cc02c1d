// For source with line information but no .debug_info: writes the one compilation unit, with its
// address ranges and functions, that a debugger needs to find the lines.
#include "as/lines.h"
#include "as/values.h"
#include "common/dwarf/constants.h"

// Debuggers choose how to read a unit by its producer, so it names the assembler that ours equals.
#define PRODUCER "GNU AS 2.40"

enum { ABBREVIATION_UNIT = 1, ABBREVIATION_FUNCTION, ABBREVIATION_TYPE };

typedef struct {
  Section *lines, *info, *abbreviations, *ranges;
  Value range_list;
  IndexVector functions;
  bool has_local_function, has_global_function;
} Unit;

static Value start_of(const Section *section) {
  return (Value){.plus = label_at((Place){section->subsections->first_fragment, 0})};
}

static Section *enter_debug_section(const char *name) {
  return enter_own_section(name, SHT_PROGBITS, 0);
}

static void emit_range_list(Unit *unit) {
  bool is_new = line_table.version >= 5;
  Section *section = enter_debug_section(is_new ? ".debug_rnglists" : ".debug_ranges");
  size_t start = is_new ? start_unit() : 0;
  if (is_new)
    emit_number(5 | 8 << 16, 8); // The version, the size of an address, and no table of offsets.
  else
    section->alignment = 16;
  unit->range_list = current_location();
  if (!is_new) { // The base address is 0.
    emit_number(-1, 8);
    emit_number(0, 8);
  }
  vector_each (code, &line_table.sections) {
    Value address = start_of(*code);
    if (is_new)
      emit_byte(DW_RLE_start_length);
    emit_value(address, 8);
    address.addend = (int64_t)(*code)->size;
    if (is_new)
      put_uleb128(&current->bytes, (*code)->size);
    else
      emit_value(address, 8);
  }
  emit_fill(is_new ? 1 : 16, 0, 1);
  if (is_new)
    finish_unit(start);
}

static void emit_address_ranges(const Unit *unit) {
  current = unit->ranges->subsections;
  unit->ranges->alignment = 16;
  size_t start = start_unit();
  emit_number(2, 2);
  emit_value(start_of(unit->info), 4);
  emit_number(8, 6); // The size of an address, no segment selector, and padding.
  vector_each (code, &line_table.sections) {
    emit_value(start_of(*code), 8);
    emit_number((*code)->size, 8);
  }
  emit_fill(16, 0, 1);
  finish_unit(start);
}

static void find_functions(Unit *unit) {
  for (SymbolId id = 1; id < all_symbols.count; id++) {
    const Symbol *symbol = symbol_at(id);
    if (symbol->type != STT_FUNC || symbol->kind != SYMBOL_LABEL || !symbol->details)
      continue;
    Value size = reduce(symbol_details(id)->size);
    if (!is_constant(size) || !size.addend)
      continue;
    vector_push(&unit->functions, id);
    *(is_global(symbol) ? &unit->has_global_function : &unit->has_local_function) = true;
  }
}

static void emit_pair(unsigned first, unsigned second) {
  put_uleb128(&current->bytes, first);
  put_uleb128(&current->bytes, second);
}

// Since DWARF 4, a flag that is always set takes no room.
static unsigned external_form(const Unit *unit) {
  if (!unit->has_global_function)
    return 0;
  return unit->has_local_function || line_table.version < 4 ? DW_FORM_flag : DW_FORM_flag_present;
}

static void emit_abbreviations(const Unit *unit) {
  unsigned offset_form = line_table.version < 4 ? DW_FORM_data4 : DW_FORM_sec_offset;
  unsigned end_form = line_table.version < 4 ? DW_FORM_addr : DW_FORM_udata;
  current = unit->abbreviations->subsections;
  emit_pair(ABBREVIATION_UNIT, DW_TAG_compile_unit);
  emit_byte(unit->functions.count != 0);
  emit_pair(DW_AT_stmt_list, offset_form);
  if (line_table.sections.count == 1) {
    emit_pair(DW_AT_low_pc, DW_FORM_addr);
    emit_pair(DW_AT_high_pc, end_form);
  } else {
    emit_pair(DW_AT_ranges, offset_form);
  }
  emit_pair(DW_AT_name, DW_FORM_strp);
  emit_pair(DW_AT_comp_dir, DW_FORM_strp);
  emit_pair(DW_AT_producer, DW_FORM_strp);
  emit_pair(DW_AT_language, DW_FORM_data2);
  emit_pair(0, 0);
  if (unit->functions.count) {
    emit_pair(ABBREVIATION_FUNCTION, DW_TAG_subprogram);
    emit_byte(DW_CHILDREN_no);
    emit_pair(DW_AT_name, DW_FORM_strp);
    if (external_form(unit))
      emit_pair(DW_AT_external, external_form(unit));
    if (line_table.version >= 3)
      emit_pair(DW_AT_type, DW_FORM_ref_udata);
    emit_pair(DW_AT_low_pc, DW_FORM_addr);
    emit_pair(DW_AT_high_pc, end_form);
    emit_pair(0, 0);
  }
  if (unit->functions.count && line_table.version >= 3) {
    emit_pair(ABBREVIATION_TYPE, DW_TAG_unspecified_type);
    emit_fill(3, 0, 1);
  }
  emit_byte(0);
}

static void emit_extent(Value start, uint64_t size) {
  emit_value(start, 8);
  start.addend += (int64_t)size;
  if (line_table.version < 4)
    emit_value(start, 8);
  else
    put_uleb128(&current->bytes, size);
}

static void emit_name(Text name) {
  emit_value(add_debug_string(".debug_str", name), 4);
}

static Text main_file_name(void) {
  const LineFile *file = &line_table.files.items[line_table.files.count > 1];
  if (!file->folder)
    return file->name;
  Text folder = remapped_path(line_table.folders.items[file->folder]);
  return text_of(format_string("%.*s/%.*s", TEXT_ARGUMENTS(folder), TEXT_ARGUMENTS(file->name)));
}

static void emit_functions(const Unit *unit) {
  SymbolId type = new_nameless_symbol(SYMBOL_UNDEFINED, 0, 0);
  vector_each (id, &unit->functions) {
    emit_byte(ABBREVIATION_FUNCTION);
    emit_name(symbol_name(symbol_at(*id)));
    if (external_form(unit) == DW_FORM_flag)
      emit_byte(is_global(symbol_at(*id)));
    if (line_table.version >= 3)
      add_tail(TAIL_ULEB128, (Value){.plus = type, .minus = start_of(unit->info).plus});
    emit_extent((Value){.plus = *id}, reduce(symbol_details(*id)->size).addend);
  }
  place_label(type);
  if (line_table.version >= 3)
    emit_byte(ABBREVIATION_TYPE);
  emit_byte(0);
}

static void emit_info(const Unit *unit) {
  current = unit->info->subsections;
  SymbolId end = new_nameless_symbol(SYMBOL_UNDEFINED, 0, 0);
  emit_value((Value){end, start_of(unit->info).plus, -4}, 4);
  emit_number(line_table.version, 2);
  if (line_table.version >= 5)
    emit_pair(DW_UT_compile, 8);
  emit_value(start_of(unit->abbreviations), 4);
  if (line_table.version < 5)
    emit_byte(8);
  emit_byte(ABBREVIATION_UNIT);
  emit_value(start_of(unit->lines), 4);
  const Section *code = line_table.sections.items[0];
  if (line_table.sections.count == 1)
    emit_extent(start_of(code), code->size);
  else
    emit_value(unit->range_list, 4);
  emit_name(main_file_name());
  emit_name(remapped_path(text_of(current_folder())));
  emit_name(TEXT(PRODUCER));
  emit_number(DW_LANG_Mips_Assembler, 2); // DWARF has no other language for assembly.
  if (unit->functions.count)
    emit_functions(unit);
  place_label(end);
}

void write_compilation_unit(Section *lines) {
  Unit unit = {.lines = lines, .info = enter_debug_section(".debug_info")};
  unit.abbreviations = enter_debug_section(".debug_abbrev");
  unit.ranges = enter_debug_section(".debug_aranges");
  enter_own_section(".debug_str", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS);
  if (line_table.sections.count > 1)
    emit_range_list(&unit);
  // The symbol table has these three before any other that the unit needs.
  section_symbol(unit.info);
  section_symbol(unit.abbreviations);
  section_symbol(lines);
  find_functions(&unit);
  emit_address_ranges(&unit);
  emit_abbreviations(&unit);
  emit_info(&unit);
}
