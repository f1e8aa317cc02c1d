// cc1's command line, and the options in it that change the language.
#pragma once

#include "cc1/ir/global.h"
#include "common/base/vector.h"
#include "common/c/dialect.h"
#include "common/x86/features.h"

// What an automatic variable with no initialiser starts as.
typedef enum { START_UNDEFINED, START_ZEROED, START_PATTERNED } StartingValue;

typedef struct {
  Dialect dialect;
  bool char_is_unsigned, bit_fields_are_unsigned, enums_are_short, constants_are_single;
  bool packs_every_struct;
  uint32_t most_alignment; // -fpack-struct=N
  bool has_gnu_keywords, has_gnu89_inline, has_microsoft_extensions, has_lax_vectors;
  bool is_permissive;
  bool wraps, has_strict_aliasing, math_sets_errno, has_limited_complex_range;
  bool uses_common;
  Visibility visibility;
  StartingValue starting_value;
  bool knows_library;
  StringVector ordinary_functions; // -fno-builtin-NAME
  StringVector prefix_maps;        // OLD=NEW, for the paths in debugging information.
} Language;

extern Language language;

// In the order of Visibility, and then a null.
extern const char *const visibility_names[];

typedef struct {
  const char *input, *output;
  bool only_checks; // -fsyntax-only
} Files;

// Also sets `language`, the code options and the warnings.
Files parse_options(int argc, char **argv);

// The instructions that -m and -march= allow.
FeatureSet command_line_features(void);
