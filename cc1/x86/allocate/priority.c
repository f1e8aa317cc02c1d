// The register allocator for optimised code.
#include "cc1/x86/allocate/allocate.h"

bool allocate_by_priority(MachineFunction *function) {
  (void)function;
  return false;
}
