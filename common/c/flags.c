// What becomes of each of GCC's -f and -m options.
//
// One that changes what a program means, or how safe it is, is implemented or refused. One that
// only tunes is dropped. One that GCC does not know is an error, since builds probe for options.
#include "common/c/flags.h"

#include "common/base/message.h"
#include "common/base/vector.h"
#include "common/c/diagnostic.h"
#include "common/c/words.h"
#include "common/x86/features.h"

#define DROPPED FLAG_IS_DROPPED
#define FOR_CPP FLAG_IS_FOR_CPP
#define FOR_BOTH FLAG_IS_FOR_BOTH
#define REFUSED FLAG_IS_REFUSED

typedef struct {
  char letter;
  FlagRole role, negated_role; // The second is for the form with "no-".
  const char *names;           // Each is followed by a space. A final `*` stands for any ending.
} FlagGroup;

// The first group that lists a name decides.
static const FlagGroup groups[] = {
    // Linkage and code generation.
    {'f', FOR_BOTH, FOR_BOTH,
     "PIC pic PIE pie common function-sections data-sections plt semantic-interposition "
     "omit-frame-pointer asynchronous-unwind-tables zero-initialized-in-bss verbose-asm ident "
     "inline optimize-sibling-calls jump-tables tree-vectorize delete-null-pointer-checks "
     "stack-protector stack-clash-protection exceptions "},
    {'f', FOR_BOTH, DROPPED,
     "visibility=default visibility=hidden visibility=internal visibility=protected "
     "tls-model=global-dynamic tls-model=local-dynamic tls-model=initial-exec tls-model=local-exec "
     "unwind-tables stack-protector-strong stack-protector-all stack-protector-explicit "
     "cf-protection cf-protection=full cf-protection=branch cf-protection=return "
     "cf-protection=none debug-prefix-map=* file-prefix-map=* trivial-auto-var-init=zero "
     "trivial-auto-var-init=pattern trivial-auto-var-init=uninitialized "},
    {'m', FOR_BOTH, FOR_BOTH, "red-zone direct-extern-access 80387 "},
    {'m', FOR_BOTH, DROPPED,
     "cmodel=small cmodel=kernel cmodel=medium cmodel=large asm=att asm=intel "},

    // The language.
    {'f', FOR_BOTH, FOR_BOTH,
     "wrapv strict-aliasing strict-overflow builtin freestanding hosted signed-char unsigned-char "
     "gnu89-inline short-enums ms-extensions permissive asm rounding-math signaling-nans fast-math "
     "math-errno cx-limited-range lax-vector-conversions pack-struct pack-struct=* "
     "signed-bitfields unsigned-bitfields single-precision-constant "},
    {'f', DROPPED, FOR_BOTH, "builtin-* "},

    // Permission to be less exact, which macros announce but cc1 does not use.
    {'f', FOR_CPP, FOR_CPP,
     "unsafe-math-optimizations finite-math-only reciprocal-math signed-zeros "
     "trapping-math associative-math "},

    // Preprocessing, and the macros that name a processor.
    {'f', FOR_CPP, FOR_CPP,
     "dollars-in-identifiers canonical-system-headers working-directory macro-prefix-map=* "
     "max-include-depth=* "},
    {'m', FOR_CPP, DROPPED, "tune=* "},

    // Messages, and looking inside cc1.
    {'f', FOR_BOTH, DROPPED,
     "dump-ir dump-ir=* time-report verify-ir disable-pass=* pass-limit=* "},

    // What Baton always does, and whose opposite it cannot.
    {'f', DROPPED, REFUSED,
     "extended-identifiers reg-struct-return inline-atomics dwarf2-cfi-asm "
     "input-charset=UTF-8 input-charset=utf-8 input-charset=utf8 exec-charset=UTF-8 "
     "exec-charset=utf-8 exec-charset=utf8 excess-precision=standard excess-precision=fast "
     "zero-call-used-regs=skip diagnostics-format=text "
     "stack-check=no toplevel-reorder "},
    {'m', DROPPED, REFUSED,
     "64 fpmath=sse abi=sysv long-double-80 128bit-long-double hard-float fp-ret-in-387 ieee-fp "
     "tls-dialect=gnu glibc stack-protector-guard=tls indirect-branch=keep function-return=keep "
     "harden-sls=none tls-direct-seg-refs preferred-stack-boundary=4 incoming-stack-boundary=4 "},

    // What Baton does not do.
    {'f', REFUSED, DROPPED,
     "sanitize* openmp openacc gnu-tm profile-arcs profile-generate* profile test-coverage "
     "instrument-functions* trapv short-wchar pcc-struct-return "
     "split-stack stack-check* stack-limit* stack-usage callgraph-info* "
     "non-call-exceptions leading-underscore plan9-extensions cond-mismatch analyzer* "
     "input-charset=* exec-charset=* wide-exec-charset=* zero-call-used-regs=* harden-compares "
     "harden-conditional-branches patchable-function-entry=* fixed-* call-used-* call-saved-* "
     "strict-volatile-bitfields sso-struct=* keep-inline-functions keep-static-functions "
     "directives-only preprocessed "
     "diagnostics-format=* plugin* dump-* debug-cpp "},
    {'m', REFUSED, DROPPED,
     "32 16 x32 abi=* fpmath=* soft-float long-double-64 long-double-128 96bit-long-double "
     "ms-bitfields align-double regparm=* rtd stackrealign preferred-stack-boundary=* "
     "incoming-stack-boundary=* indirect-branch* function-return=* harden-sls=* tls-dialect=* "
     "stack-protector-guard* fentry record-mcount nop-mcount sse2avx musl uclibc bionic "},

    // Tuning.
    {'f', DROPPED, DROPPED,
     "lto lto=* lto-* fat-lto-objects use-linker-plugin whole-program pch-preprocess pch-deps "
     "tree-* ipa-* ira-* sched* sel-sched* selective-scheduling* gcse* loop-* graphite* align-* "
     "inline-* unroll-* split-* reorder-* var-tracking* vect-cost-model* simd-cost-model=* "
     "modulo-sched* move-loop-* isolate-erroneous-paths-* shrink-wrap* if-conversion* peephole* "
     "devirtualize* ssa-* cse-* opt-info* profile-use* profile-correction profile-dir=* "
     "profile-update=* profile-partial-training auto-profile* aggressive-loop-optimizations "
     "allocation-dce allow-store-data-races auto-inc-dec bit-tests branch-count-reg "
     "branch-probabilities caller-saves code-hoisting combine-stack-adjustments compare-elim "
     "conserve-stack cprop-registers crossjumping cx-fortran-rules dce defer-pop dse "
     "early-inlining expensive-optimizations finite-loops float-store force-addr forward-propagate "
     "fp-contract=* fp-int-builtin-inexact function-cse guess-branch-probability "
     "hoist-adjacent-loads indirect-inlining ivopts keep-static-consts "
     "lifetime-dse* limit-function-alignment live-range-shrinkage lra-remat merge-constants "
     "merge-all-constants openmp-simd optimize-strlen partial-inlining peel-loops "
     "predictive-commoning prefetch-loop-arrays printf-return-value random-seed* ree "
     "record-gcc-switches rename-registers rerun-cse-after-loop rerun-loop-opt stack-reuse=* "
     "stdarg-opt store-merging strength-reduce thread-jumps "
     "tracer unit-at-a-time unsafe-loop-optimizations unswitch-loops "
     "variable-expansion-in-unroller version-loops-for-strides vpt web wrapv-pointer "
     "eliminate-unused-debug-* merge-debug-strings debug-types-section gnu-unique "
     "diagnostics-* message-length=* show-column tabstop=* track-macro-expansion* "},
    {'m', DROPPED, DROPPED,
     "accumulate-outgoing-args align-stringops avx256-split-unaligned-* branch-cost=* cld "
     "fancy-math-387 inline-all-stringops inline-stringops-dynamically "
     "large-data-threshold=* memcpy-strategy=* memset-strategy=* move-max=* store-max=* "
     "omit-leaf-frame-pointer prefer-avx128 prefer-vector-width=* push-args recip* skip-rax-setup "
     "stringop-strategy=* stv tune-ctrl=* vzeroupper needed "},
};

