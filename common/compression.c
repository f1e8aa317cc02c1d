// Compressed ELF sections, through zlib, libdeflate and zstd.
#include "common/compression.h"

#include "common/base/message.h"

#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>

// The most that each format can shrink data by. A header that claims more is damaged.
enum { BEST_ZLIB_RATIO = 1032, BEST_ZSTD_RATIO = 32768 };

// The quickest levels that keep a program with debugging data within 5% of binutils' size.
enum { QUICK_DEFLATE_LEVEL = 1, QUICK_ZSTD_LEVEL = 2 };

// ---- Writing ----

// These three return the compressed size, or 0.
static size_t deflate_as_binutils(char *to, size_t room, Text contents) {
  return compress((Bytef *)to, &room, (const Bytef *)contents.bytes, contents.length) == Z_OK ? room
                                                                                              : 0;
}

static size_t deflate_quickly(char *to, size_t room, Text contents) {
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(QUICK_DEFLATE_LEVEL);
  size_t size =
      compressor ? libdeflate_zlib_compress(compressor, contents.bytes, contents.length, to, room)
                 : 0;
  libdeflate_free_compressor(compressor);
  return size;
}

static size_t pack_with_zstd(char *to, size_t room, Text contents, int level) {
  static _Thread_local ZSTD_CCtx *compressor; // Its tables are large, so it is kept.
  if (!compressor && !(compressor = ZSTD_createCCtx()))
    return 0;
  size_t size = ZSTD_compressCCtx(compressor, to, room, contents.bytes, contents.length, level);
  return ZSTD_isError(size) ? 0 : size;
}

void put_compression_header(Buffer *to, uint64_t size, uint64_t alignment, Compression format) {
  Elf64_Chdr header = {.ch_type = format, .ch_size = size, .ch_addralign = alignment};
  put_bytes(to, &header, sizeof header);
}

// Returns room for the data, which is more than any of those can need.
static size_t make_room(Buffer *to, Text contents) {
  size_t room = contents.length + contents.length / 128 + KIB;
  buffer_reserve(to, room);
  return room;
}

static void finish_section(Buffer *to, size_t size) {
  if (!size)
    fatal("out of memory");
  to->length += size;
}

void compress_section(Buffer *to, Text contents, uint64_t alignment, Compression format) {
  put_compression_header(to, contents.length, alignment, format);
  size_t room = make_room(to, contents);
  char *data = to->bytes + to->length;
  finish_section(to, format == COMPRESSION_ZLIB
                         ? deflate_as_binutils(data, room, contents)
                         : pack_with_zstd(data, room, contents, ZSTD_CLEVEL_DEFAULT));
}

void compress_quickly(Buffer *to, Text contents, Compression format) {
  size_t room = make_room(to, contents);
  char *data = to->bytes + to->length;
  finish_section(to, format == COMPRESSION_ZLIB
                         ? deflate_quickly(data, room, contents)
                         : pack_with_zstd(data, room, contents, QUICK_ZSTD_LEVEL));
}

// ---- Reading ----

// A ".zdebug" section starts with "ZLIB" and its true size, in 8 bytes with the highest first.
enum { OLD_HEADER_SIZE = 12 };

static const char damaged[] = "compressed data is damaged";

const char *read_stored_section(const ElfFile *file, const ElfSection *section,
                                StoredSection *stored) {
  Text bytes = elf_section_bytes(file, section);
  *stored = (StoredSection){bytes, COMPRESSION_NONE, bytes.length, section->sh_addralign};
  if (section->sh_flags & SHF_COMPRESSED) {
    Elf64_Chdr header;
    if (bytes.length < sizeof header)
      return damaged;
    memcpy(&header, bytes.bytes, sizeof header);
    if (header.ch_type != COMPRESSION_ZLIB && header.ch_type != COMPRESSION_ZSTD)
      return "unknown compression format";
    *stored = (StoredSection){text_after(bytes, sizeof header), header.ch_type, header.ch_size,
                              header.ch_addralign};
  } else if (string_starts_with(elf_section_name(file, section), ".zdebug") &&
             bytes.length >= OLD_HEADER_SIZE && text_starts_with(bytes, TEXT("ZLIB"))) {
    *stored = (StoredSection){text_after(bytes, OLD_HEADER_SIZE), COMPRESSION_ZLIB,
                              __builtin_bswap64(load64(bytes.bytes + 4)), section->sh_addralign};
  }
  unsigned best_ratio = stored->format == COMPRESSION_ZLIB ? BEST_ZLIB_RATIO : BEST_ZSTD_RATIO;
  return stored->size / best_ratio > stored->data.length ? damaged : NULL;
}

// Each thread keeps its decompressors: making one can cost more than a small section does.
static bool inflate_section(Text data, char *to, size_t size) {
  static _Thread_local struct libdeflate_decompressor *decompressor;
  if (!decompressor && !(decompressor = libdeflate_alloc_decompressor()))
    fatal("out of memory");
  return libdeflate_zlib_decompress(decompressor, data.bytes, data.length, to, size, NULL) ==
         LIBDEFLATE_SUCCESS;
}

static bool unpack_with_zstd(Text data, char *to, size_t size) {
  static _Thread_local ZSTD_DCtx *decompressor;
  if (!decompressor && !(decompressor = ZSTD_createDCtx()))
    fatal("out of memory");
  return ZSTD_decompressDCtx(decompressor, to, size, data.bytes, data.length) == size;
}

const char *decompress_section(const StoredSection *stored, char *to) {
  bool is_whole = stored->format == COMPRESSION_ZLIB
                      ? inflate_section(stored->data, to, stored->size)
                      : unpack_with_zstd(stored->data, to, stored->size);
  return is_whole ? NULL : damaged;
}

const char *read_section_contents(const ElfFile *file, const ElfSection *section, Arena *arena,
                                  SectionContents *contents) {
  StoredSection stored;
  const char *problem = read_stored_section(file, section, &stored);
  *contents = (SectionContents){stored.data, stored.alignment};
  if (problem || !stored.format)
    return problem;
  char *bytes = arena_allocate(arena, stored.size);
  contents->bytes = (Text){bytes, stored.size};
  return decompress_section(&stored, bytes);
}
