// Writes .debug_line: a header with the file names, and a program that regenerates the rows. The
// rows come from line_directives.c.
#include "as/diagnostics.h"
#include "as/layout.h"
#include "as/lines.h"
#include "as/options.h"
#include "as/values.h"
#include "common/dwarf/constants.h"

// A special opcode adds to both the line and the address, within these ranges.
enum {
  LINE_BASE = -5,
  LINE_RANGE = 14,
  OPCODE_BASE = 13,
  LONGEST_SPECIAL_ADVANCE = (255 - OPCODE_BASE) / LINE_RANGE,
};

// Unlike gcc, GNU as splits a map at its first `=`, so this is not map_path_prefix.
Text remapped_path(Text path) {
  for (uint32_t i = options.prefix_maps.count; i--;) {
    const char *map = options.prefix_maps.items[i], *equals = strchr(map, '=');
    if (equals && text_starts_with(path, text_between(map, equals)))
      return text_of(
          format_string("%s%.*s", equals + 1, TEXT_ARGUMENTS(text_after(path, equals - map))));
  }
  return path;
}

size_t start_unit(void) {
  emit_number(0, 4);
  return current->bytes.length;
}

void finish_unit(size_t start) {
  store32(current->bytes.bytes + start - 4, current->bytes.length - start);
}

static void emit_string(Text string) {
  put_text(&current->bytes, string);
  emit_byte(0);
}

Value add_debug_string(const char *section_name, Text string) {
  Subsection *saved = current;
  enter_own_section(section_name, SHT_PROGBITS, SHF_MERGE | SHF_STRINGS)->entry_size = 1;
  Value address = current_location();
  emit_string(string);
  current = saved;
  return address;
}

// ---- The header ----

static Text file_name(uint32_t number) {
  Text name = line_table.files.items[number].name;
  if (!name.bytes)
    error_at((SourceLine){0}, "unassigned file number %u", number);
  return name.bytes ? name : TEXT("");
}

static void emit_old_file_list(void) {
  for (uint32_t i = 1; i < line_table.folders.count; i++)
    emit_string(remapped_path(line_table.folders.items[i]));
  emit_byte(0);
  for (uint32_t i = 1; i < line_table.files.count; i++) {
    emit_string(file_name(i));
    put_uleb128(&current->bytes, line_table.files.items[i].folder);
    emit_number(0, 2); // No time, and no size.
  }
  emit_byte(0);
}

static void emit_column(uint8_t content, uint8_t form) {
  emit_byte(content);
  emit_byte(form);
}

static void emit_folder_list(void) {
  if (line_table.files.count)
    vector_resize(&line_table.folders, MAX(line_table.folders.count, 1));
  emit_byte(1);
  emit_column(DW_LNCT_path, DW_FORM_line_strp);
  put_uleb128(&current->bytes, line_table.folders.count);
  vector_each (folder, &line_table.folders) {
    Text path = folder->length ? *folder : text_of(current_folder());
    emit_value(add_debug_string(".debug_line_str", remapped_path(path)), 4);
  }
}

static void emit_file_list(void) {
  LineFile *files = line_table.files.items;
  bool has_digests = false;
  vector_each (file, &line_table.files)
    has_digests |= file->has_digest;
  emit_byte(2 + has_digests);
  emit_column(DW_LNCT_path, DW_FORM_line_strp);
  emit_column(DW_LNCT_directory_index, DW_FORM_udata);
  if (has_digests)
    emit_column(DW_LNCT_MD5, DW_FORM_data16);
  put_uleb128(&current->bytes, line_table.files.count);

  // DWARF 5 counts files from 0, which is file 1 again unless the source says otherwise.
  bool repeats_first = line_table.files.count > 1 && !files[0].name.bytes;
  if (repeats_first)
    files[0] = files[1];
  Value name = {0};
  for (uint32_t i = 0; i < line_table.files.count; i++) {
    if (i != 1 || !repeats_first)
      name = add_debug_string(".debug_line_str", file_name(i));
    emit_value(name, 4);
    put_uleb128(&current->bytes, files[i].folder);
    put_bytes(&current->bytes, files[i].digest, has_digests ? sizeof files[i].digest : 0);
  }
}

static void emit_header(void) {
  static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
  unsigned version = MAX(line_table.version, 3);
  emit_number(version, 2);
  if (version >= 5)
    emit_number(8, 2); // The sizes of an address, and of no segment selector.
  size_t start = start_unit();
  emit_byte(1); // The shortest instruction.
  if (version >= 4)
    emit_byte(1);  // Operations in an instruction.
  emit_byte(true); // Rows start statements by default.
  emit_byte(LINE_BASE);
  emit_byte(LINE_RANGE);
  emit_byte(OPCODE_BASE);
  put_bytes(&current->bytes, operand_counts, sizeof operand_counts);
  if (version >= 5) {
    emit_folder_list();
    emit_file_list();
  } else {
    emit_old_file_list();
  }
  finish_unit(start);
}

