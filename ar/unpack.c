// The operations that only read an archive.
#include "ar/unpack.h"

#include "ar/options.h"
#include "common/base/input.h"
#include "common/inspect/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

// Only the last part of a name is used, so that nothing is written outside the folder.
static const char *extraction_path(const Member *member) {
  const char *name = base_name(member->name);
  if (!*name || string_equal(name, ".") || string_equal(name, "..")) {
    complain_and_fail("illegal output pathname for archive member: %s", member->name);
    return NULL;
  }
  if (name != member->name)
    complain("illegal output pathname for archive member: %s, using '%s' instead", member->name,
             name);
  if (!options.output_folder)
    return name;
  bool has_slash = text_ends_with(text_of(options.output_folder), TEXT("/"));
  return format_string("%s%s%s", options.output_folder, has_slash ? "" : "/", name);
}

// A symbolic link in the way is replaced, not followed.
void extract_member(const Library *library, const Member *member) {
  if (library->is_thin)
    fatal("`x' cannot be used on thin archives.");
  const char *path = extraction_path(member);
  if (!path)
    return;
  if (options.verbose)
    put_format(&listing.buffer, "x - %s\n", path);
  Output output = output_open_anew(path, OUTPUT_DATA);
  output_write(&output, member->contents.bytes, member->contents.length);
  release_part(member->file, member->contents);
  struct timespec date = {.tv_sec = member->stored.date};
  if (fchmod(output.descriptor, member->stored.mode & 0777) != 0 ||
      (options.keep_dates && futimens(output.descriptor, (struct timespec[]){date, date}) != 0))
    complain_and_fail("%s: %s", path, strerror(errno));
  output_close(&output);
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
