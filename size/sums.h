// GNU size's three formats: sums by kind of section, in two styles, and a table of sections.
#pragma once

#include "common/base/buffer.h"
#include "common/inspect/object.h"

void print_sums(Object *object);
void print_total_sums(void);
void print_section_table(Object *object);

// In the chosen radix, with its prefix, at the right of `width` columns.
void put_size(Buffer *out, uint64_t size, size_t width);
