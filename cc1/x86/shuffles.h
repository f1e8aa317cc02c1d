// The ways in which x86's shuffle instructions pick lanes. The intrinsics use this to turn an
// immediate into a list of lanes, and the selector to find the immediate for such a list.
#pragma once

#include "cc1/ir/types.h"

// All but the last work within each 16 bytes, or for a permutation within each four lanes.
typedef enum __attribute__((packed)) {
  PATTERN_UNPACK_LOW, // Interleaves the sources' lower halves.
  PATTERN_UNPACK_HIGH,
  PATTERN_MERGE_LOW,   // The first source, with lane 0 of the second.
  PATTERN_PERMUTE,     // Two bits of the control choose each lane.
  PATTERN_PERMUTE_LOW, // The same for four lanes of eight.
  PATTERN_PERMUTE_HIGH,
  PATTERN_PICK,   // The lower half is chosen from the first source, and the upper from the second.
  PATTERN_BLEND,  // Each lane stays in place, and a bit chooses its source.
  PATTERN_ALIGN,  // The second source and then the first, from the lane that the control names.
  PATTERN_HALVES, // Four bits choose each 16 bytes.
} ShufflePattern;

static inline bool takes_control(ShufflePattern pattern) {
  return pattern >= PATTERN_PERMUTE;
}

static inline bool takes_one_source(ShufflePattern pattern) {
  return pattern >= PATTERN_PERMUTE && pattern <= PATTERN_PERMUTE_HIGH;
}

// Where a lane of the result comes from. The second source's lanes follow the first's.
unsigned picked_lane(ShufflePattern pattern, IrType type, unsigned lane, unsigned control);
