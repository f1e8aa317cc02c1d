// Errors, warnings and notes about the program being compiled, in GCC's form.
//
// Formats are printf's. A position of 0 blames the file as a whole.
#pragma once

#include "cc1/source.h"
#include "common/c/warnings.h"

void error_at(Position position, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fatal_at(Position position, const char *format, ...) PRINTF_LIKE(2);

// For valid C that Baton does not compile: "sorry, unimplemented: ...". It counts as an error.
void unsupported_at(Position position, const char *format, ...) PRINTF_LIKE(2);

// Both return whether they printed anything, so that the caller knows to add its note. A pedantic
// warning is one that the standard requires, and that -pedantic-errors turns into an error.
bool warning_at(Warning warning, Position position, const char *format, ...) PRINTF_LIKE(3);
bool pedantic_at(Warning warning, Position position, const char *format, ...) PRINTF_LIKE(3);

void note_at(Position position, const char *format, ...) PRINTF_LIKE(2);

// Each returns `position`, and shapes the next message that is shown there: underlines a range of
// tokens, suggests text under the caret, or shows any token of a macro call at the macro's name.
Position with_range(Position position, Position first, Position last);
Position with_fix(Position position, const char *fix);
Position at_macro_use(Position position);

// Call it once the options have been read.
void start_diagnostics(void);

// What the command line or any pragma so far has turned on, so that other checks can be skipped.
typedef struct {
  bool each[WARNING_COUNT];
  bool any_beyond_default;
} WantedWarnings;

extern WantedWarnings wanted_warnings;

static inline bool may_warn(Warning warning) {
  return wanted_warnings.each[warning];
}

// Whether the warning would be shown there. Ask before any costly look at the user's file.
bool would_warn(Warning warning, Position position);

// Whether there has been an error other than a warning under -Werror. The tree may then have holes.
extern bool has_seen_error;

// Names the function that this thread's messages are about; empty for the top level.
void set_diagnosed_function(Text name);

// `#pragma GCC diagnostic ACTION "OPTION"`. Returns false if the action is unknown.
bool apply_diagnostic_pragma(Position position, Text action, Text option);

// Prints the closing remark about -Werror, if one is due.
void finish_diagnostics(void);
