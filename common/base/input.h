// Reading whole files, pipes and standard input.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"

// Zero bytes that follow the contents, so that a scanner may look ahead with no bounds check.
enum { INPUT_PADDING = 64 };

// An endless stream such as /dev/zero has to be refused at some point.
enum { LONGEST_STREAM = 1024 * MIB - 2 * MIB };

// All of these keep the contents until exit, and return false, with errno set, on failure. The
// path "-" means standard input.

// The contents are padded, and private: the caller may change them.
bool read_file(const char *path, Text *contents);
bool read_descriptor(int descriptor, Text *contents);

// The same, but quicker for a large file of which the caller changes little or nothing.
bool map_text_file(const char *path, Text *contents);

// For binary files, of which little may be looked at: read-only, aligned, and not padded.
bool map_file(const char *path, Text *contents);

// The same for a file that need not stay in memory. Opening it again frees what it held.
typedef struct {
  // The caller may set these two.
  Arena *arena;          // A small file is copied here, and it is reset for the next.
  bool keeps_descriptor; // A mapped file stays open.

  Text contents;
  bool is_mapped;
  int descriptor;
  size_t released;
} BinaryFile;

bool open_binary_file(BinaryFile *file, const char *path);

static inline bool has_descriptor(const BinaryFile *file) {
  return file->is_mapped && file->keeps_descriptor;
}

// Says that the caller, going through the file in order, is done with `part`. Pages are given back
// from time to time; looking at them again is allowed, and costs a fault. A part of anything else
// is left alone.
void release_part(BinaryFile *file, Text part);

// Drops a UTF-8 byte-order mark from text that a person saved. Returns null, or why the text
// cannot be used.
const char *accept_source_text(Text *text);
