// From an address to its source file and line, by the line tables of DWARF 2 to 5.
#pragma once

#include "common/dwarf/reader.h"

typedef struct DwarfLines DwarfLines;

typedef struct {
  const char *path; // With its folders, as far as the tables give them.
  uint32_t line, discriminator;
  // Until a DWARF 5 program picks a file, binutils 2.40 takes it for file 0, and not for file 1.
  const char *binutils_path;
} SourceLine;

// Never fails: tables that are missing or damaged just find nothing. The result lives in `arena`.
DwarfLines *dwarf_read_lines(const ElfFile *file, Arena *arena);

// Looks up the byte at `offset` in the section with that index, in an object or a linked file.
bool dwarf_find_line(DwarfLines *lines, uint32_t section, uint64_t offset, SourceLine *found);

// The path of a numbered file of the table at `table_offset` in .debug_line, as DW_AT_stmt_list and
// DW_AT_decl_file give them. Null if there is none.
const char *dwarf_file_path(DwarfLines *lines, uint64_t table_offset, uint64_t file);
