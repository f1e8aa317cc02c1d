// Choosing members, and showing them on standard output.
#include "ar/show.h"

#include "ar/options.h"
#include "common/inspect/files.h"

#include <stdio.h>

void list_member(const Library *library, const Member *member) {
  Buffer *out = &listing.buffer;
  if (options.verbose && member->offset)
    put_member_details(out, &member->stored);
  put_string(out, member->name);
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
  output_write_soon(&listing, member->contents);
  release_part(member->file, member->contents);
}

void act_on_members(Library *library, char **names, MemberAction *action) {
  if (!*names) {
    each_member (member, library) {
      action(library, member);
      output_flush_if_large(&listing);
    }
  }
  for (; *names; names++) {
    const Member *member = take_member(library, *names, options.instance);
    if (member)
      action(library, member);
    else
      fprintf(stderr, "no entry %s in archive\n", *names);
  }
}
