// Finding the members of a thin archive, which are files of their own.
#pragma once

#include "common/base/input.h"
#include "libelf-lite/archive.h"

// Makes a thin archive's member like any other: `name` becomes the path to its file, or its name in
// a nested archive, and `contents` its bytes, for which it may open `file`. Returns null, or what
// is wrong.
const char *load_thin_member(const char *archive_path, ArchiveMember *member, BinaryFile *file);
