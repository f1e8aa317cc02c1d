// Obeying the lines that start with `#`.
#pragma once

#include "common/base/buffer.h"
#include "cpp/headers.h"

void start_directives(void);

// Obeys the directive that `hash` starts, and skips any group that it leaves out. Returns false if
// the line is only text, as a comment in assembly is.
bool run_directive(const Token *hash);

// Warns of any token that is left.
void expect_end_of_line(const Token *directive);

// Appends the tokens that are left on the line, unexpanded, each run of space as one.
void put_rest_of_line(Buffer *buffer);

// Reads "NAME" or <NAME>, perhaps from macros. `token` is set to where it stood.
bool read_header_name(HeaderName *name, Token *token);

// Enters a header that was looked for, or reports why it cannot be.
void include_header(Header *header, HeaderName name, const Token *token);
