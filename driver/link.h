// ld's command line.
#pragma once

#include "common/base/vector.h"

// All of it but the output. `inputs` holds the files and the options that stood among them.
StringVector link_options(const StringVector *inputs);
