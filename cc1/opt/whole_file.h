// Work on all the functions that were kept until the end of the file.
#pragma once

#include "cc1/ir/ir.h"
#include "common/base/output.h"

// The optimised body of a function that the caller mentions; null if the two call each other, or
// if there is none. Waits for it if need be.
const IrFunction *finished_body(const IrFunction *caller, const Global *callee);

// Optimises the functions that are needed, callees first, and writes them out in the source's
// order. Afterwards `is_needed` tells which other globals are needed.
void compile_kept_functions(Output *output);
