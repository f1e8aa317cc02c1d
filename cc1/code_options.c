// Reads the options that shape the code.
#include "cc1/code_options.h"

#include <ctype.h>
#include <stdlib.h>

CodeOptions code_options = {
    .dwarf_version = 5,
    .pic = PIC_EXECUTABLE,
    .has_red_zone = true,
    .has_unwind_tables = true,
    .uses_plt = true,
    .has_x87 = true,
    .reaches_externals_directly = true,
    .allows_interposition = true,
    .zeros_in_bss = true,
    .writes_ident = true,
    .inlines = true,
    .makes_tail_calls = true,
    .makes_jump_tables = true,
    .vectorizes = true,
    .pass_limit = -1,
};

typedef struct {
  const char *word;
  int *field;
  int value;
  bool has_opposite; // With "no-" after its -f or -m, it sets the field to !value.
} Setting;

#define FIELD(name) &code_options.name

// clang-format off
static const Setting settings[] = {
  {"-g",                           FIELD(debug_level),             2,                  false},
  {"-g0",                          FIELD(debug_level),             0,                  false},
  {"-g1",                          FIELD(debug_level),             1,                  false},
  {"-g2",                          FIELD(debug_level),             2,                  false},
  {"-g3",                          FIELD(debug_level),             2,                  false},
  {"-ggdb",                        FIELD(debug_level),             2,                  false},
  {"-ggdb0",                       FIELD(debug_level),             0,                  false},
  {"-ggdb1",                       FIELD(debug_level),             1,                  false},
  {"-ggdb2",                       FIELD(debug_level),             2,                  false},
  {"-ggdb3",                       FIELD(debug_level),             2,                  false},
  {"-gdwarf",                      FIELD(debug_level),             2,                  false},
  {"-gdwarf-4",                    FIELD(debug_level),             2,                  false},
  {"-gdwarf-4",                    FIELD(dwarf_version),           4,                  false},
  {"-gdwarf-5",                    FIELD(debug_level),             2,                  false},
  {"-gdwarf-5",                    FIELD(dwarf_version),           5,                  false},
  {"-fpie",                        FIELD(pic),                     PIC_EXECUTABLE,     true},
  {"-fPIE",                        FIELD(pic),                     PIC_EXECUTABLE,     true},
  {"-fpic",                        FIELD(pic),                     PIC_LIBRARY,        true},
  {"-fPIC",                        FIELD(pic),                     PIC_LIBRARY,        true},
  {"-mcmodel=small",               FIELD(code_model),              MODEL_SMALL,        false},
  {"-mcmodel=kernel",              FIELD(code_model),              MODEL_KERNEL,       false},
  {"-mcmodel=medium",              FIELD(code_model),              MODEL_LARGE,        false},
  {"-mcmodel=large",               FIELD(code_model),              MODEL_LARGE,        false},
  {"-ftls-model=global-dynamic",   FIELD(tls_model),               TLS_GLOBAL_DYNAMIC, false},
  {"-ftls-model=local-dynamic",    FIELD(tls_model),               TLS_LOCAL_DYNAMIC,  false},
  {"-ftls-model=initial-exec",     FIELD(tls_model),               TLS_INITIAL_EXEC,   false},
  {"-ftls-model=local-exec",       FIELD(tls_model),               TLS_LOCAL_EXEC,     false},
  {"-fstack-protector",            FIELD(stack_guard),             GUARD_BUFFERS,      true},
  {"-fstack-protector-explicit",   FIELD(stack_guard),             GUARD_EXPLICIT,     false},
  {"-fstack-protector-strong",     FIELD(stack_guard),             GUARD_STRONG,       false},
  {"-fstack-protector-all",        FIELD(stack_guard),             GUARD_ALL,          false},
  {"-fstack-clash-protection",     FIELD(stack_clash_protection),  true,               true},
  {"-fcf-protection",              FIELD(control_flow_protection), PROTECT_BOTH,       false},
  {"-fcf-protection=full",         FIELD(control_flow_protection), PROTECT_BOTH,       false},
  {"-fcf-protection=branch",       FIELD(control_flow_protection), PROTECT_BRANCHES,   false},
  {"-fcf-protection=return",       FIELD(control_flow_protection), PROTECT_RETURNS,    false},
  {"-fcf-protection=none",         FIELD(control_flow_protection), 0,                  false},
  {"-fomit-frame-pointer",         FIELD(keeps_frame_pointer),     false,              true},
  {"-mred-zone",                   FIELD(has_red_zone),            true,               true},
  {"-fasynchronous-unwind-tables", FIELD(has_unwind_tables),       true,               true},
  {"-funwind-tables",              FIELD(has_unwind_tables),       true,               false},
  {"-fexceptions",                 FIELD(has_exceptions),          true,               true},
  {"-fplt",                        FIELD(uses_plt),                true,               true},
  {"-mdirect-extern-access",       FIELD(reaches_externals_directly), true,            true},
  {"-m80387",                      FIELD(has_x87),                 true,               true},
  {"-mgeneral-regs-only",          FIELD(has_x87),                 false,              false},
  {"-fsemantic-interposition",     FIELD(allows_interposition),    true,               true},
  {"-ffunction-sections",          FIELD(function_sections),       true,               true},
  {"-fdata-sections",              FIELD(data_sections),           true,               true},
  {"-fzero-initialized-in-bss",    FIELD(zeros_in_bss),            true,               true},
  {"-masm=att",                    FIELD(intel_syntax),            false,              false},
  {"-masm=intel",                  FIELD(intel_syntax),            true,               false},
  {"-fverbose-asm",                FIELD(verbose_assembly),        true,               true},
  {"-fident",                      FIELD(writes_ident),            true,               true},
  {"-finline",                     FIELD(inlines),                 true,               true},
  {"-foptimize-sibling-calls",     FIELD(makes_tail_calls),        true,               true},
  {"-fjump-tables",                FIELD(makes_jump_tables),       true,               true},
  {"-ftree-vectorize",             FIELD(vectorizes),              true,               true},
  {"-fdelete-null-pointer-checks", FIELD(keeps_null_checks),       false,              true},
  {"-frounding-math",              FIELD(rounding_math),           true,               true},
  {"-fsignaling-nans",             FIELD(signaling_nans),          true,               true},
  {"-fverify-ir",                  FIELD(verifies),                true,               true},
  {"-ftime-report",                FIELD(reports_time),            true,               true},
};

