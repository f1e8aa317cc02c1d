// The integer expressions of #if.
#pragma once

#include "cpp/token.h"

// Reads the rest of the line; a faulty expression is false. `guard` is set to NAME if the whole
// expression is `!defined NAME`.
bool evaluate_condition(const Token *directive, uint32_t *guard);

// Reads an expression and the `)` after it. Returns false after an error.
bool evaluate_parenthesized(const Token *directive, int64_t *value);
