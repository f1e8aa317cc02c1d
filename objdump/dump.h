// One object that is being shown, and the parts of the listing that can be asked for.
#pragma once

#include "common/inspect/source_map.h"

typedef struct {
  Object *object;
  // Each is read only if some part needs it.
  SymbolList symbols; // With those of a separate debugging file.
  SymbolList dynamic_symbols;
  SourceMap *sources;
} Dump;

void print_archive_header(const Object *object);
void print_file_header(const Object *object);
void print_section_headers(const Object *object);
void print_private_headers(Object *object);
void print_symbol_table(const Dump *dump, bool is_dynamic);
void print_relocations(const Dump *dump);
void print_dynamic_relocations(const Dump *dump);
void print_all_contents(const Object *object);

// The object is null for a raw binary.
void print_contents(const Object *object, const char *name, uint64_t address, uint64_t file_offset,
                    Text bytes);

// Whether a section holds relocations for the loader.
static inline bool has_dynamic_relocations(const Object *object, const Section *section) {
  const Section *symbols = object_section(object, section->header->sh_link);
  return section->header->sh_type == SHT_RELA && symbols && symbols->header->sh_type == SHT_DYNSYM;
}
