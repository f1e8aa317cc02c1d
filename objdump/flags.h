// Naming the bits that are set in a word.
#pragma once

#include "common/base/buffer.h"

// A list of these ends at a flag of 0.
typedef struct {
  uint32_t flag;
  const char *name;
} FlagName;

void put_flags(Buffer *out, uint32_t flags, const FlagName *names);
void json_flags(Buffer *out, uint32_t flags, const FlagName *names);
