// Errors and warnings about the source, in GNU's form.
#pragma once

#include "as/source.h"

#include <setjmp.h>

// Where `reject` resumes: the statement loop, which goes on with the next statement.
extern jmp_buf statement_recovery;

// An error after which the rest of the statement is skipped.
_Noreturn void reject(const char *format, ...) PRINTF_LIKE(1);

// An error after which nothing more is read.
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

void error(const char *format, ...) PRINTF_LIKE(1);
void warning(const char *format, ...) PRINTF_LIKE(1);

// For faults found after the reading; `(SourceLine){0}` stands for no line.
void error_at(SourceLine where, const char *format, ...) PRINTF_LIKE(2);
void warning_at(SourceLine where, const char *format, ...) PRINTF_LIKE(2);

// The end of a message that offers `suggestion`; empty if it found nothing.
const char *did_you_mean(const Suggestion *suggestion);

// Exits, leaving no object, if there was an error or a fatal warning.
void stop_if_source_errors(void);
