// Messages about the link, and the names that they use for files, sections and symbols.
#pragma once

#include "ld/link.h"

// ---- Names (names.c) ----

const char *file_name(const InputFile *file); // "a.o", or "lib.a(a.o)".
void put_file_name(Buffer *out, const InputFile *file);
const char *section_title(const InputSection *section);
const char *local_symbol_name(const InputFile *file, uint32_t index);
const char *demangled(const char *name); // Null if it is not a mangled name.
const char *display_name(const Link *link, const Symbol *symbol);
void put_display_name(Buffer *out, const Link *link, const Symbol *symbol);

// ---- Places (places.c) ----

// The function that holds a place; null if none does.
const char *function_at(const Link *link, const InputSection *section, uint64_t offset);

// "main.c:12" with debugging data, or else "main.c:(.text+0x1c)".
const char *source_place(const InputSection *section, uint64_t offset);

// ---- Printing (messages.c) ----

// Appends the message of a function whose last named parameter is `format`.
#define FORMAT_ARGUMENTS(buffer, format)        \
  do {                                          \
    va_list arguments;                          \
    va_start(arguments, format);                \
    put_format_list(buffer, format, arguments); \
    va_end(arguments);                          \
  } while (0)

void print_line(const char *format, ...) PRINTF_LIKE(1); // On standard output.

// The format has its own "warning: ". --fatal-warnings makes it an error.
void warn(const Link *link, const char *format, ...) PRINTF_LIKE(2);
void report_at(const Link *link, Severity severity, const char *format, ...) PRINTF_LIKE(3);

// ---- Problems (problems.c) ----

extern const char bytecode_advice[];
_Noreturn void refuse_bytecode(const InputFile *file);

void warn_of_backward_reference(const Link *link, const Symbol *symbol, const InputFile *definer);

void report_problems(Link *link, ProblemVector problems);

// ---- The others ----

void put_map(const Link *link); // Appends it to `listing` (map.c).

// Says, where it can be worked out, how to make each undefined symbol defined (advice.c).
void advise(Link *link, SymbolVector undefined);
