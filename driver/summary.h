// What is in the files that the stages make, for --explain and --compare.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"

typedef struct {
  const char *name;
  uint64_t amount;
} Item;

typedef Vector(Item) ItemList;

// Empty if the path is not that of an ordinary file, which alone can be read back.
Text read_result(const char *path);

size_t count_lines(Text text);

// Takes the first line, without its newline, off `text`. Returns false when none is left.
bool take_line(Text *text, Text *line);

// The headers that preprocessed text came from; an amount of 1 marks one that the source names.
ItemList list_headers(Text preprocessed);

// The functions of an assembly listing, with their numbers of instructions.
ItemList list_functions(Text assembly);

// The sections of an ELF file that are loaded and not empty, with their sizes.
ItemList list_sections(Text elf);

// Its global symbols that are defined, with their sizes, or else those that are not.
ItemList list_symbols(Text elf, bool defined);
