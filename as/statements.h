// The statement loop: labels, assignments, directives, macros and instructions.
#pragma once

#include "common/base/text.h"

// Assembles a whole file, and all that it includes and expands.
void assemble_file(const char *path, Text contents);

// Passes over statements, and the labels before them, up to one that starts with a directive.
// Returns its name, with the cursor after it; or an empty text at the end of the source text.
Text skip_to_directive(void);

// Obeys .end.
void stop_assembling(void);
