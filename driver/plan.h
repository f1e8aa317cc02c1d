// The commands that a request comes to.
#pragma once

#include "common/base/buffer.h"
#include "driver/request.h"

// One run of one stage. Between two of our own stages, a file needs no name: it is a pipe, and
// they are given it as standard output and input.
typedef struct {
  Stage stage;
  StringVector options; // All but the program, the input and the output.
  const char *input;    // Null for the nameless output of the step before, and for ld.
  const char *output;   // Null for a nameless one.
  bool is_temporary;    // Its output already exists, empty, and is written in place.
} Step;

// What is done with one source file, or the link.
typedef struct {
  Step steps[STAGE_LD];
  unsigned step_count;
  const char *source;
  const char *stand_in; // For a header: the file to write once it has been found sound.
} Job;

typedef struct {
  Vector(Job) compilations; // These do not depend on one another.
  Job link;                 // It has no step if nothing is linked.
} Plan;

// Also refuses outputs that would destroy a source.
Plan make_plan(void);

// An empty file that is removed at exit.
const char *make_temporary_file(const char *suffix);

// Writes the file that takes a precompiled header's place.
void write_stand_in(const Job *job);
