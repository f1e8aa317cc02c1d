// The folders in which headers are looked for.
#pragma once

#include "cpp/headers.h"

// One list, which "..." enters at its head and <...> further on. Either may be null.
extern Folder *quote_folders, *angle_folders;

void build_search_path(void);
