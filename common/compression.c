// Compressed ELF sections, through zlib and zstd at the default levels, which binutils also uses.
#include "common/compression.h"

#include "common/base/message.h"

#include <zlib.h>
#include <zstd.h>

// The most that each format can shrink data by. A header that claims more is damaged.
enum { BEST_ZLIB_RATIO = 1032, BEST_ZSTD_RATIO = 32768 };

void compress_section(Buffer *to, Text contents, uint64_t alignment, Compression format) {
  Elf64_Chdr header = {.ch_type = format, .ch_size = contents.length, .ch_addralign = alignment};
  put_bytes(to, &header, sizeof header);
  size_t size = MAX(compressBound(contents.length), ZSTD_compressBound(contents.length));
  char *data = buffer_reserve(to, size);
  bool failed;
  if (format == COMPRESSION_ZLIB) {
    failed = compress((Bytef *)data, &size, (const Bytef *)contents.bytes, contents.length) != Z_OK;
  } else {
    size = ZSTD_compress(data, size, contents.bytes, contents.length, ZSTD_CLEVEL_DEFAULT);
    failed = ZSTD_isError(size);
  }
  if (failed)
    fatal("out of memory");
  buffer_commit(to, data + size);
}

static const char *decompress(Text data, Elf64_Chdr header, Arena *arena, SectionContents *out) {
  bool is_zlib = header.ch_type == COMPRESSION_ZLIB;
  if (!is_zlib && header.ch_type != COMPRESSION_ZSTD)
    return "unknown compression format";
  if (header.ch_size / (is_zlib ? BEST_ZLIB_RATIO : BEST_ZSTD_RATIO) > data.length)
    return "compressed data is damaged";
  size_t size = header.ch_size;
  char *bytes = arena_allocate(arena, size);
  if (!is_zlib)
    size = ZSTD_decompress(bytes, size, data.bytes, data.length);
  else if (uncompress((Bytef *)bytes, &size, (const Bytef *)data.bytes, data.length) != Z_OK)
    return "compressed data is damaged";
  if (size != header.ch_size)
    return "compressed data is damaged";
  *out = (SectionContents){{bytes, size}, header.ch_addralign};
  return NULL;
}

const char *read_section_contents(const ElfFile *file, const ElfSection *section, Arena *arena,
                                  SectionContents *contents) {
  Text stored = elf_section_bytes(file, section);
  *contents = (SectionContents){stored, section->sh_addralign};
  Elf64_Chdr header = {.ch_type = COMPRESSION_ZLIB, .ch_addralign = section->sh_addralign};
  if (section->sh_flags & SHF_COMPRESSED) {
    if (stored.length < sizeof header)
      return "compressed data is damaged";
    memcpy(&header, stored.bytes, sizeof header);
    return decompress(text_after(stored, sizeof header), header, arena, contents);
  }
  if (string_starts_with(elf_section_name(file, section), ".zdebug") && stored.length >= 12 &&
      text_starts_with(stored, TEXT("ZLIB"))) {
    header.ch_size = __builtin_bswap64(load64(stored.bytes + 4));
    return decompress(text_after(stored, 12), header, arena, contents);
  }
  return NULL;
}
