// cpp's command line.
#pragma once

#include "common/base/vector.h"
#include "common/c/dialect.h"
#include "common/x86/features.h"

// The lists of folders, in the order in which they are searched.
typedef enum { CHAIN_QUOTE, CHAIN_ANGLE, CHAIN_SYSTEM, CHAIN_AFTER, CHAIN_COUNT } Chain;

typedef enum { DEPEND_ON_NOTHING, DEPEND_ON_USER_HEADERS, DEPEND_ON_ALL_HEADERS } DependencyScope;

// What -f and -m options set. Most matter here only for the macros that announce them.
typedef enum {
  SETTING_PIC, // 1 for -fpic and -fpie, 2 for -fPIC and -fPIE.
  SETTING_PIE,
  SETTING_FREESTANDING,
  SETTING_UNSIGNED_CHAR,
  SETTING_GNU89_INLINE,
  SETTING_NO_INLINE,
  SETTING_EXCEPTIONS,
  SETTING_UNWIND_TABLES,
  SETTING_ASYNCHRONOUS_UNWIND_TABLES,
  SETTING_STACK_PROTECTOR,
  SETTING_CONTROL_FLOW,
  SETTING_NO_X87,
  SETTING_NO_MATH_ERRNO,
  SETTING_FINITE_MATH,
  SETTING_LIMITED_COMPLEX,
  SETTING_UNSAFE_MATH,
  SETTING_RECIPROCAL_MATH,
  SETTING_NO_SIGNED_ZEROS,
  SETTING_NO_TRAPPING_MATH,
  SETTING_ASSOCIATIVE_MATH,
  SETTING_ROUNDING_MATH,
  SETTING_SIGNALING_NANS,
  SETTING_NO_DOLLARS,
  SETTING_NO_BUILTINS,
  SETTING_NO_CANONICAL_HEADERS,
  SETTING_WORKING_DIRECTORY, // 1 for yes, 2 for no; otherwise -g decides.
  SETTING_COUNT
} Setting;

typedef struct {
  const char *text; // NAME, NAME=BODY or NAME(PARAMETERS)=BODY
  bool undefines;
} MacroOption;

typedef struct {
  const char *input, *output;

  Dialect dialect;
  bool is_final_c23; // -std=c23, which GCC 12 lacks, rather than its draft -std=c2x.
  bool is_assembly;
  bool names_language; // With -x, so that the suffix does not count.
  bool has_trigraphs;
  bool pedantic;

  Vector(MacroOption) macros;
  StringVector included_files, macro_files; // -include and -imacros
  bool omits_predefined;

  StringVector folders[CHAIN_COUNT];
  const char *sysroot;
  const char *folder_prefix; // -iprefix
  bool omits_standard_folders;
  unsigned deepest_include;
  StringVector prefix_maps; // OLD=NEW

  bool omits_markers;
  bool keeps_comments, keeps_macro_comments;
  char macro_dump; // 'M', 'D', 'N' or 0.
  bool prints_includes, lists_headers, is_verbose;

  struct {
    DependencyScope scope;
    const char *file;
    StringVector targets; // Already quoted for make, where that was asked.
    bool replace_output, add_phony_rules, allow_missing, append;
  } dependencies;

  char optimization; // What follows -O: '0', '1', 's' and so on.
  unsigned debug_level;
  bool uses_threads;
  const char *code_model;
  const Processor *tuning;
  TargetChoice target;
  uint8_t settings[SETTING_COUNT];
} Options;

extern Options options;

void parse_options(int argc, char **argv);
