// Laying out an archive, byte for byte as GNU ar does.
#include "libelf-lite/archive_writer.h"

enum { LONGEST_SHORT_NAME = 15 };

// A number that is too long loses its end; only dates and owners can be.
static void set_number(char *field, size_t width, uint64_t value, unsigned base) {
  char digits[LONGEST_NUMBER], *end = digits + sizeof digits, *start = end;
  do
    *--start = '0' + value % base;
  while (value /= base);
  memcpy(field, start, MIN(width, (size_t)(end - start)));
}

#define SET_FIELD(field, value, base) set_number(field, sizeof(field), value, base)

static struct ar_hdr new_header(Text name, uint64_t size) {
  struct ar_hdr header;
  memset(&header, ' ', sizeof header);
  memcpy(header.ar_name, name.bytes, name.length);
  SET_FIELD(header.ar_size, size, 10);
  memcpy(header.ar_fmag, ARFMAG, sizeof header.ar_fmag);
  return header;
}

static struct ar_hdr full_header(Text name, const MemberFacts *member) {
  struct ar_hdr header = new_header(name, member->size);
  SET_FIELD(header.ar_date, member->date, 10);
  SET_FIELD(header.ar_uid, member->owner, 10);
  SET_FIELD(header.ar_gid, member->group, 10);
  SET_FIELD(header.ar_mode, member->mode, 8);
  return header;
}

// The header's name is "NAME/", or "/OFFSET" into the long names. Returns the long names.
static Buffer make_headers(const NewArchive *archive) {
  Buffer long_names = {0};
  size_t offset = 0;
  for (size_t i = 0; i < archive->member_count; i++) {
    NewMember *member = &archive->members[i];
    Text name = member->facts.name;
    const char *slash = memrchr(name.bytes, '/', name.length);
    if (!archive->is_thin && name.length <= LONGEST_SHORT_NAME && !slash) {
      member->header = full_header(name, &member->facts);
      member->header.ar_name[name.length] = '/';
      continue;
    }
    if (!archive->is_thin || !i || !text_equal(name, member[-1].facts.name)) {
      offset = long_names.length;
      put_text(&long_names, name);
      put_string(&long_names, "/\n");
    }
    char field[2 * LONGEST_NUMBER] = "/", *end = write_unsigned(field + 1, offset);
    if (member->facts.nested_offset)
      end = write_unsigned(stpcpy(end, ":"), member->facts.nested_offset);
    member->header =
        full_header((Text){field, MIN(end - field, LONGEST_SHORT_NAME)}, &member->facts);
    // GNU ar writes the offset over the short name, whose slash stays if it is in the last column.
    if (name.bytes + name.length - (slash ? slash + 1 : name.bytes) == LONGEST_SHORT_NAME &&
        !member->facts.nested_offset)
      member->header.ar_name[LONGEST_SHORT_NAME] = '/';
  }
  put_repeated(&long_names, '\n', long_names.length % 2);
  return long_names;
}

static uint64_t room_for(const NewArchive *archive, const NewMember *member) {
  return sizeof(struct ar_hdr) + (archive->is_thin ? 0 : align_up(member->facts.size, 2));
}

static void put_big_endian(Buffer *out, uint64_t value, unsigned size) {
  uint64_t swapped = __builtin_bswap64(value);
  put_bytes(out, (char *)&swapped + 8 - size, size);
}

// `gap` is what lies between the index and the first member. Returns false, having appended
// nothing, if the offsets do not fit in numbers of that size.
static bool put_index(const NewArchive *archive, Buffer *out, uint64_t gap, unsigned number_size) {
  const NewMember *members = archive->members, *end = members + archive->member_count;
  uint64_t count = 0;
  for (const NewMember *member = members; member < end; member++)
    count += member->symbol_count;
  uint64_t used = (count + 1) * number_size + archive->index_names.length;
  MemberFacts index = {.size = align_up(used, number_size == 4 ? 2 : 8),
                       .date = archive->index_date};
  struct ar_hdr header = full_header(number_size == 4 ? TEXT("/") : TEXT("/SYM64/"), &index);

  size_t start = out->length;
  put_bytes(out, &header, sizeof header);
  put_big_endian(out, count, number_size);
  uint64_t offset = SARMAG + sizeof header + index.size + gap;
  for (const NewMember *member = members; member < end; offset += room_for(archive, member++)) {
    if (member->symbol_count && number_size == 4 && offset > UINT32_MAX) {
      out->length = start;
      return false;
    }
    for (uint32_t i = 0; i < member->symbol_count; i++)
      put_big_endian(out, offset, number_size);
  }
  put_text(out, archive->index_names);
  put_repeated(out, '\0', index.size - used);
  return true;
}

void archive_lay_out(const NewArchive *archive, Buffer *start) {
  Buffer long_names = make_headers(archive);
  uint64_t gap = long_names.length ? sizeof(struct ar_hdr) + long_names.length : 0;
  put_string(start, archive->is_thin ? THIN_ARCHIVE_MAGIC : ARMAG);
  if (archive->has_index && !put_index(archive, start, gap, 4))
    put_index(archive, start, gap, 8);
  if (long_names.length) {
    struct ar_hdr header = new_header(TEXT("//"), long_names.length);
    put_bytes(start, &header, sizeof header);
    put_text(start, buffer_text(&long_names));
  }
  buffer_free(&long_names);
}
