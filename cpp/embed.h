// C23's #embed, which turns a file's bytes into a list of numbers.
#pragma once

#include "cpp/token.h"

void run_embed(const Token *directive);

// Reads the operand of __has_embed and its `)`, and gives one of the __STDC_EMBED_ values.
unsigned test_embed(const Token *keyword);
