// What the binary utilities' command lines have in common.
#include "common/inspect/command_line.h"

#include "common/base/options.h"
#include "common/inspect/object.h"

#include <stdio.h>

void start_command_line(const char *name, int *argc, char ***argv) {
  program_name = name;
  expand_response_files(argc, argv);
  (*argv)[0] = (char *)name;
}

void fail_with_usage(const char *help) {
  fputs(help, stderr);
  exit_program(failure_status);
}

void require_own_format(const char *name) {
  if (!string_equal(name, OBJECT_FORMAT) && !string_equal(name, "default"))
    fatal("target '%s' is not supported; the only one is " OBJECT_FORMAT, name);
}

char **input_paths(char **argv) {
  static char *default_paths[] = {"a.out", NULL};
  return argv[optind] ? argv + optind : default_paths;
}
