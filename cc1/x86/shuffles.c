// What each pattern of shuffle picks.
#include "cc1/x86/shuffles.h"

unsigned picked_lane(ShufflePattern pattern, IrType type, unsigned lane, unsigned control) {
  unsigned second = ir_lanes(type), group_lanes = 16 / ir_size(ir_element(type));
  unsigned within = lane & (group_lanes - 1), group = lane - within;
  unsigned permuted = lane - lane % 4 + (control >> lane % 4 * 2 & 3);
  switch (pattern) {
  case PATTERN_UNPACK_LOW:
    return group + within / 2 + within % 2 * second;
  case PATTERN_UNPACK_HIGH:
    return group + (group_lanes + within) / 2 + within % 2 * second;
  case PATTERN_MERGE_LOW:
    return lane ? lane : second;
  case PATTERN_PERMUTE:
    return permuted;
  case PATTERN_PERMUTE_LOW:
    return within < 4 ? permuted : lane;
  case PATTERN_PERMUTE_HIGH:
    return within < 4 ? lane : permuted;
  case PATTERN_PICK:
    return group_lanes == 4 ? permuted + within / 2 * second
                            : group + (control >> lane & 1) + within * second;
  case PATTERN_BLEND:
    return lane + (control >> lane % 8 & 1) * second;
  case PATTERN_ALIGN:
    within += control % group_lanes;
    return within < group_lanes ? second + group + within : group + within - group_lanes;
  default:
    return (control >> (group ? 4 : 0) & 3) * group_lanes + within;
  }
}
