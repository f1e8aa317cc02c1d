// Macros and repeated blocks.
#pragma once

#include "common/base/text.h"

extern bool any_macros;

// Returns false if there is no macro of that name.
bool invoke_macro(Text name);

void directive_macro(int unused);
void directive_purgem(int unused);
void directive_exitm(int unused);
void directive_stray_end(int is_macro);
void directive_altmacro(int is_on);
void directive_rept(int unused);
void directive_irp(int is_by_character);
