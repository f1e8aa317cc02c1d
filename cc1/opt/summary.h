// What a caller can learn from a function's body without inlining it.
#pragma once

#include "cc1/ir/cfg.h"

// Of loops, it sees only those of callees.
Summary summarize(const IrFunction *function);

// Tells a call what its callee does. Returns whether that was news.
bool apply_summary(IrFunction *function, Value value, const IrFunction *body);
