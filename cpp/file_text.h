// What is done to a file's bytes before it is split into tokens (C17 5.1.1.2, phase 1).
#pragma once

#include "common/base/text.h"

// Drops a byte-order mark, makes every line end in a plain newline, and replaces trigraphs if they
// are in use. `contents` is as read_file gives it, and is changed in place.
Text clean_file_text(const char *path, Text contents);

// What the trigraph at `cursor` stands for, or 0 if there is none.
char trigraph_at(const char *cursor);
