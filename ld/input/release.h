// Unmapping the inputs' pages once they have served. One that is read again simply comes back.
#pragma once

#include "ld/link.h"

// Debugging data is often most of the input, and is read once. So it need not all be in memory.
void release_section(const Link *link, const InputSection *section);
