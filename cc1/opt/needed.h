// Finds which globals the output needs, and how each is used.
#pragma once

#include "cc1/ir/ir.h"

// Sets each global's `is_needed`, `call_count`, `is_address_taken` and `is_written`. A body that
// `is_inline_only` is never written out, so what it mentions counts only until inlining is done.
void find_needed_globals(bool counts_inline_only);
