// Walking the files named on a command line, and the members of those that are archives.
#pragma once

#include "common/inspect/listing.h"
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
} Visitor;

// Maps a file or reads a pipe. Says why, and returns false, if there is nothing to read.
bool load_input(const char *path, Text *contents);

// Reports what is wrong itself. The visitor's object lasts until it returns.
InputOutcome visit_file(const char *path, const Visitor *visitor);

// Makes a thin archive's member like any other: `name` becomes the path to its file, or its name in
// a nested archive, and `contents` its bytes. Returns null, or what is wrong.
const char *load_thin_member(const char *archive_path, ArchiveMember *member);

// A member's permissions, owner, size and date, as in `ar tv`.
void put_member_details(Buffer *out, const ArchiveMember *member);
