// What the command line asks for.
#pragma once

#include "common/base/vector.h"
#include "common/compression.h"

typedef enum { STACK_UNSPECIFIED, STACK_EXECUTABLE, STACK_NOT_EXECUTABLE } StackNote;

typedef struct {
  bool is_wanted, has_assembly, has_symbols, has_expansions;
  bool omits_false_conditions, omits_pages;
  const char *path;
} ListingOptions;

typedef struct {
  StringVector inputs, include_folders, definitions, prefix_maps;
  const char *output, *dependency_file;
  ListingOptions listing;
  Compression compression;
  StackNote stack;
  unsigned dwarf_version;
  bool describes_source; // -g: the line table is about the assembly itself.
  bool keeps_locals, strips_absolute_locals, is_shared;
  bool hides_warnings, warnings_are_fatal;
  bool pads_with_plain_nops, omits_relaxable_relocations;
  bool alternate_macros, intel_syntax, naked_registers;
} Options;

extern Options options;

void parse_options(int argc, char **argv);
