// What the writer needs from the reader of input sections.
#pragma once

#include "ld/link.h"

// Writes the true bytes of a section that is compressed.
void expand_section(const InputSection *section, char *to);
