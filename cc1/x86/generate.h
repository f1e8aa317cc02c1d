// From IR to assembly: the one road that every level takes.
#pragma once

#include "cc1/ir/ir.h"
#include "common/base/buffer.h"

// Uses the function up.
void generate_function(IrFunction *function, Buffer *out);
