// Characters that word processors and web pages put in place of plain ones.
#pragma once

#include "common/base/text.h"

// Such text looks right, so a message must say what it holds: "a no-break space", say. Null if it
// holds none.
const char *find_look_alike(Text text);

// The same from `start` to the end of its line, which may hold any number of faults: so not far.
const char *find_look_alike_in_line(const char *start);
