// Memory for the length of one pass.
#include "cc1/ir/scratch.h"

_Thread_local Arena scratch_arena;
