// Replacing one call with the body of its callee.
#pragma once

#include "cc1/ir/cfg.h"

// Why the body cannot be inlined into the caller at this call; or null if it can.
const char *inlining_obstacle(const IrFunction *caller, const Instruction *call,
                              const IrFunction *body);

// The call's results are replaced, so operands need resolving afterwards.
void inline_body(IrFunction *function, Value call, const IrFunction *body);
