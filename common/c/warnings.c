// The table of warnings, their groups, and the options and pragmas that set them.
#include "common/c/warnings.h"

#include "common/base/arena.h"
#include "common/c/words.h"

#include <stdlib.h>

enum {
  BY_NAME = 0,
  BY_DEFAULT = 1 << 0,
  BY_C99 = 1 << 1,
  BY_ALL = 1 << 2,
  BY_EXTRA = 1 << 3,
  BY_PEDANTIC = 1 << 4,
  BY_UNUSED = 1 << 5,
  BY_UNUSED_AND_EXTRA = 1 << 6,
  BY_IMPLICIT = 1 << 7,
  BY_FORMAT = 1 << 8,
  BY_FORMAT_2 = 1 << 9,
  BY_CONVERSION = 1 << 10,
  BY_PARENTHESES = 1 << 11,
  BY_UNINITIALIZED = 1 << 12,
  BY_UNUSED_VARIABLE = 1 << 13,
  WITH_LEVEL = 1 << 15, // No group: the name may end in =NUMBER.
};

static const struct {
  char name[38];
  uint16_t groups;
} warnings[WARNING_COUNT] = {
#define WARNING(id, name, groups) {name, groups},
#include "common/c/warnings.def"
#undef WARNING
};

// A group's option wins over those of the wider groups that it is `within`.
static const struct {
  char name[16];
  uint16_t group, within;
} groups[] = {
    {"all", BY_ALL, 0},
    {"extra", BY_EXTRA, 0},
    {"pedantic", BY_PEDANTIC, 0},
    {"conversion", BY_CONVERSION, 0},
    {"unused", BY_UNUSED, BY_ALL},
    {"implicit", BY_IMPLICIT, BY_ALL | BY_C99},
    {"format", BY_FORMAT, BY_ALL},
    {"parentheses", BY_PARENTHESES, BY_ALL},
    {"uninitialized", BY_UNINITIALIZED, BY_ALL | BY_EXTRA},
    {"unused-variable", BY_UNUSED_VARIABLE, BY_UNUSED},
};

static const char gcc_names[] =
#include "common/c/gcc_warning_names.def"
    ;

typedef enum { UNSAID, SAID_NO, SAID_YES } Choice;

struct WarningSettings {
  const WarningSettings *pushed;
  uint16_t groups_on, groups_off;
  uint8_t enabled[WARNING_COUNT], is_error[WARNING_COUNT]; // Choices.
};

static WarningSettings command_line = {.groups_on = BY_DEFAULT};
const WarningSettings *warning_settings = &command_line;

static uint8_t levels[WARNING_COUNT];
static bool silenced, everything_is_an_error, pedantry_is_an_error;

static bool gcc_knows(Text name) {
  for (const char *at = gcc_names;
       (at = memmem(at, gcc_names + sizeof gcc_names - at, name.bytes, name.length)); at++)
    if ((at == gcc_names || at[-1] == ' ') && at[name.length] == ' ')
      return true;
  return false;
}

static Warning find_warning(Text name) {
  if (text_equal(name, TEXT("comments")))
    return WARN_COMMENT;
  for (Warning warning = WARN_ALWAYS + 1; warning < WARNING_COUNT; warning++)
    if (name.length < sizeof warnings->name && !warnings[warning].name[name.length] &&
        text_equal(name, text_of(warnings[warning].name)))
      return warning;
  return WARN_ALWAYS;
}

static unsigned find_group(Text name) {
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (text_equal(name, text_of(groups[i].name)))
      return groups[i].group;
  return 0;
}

