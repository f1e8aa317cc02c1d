// The lists of passes, and what is done around each: dumps, checks, timing and switching off.
#include "cc1/opt/passes.h"

#include "cc1/ir/dump.h"
#include "cc1/ir/verify.h"
#include "cc1/timing.h"
#include "cc1/x86/legalize/legalize.h"
#include "common/base/message.h"

typedef enum {
  ALWAYS,
  IF_FRUITFUL, // Only if a pass has changed something since this one last ran.
  IF_LOOPS,    // Only if the summary found a loop.
} Occasion;

typedef struct {
  const char *name;
  bool (*run)(IrFunction *function);
  int level; // The lowest -O that runs it. Those of level 0 cannot be switched off.
  Occasion occasion;
} Pass;

// clang-format off

// These follow each pass that asks for them.
static const Pass cleaning_passes[] = {
  {"simplify",        simplify,          1, ALWAYS},
  {"dead-code",       remove_dead_code,  1, ALWAYS},
  {"tidy",            tidy_blocks,       1, ALWAYS},
};

// These make a function smaller and plainer, so they come before it is inlined into others. Each of
// promoting, inlining and removing loads uncovers work for the next, hence the repeats.
static const Pass early_passes[] = {
  {"promote",         promote_slots,     1, ALWAYS},
  {"inline",          inline_calls,      0, ALWAYS},
  {"members",         measure_members,   0, ALWAYS},
  {"promote",         promote_slots,     1, IF_FRUITFUL},
  {"loads",           remove_loads,      1, ALWAYS},
  {"inline",          inline_calls,      1, IF_FRUITFUL},
  {"promote",         promote_slots,     1, IF_FRUITFUL},
  {"threading",       thread_jumps,      1, ALWAYS},
  {"stores",          remove_stores,     1, ALWAYS},
  {"summary",         record_summary,    0, ALWAYS},
};

// These suit the function to the machine. They may make it larger, or hide what it means.
static const Pass late_passes[] = {
  {"questions",       answer_questions,  0, ALWAYS},
  {"threading",       thread_jumps,      1, ALWAYS},
  {"rotate",          rotate_loops,      1, IF_LOOPS},
  {"unroll",          unroll_loops,      2, IF_LOOPS},
  {"unroll",          unroll_loops,      2, IF_FRUITFUL},
  {"promote",         promote_slots,     2, IF_FRUITFUL},
  {"hoist",           hoist_invariants,  1, IF_LOOPS},
  {"loads",           remove_loads,      2, ALWAYS},
  {"threading",       thread_jumps,      2, IF_FRUITFUL},
  {"choices",         make_choices,      1, ALWAYS},
  {"choices",         make_choices,      2, IF_FRUITFUL},
  {"idle-loops",      remove_idle_loops, 2, IF_LOOPS},
  {"vectorize",       vectorize_loops,   2, IF_LOOPS},
  {"induction",       reduce_strength,   2, IF_LOOPS},
  {"division",        expand_divisions,  1, ALWAYS},
  {"bytes",           merge_bytes,       2, ALWAYS},
  {"switches",        lower_switches,    0, ALWAYS},
  {"stack-protector", protect_stack,     0, ALWAYS},
  {"legalize",        legalize,          0, ALWAYS},
  {"sink",            sink_instructions, 1, ALWAYS},
  {"exits",           shape_exits,       1, ALWAYS},
};
// clang-format on

static bool is_in_list(const char *name, const Pass *passes, size_t count) {
  while (count && !string_equal(name, passes[count - 1].name))
    count--;
  return count;
}

static bool is_pass_name(const char *name) {
  return is_in_list(name, cleaning_passes, COUNT_OF(cleaning_passes)) ||
         is_in_list(name, early_passes, COUNT_OF(early_passes)) ||
         is_in_list(name, late_passes, COUNT_OF(late_passes));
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

static bool run_pass(IrFunction *function, const Pass *pass) {
  if (pass->level > (is_optimized(function) ? code_options.level : 0) ||
      (pass->level && is_switched_off(function, pass)))
    return false;
  bool has_changed = pass->run(function);
  after_pass(function, pass->name);
  return has_changed;
}

// A branch that folds away can uncover more, so the simplifier then gets another turn.
static void clean(IrFunction *function) {
  enum { MOST_ROUNDS = 3 };
  bool has_more = true;
  for (int round = 0; has_more && round < MOST_ROUNDS; round++) {
    has_more = run_pass(function, &cleaning_passes[0]);
    for (size_t i = 1; i < COUNT_OF(cleaning_passes); i++)
      run_pass(function, &cleaning_passes[i]);
  }
}

// `last_fruitful` is the last pass so far that changed anything.
static bool is_due(const IrFunction *function, const Pass *pass, const Pass *first,
                   const Pass *last_fruitful) {
  if (pass->occasion != IF_FRUITFUL)
    return pass->occasion == ALWAYS || function->summary.has_loop;
  const Pass *earlier = pass - 1;
  while (earlier > first && earlier->run != pass->run)
    earlier--;
  return last_fruitful && last_fruitful >= earlier;
}

static void run_passes(IrFunction *function, const Pass *passes, size_t count) {
  const Pass *last_fruitful = NULL;
  for (const Pass *pass = passes; pass < passes + count; pass++) {
    if (!is_due(function, pass, passes, last_fruitful))
      continue;
    bool has_changed = run_pass(function, pass);
    // The front end's output is cleaned even if the first pass finds nothing to do.
    if (has_changed || pass == early_passes)
      clean(function);
    last_fruitful = has_changed ? pass : last_fruitful;
  }
}

void optimize_function(IrFunction *function) {
  after_pass(function, "lower");
  if (is_optimized(function) || function->calls_always_inline)
    run_passes(function, early_passes, COUNT_OF(early_passes));
}

void prepare_for_selection(IrFunction *function) {
  run_passes(function, late_passes, COUNT_OF(late_passes));
}
