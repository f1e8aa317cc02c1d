// Taking members from archives.
#pragma once

#include "ld/input/search.h"
#include "libelf-lite/archive.h"

// A member that the index names.
typedef struct {
  uint64_t offset;
  InputFile *_Atomic opened; // Set if another thread has opened it ahead of its turn.
  _Atomic bool is_loaded;
} IndexedMember;

// An entry of the archive's index.
typedef struct {
  uint32_t member;
  uint32_t next_same; // The next entry for the same symbol, or 0.
} IndexEntry;

typedef struct {
  const char *path;
  Archive archive;
  ElfError error;
  Vector(IndexedMember) members;
  Mention *mentions; // By position in the index, as are the entries.
  IndexEntry *entries;
  bool is_mapped, is_searched, is_wholly_loaded;
} InputArchive;

// Reads and hashes the index. Any thread may call it.
InputArchive *open_archive(FoundFile found);

// Loads the members that define wanted symbols, and those that they want in turn. A search that
// looks back is one that GNU ld would not make.
void search_archive(Link *link, InputArchive *archive, bool is_looking_back);
void load_whole_archive(Link *link, InputArchive *archive);

// Opens members that may be wanted later, from the last back, until `is_too_late` is set. It runs
// beside the thread that loads them, and changes nothing but how much is left for that one to do.
void open_members_ahead(InputArchive *archive, const _Atomic bool *is_too_late);
