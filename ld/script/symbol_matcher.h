// Which pattern of a version script or a dynamic list speaks for a symbol.
#pragma once

#include "ld/link.h"

typedef struct SymbolMatcher SymbolMatcher;

// Null if there are no patterns, and then it matches nothing.
SymbolMatcher *make_matcher(VersionPatterns patterns);

// Null if none matches. Any thread may call it.
const VersionPattern *match_symbol(const SymbolMatcher *matcher, const Symbol *symbol);
