// Reads .debug_line. Each unit is a list of files and a program for a small state machine, which
// gives sequences of rows with rising addresses (DWARF 5, section 6.2).
#include "common/dwarf/lines.h"

#include "common/dwarf/constants.h"
#include "common/dwarf/entries.h"

typedef struct {
  const char *name, *path; // The path is made when it is first asked for.
  uint64_t folder;
} SourceFile;

typedef struct {
  uint16_t version;
  const char *build_folder; // Where the compiler ran.
  StringVector folders;
  Vector(SourceFile) files;
} LineTable;

#define FILE_NOT_SET UINT32_MAX // It stands for file 1.

typedef struct {
  uint64_t address;
  uint32_t file, line, discriminator;
} Row;

typedef struct {
  uint64_t end;
  uint32_t table, first_row, row_count;
} Sequence;

struct DwarfLines {
  const ElfFile *file;
  Arena *arena;
  Vector(LineTable) tables;
  Vector(SortEntry) table_offsets, sequence_starts;
  Vector(Sequence) sequences;
  Vector(Row) rows;
  bool knows_build_folders;
};

// ---- The header ----

typedef struct {
  uint8_t instruction_size, line_range, first_special_opcode;
  int8_t line_base;
  Text operand_counts;
} Machine;

static void add_old_file(DwarfLines *lines, LineTable *table, DwarfCursor *cursor,
                         const char *name) {
  vector_push_in(lines->arena, &table->files,
                 (SourceFile){.name = name, .folder = dwarf_unsigned(cursor)});
  dwarf_unsigned(cursor); // Its time and its size.
  dwarf_unsigned(cursor);
}

// Before DWARF 5 both lists end in an empty name, and count from 1.
static void read_old_lists(DwarfLines *lines, LineTable *table, DwarfCursor *cursor) {
  vector_push_in(lines->arena, &table->folders, NULL);
  for (const char *name; *(name = dwarf_string(cursor));)
    vector_push_in(lines->arena, &table->folders, name);
  vector_push_in(lines->arena, &table->files, (SourceFile){0});
  for (const char *name; *(name = dwarf_string(cursor));)
    add_old_file(lines, table, cursor, name);
}

// In DWARF 5 a list first describes its columns.
static void read_list(DwarfLines *lines, LineTable *table, DwarfUnit *unit, bool of_files) {
  uint8_t column_count = dwarf_byte(&unit->cursor);
  DwarfCursor columns = unit->cursor;
  for (unsigned i = 0; i < 2u * column_count; i++)
    dwarf_unsigned(&unit->cursor);
  uint64_t count = dwarf_unsigned(&unit->cursor);
  unit->cursor.has_failed |= count > (uint64_t)(unit->cursor.end - unit->cursor.next);
  for (; count && !unit->cursor.has_failed; count--) {
    SourceFile entry = {0};
    DwarfCursor column = columns;
    for (unsigned i = 0; i < column_count; i++) {
      uint64_t meaning = dwarf_unsigned(&column);
      DwarfValue value = dwarf_value(unit, dwarf_unsigned(&column));
      entry.name = meaning == DW_LNCT_path ? value.string : entry.name;
      entry.folder = meaning == DW_LNCT_directory_index ? value.number : entry.folder;
    }
    if (of_files)
      vector_push_in(lines->arena, &table->files, entry);
    else
      vector_push_in(lines->arena, &table->folders, entry.name);
  }
}

// Leaves the unit's cursor at the program.
static bool read_header(DwarfLines *lines, LineTable *table, DwarfUnit *unit, Machine *machine) {
  if (unit->version < 2 || unit->version > 5)
    return false;
  if (unit->version == 5)
    unit->address_size = (uint8_t)dwarf_fixed(&unit->cursor, 2);
  DwarfUnit header = *unit;
  uint64_t length = dwarf_fixed(&unit->cursor, unit->offset_size);
  header.cursor = dwarf_cursor(dwarf_take(&unit->cursor, length), 0);
  DwarfCursor *cursor = &header.cursor;
  machine->instruction_size = dwarf_byte(cursor);
  dwarf_take(cursor, unit->version >= 4 ? 2 : 1); // For VLIW machines, and for breakpoints.
  machine->line_base = (int8_t)dwarf_byte(cursor);
  machine->line_range = dwarf_byte(cursor);
  machine->first_special_opcode = dwarf_byte(cursor);
  machine->operand_counts = dwarf_take(cursor, machine->first_special_opcode - 1ull);
  if (unit->version < 5) {
    read_old_lists(lines, table, cursor);
  } else {
    read_list(lines, table, &header, false);
    read_list(lines, table, &header, true);
    table->build_folder = table->folders.count ? table->folders.items[0] : NULL;
  }
  return !cursor->has_failed && machine->line_range;
}

