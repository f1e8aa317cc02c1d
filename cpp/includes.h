// #include, #include_next and #import.
#pragma once

#include "cpp/headers.h"

// These only find the header. finish_include enters it, once the directive's line is done with.
void run_include(const Token *directive);
void run_include_next(const Token *directive);
void run_import(const Token *directive);
void finish_include(void);

// Reads "NAME" or <NAME>, perhaps from macros. `token` is set to where it stood.
bool read_header_name(HeaderName *name, Token *token);

// Enters a header that was looked for, or reports why it cannot be.
void include_header(Header *header, HeaderName name, const Token *token);
