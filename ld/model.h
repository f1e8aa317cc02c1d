// What a link is made of: input files, their sections, symbols, and the output's sections.
#pragma once

#include "common/base/names.h"
#include "libelf-lite/reader.h"

typedef struct InputFile InputFile;
typedef struct InputSection InputSection;
typedef struct OutputSection OutputSection;
typedef struct Symbol Symbol;

typedef Vector(InputFile *) FileVector;
typedef Vector(InputSection *) SectionVector;
typedef Vector(OutputSection *) OutputVector;
typedef Vector(Symbol *) SymbolVector;

enum { SHF_X86_64_LARGE = 0x10000000 };

// ---- Symbols ----

typedef enum {
  SYMBOL_UNDEFINED,
  SYMBOL_SHARED, // Defined by a shared library.
  SYMBOL_COMMON, // A size with no place yet: C's tentative definition.
  SYMBOL_DEFINED,
} SymbolState;

// What relocations require the linker to make for a symbol.
typedef enum {
  NEEDS_GOT_SLOT = 1 << 0,
  NEEDS_THREAD_OFFSET_SLOT = 1 << 1,
  NEEDS_TLS_INDEX_SLOTS = 1 << 2,
  NEEDS_TLS_DESCRIPTOR = 1 << 3,
  NEEDS_PLT_STUB = 1 << 4,
  // Code assumes that a library's symbol has a fixed address in the executable. Data is copied
  // there by the loader; a function's PLT stub becomes its address.
  NEEDS_FIXED_ADDRESS = 1 << 5,
  NEEDS_DYNAMIC_SYMBOL = 1 << 6,
} SymbolNeeds;

// There is one for each global name. A local symbol gets one only if it has needs. The fields that
// relocations read come first, to share a cache line.
struct Symbol {
  uint64_t address;      // Set once the layout is known.
  InputSection *section; // Null if absolute, undefined or in a library.
  uint32_t slots;        // An index into Link.slots, or 0.
  _Atomic uint8_t needs;
  uint8_t state, type, binding, visibility;
  bool is_absolute : 1;    // Its value does not move with the output.
  bool is_preemptible : 1; // The loader decides which definition it means.
  bool is_discarded : 1;   // Its section is not live. Set once that is settled,
  bool is_plain : 1;       // as is this: see relocations/plain.h.
  bool has_warning : 1;
  bool is_exported : 1;
  bool is_in_object : 1;        // An object, or the command line, names it.
  bool is_required : 1;         // One of those references is not weak.
  bool is_named_by_library : 1; // A shared library refers to it.
  bool is_wanted : 1;           // A reference makes archives and libraries supply it.
  bool is_assigned : 1;         // A script or the linker defines it.
  bool is_provided : 1;         // They do so if no input does.
  bool is_wrapped : 1;          // By --wrap.
  bool is_traced : 1;           // By -y.
  bool is_listed : 1;           // In a dynamic list.
  bool has_version : 1;         // `name` goes on with @VERSION or @@VERSION.
  bool is_localized : 1;        // It is global in its object, but local in the output.

  InputFile *file; // Its definer or, while it is undefined, the first to refer to it.
  const char *name;
  uint32_t name_length; // Without the version.
  uint32_t index;       // In `file`'s symbol table.
  uint64_t value, size; // `value` is an offset in `section`; for a common symbol, its alignment.

  uint32_t group_owner;       // The number of the object whose COMDAT group of this name is kept.
  uint32_t archive_position;  // Its first entry in the index of the archive being searched.
  uint32_t output_index;      // In the output's .symtab.
  uint16_t libraries_checked; // How many of Link.libraries are known not to define it.
  uint16_t version;           // Of a definition in the output, as in .gnu.version.
};

static inline Text symbol_name(const Symbol *symbol) {
  return (Text){symbol->name, symbol->name_length};
}

typedef struct {
  uint32_t hash;
  uint32_t length : 31; // Of the part that identifies it: "name@@V" also answers to "name".
  uint32_t has_at_sign : 1;
} HashedName;

// A name in an object or an archive's index. Any thread hashes it, and the one that resolves
// symbols then replaces the hash with what it names.
typedef union {
  HashedName hashed;
  Symbol *symbol;
} Mention;

// ---- Input sections ----

// Something that must be kept if a section is: the targets of some of `section`'s relocations or,
// if there are none, `section` itself.
typedef struct Companion {
  struct Companion *next;
  InputSection *section;
  const ElfRelocation *relocations;
  uint32_t relocation_count;
} Companion;

typedef enum {
  SECTION_PLAIN,
  SECTION_MERGEABLE,  // Strings or constants, which move one by one: see `pieces`.
  SECTION_FRAMES,     // .eh_frame
  SECTION_COMPRESSED, // Its `size` is the true one, but not its `bytes`.
  SECTION_TABLE,      // Made by the linker.
  SECTION_SLICE,      // Part of a large table, made only as it is written: see `slicer`.
} SectionKind;

typedef struct {
  void (*write)(const void *context, uint32_t number, char *to);
  const void *context;
} Slicer;

struct InputSection {
  OutputSection *output;
  uint64_t offset; // In `output`.
  uint8_t kind, alignment_log2;
  bool is_live;              // False once it is discarded, collected or folded.
  _Atomic bool is_unreached; // By --gc-sections.
  uint32_t flags;
  uint64_t size;
  const char *bytes; // Null for zeros.
  const ElfRelocation *relocations;
  uint32_t relocation_count;
  uint32_t index; // In `file`; 0 if the linker made it.
  InputFile *file;
  const char *name;
  struct InputRule *rule; // The script's rule that takes it.
  uint32_t type;
  uint32_t number; // Scratch for the running pass.
  union {
    Companion *companions;      // Until sections are gathered.
    struct MergePieces *pieces; // After that, by its kind.
    const struct FrameSection *frames;
    const Slicer *slicer; // It is given `number`.
  };
};

