// Which warnings are on, and which are errors: the -W options and `#pragma GCC diagnostic`.
#pragma once

#include "common/base/buffer.h"
#include "common/c/dialect.h"

typedef enum {
#define WARNING(id, name, groups) WARN_##id,
#include "common/c/warnings.def"
#undef WARNING
  WARNING_COUNT
} Warning;

typedef enum {
  SEVERITY_IGNORED,
  SEVERITY_NOTE,
  SEVERITY_WARNING,
  SEVERITY_PROMOTED, // A warning that -Werror made an error.
  SEVERITY_ERROR,
  SEVERITY_UNSUPPORTED,
  SEVERITY_FATAL,
} Severity;

// A pragma makes new settings and leaves the old ones as they were, so that a tool may keep those
// that held at some place in the source.
typedef struct WarningSettings WarningSettings;
extern const WarningSettings *warning_settings;

// Handles -w, -W..., -pedantic and -pedantic-errors. Returns false for any other word, and for a
// name that GCC does not know (unless it follows -Wno-, where GCC lets it pass too).
bool accept_warning_option(const char *word);

// Turns on the warnings that depend on the standard. Call it once, after the options.
void set_warning_dialect(Dialect dialect);

// Each yields to what the command line says of that very warning.
void enable_warning_by_default(Warning warning);
void make_error_by_default(Warning warning);

// `#pragma GCC diagnostic ACTION "OPTION"`. Returns false if the action is unknown.
bool apply_warning_pragma(Text action, Text option);

// A pedantic warning is one that the standard requires, which -pedantic-errors makes an error.
Severity warning_severity(const WarningSettings *settings, Warning warning, bool is_pedantic);

bool is_warning_enabled(Warning warning); // Under the current settings, and despite -w.

// The number in -Wformat=2 or -Wimplicit-fallthrough=3; 0 if none was given.
unsigned warning_level(Warning warning);

// What follows -W in a message: the name, and `=` if it takes a level.
const char *warning_tag(Warning warning);

bool is_default_warning(Warning warning);

// True under plain -Werror, rather than -Werror=NAME.
bool all_warnings_are_errors(void);

// The name, after -W, that an unknown one probably meant; empty if there is none.
Text suggest_warning(Text name);

// The text of --help=warnings.
void put_warning_list(Buffer *buffer);
