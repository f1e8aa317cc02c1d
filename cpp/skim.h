// Passing over text whose tokens are not wanted yet, or at all.
//
// Each of these takes a quick look for anything of which the lexer might have something to say. If
// it finds none, it moves the file's cursor; otherwise it returns false, and moves nothing.
#pragma once

#include "common/base/core.h"

// To the newline that ends a #define.
bool skim_macro_body(void);

// From just after a `(` to just after its `)`, if it encloses exactly `count` arguments.
bool skim_arguments(uint32_t count);
