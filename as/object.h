// Writes the ELF object.
#pragma once

// Gives each section group the symbol that names it. Call it before the contents are built.
void gather_groups(void);

void write_object(void);
