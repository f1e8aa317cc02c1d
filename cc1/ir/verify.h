// Checks that a function is well formed, for -fverify-ir.
#pragma once

#include "cc1/ir/ir.h"

// A fault is an internal error that names the pass and the function.
void verify_function(IrFunction *function, const char *after_pass);
