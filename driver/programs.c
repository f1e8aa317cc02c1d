// Finding the program for each stage, and the folders that cc searches.
#include "driver/programs.h"

#include "common/base/message.h"
#include "common/base/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

// The kernel's record of the path serves even where /proc is not mounted.
const char *own_folder(void) {
  static const char *folder;
  if (!folder) {
    const char *invoked = (const char *)getauxval(AT_EXECFN), *path = realpath(invoked, NULL);
    if (!path)
      fatal("fatal error: cannot find %s itself: %s", invoked, strerror(errno));
    folder = text_to_string(text_between(path, base_name(path)));
  }
  return folder;
}

static const char *find_under_prefixes(const char *name) {
  vector_each (prefix, &request.prefixes) {
    bool needs_slash = !text_ends_with(text_of(*prefix), TEXT("/")) && is_folder(*prefix);
    const char *path = format_string("%s%s%s", *prefix, needs_slash ? "/" : "", name);
    if (access(path, X_OK) == 0 && !is_folder(path))
      return path;
  }
  return NULL;
}

const char *find_tool(const char *name) {
  const char *own = format_string("%s%s", own_folder(), name);
  return find_under_prefixes(name) ?: *name && access(own, X_OK) == 0 ? own : NULL;
}

// Our own folder may be on the PATH too, so a tool that is one of ours is passed over.
static const char *find_system_program(const char *name) {
  StringVector folders = {0};
  split_path_list(getenv("PATH"), &folders);
  vector_each (folder, &folders) {
    const char *path = format_string("%s/%s", *folder, name);
    if (access(path, X_OK) == 0 && !is_same_file(path, format_string("%s%s", own_folder(), name)))
      return path;
  }
  fatal("fatal error: cannot find GNU's '%s' on the PATH", name);
}

// GNU's cc1 is reached through gcc, which supplies the defaults that it was configured with.
Program gnu_program(Stage stage) {
  Program program = {0};
  vector_push(&program.words, find_system_program(stage == STAGE_CC1 ? "gcc" : stage_names[stage]));
  if (stage == STAGE_CC1) {
    vector_push(&program.words, "-S");
    vector_push(&program.words, "-xcpp-output");
  }
  return program;
}

const Program *stage_program(Stage stage) {
  static Program programs[STAGE_COUNT];
  Program *program = &programs[stage];
  if (program->words.count)
    return program;
  // GCC's own folder, which builds pass to -B, holds a cc1 that takes other arguments.
  const char *chosen = request.programs[stage];
  if (!chosen && stage >= STAGE_AS)
    chosen = find_under_prefixes(stage_names[stage]);
  program->is_ours = !chosen;
  if (chosen && string_equal(chosen, "gnu"))
    *program = gnu_program(stage);
  else
    vector_push(&program->words, chosen ?: format_string("%s%s", own_folder(), stage_names[stage]));
  return program;
}

const StringVector *library_folders(void) {
  static StringVector folders;
  if (folders.count)
    return &folders;
  vector_each (prefix, &request.prefixes)
    if (is_folder(*prefix))
      vector_push(&folders, *prefix);
  StringVector standard = {0};
  list_library_folders(request.sysroot, &standard);
  // As in GCC, LIBRARY_PATH comes after the folders for this architecture, before the plain ones.
  vector_each (folder, &standard)
    if (strstr(*folder, TARGET_TRIPLE))
      vector_push(&folders, *folder);
  split_path_list(getenv("LIBRARY_PATH"), &folders);
  vector_each (folder, &standard)
    if (!strstr(*folder, TARGET_TRIPLE))
      vector_push(&folders, *folder);
  return &folders;
}