// ---- The program ----

static void emit_operation(uint8_t opcode, uint64_t operand) {
  emit_byte(opcode);
  put_uleb128(&current->bytes, operand);
}

static void emit_extended(uint8_t opcode, unsigned operand_size) {
  emit_number(DW_LNS_extended_op | (1 + operand_size) << 8 | opcode << 16, 3);
}

// Moves on by that many lines and bytes, and makes a row.
static void emit_advance(int64_t lines, uint64_t bytes) {
  bool is_far = lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE;
  if (is_far) {
    emit_byte(DW_LNS_advance_line);
    put_sleb128(&current->bytes, lines);
    lines = 0;
  }
  uint64_t special = lines - LINE_BASE + OPCODE_BASE;
  if (!lines && !bytes) {
    emit_byte(DW_LNS_copy);
  } else if (special + bytes * LINE_RANGE <= UINT8_MAX) {
    emit_byte(special + bytes * LINE_RANGE);
  } else if (special + (bytes - LONGEST_SPECIAL_ADVANCE) * LINE_RANGE <= UINT8_MAX) {
    emit_byte(DW_LNS_const_add_pc);
    emit_byte(special + (bytes - LONGEST_SPECIAL_ADVANCE) * LINE_RANGE);
  } else {
    emit_operation(DW_LNS_advance_pc, bytes);
    emit_byte(is_far ? DW_LNS_copy : special);
  }
}

static void emit_changes(const LineRow *last, const LineRow *row) {
  if (row->file != last->file)
    emit_operation(DW_LNS_set_file, row->file);
  if (row->column != last->column)
    emit_operation(DW_LNS_set_column, row->column);
  if (row->discriminator) {
    emit_extended(DW_LNE_set_discriminator, leb128_size(row->discriminator, false));
    put_uleb128(&current->bytes, row->discriminator);
  }
  if (row->isa != last->isa)
    emit_operation(DW_LNS_set_isa, row->isa);
  if (row->is_statement != last->is_statement)
    emit_byte(DW_LNS_negate_stmt);
  if (row->starts_block)
    emit_byte(DW_LNS_set_basic_block);
  if (row->ends_prologue)
    emit_byte(DW_LNS_set_prologue_end);
  if (row->starts_epilogue)
    emit_byte(DW_LNS_set_epilogue_begin);
}

// Only a change of address resets the view, so where there may be none the address is set anew.
// Like GNU as, this looks at the two rows' fragments and not at any between them.
static bool may_share_address(const LineRow *last, const LineRow *row) {
  if (row->place.fragment == last->place.fragment)
    return row->place.offset == last->place.offset;
  return row->starts_fragment &&
         (last->ends_block || last->place.offset == fragments.items[last->place.fragment].end);
}

static void emit_sequence(const Section *section) {
  static const LineRow initial = {.line = 1, .file = 1, .is_statement = true};
  const LineRow *last = &initial;
  for (const Subsection *part = section->subsections; part; part = part->next) {
    vector_each (row, &part->lines) {
      emit_changes(last, row);
      bool sets_address = last == &initial || (row->resets_view && may_share_address(last, row));
      if (sets_address) {
        emit_extended(DW_LNE_set_address, 8);
        emit_value((Value){.plus = label_at(row->place)}, 8);
      }
      emit_advance((int64_t)row->line - last->line,
                   sets_address ? 0 : address_of(row->place) - address_of(last->place));
      last = row;
    }
  }
  uint64_t rest = section->size - address_of(last->place);
  if (rest == LONGEST_SPECIAL_ADVANCE)
    emit_byte(DW_LNS_const_add_pc);
  else if (rest)
    emit_operation(DW_LNS_advance_pc, rest);
  emit_extended(DW_LNE_end_sequence, 0);
}

static bool source_fills(const char *name) {
  const Section *section = find_section((SectionKey){.name = text_of(name)});
  return section && !section_is_empty(section);
}

void write_debug_sections(void) {
  bool has_info = source_fills(".debug_info"), has_lines = source_fills(".debug_line");
  if (has_lines && line_table.has_loc && line_table.sections.count)
    error_at((SourceLine){0}, "duplicate .debug_line sections");
  if (has_info ? has_lines || !line_table.files.count : !line_table.sections.count)
    return;
  Section *lines = enter_own_section(".debug_line", SHT_PROGBITS, 0);
  if (!has_lines) {
    size_t start = start_unit();
    emit_header();
    vector_each (section, &line_table.sections)
      emit_sequence(*section);
    finish_unit(start);
  }
  if (!has_info)
    write_compilation_unit(lines);
  vector_each (section, &line_table.sections)
    for (Subsection *part = (*section)->subsections; part; part = part->next)
      vector_free(&part->lines);
  vector_each (section, &sections) {
    const Subsection *first = (*section)->subsections;
    if (first->bytes.length != fragments.items[first->fragment].end)
      lay_out_section(*section);
  }
}
