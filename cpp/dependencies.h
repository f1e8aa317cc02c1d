// The rule for make that -M and its family write.
#pragma once

#include "common/base/buffer.h"
#include "common/make_rules.h"
#include "cpp/headers.h"

// Takes in the environment's wishes, and chooses the file and target that the options left open.
void settle_dependency_options(void);

void add_dependency(const char *path, bool is_system);

// Whether -MG or -MM lets a header be missing. If so, it has been listed as they ask.
bool excuse_missing_header(Header *header, bool is_system);

// Writes the rule to its own file, or else appends it to `output`.
void write_dependencies(Buffer *output);
