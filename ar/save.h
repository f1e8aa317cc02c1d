// Writing an archive, with the index of its members' symbols.
#pragma once

#include "ar/library.h"

// Replaces the file at the library's path in one step. A failure is fatal, and leaves it as it was.
void save_library(const Library *library);
