// The step between register allocation and the building of the frame.
#pragma once

#include "cc1/x86/machine.h"

// Turns what is left of stand-ins and three-operand forms into real instructions.
void finish_instructions(MachineFunction *function, bool optimizes);