static const struct {
  const char *word;
  int level;
  bool for_size;
} named_levels[] = {
  {"-O", 1, false}, {"-Og", 1, false}, {"-Os", 2, true}, {"-Oz", 2, true}, {"-Ofast", 3, false},
};
// clang-format on

static bool accept_setting(const char *word) {
  bool is_opposite = word[0] && word[1] && string_starts_with(word + 2, "no-"), found = false;
  for (const Setting *row = settings; row < settings + COUNT_OF(settings); row++) {
    if (string_equal(word, row->word))
      *row->field = row->value;
    else if (is_opposite && row->has_opposite && word[1] == row->word[1] &&
             string_equal(word + 5, row->word + 2))
      *row->field = !row->value;
    else
      continue;
    found = true;
  }
  return found;
}

static bool accept_level(const char *word) {
  for (size_t i = 0; i < COUNT_OF(named_levels); i++) {
    if (string_equal(word, named_levels[i].word)) {
      code_options.level = named_levels[i].level;
      code_options.for_size = named_levels[i].for_size;
      return true;
    }
  }
  char *end;
  unsigned long level = strtoul(word + 2, &end, 10);
  code_options.level = MIN(level, 3);
  code_options.for_size = false;
  return isdigit((unsigned char)word[2]) && !*end;
}

static const char *value_after(const char *word, const char *prefix) {
  return string_starts_with(word, prefix) ? word + strlen(prefix) : NULL;
}

bool accept_code_option(const char *word) {
  const char *value;
  bool is_setting = accept_setting(word);
  if ((value = value_after(word, "-m")))
    return choose_target(&code_options.target, text_of(value)) || is_setting;
  if (is_setting)
    return true;
  if (string_starts_with(word, "-O"))
    return accept_level(word);
  if (string_equal(word, "-fdump-ir"))
    code_options.dumped_pass = "";
  else if ((value = value_after(word, "-fdump-ir=")))
    code_options.dumped_pass = value;
  else if ((value = value_after(word, "-fdisable-pass=")))
    vector_push(&code_options.disabled_passes, value);
  else if ((value = value_after(word, "-fpass-limit=")))
    code_options.pass_limit = (int)strtol(value, NULL, 10);
  else
    return false;
  return true;
}
