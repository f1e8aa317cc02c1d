// What becomes of the file that an earlier link left under the output's name.
#include "ld/output/output.h"

#include "common/base/paths.h"

#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_RECYCLED = 4 * MIB };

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
    if ((item->kind == ITEM_FILE || item->kind == ITEM_SCRIPT) && names_file(item->name, &old))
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
