// Block comments, which are removed before the text is scanned.
#pragma once

#include "common/base/text.h"

// Changes the text in place. The outermost may be the end of what a pipe has delivered so far.
Text without_block_comments(Text text, bool is_outermost);
