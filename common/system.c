// Finding glibc's and GCC's folders, start files and libraries.
#include "common/system.h"

#include "common/base/paths.h"
#include "common/base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#define SUPPORT_PARENT "/usr/lib/gcc/" TARGET_TRIPLE
#define USUAL_SUPPORT_FOLDER SUPPORT_PARENT "/12"

// Without GCC 12's files, whose dialect is ours, the newest version's serve.
static const char *find_support_folder(const char *sysroot) {
  const char *usual =
      *sysroot ? format_string("%s" USUAL_SUPPORT_FOLDER, sysroot) : USUAL_SUPPORT_FOLDER;
  if (is_folder(usual))
    return usual;
  const char *best = *sysroot ? find_support_folder("") : usual;
  DIR *parent = opendir(format_string("%s" SUPPORT_PARENT, sysroot));
  if (!parent)
    return best;
  long newest = 0;
  for (struct dirent *entry; (entry = readdir(parent));) {
    long version = strtol(entry->d_name, NULL, 10);
    const char *folder = format_string("%s" SUPPORT_PARENT "/%s", sysroot, entry->d_name);
    if (version > newest && access(format_string("%s/crtbegin.o", folder), F_OK) == 0) {
      newest = version;
      best = folder;
    }
  }
  closedir(parent);
  return best;
}

const char *support_folder(const char *sysroot) {
  static const char *found;
  return found ? found : (found = find_support_folder(sysroot));
}

void split_path_list(const char *list, StringVector *folders) {
  while (list && *list) {
    Text item = {list, strcspn(list, ":")};
    vector_push(folders, item.length ? text_to_string(item) : ".");
    list += item.length;
    if (*list && !*++list)
      vector_push(folders, ".");
  }
}

void list_library_folders(const char *sysroot, StringVector *folders) {
  static const char *const standard[] = {"/usr/lib/" TARGET_TRIPLE, "/lib/" TARGET_TRIPLE,
                                         "/usr/lib", "/lib"};
  vector_push(folders, support_folder(sysroot));
  for (size_t i = 0; i < COUNT_OF(standard); i++) {
    const char *folder = *sysroot ? format_string("%s%s", sysroot, standard[i]) : standard[i];
    if (is_folder(folder))
      vector_push(folders, folder);
  }
}

const char *find_in_folders(const StringVector *folders, const char *name) {
  vector_each (folder, folders) {
    bool has_slash = text_ends_with(text_of(*folder), TEXT("/"));
    const char *path = format_string("%s%s%s", *folder, has_slash ? "" : "/", name);
    if (access(path, F_OK) == 0)
      return path;
  }
  return NULL;
}

static void push_words(StringVector *words, const char *const *list) {
  for (; *list; list++)
    vector_push(words, *list);
}

static void push_file(StringVector *words, const StringVector *folders, const char *name) {
  if (name)
    vector_push(words, find_in_folders(folders, name) ?: name);
}

Runtime find_runtime(LinkKind kind, bool static_libgcc, const StringVector *library_folders) {
  static const struct {
    const char *entry, *begin, *end;
  } files[] = {
      [LINK_PIE] = {"Scrt1.o", "crtbeginS.o", "crtendS.o"},
      [LINK_FIXED] = {"crt1.o", "crtbegin.o", "crtend.o"},
      [LINK_STATIC] = {"crt1.o", "crtbeginT.o", "crtend.o"},
      [LINK_STATIC_PIE] = {"rcrt1.o", "crtbeginS.o", "crtendS.o"},
      [LINK_SHARED] = {NULL, "crtbeginS.o", "crtendS.o"},
  };
  static const char *const all_static[] = {"--start-group", "-lgcc",       "-lgcc_eh",
                                           "-lc",           "--end-group", NULL};
  static const char *const libgcc_static[] = {"-lgcc", "-lgcc_eh", NULL};
  static const char *const libgcc_shared[] = {"-lgcc",   "--push-state", "--as-needed",
                                              "-lgcc_s", "--pop-state",  NULL};
  Runtime runtime = {0};
  push_file(&runtime.start_files, library_folders, files[kind].entry);
  push_file(&runtime.start_files, library_folders, "crti.o");
  push_file(&runtime.start_files, library_folders, files[kind].begin);
  if (kind == LINK_STATIC || kind == LINK_STATIC_PIE) {
    push_words(&runtime.libraries, all_static);
  } else {
    push_words(&runtime.libraries, static_libgcc ? libgcc_static : libgcc_shared);
    vector_push(&runtime.libraries, "-lc");
    push_words(&runtime.libraries, static_libgcc ? libgcc_static : libgcc_shared);
  }
  push_file(&runtime.end_files, library_folders, files[kind].end);
  push_file(&runtime.end_files, library_folders, "crtn.o");
  return runtime;
}
