// Where the system keeps glibc and GCC's support files, and which of them a link needs.
#pragma once

#include "common/base/vector.h"

#define TARGET_TRIPLE "x86_64-linux-gnu"
#define DYNAMIC_LINKER "/lib64/ld-linux-x86-64.so.2"

// The folder of GCC's headers, start files and libgcc. `sysroot`, here and below, is "" for none.
const char *support_folder(const char *sysroot);

// Appends the folders that are searched for libraries and start files, in order, if they exist.
void list_library_folders(const char *sysroot, StringVector *folders);

// The path of the first file called `name` in `folders`, or null.
const char *find_in_folders(const StringVector *folders, const char *name);

// Appends the items of a list that colons divide. An empty item means the current folder.
void split_path_list(const char *list, StringVector *folders);

typedef enum {
  LINK_PIE,
  LINK_FIXED, // Dynamically linked, at a fixed address.
  LINK_STATIC,
  LINK_STATIC_PIE,
  LINK_SHARED,
} LinkKind;

// Words for ld's command line. Each start file that cannot be found keeps its bare name.
typedef struct {
  StringVector start_files; // These go before the user's inputs;
  StringVector libraries;   // these after them: -l options, with the groups around them;
  StringVector end_files;   // and these last.
} Runtime;

Runtime find_runtime(LinkKind kind, bool static_libgcc, const StringVector *library_folders);