// ---- The program ----

typedef struct {
  Row row;
  uint32_t first_row; // Of the sequence being made.
} State;

static State initial_state(const DwarfLines *lines) {
  return (State){{.file = FILE_NOT_SET, .line = 1}, lines->rows.count};
}

// Of several rows for one address, the last holds.
static void add_row(DwarfLines *lines, State *state) {
  if (lines->rows.count > state->first_row &&
      vector_last(&lines->rows).address == state->row.address)
    lines->rows.count--;
  vector_push_in(lines->arena, &lines->rows, state->row);
  state->row.discriminator = 0;
}

static void end_sequence(DwarfLines *lines, State *state) {
  uint32_t count = lines->rows.count - state->first_row;
  uint64_t start = count ? lines->rows.items[state->first_row].address : UINT64_MAX;
  if (start < state->row.address) {
    vector_push_in(lines->arena, &lines->sequence_starts,
                   (SortEntry){start, lines->sequences.count});
    vector_push_in(
        lines->arena, &lines->sequences,
        (Sequence){state->row.address, lines->tables.count - 1, state->first_row, count});
  }
  *state = initial_state(lines);
}

static void run_extended(DwarfLines *lines, State *state, DwarfCursor *program) {
  DwarfCursor operands = dwarf_cursor(dwarf_take(program, dwarf_unsigned(program)), 0);
  uint8_t opcode = dwarf_byte(&operands);
  if (opcode == DW_LNE_end_sequence)
    end_sequence(lines, state);
  else if (opcode == DW_LNE_set_address)
    state->row.address = dwarf_fixed(&operands, operands.end - operands.next);
  else if (opcode == DW_LNE_define_file)
    add_old_file(lines, &vector_last(&lines->tables), &operands, dwarf_string(&operands));
  else if (opcode == DW_LNE_set_discriminator)
    state->row.discriminator = dwarf_unsigned(&operands);
}

static void run_program(DwarfLines *lines, const Machine *machine, DwarfCursor program) {
  State state = initial_state(lines);
  Row *row = &state.row;
  while (program.next != program.end) {
    uint8_t opcode = dwarf_byte(&program);
    if (opcode >= machine->first_special_opcode) {
      // One byte advances both the address and the line.
      unsigned step = opcode - machine->first_special_opcode;
      row->address += step / machine->line_range * machine->instruction_size;
      row->line += machine->line_base + step % machine->line_range;
      add_row(lines, &state);
    } else if (opcode == DW_LNS_extended_op) {
      run_extended(lines, &state, &program);
    } else if (opcode == DW_LNS_copy) {
      add_row(lines, &state);
    } else if (opcode == DW_LNS_advance_pc) {
      row->address += dwarf_unsigned(&program) * machine->instruction_size;
    } else if (opcode == DW_LNS_advance_line) {
      row->line += (uint32_t)dwarf_signed(&program);
    } else if (opcode == DW_LNS_set_file) {
      row->file = dwarf_unsigned(&program);
    } else if (opcode == DW_LNS_const_add_pc) {
      row->address +=
          (255 - machine->first_special_opcode) / machine->line_range * machine->instruction_size;
    } else if (opcode == DW_LNS_fixed_advance_pc) {
      row->address += dwarf_fixed(&program, 2);
    } else {
      for (uint8_t left = machine->operand_counts.bytes[opcode - 1]; left; left--)
        dwarf_unsigned(&program);
    }
  }
}