// GCC accepts these for C with a warning.
static const FlagGroup for_other_languages = {
    'f', DROPPED, DROPPED,
    "rtti visibility-inlines-hidden threadsafe-statics use-cxa-atexit sized-deallocation "
    "strict-enums check-new aligned-new "};

static bool lists(const FlagGroup *group, char letter, Text wanted) {
  Text name;
  for (const char *cursor = group->names;
       group->letter == letter && next_listed_word(&cursor, &name);) {
    bool is_prefix = name.bytes[name.length - 1] == '*';
    name.length -= is_prefix;
    if (is_prefix ? text_starts_with(wanted, name) : text_equal(wanted, name))
      return true;
  }
  return false;
}

static Text suggest_flag(const char *word, Text wanted) {
  Suggestion suggestion = {.word = wanted};
  Text name;
  for (const FlagGroup *group = groups; group < groups + COUNT_OF(groups); group++)
    for (const char *cursor = group->names;
         group->letter == word[1] && next_listed_word(&cursor, &name);)
      if (name.bytes[name.length - 1] != '*')
        suggestion_consider(&suggestion, name);
  for (Feature feature = 0; word[1] == 'm' && feature < FEATURE_COUNT; feature++)
    suggestion_consider(&suggestion, text_of(feature_table[feature].name));
  if (!suggestion.best.length)
    return suggestion.best;
  return text_of(
      format_string("%.*s%.*s", (int)(wanted.bytes - word), word, TEXT_ARGUMENTS(suggestion.best)));
}

