// The order of the sections that one rule of the script takes.
#pragma once

#include "ld/link.h"

// As its SORT keywords and --sort-section ask. Sections that tie keep the order of the inputs.
void sort_members(const Options *options, InputRule *rule);

static inline bool is_old_constructor_list(const InputSection *section) {
  return string_starts_with(section->name, ".ctors") || string_starts_with(section->name, ".dtors");
}
