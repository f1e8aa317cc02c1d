// Writing definitions out, as -dM, -dD and -dN ask.
#pragma once

#include "common/base/buffer.h"

// These do nothing without -dD or -dN.
void print_definition(uint32_t name, uint32_t line);
void print_undefinition(uint32_t name, uint32_t line);

// The text of -dM.
void put_all_definitions(Buffer *buffer);
