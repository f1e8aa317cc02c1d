// --gc-sections: leaving out the sections that nothing refers to.
#pragma once

#include "ld/link.h"

// Whenever `owner` is kept, so are the targets of these relocations of `section`; or, if there are
// none, `section` itself.
void add_companion(InputSection *owner, InputSection *section, const ElfRelocation *relocations,
                   uint32_t count);

// The section that an SHF_LINK_ORDER section describes; null for any other.
InputSection *described_section(const InputSection *section);
