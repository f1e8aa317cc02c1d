// Files that are removed when the program ends, by exit_program or by a fatal signal.
#pragma once

// Creates one, named `prefix`, random letters and `suffix`. Returns its descriptor, or -1 with
// errno set.
int create_temporary_file(const char *prefix, const char *suffix, unsigned mode, const char **path);

// The first makes any file temporary. The second, given the very same pointer, undoes that.
void note_temporary_file(const char *path);
void forget_temporary_file(const char *path);

void remove_temporary_files(void);

// For a signal's handler: removes them, and lets the signal end the program.
void clean_up_and_die(int signal_number);
