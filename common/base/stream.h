// A text that is worked on while a pipe is still delivering it, so that the stages of a pipeline
// run side by side.
#pragma once

#include "common/base/input.h"

// As map_text_file, but from a pipe on standard input it gives only the first lines.
bool open_stream(const char *path, Text *text);

// Lengthens the text, which does not move, by one or more whole lines. Zeros still follow it.
// Returns false at the end.
bool read_more(Text *text);
void read_rest(Text *text);

// Returns once the writer has closed the pipe, and leaves the text as it is. A tool does this
// before it reports on its input, so that the stages' messages always come in the same order.
void wait_for_writer(void);