DwarfLines *dwarf_read_lines(const ElfFile *file, Arena *arena) {
  DwarfLines *lines = ARENA_NEW(arena, DwarfLines);
  *lines = (DwarfLines){.file = file, .arena = arena};
  Text bytes = dwarf_section(file, ".debug_line", arena);
  if (!bytes.length)
    return lines;
  DwarfUnit unit = {.strings = dwarf_section(file, ".debug_str", arena),
                    .line_strings = dwarf_section(file, ".debug_line_str", arena)};
  for (DwarfCursor section = dwarf_cursor(bytes, 0); section.next != section.end;) {
    SortEntry offset = {section.next - bytes.bytes, lines->tables.count};
    dwarf_open_unit(&section, &unit);
    LineTable table = {.version = unit.version};
    Machine machine;
    if (!read_header(lines, &table, &unit, &machine))
      continue;
    vector_push_in(arena, &lines->table_offsets, offset);
    vector_push_in(arena, &lines->tables, table);
    run_program(lines, &machine, unit.cursor);
  }
  uint32_t count = lines->sequence_starts.count;
  sort_by_key(lines->sequence_starts.items, ARENA_ARRAY(arena, SortEntry, count), count);
  return lines;
}

// ---- Paths ----

static LineTable *find_table(DwarfLines *lines, uint64_t offset) {
  uint32_t count = count_keys_up_to(lines->table_offsets.items, lines->table_offsets.count, offset);
  return count && lines->table_offsets.items[count - 1].key == offset
             ? &lines->tables.items[count - 1]
             : NULL;
}

// Before DWARF 5, only the first entry of each unit of .debug_info says where the compiler ran.
static void read_build_folders(DwarfLines *lines) {
  lines->knows_build_folders = true;
  DwarfInfo info = dwarf_read_info(lines->file, lines->arena);
  vector_each (unit, &info.units) {
    LineTable *table = find_table(lines, dwarf_number(&unit->root, FIELD_LINE_TABLE));
    if (table && !table->build_folder && dwarf_has(&unit->root, FIELD_LINE_TABLE))
      table->build_folder = dwarf_field_string(&info, unit, &unit->root, FIELD_BUILD_FOLDER);
  }
}

static const char *join_path(Arena *arena, const char *folder, const char *name) {
  if (!folder || !*folder || name[0] == '/')
    return name;
  char *path = arena_allocate(arena, strlen(folder) + strlen(name) + 2);
  stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
  return path;
}

static const char *file_path(DwarfLines *lines, LineTable *table, uint64_t number) {
  if (!table || number >= table->files.count || !table->files.items[number].name)
    return NULL;
  SourceFile *file = &table->files.items[number];
  if (!file->path) {
    if (table->version < 5 && !lines->knows_build_folders)
      read_build_folders(lines);
    const char *folder =
        file->folder < table->folders.count ? table->folders.items[file->folder] : NULL;
    file->path =
        join_path(lines->arena, table->build_folder, join_path(lines->arena, folder, file->name));
  }
  return file->path;
}

const char *dwarf_file_path(DwarfLines *lines, uint64_t table_offset, uint64_t file) {
  return file_path(lines, find_table(lines, table_offset), file);
}

// ---- Looking up ----

bool dwarf_find_line(DwarfLines *lines, uint32_t section, uint64_t offset, SourceLine *found) {
  const ElfFile *file = lines->file;
  if (section >= file->section_count || !(file->sections[section].sh_flags & SHF_ALLOC))
    return false;
  uint64_t address = dwarf_address(file, section, offset);
  const SortEntry *starts = lines->sequence_starts.items;
  uint32_t count = count_keys_up_to(starts, lines->sequence_starts.count, address);
  if (count) // Copies of one inline function all claim its address, and the first is the one kept.
    count = starts[count - 1].key ? count_keys_up_to(starts, count, starts[count - 1].key - 1) + 1
                                  : count;
  const Sequence *sequence = count ? &lines->sequences.items[starts[count - 1].value] : NULL;
  if (!sequence || address >= sequence->end)
    return false;

  const Row *row = &lines->rows.items[sequence->first_row];
  for (uint32_t left = sequence->row_count; left > 1; left -= left / 2)
    row += row[left / 2].address <= address ? left / 2 : 0;
  LineTable *table = &lines->tables.items[sequence->table];
  bool is_set = row->file != FILE_NOT_SET;
  const char *path = file_path(lines, table, is_set ? row->file : 1) ?: "<unknown>";
  *found = (SourceLine){path, row->line, row->discriminator,
                        .binutils_path = (is_set ? NULL : file_path(lines, table, 0)) ?: path};
  return true;
}
