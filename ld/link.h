// The state of one link, and the passes that main runs over it.
#pragma once

#include "common/base/message.h"
#include "common/base/output.h"
#include "common/base/sort.h"
#include "common/base/threads.h"
#include "ld/model.h"
#include "ld/options.h"
#include "ld/prefetch.h"
#include "ld/script/script.h"

enum { SYMBOLS_PER_BLOCK = 256 };

typedef struct {
  NameTable names;
  Vector(Symbol *) blocks; // By name number. Symbols never move.
  SymbolVector wanted;     // In order of first need; some have been defined since.
} SymbolTable;

// The sections that the linker makes itself. Scripts place them by name, like any other.
typedef enum {
  TABLE_INTERPRETER,
  TABLE_PROPERTIES,
  TABLE_BUILD_ID,
  TABLE_PACKAGE,
  TABLE_SYSV_HASH,
  TABLE_GNU_HASH,
  TABLE_DYNAMIC_SYMBOLS,
  TABLE_DYNAMIC_STRINGS,
  TABLE_SYMBOL_VERSIONS,
  TABLE_DEFINED_VERSIONS,
  TABLE_NEEDED_VERSIONS,
  TABLE_DYNAMIC_RELOCATIONS,
  TABLE_PLT_RELOCATIONS,
  TABLE_STATIC_PLT_RELOCATIONS,
  TABLE_PACKED_RELOCATIONS,
  TABLE_PLT,
  TABLE_SECOND_PLT,
  TABLE_FRAME_INDEX,
  TABLE_CONSTANT_COPIES,
  TABLE_DYNAMIC,
  TABLE_GOT,
  TABLE_PLT_GOT,
  TABLE_COPIES,
  TABLE_COMMENT,
  TABLE_COUNT,
} TableId;

// A symbol's entries in those tables. Few symbols have any, so they are kept apart.
typedef struct {
  uint32_t got, thread_offset, tls_index, tls_descriptor; // Indexes into the GOT.
  uint32_t plt;
  uint32_t dynamic_index, dynamic_name;
} SymbolSlots;

// A word that the linker itself made, which `type` says how to fill.
typedef struct {
  InputSection *section;
  uint64_t offset;
  Symbol *symbol;
  uint32_t type;
  bool is_for_loader;
} TableWord;

typedef struct {
  Elf64_Phdr header;
  OutputVector sections;
  bool has_file_header, has_program_headers;
  const SegmentCommand *command; // If the script lists its segments.
} Segment;

typedef struct {
  Symbol *symbol;
  InputFile *file;
  uint32_t index;
} Duplicate;

typedef struct Link {
  Options options;
  Script script;

  // Inputs.
  FileVector objects;         // The first holds the linker's own tables.
  FileVector libraries;       // Those that the output names as needed.
  FileVector known_libraries; // Also those that were left out, and the dependencies of all.
  NameTable sonames;          // Of the known libraries.
  bool has_missing_dependency;
  StringVector opened_paths;
  Vector(Text) mappings; // Of the files that were named, and not copied.
  _Atomic uint64_t object_bytes;
  SymbolTable symbols;
  Vector(Duplicate) duplicates;
  bool is_dynamic; // The output has a dynamic section.
  struct SymbolMatcher *version_matcher, *list_matcher;
  uint16_t default_version; // For the exported symbols that no script gives one.
  _Atomic bool has_versioned_names;

  struct PatternIndex *pattern_index;
  Vector(struct MergedSection *) merged_sections;
  uint32_t frame_count;
  SortEntry *frame_entries; // For each frame description, the address of its code and its own.

  // What relocations call for.
  Vector(SymbolSlots) slots;
  Vector(TableWord) table_words;
  SymbolVector plt_symbols, dynamic_symbols;
  uint32_t tls_module_slot;
  _Atomic bool needs_tls_module, needs_got_base, has_text_relocations;
  bool uses_static_tls;
  uint32_t x86_features;

  // For the loader.
  Buffer dynamic_strings;
  Vector(Elf64_Dyn) dynamic_entries;
  uint32_t named_entry_count; // Of those, the first few: the ones that hold strings.
  uint32_t relative_count, packed_count;

  // The output.
  Output recycled;      // Open if the old file is to be written over.
  OutputVector outputs; // In the order of the section header table, without the null section.
  Vector(Segment) segments;
  OutputSection headers;           // The file header and the program headers.
  uint64_t relro_start, relro_end; // What the loader makes read-only after relocating it.
  uint64_t tls_start, thread_pointer;
  Symbol *tls_module_base;
  bool leaves_room_for_headers; // The script uses SIZEOF_HEADERS.
  bool has_executable_stack;
  _Atomic bool uses_gnu_extensions;
} Link;

// ---- The passes, in order ----

void create_tables(Link *link);           // tables/tables.c
void load_inputs(Link *link);             // input/load.c
void read_sections(Link *link);           // input/sections.c
void define_linker_symbols(Link *link);   // script/definitions.c
void choose_exports(Link *link);          // input/exports.c
void collect_garbage(Link *link);         // sections/garbage.c
void fold_identical_code(Link *link);     // sections/fold.c
void gather_sections(Link *link);         // sections/gather.c
void merge_constants(Link *link);         // sections/merge.c
void compact_frames(Link *link);          // sections/frames.c
void scan_relocations(Link *link);        // relocations/scan.c
void report_symbol_problems(Link *link);  // reports/problems.c
void size_tables(Link *link);             // tables/tables.c
void place_orphans(Link *link);           // layout/orphans.c
void assign_addresses(Link *link);        // layout/addresses.c
void fill_tables(Link *link);             // tables/tables.c
void build_symbol_table(Link *link);      // output/symbol_table.c
void write_reports(Link *link);           // reports/requested.c
void compress_debugging_data(Link *link); // output/compress.c
void write_output(Link *link);            // output/write.c
void release_inputs(Link *link);          // input/release.c

// ---- Helpers for every pass ----

static inline InputFile *internal_file(const Link *link) {
  return link->objects.items[0];
}

static inline InputSection *table(const Link *link, TableId id) {
  return &internal_file(link)->sections.items[id];
}

static inline bool has_table(const Link *link, TableId id) {
  return table(link, id)->size && table(link, id)->is_live;
}

static inline uint64_t table_address(const Link *link, TableId id) {
  return section_address(table(link, id));
}

static inline SymbolSlots *slots_of(const Link *link, const Symbol *symbol) {
  return &link->slots.items[symbol->slots];
}

static inline uint32_t symbol_count(const Link *link) {
  return link->symbols.names.names.count;
}

static inline Symbol *symbol_numbered(const Link *link, uint32_t number) {
  return &link->symbols.blocks.items[number / SYMBOLS_PER_BLOCK][number % SYMBOLS_PER_BLOCK];
}

// Whether a pass over all the input takes much longer than starting a thread.
static inline bool is_large(const Link *link) {
  return link->object_bytes > 6 * MIB;
}

// Under -r a group lives on, so its members cannot share an output section with others.
static inline bool stays_in_group(const Options *options, const InputSection *section) {
  return options->relocatable && !options->dissolve_groups && (section->flags & SHF_GROUP);
}

// Loops that use several threads if the link is large.
void for_each_object(Link *link, void (*body)(Link *, InputFile *));
void for_each_symbol(Link *link, void (*body)(Link *, Symbol *));
