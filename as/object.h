// Writes the ELF object.
#pragma once

// Gives each section group the symbol that names it.
void gather_groups(void);

void write_object(void);
