// The IR as text, for -fdump-ir.
#pragma once

#include "cc1/ir/ir.h"

// Prints on standard error, in one piece.
void dump_function(const IrFunction *function, const char *after_pass);
