// What the command line asks for.
#pragma once

#include "common/base/input.h"
#include "common/base/paths.h"
#include "common/base/vector.h"
#include "common/compression.h"

// The switches that apply only to the inputs after them.
typedef struct {
  bool as_needed, whole_archive, only_archives, is_raw;
} InputMode;

typedef enum {
  ITEM_FILE,
  ITEM_SEARCHED_FILE, // Named in a script, so also looked for in the library folders.
  ITEM_IMPLIED_FILE,  // The same, for a rule that names it, unless the command line does too.
  ITEM_LIBRARY,       // -l
  ITEM_SCRIPT,        // -T
  ITEM_DEFINITION,    // --defsym
  ITEM_GROUP_START,
  ITEM_GROUP_END,
} ItemKind;

typedef struct {
  ItemKind kind;
  const char *name;
  InputMode mode;
} InputItem;

typedef Vector(InputItem) InputItems;

typedef struct {
  const char *name;
  uint64_t address;
} NamedAddress;

typedef Vector(NamedAddress) NamedAddresses;

typedef enum { SORT_NONE, SORT_BY_NAME, SORT_BY_ALIGNMENT, SORT_BY_PRIORITY } SortOrder;
typedef enum { FOLD_NONE, FOLD_SAFE, FOLD_ALL } Folding;
typedef enum { ORPHANS_PLACE, ORPHANS_WARN, ORPHANS_ERROR, ORPHANS_DISCARD } OrphanHandling;
typedef enum { SEVERITY_NONE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;
typedef enum { STRIP_NOTHING, STRIP_DEBUG, STRIP_ALL } Stripping;
typedef enum { DISCARD_NOTHING, DISCARD_LABELS, DISCARD_LOCALS } Discarding;
typedef enum { SYMBOLIC_NONE, SYMBOLIC_FUNCTIONS, SYMBOLIC_ALL } Symbolic;
typedef enum { HASH_SYSV = 1, HASH_GNU = 2 } HashStyle;

// For a switch whose default depends on other things.
typedef enum { CHOICE_DEFAULT, CHOICE_YES, CHOICE_NO } Choice;

typedef struct {
  // Inputs.
  InputItems inputs;
  InputMode mode;
  StringVector library_folders, dependency_folders;
  const char *sysroot;
  bool no_standard_folders, add_libc;

  // The kind of output.
  const char *output;
  Choice asked_pie;
  bool shared, pie, relocatable, raw_image;
  bool emit_relocations, allocate_commons, dissolve_groups;
  Stripping stripping;
  Discarding discarding;
  const char *build_id, *package_metadata;
  Choice asked_frame_index;
  bool frame_index;
  Compression debug_compression;

  // Symbols.
  const char *entry, *init, *fini;
  StringVector undefined, required, wrapped, excluded_archives, exported_patterns;
  StringVector version_scripts, dynamic_lists, export_lists;
  bool export_all, export_data, default_version;
  Symbolic symbolic; // Which of a library's own uses go to its own definitions.
  bool allow_duplicates, allow_undefined_versions, only_warn_of_undefined;
  Choice allow_undefined, allow_library_undefined;

  // Sections and addresses.
  bool collect_garbage, keep_exported, collect_bracketed, relax;
  Folding folding;
  uint64_t optimization;
  SortOrder sort_order;
  OrphanHandling orphans;
  NamedAddresses section_starts, segment_starts;
  uint64_t max_page_size, common_page_size, stack_size;
  bool unpaged, writable_text, separate_code, relro, check_overlaps;
  Choice executable_stack;

  // The loader.
  const char *interpreter, *soname;
  StringVector run_paths, filters, auxiliaries, auditors, dependency_auditors;
  bool no_interpreter, use_runpath, bind_now, pack_relative;
  Choice allow_text_relocations; // By default, with a warning.
  bool copy_relocations, dynamic_undefined_weak;
  HashStyle hash_style;
  uint32_t loader_flags; // DF_1_*
  bool branch_tracking, branch_tracking_plt, shadow_stack;
  Severity cet_report;
  uint32_t needed_isa;

  // Reports.
  const char *map_path, *dependency_path;
  StringVector traced_symbols, why_live;
  bool trace_files, verbose, print_collected, print_folded, print_memory_usage, cross_reference;
  bool warn_backrefs, warn_common, warn_executable_stack, warn_writable_code;
  bool no_warnings, fatal_warnings, demangle, print_version;
} Options;

Options parse_options(int argc, char **argv);

static inline const char *output_path(const Options *options) {
  return options->output ? options->output : "a.out";
}

// Whether the output may be loaded at any address.
static inline bool is_position_independent(const Options *options) {
  return options->shared || options->pie;
}

// The name that the loader will know a shared library by.
static inline const char *library_name(const Options *options) {
  return options->soname ? options->soname : base_name(output_path(options));
}

// Whether objects may use names that the link does not define.
static inline bool allows_undefined(const Options *options) {
  return options->allow_undefined ? options->allow_undefined == CHOICE_YES : options->shared;
}

// Whether the libraries in the link may.
static inline bool allows_library_undefined(const Options *options) {
  Choice choice = options->allow_library_undefined;
  return choice ? choice == CHOICE_YES : options->shared;
}

extern const char version_text[], help_text[];
