// The text of a comment that -C or -CC keeps.
#pragma once

#include "common/base/text.h"

// `comment` lies in the current file. The result is padded, and lives until exit.
Text spell_comment(Text comment);
