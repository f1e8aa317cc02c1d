// Linking a file that is not an object.
#pragma once

#include "common/base/text.h"

// For "-b binary": an object whose data is `contents`, between _binary_PATH_start and _end.
Text wrap_raw_data(const char *path, Text contents);
