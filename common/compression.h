// Compressed ELF sections (SHF_COMPRESSED): a header that gives the format and true size, then
// zlib or zstd data.
#pragma once

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "libelf-lite/reader.h"

typedef enum { COMPRESSION_NONE = 0, COMPRESSION_ZLIB = 1, COMPRESSION_ZSTD = 2 } Compression;

// Appends the header and compressed data to `to`, even if they are longer than `contents`. The
// bytes are those of binutils.
void compress_section(Buffer *to, Text contents, uint64_t alignment, Compression format);

// The same in two steps, far quicker and a little larger. For zstd, the contents may be given a
// piece at a time.
void put_compression_header(Buffer *to, uint64_t size, uint64_t alignment, Compression format);
void compress_quickly(Buffer *to, Text contents, Compression format);

// A section as it is in its file.
typedef struct {
  Text data;
  Compression format;
  uint64_t size, alignment; // Of the true bytes.
} StoredSection;

// These return null, or what is wrong. The second is for a section that is compressed.
const char *read_stored_section(const ElfFile *file, const ElfSection *section,
                                StoredSection *stored);
const char *decompress_section(const StoredSection *stored, char *to);

typedef struct {
  Text bytes;
  uint64_t alignment;
} SectionContents;

// A section's true bytes, decompressed into `arena` if need be; GNU's older ".zdebug" form too.
// Returns null, or what is wrong.
const char *read_section_contents(const ElfFile *file, const ElfSection *section, Arena *arena,
                                  SectionContents *contents);