// Stands for every section that is left out from the start, such as a repeated COMDAT group's.
extern InputSection dropped_section;

static inline uint64_t section_alignment(const InputSection *section) {
  return (uint64_t)1 << section->alignment_log2;
}

// Whether a section of this type lists constructors or destructors.
static inline bool is_function_array(uint32_t type) {
  return type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
}

// ---- Input files ----

typedef struct {
  InputSection *section;
  const ElfRelocation *relocation;
} RelocationSite;

typedef Vector(RelocationSite) SiteVector;

// Consecutive relocations of one section, as a table of pointers has.
typedef struct {
  InputSection *section;
  uint32_t first, count;
} SiteRun;

typedef struct {
  Vector(SiteRun) runs;
  uint64_t count;
} SiteRuns;

typedef enum {
  PROBLEM_UNDEFINED,
  PROBLEM_WARNED_SYMBOL,
  PROBLEM_DISCARDED,
  PROBLEM_NEEDS_PIC,
  PROBLEM_TEXT_RELOCATION,
  PROBLEM_TLS_MISMATCH,
  PROBLEM_TLS_SEQUENCE,
  PROBLEM_INVALID,
  PROBLEM_OVERFLOW,
} ProblemKind;

// Parallel passes record these, so that they can be reported in a fixed order.
typedef struct {
  ProblemKind kind;
  RelocationSite site;
} Problem;

typedef Vector(Problem) ProblemVector;

// An object or a shared library.
struct InputFile {
  const char *path; // The archive's, for a member.
  Text member;      // Empty if it is not in an archive.
  uint32_t number;  // Its place in Link.objects.
  ElfFile elf;
  ElfSymbols elf_symbols;
  const char *error;             // Why it cannot be used.
  struct SharedLibrary *library; // Null for an object.

  Mention *globals;          // By ELF index, from the first global: see global_symbol.
  Symbol **locals;           // By ELF index. Null, as a whole or singly, unless they have needs.
  uint32_t *plain_addresses; // By ELF index: see relocations/plain.h.
  InputSection **section_at; // By ELF index.
  struct {
    InputSection *items;
    uint32_t count;
  } sections; // Those that can go in the output.

  // Notes that one pass leaves for a later one.
  IndexVector groups, repeated_groups; // Indexes of SHT_GROUP sections.
  IndexVector linkonce_sections;
  SectionVector warning_sections, roots;
  Vector(struct FrameSection *) frames;
  Text properties;
  bool is_mapped; // Rather than a copy of the file.
  bool has_commons, has_repeated_debug_group, is_excluded, wants_executable_stack;
  const Symbol *loaded_for; // What an archive's member was taken to define, and for whom.
  const InputFile *loaded_by;
  SiteRuns relative_sites, packed_sites; // Those that the loader must finish.
  SiteVector symbolic_sites;
  SymbolVector needy_locals;
  ProblemVector problems;
  uint32_t *local_output_indexes;
};

// `index` is at least the table's first global.
static inline Symbol *global_symbol(const InputFile *file, uint32_t index) {
  return file->globals[index - file->elf_symbols.first_global].symbol;
}

static inline uint32_t global_count(const InputFile *file) {
  return file->elf_symbols.count - file->elf_symbols.first_global;
}

// ---- Output sections ----

typedef struct {
  uint64_t offset;  // Where in the section it starts to apply.
  uint8_t bytes[8]; // Repeated over each gap.
  uint8_t length;
} Fill;

struct OutputSection {
  uint64_t address, load_address, size, file_offset;
  const char *name;
  uint32_t type;
  uint64_t flags, alignment, entry_size;
  const OutputSection *linked, *target; // What sh_link and sh_info name, if they name sections.
  uint32_t info, name_offset;
  uint32_t index;    // In the section header table. An omitted section has a neighbour's.
  bool has_contents; // Known before the layout, unlike its size.
  const InputSection *first_member;

  struct SectionCommand *command; // What the script says of it; null if the linker added it.
  SectionVector members;          // By offset, once the layout is known.
  const char *bytes; // Its contents, if it has no members because the linker made them whole.
  Vector(Fill) fills;
  InputSection *start, *end;  // Empty sections at its two ends, for symbols to be relative to.
  OutputSection *relocations; // Under -r and --emit-relocs.
  Vector(struct MergedSection *) merged;
};

// Thread-local zeros are only a pattern for each thread's copy, and take no room in the image.
static inline bool is_thread_local_zeros(const OutputSection *output) {
  return output->type == SHT_NOBITS && (output->flags & SHF_TLS);
}

static inline uint64_t input_entry_size(const InputSection *section) {
  if (!section->index)
    return section->kind == SECTION_MERGEABLE;
  return section->file->elf.sections[section->index].sh_entsize;
}

// Whether it is in memory when the program runs, unlike debugging data.
static inline bool is_loaded(const InputSection *section) {
  return section->flags & SHF_ALLOC;
}

static inline uint64_t section_address(const InputSection *section) {
  return section->output->address + section->offset;
}

static inline uint64_t site_address(RelocationSite site) {
  return section_address(site.section) + site.relocation->r_offset;
}
