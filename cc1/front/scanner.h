// Scans one token of any kind, and obeys what comes before it. Only tokens.c calls these.
#pragma once

#include "cc1/front/tokens.h"

// Returns the token's end. A directive is obeyed only the first time that it is passed.
const char *scan_token(Token *to, const char *at);

// From just after a `{`, to just after its `}`. Null if only scanning the tokens could tell.
const char *find_end_of_braces(const char *at);
