// Passing over the groups that #if leaves out.
#pragma once

// Moves the file's cursor to the `#` of the next directive that may be a conditional, or to the
// end.
void skip_to_directive(void);
