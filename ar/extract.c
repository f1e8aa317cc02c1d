// Writing members out as files.
#include "ar/extract.h"

#include "ar/names.h"
#include "ar/options.h"
#include "common/base/paths.h"
#include "common/base/threads.h"
#include "common/inspect/listing.h"

#include <errno.h>
#include <sys/stat.h>

// Only the last part of a name is used, so that nothing is written outside the folder.
static const char *extraction_path(const Member *member) {
  const char *name = base_name(member->name);
  if (!*name || string_equal(name, ".") || string_equal(name, ".."))
    return NULL;
  if (!options.output_folder)
    return name;
  bool has_slash = text_ends_with(text_of(options.output_folder), TEXT("/"));
  return format_string("%s%s%s", options.output_folder, has_slash ? "" : "/", name);
}

static void fill_file(Output *output, const Member *member) {
  write_contents(output, member);
  output_flush(output);
  struct timespec date = {.tv_sec = member->stored.date};
  if (fchmod(output->descriptor, member->stored.mode & 0777) != 0 ||
      (options.keep_dates && futimens(output->descriptor, (struct timespec[]){date, date}) != 0))
    report_error("%s: %s", output->path, strerror(errno));
  output_close(output);
}

// Members with a plain name of their own may be written in any order.
static bool are_independent(Library *library) {
  each_member (member, library)
    if (strchr(member->name, '/') || find_member(library, member->name) != member)
      return false;
  return true;
}

static void create_if_new(void *members, size_t index) {
  Member *member = ((Member **)members)[index];
  const char *path = extraction_path(member);
  Output output;
  member->is_extracted = path && output_create(&output, path);
  if (member->is_extracted)
    fill_file(&output, member);
}

void create_new_files(Library *library) {
  enum { FEWEST_SHARED = 32 };
  if (library->is_thin || !are_independent(library))
    return;
  Vector(Member *) members = {0};
  each_member (member, library)
    vector_push(&members, member);
  parallel_for(members.count, members.count >= FEWEST_SHARED, create_if_new, members.items);
}

// A symbolic link in the way is replaced, not followed.
void extract_member(const Library *library, const Member *member) {
  if (library->is_thin)
    fatal("`x' cannot be used on thin archives.");
  const char *path = extraction_path(member);
  if (!path) {
    complain_and_fail("illegal output pathname for archive member: %s", member->name);
    return;
  }
  if (strchr(member->name, '/'))
    complain("illegal output pathname for archive member: %s, using '%s' instead", member->name,
             base_name(member->name));
  if (options.verbose)
    put_format(&listing.buffer, "x - %s\n", path);
  if (member->is_extracted)
    return;
  Output output;
  if (!output_create(&output, path))
    output = output_open_anew(path, OUTPUT_DATA);
  fill_file(&output, member);
}
