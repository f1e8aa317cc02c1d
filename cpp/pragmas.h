// #pragma and _Pragma. Some are obeyed here, and the rest are written out for cc1.
#pragma once

#include "cpp/token.h"

void run_pragma(const Token *directive);

// The MacroFunction of _Pragma.
bool run_pragma_operator(Token *token);
