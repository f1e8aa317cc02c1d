// Files and lines as the line table knows them.
#pragma once

#include "cc1/source.h"
#include "common/base/buffer.h"

typedef struct {
  uint32_t file; // The operand of .loc and DW_AT_decl_file; 0 if the file has no number yet.
  uint32_t line, column;
} Coordinates;

static inline bool is_same_line(Coordinates a, Coordinates b) {
  return a.line == b.line && a.file == b.file;
}

// Unlike `locate`, this stays quick when positions jump about, as they do in inlined code.
Coordinates find_coordinates(Position position);

void print_main_file(Buffer *out);

// Gives the position's file a number if it has none, and tells the assembler.
void number_file_at(Position position, Buffer *out);

// The path after the last -fdebug-prefix-map that fits it.
const char *debug_path(const char *path);
const char *compilation_directory(void);
