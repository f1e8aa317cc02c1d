// Finding the separate file that holds a stripped program's symbols and DWARF.
#pragma once

#include "common/inspect/object.h"

// Looks by build ID and by .gnu_debuglink, where gdb does. Null if the object has DWARF of its own,
// or if there is no such file. The result lives in the object's arena.
Object *find_debugging_file(const Object *object);
