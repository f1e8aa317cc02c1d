// The operations that change the list of members: r, q, d and m. Each takes names up to a null.
#pragma once

#include "ar/library.h"

void add_files(Library *library, char **paths, bool replaces);
void delete_members(Library *library, char **names);
void move_members(Library *library, char **names);
