// Obeying the lines that start with `#`.
#pragma once

#include "common/base/buffer.h"
#include "cpp/token.h"

void start_directives(void);

// Obeys the directive that `hash` starts, and skips any group that it leaves out. Returns false if
// the line is only text, as a comment in assembly is.
bool run_directive(const Token *hash);

// These warn of any token that is left, as it stands or once macros are expanded.
void expect_end_of_line(const Token *directive);
void expect_end_after_macros(const Token *directive);

// Drops what is left.
void finish_line(void);

// Appends the tokens that are left on the line, unexpanded, each run of space as one.
void put_rest_of_line(Buffer *buffer);
