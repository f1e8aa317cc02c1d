// What the command lines of nm, size, objdump, ar and c++filt have in common.
#pragma once

#include "common/base/message.h"

#include <getopt.h>

#define VERSION_TEXT(tool) "Baton " tool " " BATON_VERSION " (compatible with GNU " tool " 2.40)\n"

// Sets the program's name, and expands each @FILE.
void start_command_line(const char *name, int *argc, char ***argv);

// getopt_long, with glibc's messages whatever the C library. Returns -1 at the end, and '?' once it
// has said what is wrong.
int next_option(int argc, char **argv, const char *letters, const struct option *names);

// Ends a run whose options are wrong.
_Noreturn void fail_with_usage(const char *help);

// For --target: any format but ours is fatal.
void require_own_format(const char *name);

// The words after the options, up to a null; "a.out" if there are none.
char **input_paths(char **argv);
