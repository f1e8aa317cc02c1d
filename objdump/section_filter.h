// objdump -j: which sections are shown.
#pragma once

#include <stdbool.h>

// Whether -j lets this section through. It also notes that one of the names was met.
bool is_chosen_section(const char *name);

// Reports the names given with -j, if no file had any of them.
void check_chosen_sections(void);
