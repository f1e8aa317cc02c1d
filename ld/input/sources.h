// The files that the command line and scripts name, each opened once however often it is named.
#pragma once

#include "ld/input/archives.h"

typedef struct {
  FoundFile found;
  int error_number;   // If it could not be opened.
  const char *soname; // What the output calls it, if it is a library that has no name for itself.
  InputFile *file;    // An object that has not been added yet, or a shared library.
  InputArchive *archive;
  bool is_read_ahead;
} Source;

typedef struct {
  Link *link;
  NameTable names;
  Vector(Source *) all; // By name.
} Sources;

// Opens the files that the command line names by path, side by side.
void open_named_files(Sources *sources);

// `script` is the path of the one that names the item, if one does.
Source *find_source(Sources *sources, const InputItem *item, const char *script);

// For a source that is an archive.
InputArchive *source_archive(Source *source);
