// Finding files in the library folders.
#pragma once

#include "ld/link.h"

typedef struct {
  const char *path;
  Text contents;
  bool is_mapped; // Rather than copied, as a small one is.
} FoundFile;

// Any thread may call it.
bool read_found_file(const char *path, FoundFile *found);

// These map the file, and note its path for --dependency-file. They return false, with errno set,
// if there is none.
bool open_path(Link *link, const char *path, FoundFile *found);
bool open_in_folders(Link *link, StringVector folders, const char *name, FoundFile *found);
bool find_file(Link *link, const char *name, FoundFile *found); // As given, or in those folders.
bool find_library(Link *link, const char *name, bool only_archives, FoundFile *found);

// The folders of -L and SEARCH_DIR, then the system's. The caller frees the vector.
StringVector library_folders(const Link *link);
