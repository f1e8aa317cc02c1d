// The sections that the linker makes. Each is sized before the layout and filled after it.
#pragma once

#include "ld/link.h"

// Zeroed room for the contents of a table that has its size.
void *allocate_table(Link *link, TableId id);

// For a table whose contents do not depend on addresses.
void set_table(Link *link, TableId id, Text contents);

// ---- The GOT and the PLT (got.c, plt.c) ----

enum { WORD_SIZE = 8, PLT_STUB_SIZE = 16 };

void assign_slots(Link *link);
void give_slots(Link *link, Symbol *symbol);
void fill_got(Link *link);
void size_plt(Link *link);
void fill_plt(Link *link);
uint64_t plt_stub_address(const Link *link, uint32_t stub);

static inline uint64_t got_slot_address(const Link *link, uint32_t slot) {
  return table_address(link, TABLE_GOT) + (uint64_t)slot * WORD_SIZE;
}

// The relocation by which the loader would fill a word.
Elf64_Rela table_word_relocation(const Link *link, const TableWord *word);

// ---- The others, a file each ----

void copy_library_data(Link *link, SymbolVector symbols);

void build_dynamic_symbols(Link *link);
void fill_dynamic_symbols(Link *link);
uint32_t add_dynamic_string(Link *link, Text string);
void build_versions(Link *link);

void size_dynamic_relocations(Link *link);
void pack_relative_relocations(Link *link); // Their size depends on the layout.
void fill_dynamic_relocations(Link *link);

void name_dependencies(Link *link);
void size_dynamic_section(Link *link);
void fill_dynamic_section(Link *link);

void size_frame_index(Link *link);
void fill_frame_index(Link *link);

void build_notes(Link *link);

// Where in the build ID's note the ID is. Its length is 0 unless it is a digest of the output.
enum { BUILD_ID_OFFSET = 16 };
size_t build_id_digest_size(const Options *options);
