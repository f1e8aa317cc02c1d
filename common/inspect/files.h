// Walking the files named on a command line, and the members of those that are archives.
#pragma once

#include "common/inspect/listing.h"
#include "common/inspect/members.h"
#include "common/inspect/object.h"

typedef enum {
  INPUT_FINE,
  INPUT_UNREADABLE,     // Missing, empty, or not a file.
  INPUT_NOT_RECOGNIZED, // Or damaged.
  INPUT_BAD_MEMBER,     // An archive holds something that is not an object.
} InputOutcome;

typedef struct {
  void (*visit_archive)(const char *path, const Archive *archive); // May be null.
  void (*visit_object)(Object *object);
  MemberUse use;
} Visitor;

// Maps a file or reads a pipe. Says why, and returns false, if there is nothing to read.
bool load_input(const char *path, BinaryFile *file);

// Reports what is wrong itself. The visitor's object, with its names, lasts until it returns.
InputOutcome visit_file(const char *path, const Visitor *visitor);

// As release_part, for the file being visited.
void release_visited_part(Text part);
