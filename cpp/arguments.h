// Matching the arguments of a macro's call to its parameters.
#pragma once

#include "cpp/expand.h"

// Moves `next` from the first token of the arguments to past their `)`. Each `(` among them has
// its `span`. Returns false, after an error, if there are too few or too many.
bool split_arguments(Invocation *invocation, const Token **next);
