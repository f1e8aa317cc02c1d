// An archive while ar works on it: a list of members, which is read, edited and saved.
#pragma once

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/output.h"
#include "libelf-lite/archive_writer.h"

typedef struct Member Member;

struct Member {
  Member *previous, *next;
  Member *namesake; // The next one of the same name, in the index of names.c or of script.c.
  const char *name; // As shown. In a thin archive, the path from the current folder.
  MemberFacts stored;
  Text contents;
  BinaryFile *file;    // That holds them.
  const char *problem; // Why a thin archive's member could not be read, or null.
  bool is_extracted;
  uint64_t offset; // Of its contents in the archive that it was read from; 0 for a new member.
};

typedef struct {
  const char *path;
  bool is_thin, has_index;
  bool has_changed;
  Member end; // The list is a ring through this, which is not a member.
  NameTable names;
  Vector(Member *) first_of_name; // By a name's number.
} Library;

#define each_member(member, library) \
  for (Member *member = (library)->end.next; member != &(library)->end; member = member->next)

Library *new_library(const char *path, bool is_thin);

// Reports what is wrong, and returns null, if the file is not a whole archive.
Library *read_library(const char *path, BinaryFile *file);

// A member for `library` made from a file, with no neighbours yet. A failure is fatal.
Member *member_from_file(const Library *library, const char *path);
Member *member_from_text(const char *name, Text contents);

typedef void MemberAction(const Library *library, const Member *member);

void write_contents(Output *output, const Member *member);

void insert_member(Library *library, Member *member, Member *after);
void remove_member(Library *library, Member *member);