// Applies to a warning or group, which may have "=VALUE" after it. Returns whether it is known.
static bool set_warning(WarningSettings *settings, Text word, Choice enabled, Choice is_error) {
  const char *equals = memchr(word.bytes, '=', word.length);
  Text name = equals ? text_between(word.bytes, equals) : word;
  unsigned level = equals ? strtoul(equals + 1, NULL, 10) : 0;
  if (equals && text_equal(text_after(word, name.length), TEXT("=0")))
    enabled = SAID_NO;

  Warning warning = find_warning(name);
  unsigned group = find_group(name);
  if (group == BY_FORMAT && level >= 2)
    group |= BY_FORMAT_2;
  else if (group == BY_FORMAT && !is_error) // A later, lower level takes the place of -Wformat=2.
    settings->groups_on &= ~BY_FORMAT_2;
  if (enabled) {
    settings->groups_on = (settings->groups_on & ~group) | (enabled == SAID_YES ? group : 0);
    settings->groups_off = (settings->groups_off & ~group) | (enabled == SAID_NO ? group : 0);
  }
  // -Wshadow=local and the like ask for less than the plain name, which is all that we check.
  if (warning && enabled && (!equals || level || enabled == SAID_NO)) {
    settings->enabled[warning] = enabled;
    levels[warning] = level;
  }
  for (Warning other = WARN_ALWAYS + 1; is_error && other < WARNING_COUNT; other++)
    if (other == warning || (warnings[other].groups & group))
      settings->is_error[other] = is_error;
  if (equals)
    return gcc_knows(text_between(word.bytes, equals + 1));
  return warning || group || (name.length && gcc_knows(name));
}

static bool strip_prefix(Text *text, Text prefix) {
  bool found = text_starts_with(*text, prefix);
  if (found)
    *text = text_after(*text, prefix.length);
  return found;
}

bool accept_warning_option(const char *word) {
  Text name = text_of(word);
  if (string_equal(word, "-w"))
    return silenced = true;
  if (string_equal(word, "-pedantic") || string_equal(word, "-pedantic-errors")) {
    pedantry_is_an_error |= string_equal(word, "-pedantic-errors");
    return accept_warning_option("-Wpedantic");
  }
  if (string_equal(word, "-W"))
    return accept_warning_option("-Wextra");
  if (string_equal(word, "-Werror-implicit-function-declaration"))
    return accept_warning_option("-Werror=implicit-function-declaration");
  if (!strip_prefix(&name, TEXT("-W")))
    return false;

  bool negated = strip_prefix(&name, TEXT("no-"));
  if (text_equal(name, TEXT("error"))) {
    everything_is_an_error = !negated;
    return true;
  }
  if (strip_prefix(&name, TEXT("error=")))
    return set_warning(&command_line, name, negated ? UNSAID : SAID_YES,
                       negated ? SAID_NO : SAID_YES) ||
           gcc_knows(text_of(format_string("%s=", name.bytes)));
  return set_warning(&command_line, name, negated ? SAID_NO : SAID_YES, UNSAID) || negated;
}

void set_warning_dialect(Dialect dialect) {
  if (dialect.standard >= STANDARD_C99)
    command_line.groups_on |= BY_C99;
  if (dialect.standard >= STANDARD_C99 || !is_warning_enabled(WARN_PEDANTIC))
    return;
  enable_warning_by_default(WARN_LONG_LONG);
  enable_warning_by_default(WARN_VLA);
  enable_warning_by_default(WARN_DECLARATION_AFTER_STATEMENT);
}

void enable_warning_by_default(Warning warning) {
  if (!command_line.enabled[warning])
    command_line.enabled[warning] = SAID_YES;
}

void make_error_by_default(Warning warning) {
  if (!command_line.is_error[warning])
    command_line.is_error[warning] = SAID_YES;
}

bool apply_warning_pragma(Text action, Text option) {
  if (text_equal(action, TEXT("pop"))) {
    warning_settings = warning_settings->pushed ? warning_settings->pushed : &command_line;
    return true;
  }
  bool pushes = text_equal(action, TEXT("push")), ignores = text_equal(action, TEXT("ignored"));
  bool makes_error = text_equal(action, TEXT("error"));
  if (!pushes && !ignores && !makes_error && !text_equal(action, TEXT("warning")))
    return false;
  WarningSettings *settings = arena_copy(&permanent_arena, warning_settings, sizeof *settings);
  if (pushes)
    settings->pushed = warning_settings;
  else if (strip_prefix(&option, TEXT("-W")))
    set_warning(settings, option, ignores ? SAID_NO : SAID_YES, makes_error ? SAID_YES : SAID_NO);
  warning_settings = settings;
  return true;
}

