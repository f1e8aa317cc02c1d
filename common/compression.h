// Compressed ELF sections (SHF_COMPRESSED): a header that gives the format and true size, then
// zlib or zstd data.
#pragma once

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "libelf-lite/reader.h"

typedef enum { COMPRESSION_NONE = 0, COMPRESSION_ZLIB = 1, COMPRESSION_ZSTD = 2 } Compression;

// Appends the header and compressed data to `to`, even if they are longer than `contents`.
void compress_section(Buffer *to, Text contents, uint64_t alignment, Compression format);

typedef struct {
  Text bytes;
  uint64_t alignment;
} SectionContents;

// A section's true bytes, decompressed into `arena` if need be; GNU's older ".zdebug" form too.
// Returns null, or what is wrong.
const char *read_section_contents(const ElfFile *file, const ElfSection *section, Arena *arena,
                                  SectionContents *contents);
