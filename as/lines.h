// Line information: which source line each instruction came from, by .loc or by -g.
#pragma once

#include "as/sections.h"

struct LineRow {
  Place place;
  uint32_t line, file, column, discriminator;
  uint8_t isa;
  bool is_statement : 1, starts_block : 1, ends_prologue : 1, starts_epilogue : 1;
  bool resets_view : 1, starts_fragment : 1, ends_block : 1;
};

typedef struct {
  Text name; // Null while the number is not in use.
  uint32_t folder;
  bool has_digest;
  uint8_t digest[16];
} LineFile;

typedef struct {
  unsigned version;
  Vector(Text) folders;
  Vector(LineFile) files;
  SectionVector sections; // Those with rows, in order of their first.
  bool has_loc;
} LineTable;

extern LineTable line_table;

// If this is set, each instruction must call the function before its bytes.
extern bool instruction_needs_row;
void add_row_for_instruction(void);

void start_lines(void);

const char *current_folder(void);

// Adds .debug_line and, if the source has none of its own, .debug_info and its companions. The
// code must have been laid out.
void write_debug_sections(void);

// Adds a compilation unit that covers the sections with rows.
void write_compilation_unit(Section *lines);

// The path as --debug-prefix-map changes it.
Text remapped_path(Text path);

// A DWARF unit starts with its length, which finish_unit fills in.
size_t start_unit(void);
void finish_unit(size_t start);

// Appends to a section of strings, and returns the string's address.
Value add_debug_string(const char *section_name, Text string);
