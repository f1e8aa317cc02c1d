// What becomes of the file that an earlier link left under the output's name.
#include "ld/output/output.h"

#include "common/base/paths.h"

#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_RECYCLED = 4 * MIB };

// Asking about each input costs a call, so one of another name is passed over where it is no likely
// link to the output: a program is never an input, though a shared library has the same mode.
static bool may_be_output(const char *input, const char *name, const struct stat *old) {
  return !(old->st_mode & S_IXUSR) || string_equal(base_name(input), name) || strstr(name, ".so");
}

static bool may_find(const char *library, const char *name) {
  if (library[0] == ':')
    return string_equal(base_name(library + 1), name);
  return string_starts_with(name, "lib") && string_starts_with(name + strlen("lib"), library);
}

void remove_old_output(Link *link) {
  const char *path = output_path(&link->options), *name = base_name(path);
  struct stat old;
  if (string_equal(path, "-") && isatty(STDOUT_FILENO))
    fatal("refusing to write binary output to a terminal");
  if (string_equal(path, "-") || stat(path, &old) != 0 || !S_ISREG(old.st_mode))
    return;
  bool must_wait = false; // -l may find this very file, and a script may name another output.
  vector_each (item, &link->options.inputs) {
    if ((item->kind == ITEM_FILE || item->kind == ITEM_SCRIPT) &&
        may_be_output(item->name, name, &old) && is_same_file(item->name, path))
      fatal("input file '%s' is the same as output file", item->name);
    must_wait |= item->kind == ITEM_SCRIPT && !link->options.output;
    must_wait |= item->kind == ITEM_LIBRARY && may_find(item->name, name);
  }
  if (must_wait)
    return;
  if (old.st_size < SMALLEST_RECYCLED ||
      !output_recycle(&link->recycled, path, output_kind(&link->options)))
    remove_stale_output(path);
}
