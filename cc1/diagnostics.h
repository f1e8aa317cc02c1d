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

// False if neither the command line nor any pragma has turned the warning on, so that a costly
// check can be skipped.
bool may_warn(Warning warning);

// Names the function that this thread's messages are about; empty for the top level.
void set_diagnosed_function(Text name);

// `#pragma GCC diagnostic ACTION "OPTION"`. Returns false if the action is unknown.
bool apply_diagnostic_pragma(Position position, Text action, Text option);

// Prints the closing remark about -Werror, if one is due.
void finish_diagnostics(void);
