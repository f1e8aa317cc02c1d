// objdump -s: a section's bytes, in hexadecimal and as text.
#include "common/inspect/columns.h"
#include "common/inspect/files.h"
#include "common/inspect/json.h"
#include "objdump/names.h"
#include "objdump/options.h"
#include "objdump/section_filter.h"

enum { LINE_BYTES = 16, GROUP_DIGITS = 8 };

// Groups are aligned in the section, so the first is short by `skew` digits.
static void put_line(Buffer *out, uint64_t address, unsigned address_digits, unsigned skew,
                     Text bytes) {
  char line[LINE_BYTES] = {0}, digits[2 * LINE_BYTES];
  memcpy(line, bytes.bytes, bytes.length);
  write_address(write_address(digits, __builtin_bswap64(load64(line))),
                __builtin_bswap64(load64(line + 8)));
  for (unsigned i = 0; i < LINE_BYTES; i++)
    line[i] = line[i] >= ' ' && line[i] < 0x7f ? line[i] : '.';
  if (bytes.length < LINE_BYTES) {
    memset(digits + 2 * bytes.length, ' ', 2 * (LINE_BYTES - bytes.length));
    memset(line + bytes.length, ' ', LINE_BYTES - bytes.length);
  }
  char *to = buffer_reserve(out, 128);
  *to++ = ' ';
  to = write_hex(to, address, address_digits);
  *to++ = ' ';
  const char *next = digits;
  for (const char *end = digits + GROUP_DIGITS - skew; end <= digits + sizeof digits;
       end += GROUP_DIGITS) {
    memcpy(to, next, GROUP_DIGITS);
    to += end - next;
    *to++ = ' ';
    next = end;
  }
  to = mempcpy(to, next, skew);
  *to++ = ' ';
  to = mempcpy(to, line, sizeof line);
  *to++ = '\n';
  buffer_commit(out, to);
}

void print_contents(const Object *object, const char *name, uint64_t address, uint64_t file_offset,
                    Text bytes) {
  const DisassemblyOptions *options = &command.listing;
  uint64_t start, stop;
  if (!find_chosen_range(options, address, bytes.length, &start, &stop))
    return;
  Buffer *out = &listing.buffer;
  if (command.json) {
    json_begin(out, "contents", object);
    json_string(out, "section", name);
    json_address(out, "address", address + start);
    json_bytes(out, "bytes", (Text){bytes.bytes + start, stop - start});
    json_end(out);
    return;
  }
  put_string(out, "Contents of section ");
  put_visible(out, name);
  put_char(out, ':');
  if (options->shows_file_offsets)
    put_format(out, "  (Starting at file offset: 0x%lx)", file_offset + start);
  put_char(out, '\n');
  unsigned address_digits = floor_log2((address + stop - 1) | 0xffff) / 4 + 1;
  for (uint64_t at = start; at < stop; at += LINE_BYTES) {
    put_line(out, address + at, address_digits, start * 2 % GROUP_DIGITS,
             (Text){bytes.bytes + at, MIN(stop - at, LINE_BYTES)});
    flush_listing_if_large();
    if (at % (64 * KIB) < LINE_BYTES)
      release_visited_part((Text){bytes.bytes, at});
  }
}

void print_all_contents(const Object *object) {
  vector_each (each, &object->sections) {
    const Section *section = *each;
    if (!is_chosen_section(section->name))
      continue;
    uint64_t shift = section_is_debugging(section) ? 0 : command.listing.address_shift;
    print_contents(object, section->name, section->address + shift, section->header->sh_offset,
                   section_bytes(object, section));
  }
}
