// Builds the final bytes and relocations of the sections, once they are laid out.
#pragma once

void build_contents(void);