void report_unknown_option(const char *word, Text suggestion) {
  if (suggestion.length)
    report_error("error: unrecognized command-line option '%s'; did you mean '%.*s'?", word,
                 TEXT_ARGUMENTS(suggestion));
  else
    report_error("error: unrecognized command-line option '%s'", word);
}

FlagRole check_flag(const char *word) {
  if (accept_diagnostic_option(word) ||
      (word[1] == 'm' && choose_target(&(TargetChoice){0}, text_of(word + 2))))
    return FOR_BOTH;
  bool is_negated = string_starts_with(word + 2, "no-");
  Text name = text_of(word + (is_negated ? 5 : 2));
  for (const FlagGroup *group = groups; group < groups + COUNT_OF(groups); group++) {
    if (!lists(group, word[1], name))
      continue;
    FlagRole role = is_negated ? group->negated_role : group->role;
    if (role != REFUSED)
      return role;
    report_error("error: '%s' is not supported by Baton", word);
    return DROPPED;
  }
  if (lists(&for_other_languages, word[1], name))
    report("warning: command-line option '%s' is valid for C++/ObjC++ but not for C", word);
  else if (string_starts_with(word, "-march="))
    report_error("error: bad value '%s' for '-march=' switch", word + strlen("-march="));
  else
    report_unknown_option(word, suggest_flag(word, name));
  return DROPPED;
}

void check_warning_option(const char *word) {
  if (accept_diagnostic_option(word) || accept_warning_option(word))
    return;
  const char *name = word + (string_starts_with(word, "-Werror=") ? strlen("-Werror=") : 2);
  Text near = suggest_warning(text_of(name));
  if (near.length)
    near = text_of(format_string("%.*s%.*s", (int)(name - word), word, TEXT_ARGUMENTS(near)));
  report_unknown_option(word, near);
}

char **split_at_commas(const char *list) {
  Vector(char *) words = {0};
  for (char *rest = text_to_string(text_of(list)); rest;)
    vector_push(&words, strsep(&rest, ","));
  vector_push(&words, NULL);
  return words.items;
}
