// Messages on standard error, and the ways a tool ends.
#pragma once

#include "common/base/core.h"

// The word that starts each message. `main` sets it first.
extern const char *program_name;

// What `fatal` and `stop_if_errors` exit with: 1 unless the GNU tool uses another.
extern int failure_status;

// Tools that word their own errors add to this.
extern _Atomic unsigned error_count;

// Each prints "program: " and a line, in one write. report_error also counts.
void report(const char *format, ...) PRINTF_LIKE(1);
void report_error(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

// For a bug of ours, never for bad input. It exits as GCC does then.
enum { INTERNAL_ERROR_STATUS = 4 };
_Noreturn void internal_error(const char *format, ...) PRINTF_LIKE(1);

void stop_if_errors(void);

// Removes any unfinished output and ends at once. It does not flush stdio.
_Noreturn void exit_program(int status);
