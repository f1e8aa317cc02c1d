// The two register allocators. Each leaves only hard registers in the code.
#pragma once

#include "cc1/x86/machine.h"

// One walk, for -O0. Values pass between blocks through the frame.
void allocate_quickly(MachineFunction *function);

// By priority, with splitting. Returns false, having changed nothing, for a function with so many
// values alive at once that it would take too long.
bool allocate_by_priority(MachineFunction *function);
