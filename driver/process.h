// Starting a stage's program, and judging how it ended.
#pragma once

#include "driver/plan.h"

#include <sys/types.h>

enum { INHERITED = -1 };

typedef struct {
  int input, output, errors; // Descriptors, or INHERITED.
} Streams;

// A step's whole command, up to a null.
char **command_words(const StringVector *program, const Step *step);

// Appends the words so that a shell would read them back.
void put_command(Buffer *buffer, char **words);

// Called first: undoes what cc may have inherited that would upset the running of stages.
void prepare_for_processes(void);

// Returns -1, after a message, if the program cannot be run.
pid_t start_process(char **words, Streams streams);

// A file with no name, in memory.
int create_nameless_file(void);

// Waits for one child, or for any if `process` is -1.
pid_t wait_for_process(pid_t process, int *status);

// Whether the step succeeded. If not, it says what the stage could not, and counts an error.
bool judge_step(const Step *step, pid_t process, int status);

typedef struct {
  pid_t process;
  int status;
  double milliseconds;
} Outcome;

// Runs a step whose files all have names, and waits for it.
Outcome run_timed(const StringVector *program, const Step *step, int errors);

void write_to_standard_error(Text text);
