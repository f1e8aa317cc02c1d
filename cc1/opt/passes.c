// The lists of passes, and what is done around each: dumps, checks, timing and switching off.
#include "cc1/opt/passes.h"

#include "cc1/ir/dump.h"
#include "cc1/ir/verify.h"
#include "cc1/timing.h"
#include "cc1/x86/legalize/legalize.h"
#include "common/base/message.h"

typedef struct {
  const char *name;
  void (*run)(IrFunction *function);
  int level; // The lowest -O that runs it. Those of level 0 cannot be switched off.
} Pass;

// clang-format off
static const Pass early_passes[] = {
  {"inline",          inline_calls,             0},
};

static const Pass late_passes[] = {
  {"switches",        lower_switches,           0},
  {"stack-protector", protect_stack,            0},
  {"legalize",        legalize,                 0},
};
// clang-format on

static bool is_pass_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(early_passes) + COUNT_OF(late_passes); i++)
    if (string_equal(name, (i < COUNT_OF(early_passes) ? &early_passes[i]
                                                       : &late_passes[i - COUNT_OF(early_passes)])
                               ->name))
      return true;
  return false;
}

void check_pass_names(void) {
  const char *dumped = code_options.dumped_pass;
  if (dumped && *dumped && !string_equal(dumped, "lower") && !is_pass_name(dumped))
    fatal("error: -fdump-ir: no pass is named '%s'", dumped);
  vector_each (name, &code_options.disabled_passes)
    if (!is_pass_name(*name))
      fatal("error: -fdisable-pass: no pass is named '%s'", *name);
}

static void after_pass(IrFunction *function, const char *name) {
  const char *dumped = code_options.dumped_pass;
  if (dumped && (!*dumped || string_equal(dumped, name)))
    dump_function(function, name);
  if (code_options.verifies)
    verify_function(function, name);
  arena_reset(&scratch_arena);
  end_phase(name);
}

// -fpass-limit=N runs only the first N optional passes, and names the last: halving N finds the one
// pass on one function that breaks a program.
static bool is_switched_off(const IrFunction *function, const Pass *pass) {
  static int passes_run;
  vector_each (name, &code_options.disabled_passes)
    if (string_equal(*name, pass->name))
      return true;
  if (code_options.pass_limit < 0)
    return false;
  if (++passes_run == code_options.pass_limit)
    report("pass %d is '%s' on '%.*s'", passes_run, pass->name,
           TEXT_ARGUMENTS(function->global->name));
  return passes_run > code_options.pass_limit;
}

static void run_passes(IrFunction *function, const Pass *passes, size_t count) {
  int level = is_optimized(function) ? code_options.level : 0;
  for (const Pass *pass = passes; pass < passes + count; pass++) {
    if (pass->level > level || (pass->level && is_switched_off(function, pass)))
      continue;
    pass->run(function);
    after_pass(function, pass->name);
  }
}

void optimize_function(IrFunction *function) {
  after_pass(function, "lower");
  run_passes(function, early_passes, COUNT_OF(early_passes));
}

void prepare_for_selection(IrFunction *function) {
  run_passes(function, late_passes, COUNT_OF(late_passes));
}
