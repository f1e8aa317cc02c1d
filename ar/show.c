// Showing members on standard output.
#include "ar/show.h"

#include "ar/options.h"
#include "common/inspect/listing.h"
#include "common/inspect/member_details.h"

void list_member(const Library *library, const Member *member) {
  Buffer *out = &listing.buffer;
  if (options.verbose && member->offset)
    put_member_details(out, &member->stored);
  put_short_text(out, text_of(member->name));
  if (options.offsets && !library->is_thin) {
    put_string(out, " 0x");
    put_hex(out, member->offset, 1);
  }
  put_char(out, '\n');
}

void print_member(const Library *library, const Member *member) {
  if (member->problem) {
    complain_and_fail("%s(%s): %s", library->path, member->name, member->problem);
    return;
  }
  if (options.verbose)
    put_format(&listing.buffer, "\n<%s>\n\n", member->name);
  write_contents(&listing, member);
}