static bool is_enabled(const WarningSettings *settings, Warning warning) {
  if (settings->enabled[warning])
    return settings->enabled[warning] == SAID_YES;
  unsigned wanted = warnings[warning].groups, on = settings->groups_on;
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if (settings->groups_off & groups[i].group)
      wanted &= ~(wanted & groups[i].group ? groups[i].within : 0U);
    else if (on & groups[i].within)
      on |= groups[i].group;
  }
  if ((on & BY_UNUSED) && (on & BY_EXTRA))
    on |= BY_UNUSED_AND_EXTRA;
  return wanted & on;
}

Severity warning_severity(const WarningSettings *settings, Warning warning, bool is_pedantic) {
  if (!is_enabled(settings, warning))
    return SEVERITY_IGNORED;
  Choice is_error = settings->is_error[warning];
  if (is_pedantic && pedantry_is_an_error && is_error != SAID_NO)
    return SEVERITY_ERROR;
  if (silenced)
    return SEVERITY_IGNORED;
  return is_error == SAID_YES || (!is_error && everything_is_an_error) ? SEVERITY_PROMOTED
                                                                       : SEVERITY_WARNING;
}

bool is_warning_enabled(Warning warning) {
  return is_enabled(warning_settings, warning);
}

unsigned warning_level(Warning warning) {
  return levels[warning];
}

const char *warning_tag(Warning warning) {
  const char *name = warnings[warning].name;
  return warnings[warning].groups & WITH_LEVEL ? format_string("%s=", name) : name;
}

bool is_default_warning(Warning warning) {
  return warnings[warning].groups & (BY_DEFAULT | BY_C99);
}

bool all_warnings_are_errors(void) {
  return everything_is_an_error;
}

Text suggest_warning(Text name) {
  Suggestion suggestion = {.word = name};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    suggestion_consider(&suggestion, text_of(groups[i].name));
  Text known;
  for (const char *cursor = gcc_names; next_listed_word(&cursor, &known);)
    suggestion_consider(&suggestion, known);
  return suggestion.best;
}

void put_warning_list(Buffer *buffer) {
  put_string(buffer, "Warnings that Baton checks, and what turns each on besides its name:\n");
  for (Warning warning = WARN_ALWAYS + 1; warning < WARNING_COUNT; warning++) {
    unsigned wanted = warnings[warning].groups & ~WITH_LEVEL;
    put_format(buffer, "  -W%-*s", wanted ? 36 : 0, warnings[warning].name);
    put_string(buffer, wanted & BY_DEFAULT ? " default" : wanted & BY_C99 ? " C99 and later" : "");
    put_string(buffer, wanted & BY_UNUSED_AND_EXTRA ? " -Wunused with -Wextra" : "");
    put_string(buffer, wanted & BY_FORMAT_2 ? " -Wformat=2" : "");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
      if (wanted & groups[i].group)
        put_format(buffer, " -W%s",
                   string_equal(groups[i].name, warnings[warning].name) ? "all" : groups[i].name);
    put_char(buffer, '\n');
  }
  put_string(buffer, "\nWarnings of GCC's that are accepted but not checked:\n");
  Text name;
  for (const char *cursor = gcc_names; next_listed_word(&cursor, &name);) {
    Text stem = {name.bytes, name.length - text_ends_with(name, TEXT("="))};
    if (!find_warning(stem) && !find_group(stem))
      put_format(buffer, "  -W%.*s\n", TEXT_ARGUMENTS(name));
  }
}
