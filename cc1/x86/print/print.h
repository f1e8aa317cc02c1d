// Writing assembly, in AT&T or Intel syntax.
#pragma once

#include "cc1/x86/machine.h"
#include "common/base/buffer.h"

void print_file_start(Buffer *out);
void print_function(const MachineFunction *function, Buffer *out);

// An object's or a string's section, symbol and contents.
void print_object(const Global *global, Buffer *out);

// What has to be said of a global that has no contents here: an alias, or a weak or hidden import.
void print_declaration(const Global *global, Buffer *out);
void print_file_end(Buffer *out);
