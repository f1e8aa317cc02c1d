// #line, and the line markers of text that was preprocessed before.
#pragma once

#include "cpp/token.h"

void run_line(const Token *directive);
void run_line_marker(const Token *number);
