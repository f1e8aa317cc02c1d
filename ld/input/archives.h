// Taking members from archives.
#pragma once

#include "ld/link.h"
#include "libelf-lite/archive.h"

// An entry of the archive's index.
typedef struct {
  Symbol *symbol;
  uint32_t member;    // Counts the distinct members that the index names.
  uint32_t next_same; // The next entry for the same symbol, or 0.
} IndexEntry;

typedef struct {
  const char *path;
  Archive archive;
  IndexEntry *entries; // Null until the first search.
  bool *is_member_loaded;
  bool is_wholly_loaded;
} InputArchive;

InputArchive *open_archive(const char *path, Text contents);

// Loads the members that define wanted symbols, and those that they want in turn. A search that
// looks back is one that GNU ld would not make.
void search_archive(Link *link, InputArchive *archive, bool is_looking_back);
void load_whole_archive(Link *link, InputArchive *archive);
