// The options that shape the code: -O, -g, and most of -f and -m.
#pragma once

#include "cc1/ir/global.h"
#include "common/base/vector.h"
#include "common/x86/features.h"

typedef enum { PIC_NONE, PIC_EXECUTABLE, PIC_LIBRARY } PicMode;
typedef enum { MODEL_SMALL, MODEL_KERNEL, MODEL_LARGE } CodeModel;
typedef enum { GUARD_NONE, GUARD_EXPLICIT, GUARD_BUFFERS, GUARD_STRONG, GUARD_ALL } StackGuard;
enum {
  PROTECT_BRANCHES = 1,
  PROTECT_RETURNS = 2,
  PROTECT_BOTH = PROTECT_BRANCHES | PROTECT_RETURNS
};

// Switches and enums are all ints, so that one table can set them.
typedef struct {
  int level; // 0 to 3; -Os is 2 and -Og is 1.
  int for_size;
  int debug_level; // 0 to 2.
  int dwarf_version;
  int pic;         // PicMode
  int code_model;  // CodeModel
  int tls_model;   // TlsModel
  int stack_guard; // StackGuard
  int control_flow_protection;
  int stack_clash_protection;
  int keeps_frame_pointer;
  int has_red_zone;
  int has_unwind_tables;
  int has_exceptions;
  int uses_plt;
  int reaches_externals_directly;
  int has_x87;
  int allows_interposition;
  int function_sections, data_sections;
  int zeros_in_bss;
  int intel_syntax;
  int verbose_assembly;
  int writes_ident;
  int inlines;
  int makes_tail_calls;
  int makes_jump_tables;
  int vectorizes;
  int keeps_null_checks;
  int rounding_math;
  int signaling_nans;
  int verifies;
  int reports_time;
  int pass_limit; // Negative for none.

  const char *dumped_pass; // Empty for all of them.
  StringVector disabled_passes;
  TargetChoice target;
} CodeOptions;

extern CodeOptions code_options;

static inline bool describes_frames(void) {
  return code_options.has_unwind_tables || code_options.debug_level;
}

static inline bool annotates_code(void) {
  return code_options.debug_level || code_options.verbose_assembly;
}

// Whether the lowering fills in each IrFunction's `scopes` and `variables`.
static inline bool records_variables(void) {
  return code_options.debug_level >= 2 || code_options.verbose_assembly;
}

// Returns false for a word that is not one of these options.
bool accept_code_option(const char *word);
