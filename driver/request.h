// What cc's command line asks for, with each option handed to the stages that it concerns.
#pragma once

#include "common/base/vector.h"
#include "common/system.h"

typedef enum { STAGE_CPP, STAGE_CC1, STAGE_AS, STAGE_LD, STAGE_COUNT } Stage;

extern const char *const stage_names[STAGE_COUNT];

typedef enum {
  LANGUAGE_BY_SUFFIX,
  LANGUAGE_C,
  LANGUAGE_HEADER,
  LANGUAGE_PREPROCESSED,
  LANGUAGE_ASSEMBLY_WITH_CPP,
  LANGUAGE_ASSEMBLY,
  LANGUAGE_LINKER_FILE,
  LANGUAGE_LINKER_WORD, // -lm, or a word of -Wl: its place among the files matters.
} Language;

typedef struct {
  const char *word;
  Language language;
} Input;

// A question that is answered instead of compiling.
typedef enum {
  PROBE_NONE,
  PROBE_HELP,
  PROBE_WARNINGS,
  PROBE_VERSION,
  PROBE_MAJOR_VERSION,
  PROBE_FULL_VERSION,
  PROBE_MACHINE,
  PROBE_SEARCH_FOLDERS,
  PROBE_FILE_NAME,
  PROBE_PROGRAM_NAME,
  PROBE_LIBGCC,
  PROBE_SYSROOT,
  PROBE_MULTI_FOLDER,
  PROBE_MULTI_OS_FOLDER,
  PROBE_MULTI_LIBRARIES,
} Probe;

typedef struct {
  Vector(Input) inputs;
  const char *output; // Null if there was no -o.
  Stage last_stage;
  bool checks_syntax_only;

  StringVector words[STAGE_COUNT];
  const char *programs[STAGE_COUNT]; // From --use; null for our own.
  StringVector prefixes;             // -B
  StringVector library_folders;      // -L
  const char *sysroot;

  bool has_debug_info, has_macro_debug_info, has_old_dwarf;
  bool writes_dependencies, names_dependency_file, names_dependency_target;

  bool is_static, is_static_pie, is_shared, is_relocatable, is_fixed;
  bool omits_start_files, omits_libraries, omits_libc, has_static_libgcc, uses_threads;

  bool is_verbose, is_dry_run, explains, compares;
  enum { KEEP_NOTHING, KEEP_BESIDE_OUTPUT, KEEP_HERE } kept_files;
  Probe probe;
  const char *probed_name;
} Request;

extern Request request;

void read_request(int argc, char **argv);

void push_all(StringVector *to, const StringVector *from);
