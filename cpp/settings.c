// What each -f and -m option does to cpp's settings.
#include "cpp/settings.h"

#include "common/c/flags.h"
#include "cpp/options.h"

enum { UNSAFE_MATH_FIRST = SETTING_UNSAFE_MATH, UNSAFE_MATH_LAST = SETTING_ASSOCIATIVE_MATH };

// Each flag gives `value` to the settings from `first` to `last`. With "no-" after its -f or -m,
// it gives them `negated` instead.
static const struct {
  const char *name;
  uint8_t value, negated, first, last;
} setting_flags[] = {
#define ONE(setting) setting, setting
    {"pie", 1, 0, SETTING_PIC, SETTING_PIE},
    {"PIE", 2, 0, SETTING_PIC, SETTING_PIE},
    {"pic", 0, 0, ONE(SETTING_PIE)},
    {"pic", 1, 0, ONE(SETTING_PIC)},
    {"PIC", 0, 0, ONE(SETTING_PIE)},
    {"PIC", 2, 0, ONE(SETTING_PIC)},
    {"freestanding", 1, 0, ONE(SETTING_FREESTANDING)},
    {"hosted", 0, 1, ONE(SETTING_FREESTANDING)},
    {"unsigned-char", 1, 0, ONE(SETTING_UNSIGNED_CHAR)},
    {"signed-char", 0, 1, ONE(SETTING_UNSIGNED_CHAR)},
    {"gnu89-inline", 1, 0, ONE(SETTING_GNU89_INLINE)},
    {"inline", 0, 1, ONE(SETTING_NO_INLINE)},
    {"exceptions", 1, 0, ONE(SETTING_EXCEPTIONS)},
    {"unwind-tables", 1, 0, ONE(SETTING_UNWIND_TABLES)},
    {"asynchronous-unwind-tables", 1, 0, ONE(SETTING_ASYNCHRONOUS_UNWIND_TABLES)},
    {"stack-protector", 1, 0, ONE(SETTING_STACK_PROTECTOR)},
    {"stack-protector-all", 2, 0, ONE(SETTING_STACK_PROTECTOR)},
    {"stack-protector-strong", 3, 0, ONE(SETTING_STACK_PROTECTOR)},
    {"stack-protector-explicit", 4, 0, ONE(SETTING_STACK_PROTECTOR)},
    {"cf-protection=none", 0, 0, ONE(SETTING_CONTROL_FLOW)},
    {"cf-protection=branch", 1, 0, ONE(SETTING_CONTROL_FLOW)},
    {"cf-protection=return", 2, 0, ONE(SETTING_CONTROL_FLOW)},
    {"cf-protection=full", 3, 0, ONE(SETTING_CONTROL_FLOW)},
    {"cf-protection", 3, 0, ONE(SETTING_CONTROL_FLOW)},
    {"general-regs-only", 1, 0, ONE(SETTING_NO_X87)},
    {"80387", 0, 1, ONE(SETTING_NO_X87)},
    {"fast-math", 1, 0, SETTING_NO_MATH_ERRNO, UNSAFE_MATH_LAST},
    {"unsafe-math-optimizations", 1, 0, UNSAFE_MATH_FIRST, UNSAFE_MATH_LAST},
    {"math-errno", 0, 1, ONE(SETTING_NO_MATH_ERRNO)},
    {"finite-math-only", 1, 0, ONE(SETTING_FINITE_MATH)},
    {"cx-limited-range", 1, 0, ONE(SETTING_LIMITED_COMPLEX)},
    {"reciprocal-math", 1, 0, ONE(SETTING_RECIPROCAL_MATH)},
    {"signed-zeros", 0, 1, ONE(SETTING_NO_SIGNED_ZEROS)},
    {"trapping-math", 0, 1, ONE(SETTING_NO_TRAPPING_MATH)},
    {"associative-math", 1, 0, ONE(SETTING_ASSOCIATIVE_MATH)},
    {"rounding-math", 1, 0, ONE(SETTING_ROUNDING_MATH)},
    {"signaling-nans", 1, 0, ONE(SETTING_SIGNALING_NANS)},
    {"dollars-in-identifiers", 0, 1, ONE(SETTING_NO_DOLLARS)},
    {"builtin", 0, 1, ONE(SETTING_NO_BUILTINS)},
    {"canonical-system-headers", 0, 1, ONE(SETTING_NO_CANONICAL_HEADERS)},
    {"working-directory", 1, 2, ONE(SETTING_WORKING_DIRECTORY)},
#undef ONE
};

static bool was_given[SETTING_COUNT];

void apply_code_flag(const char *word) {
  if (check_flag(word) == FLAG_IS_DROPPED)
    return;
  if (word[1] == 'm')
    choose_target(&options.target, text_of(word + 2));
  bool negated = string_starts_with(word + 2, "no-");
  const char *name = word + (negated ? 5 : 2);
  for (size_t i = 0; i < COUNT_OF(setting_flags); i++) {
    if (!string_equal(name, setting_flags[i].name))
      continue;
    for (Setting setting = setting_flags[i].first; setting <= setting_flags[i].last; setting++) {
      options.settings[setting] = negated ? setting_flags[i].negated : setting_flags[i].value;
      was_given[setting] = true;
    }
  }
}

void use_fast_math_by_default(void) {
  for (unsigned setting = SETTING_NO_MATH_ERRNO; setting <= UNSAFE_MATH_LAST; setting++)
    if (!was_given[setting])
      options.settings[setting] = true;
}
