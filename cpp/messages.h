// Errors and warnings about the file being read.
//
// Each is shown at a token of the current file; a null token blames the command line. A token with
// no column stands for its whole line.
#pragma once

#include "common/c/diagnostic.h"
#include "cpp/token.h"

#define WHOLE_LINE(number) (&(Token){.line = (number)})

// A message about a token from a macro is shown at the macro's name. About this copy of the token,
// it is shown where that is spelt, with a note for each expansion between there and here.
#define TRACE(token)                                                                              \
  (&(Token){(token)->spelling, (token)->length, .line = (token)->line, .column = (token)->column, \
            .flags = (token)->flags | TRACED, .origin = (token)->origin,                          \
            .expansion = (token)->expansion})

void error_at(const Token *token, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fatal_at(const Token *token, const char *format, ...) PRINTF_LIKE(2);

// Both return whether they printed anything, so that the caller knows to add its note. A pedantic
// warning is one that -pedantic-errors makes an error.
bool warning_at(Warning warning, const Token *token, const char *format, ...) PRINTF_LIKE(3);
bool pedantic_at(Warning warning, const Token *token, const char *format, ...) PRINTF_LIKE(3);

void note_at(Place place, const char *format, ...) PRINTF_LIKE(2);
void note_token_at(Place place, uint32_t length, const char *format, ...) PRINTF_LIKE(3);

// For what the forms above cannot say. It fills in the place, the range and the chain of includes.
void report_at(const Token *token, Diagnostic diagnostic);
