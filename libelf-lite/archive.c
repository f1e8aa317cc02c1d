// Reading archives. After the magic string, each member is a 60-byte text header and its bytes,
// padded to an even length. Special members come first: "/", the index, and "//", the long names.
#include "libelf-lite/archive.h"

#include "common/base/bytes.h"
#include "common/base/paths.h"

static uint64_t archive_field(const char *field, size_t width, unsigned base) {
  size_t i = 0;
  while (i < width && field[i] == ' ')
    i++;
  uint64_t value = 0;
  for (; i < width && (unsigned)(field[i] - '0') < base; i++)
    value = value * base + (field[i] - '0');
  return value;
}

#define ARCHIVE_FIELD(field, base) archive_field(field, sizeof(field), base)

static bool is_named(const struct ar_hdr *header, const char *name) {
  size_t length = strlen(name);
  return memcmp(header->ar_name, name, length) == 0 && header->ar_name[length] == ' ';
}

static bool is_special(const struct ar_hdr *header) {
  return header->ar_name[0] == '/' &&
         (is_named(header, "/") || is_named(header, "//") || is_named(header, "/SYM64/"));
}

// Everything but the name.
static ElfError read_header(const Archive *archive, uint64_t offset, const struct ar_hdr *copy,
                            ArchiveMember *member) {
  Text contents = archive->contents;
  if (offset > contents.length || contents.length - offset < sizeof(struct ar_hdr))
    return ELF_BAD_ARCHIVE;
  const struct ar_hdr *header = copy ?: (const struct ar_hdr *)(contents.bytes + offset);
  if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0)
    return ELF_BAD_ARCHIVE;
  uint64_t start = offset + sizeof *header;
  uint64_t size = ARCHIVE_FIELD(header->ar_size, 10);
  uint64_t stored = archive->is_thin && !is_special(header) ? 0 : size;
  if (stored > contents.length - start)
    return ELF_TRUNCATED;
  *member = (ArchiveMember){
      .header = header,
      .contents = {contents.bytes + start, stored},
      .size = size,
      .next = align_up(start + stored, 2),
  };
  return ELF_OK;
}

// Null if there is none. Most names are short, and musl's memmem starts slowly.
static const char *find_name_end(Text rest) {
  for (; rest.length > sizeof(__m128i); rest = text_after(rest, sizeof(__m128i))) {
    uint64_t ends = byte_mask(bytes_equal(load_16_bytes(rest.bytes), '/')) &
                    byte_mask(bytes_equal(load_16_bytes(rest.bytes + 1), '\n'));
    if (ends)
      return rest.bytes + __builtin_ctzll(ends);
  }
  return memmem(rest.bytes, rest.length, "/\n", 2);
}

// "/OFFSET" or "/OFFSET:NESTED" stands for the name at that offset, which ends in "/\n".
static ElfError read_long_name(const Archive *archive, ArchiveMember *member) {
  const char *field = member->header->ar_name, *field_end = field + sizeof member->header->ar_name;
  uint64_t offset = archive_field(field + 1, field_end - field - 1, 10);
  if (offset >= archive->long_names.length)
    return ELF_BAD_ARCHIVE;
  Text name = text_after(archive->long_names, offset);
  const char *end = find_name_end(name);
  if (!end)
    return ELF_BAD_ARCHIVE;
  member->name = text_between(name.bytes, end);
  const char *colon = archive->is_thin ? memchr(field, ':', field_end - field) : NULL;
  if (colon)
    member->nested_offset = archive_field(colon + 1, field_end - colon - 1, 10);
  return ELF_OK;
}

ElfError archive_read_member_by_copy(const Archive *archive, uint64_t offset,
                                     const struct ar_hdr *copy, ArchiveMember *member) {
  ElfError error = read_header(archive, offset, copy, member);
  if (error)
    return error;
  Text field = {member->header->ar_name, sizeof member->header->ar_name};
  if (field.bytes[0] == '/' && !is_special(member->header))
    return read_long_name(archive, member);
  // A bit for each byte but the first.
  unsigned slashes = byte_mask(bytes_equal(load_16_bytes(field.bytes), '/')) & ~1;
  member->name = (Text){field.bytes, slashes ? (size_t)__builtin_ctz(slashes) : field.length};
  while (!slashes && text_ends_with(member->name, TEXT(" ")))
    member->name.length--;
  return ELF_OK;
}

ElfError archive_read_member(const Archive *archive, uint64_t offset, ArchiveMember *member) {
  return archive_read_member_by_copy(archive, offset, NULL, member);
}

MemberFacts archive_member_facts(const ArchiveMember *member) {
  return (MemberFacts){
      .name = member->name,
      .size = member->size,
      .date = ARCHIVE_FIELD(member->header->ar_date, 10),
      .nested_offset = member->nested_offset,
      .owner = ARCHIVE_FIELD(member->header->ar_uid, 10),
      .group = ARCHIVE_FIELD(member->header->ar_gid, 10),
      .mode = ARCHIVE_FIELD(member->header->ar_mode, 8),
  };
}

// A count, that many offsets, and that many names. The numbers are big-endian.
static ElfError read_index(Archive *archive, Text index, unsigned number_size) {
  if (index.length < number_size)
    return ELF_BAD_ARCHIVE;
  archive->has_index = true;
  archive->index_offset_size = number_size;
  archive->index_offsets = index.bytes;
  uint64_t count = archive_index_member(archive, 0);
  if (count >= index.length / number_size || count > UINT32_MAX)
    return ELF_BAD_ARCHIVE;
  archive->index_count = count;
  archive->index_offsets += number_size;
  Text names = text_after(index, (count + 1) * number_size);
  while (names.length && names.bytes[names.length - 1])
    names.length--;
  archive->index_names = names;
  return ELF_OK;
}

ElfError archive_open(Archive *archive, Text contents) {
  *archive = (Archive){
      .contents = contents,
      .is_thin = text_starts_with(contents, TEXT(THIN_ARCHIVE_MAGIC)),
      .first_member = SARMAG,
  };
  if (!is_archive(contents))
    return ELF_NOT_ELF;
  while (archive->first_member < contents.length) {
    ArchiveMember member;
    ElfError error = read_header(archive, archive->first_member, NULL, &member);
    if (error || !is_special(member.header))
      return error;
    if (is_named(member.header, "//"))
      archive->long_names = member.contents;
    else if ((error = read_index(archive, member.contents, is_named(member.header, "/") ? 4 : 8)))
      return error;
    archive->first_member = member.next;
  }
  return ELF_OK;
}

const char *archive_member_path(const char *archive_path, Text name) {
  int folder_length =
      text_starts_with(name, TEXT("/")) ? 0 : base_name(archive_path) - archive_path;
  return format_string("%.*s%.*s", folder_length, archive_path, TEXT_ARGUMENTS(name));
}
