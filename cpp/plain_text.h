// The quick way from the file to the output, for text in which there is nothing to do.
#pragma once

#include "common/base/core.h"

// Prints straight from the file, up to a token that needs some thought. Returns whether it printed
// anything. After an expansion, it does so only if the next token cannot run into the last.
bool copy_plain_text(bool follows_expansion);
