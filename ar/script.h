// ar -M: the commands of the MRI librarian, which builds use to merge libraries.
#pragma once

// Runs the script on standard input. The first error is fatal.
void run_script(void);
