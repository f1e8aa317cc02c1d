// Reading the names of registers: in asm statements, and where a symbol would be taken for one.
#pragma once

#include "cc1/x86/registers.h"
#include "common/base/text.h"

// Sets `*hard` to NO_REGISTER for a real register that the allocator never uses, such as the flags.
// Returns false for an unknown name.
bool find_register(const char *name, HardRegister *hard);

// Whether Intel syntax reads the name as a register, a size or an operator, and not as a symbol.
bool is_intel_keyword(Text name);
