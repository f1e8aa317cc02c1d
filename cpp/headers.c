// Finding headers along the search path, and reading them.
#include "cpp/headers.h"

#include "common/base/input.h"
#include "common/base/names.h"
#include "common/base/paths.h"
#include "common/c/flags.h"
#include "cpp/file_text.h"
#include "cpp/options.h"
#include "cpp/search_path.h"
#include "cpp/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef Vector(Header *) HeaderList;

static HeaderList read_headers, once_only_headers;

// C23's one header that GCC 12's folder lacks.
static const char checked_arithmetic_header[] =
    "#ifndef __STDC_VERSION_STDCKDINT_H__\n"
    "#define __STDC_VERSION_STDCKDINT_H__ 202311L\n"
    "#define ckd_add(result, a, b) ((_Bool)__builtin_add_overflow(a, b, result))\n"
    "#define ckd_sub(result, a, b) ((_Bool)__builtin_sub_overflow(a, b, result))\n"
    "#define ckd_mul(result, a, b) ((_Bool)__builtin_mul_overflow(a, b, result))\n"
    "#endif\n";

// Valid until the next call.
static const char *path_in(const Folder *folder, Text name) {
  static Buffer path;
  path.length = 0;
  put_string(&path, folder ? folder->path : "");
  if (path.length && path.bytes[path.length - 1] != '/')
    put_char(&path, '/');
  put_text(&path, name);
  put_char(&path, '\0');
  return path.bytes;
}

static Header *new_header(const char *path, const Folder *folder, int error) {
  Header *header = NEW(Header);
  *header = (Header){.path = text_to_string(text_of(path)), .folder = folder, .error = error};
  return header;
}

static const char *real_path(const char *path) {
  char *real = realpath(path, NULL), *copy = text_to_string(text_of(real ?: path));
  free(real);
  return copy;
}

// For a file that is not itself a symbolic link.
static const char *real_path_by_folder(const char *path) {
  static NameTable folders;
  static StringVector real_folders;
  Text folder = text_between(path, base_name(path));
  uint32_t number = name_table_find(&folders, folder);
  if (number == NO_NAME) {
    const char *copy = text_to_string(folder);
    number = name_table_intern(&folders, text_of(copy));
    vector_push(&real_folders, real_path(copy));
  }
  const char *real = real_folders.items[number];
  return format_string("%s/%s", real[1] ? real : "", base_name(path));
}

// GCC names a system header by its real path when that is shorter. Asking costs a call for each
// part of the path, so in the standard folders only a symbolic link or a dot prompts it.
static int open_header(const Folder *folder, const char **path) {
  if (!folder || !folder->origin || options.settings[SETTING_NO_CANONICAL_HEADERS])
    return open(*path, O_RDONLY);
  int descriptor = open(*path, O_RDONLY | O_NOFOLLOW);
  bool is_link = descriptor < 0 && errno == ELOOP;
  if (is_link)
    descriptor = open(*path, O_RDONLY);
  if (descriptor < 0 || (!is_link && folder->is_standard && !strstr(*path, "/.")))
    return descriptor;
  const char *real = is_link || !strchr(*path, '/') ? real_path(*path) : real_path_by_folder(*path);
  if (strlen(real) < strlen(*path))
    *path = real;
  return descriptor;
}

// Most headers are named as "bits/..." or the like, and most folders have no such subfolder. This
// gives each of the first 64 subfolders its bit in a folder's masks, and any other none.
static uint64_t subfolder_bit(Text subfolder) {
  static NameTable subfolders;
  uint32_t number = name_table_intern(&subfolders, subfolder);
  return number < 64 ? 1ULL << number : 0;
}

// Returns null if the folder has no such file, so that the search goes on.
static Header *look_in(const Folder *folder, Text name) {
  const char *path = path_in(folder, name);
  int descriptor = open_header(folder, &path);
  Text contents;
  int error = descriptor >= 0 && read_descriptor(descriptor, &contents) ? 0 : errno;
  if (descriptor >= 0)
    close(descriptor);
  if (error == ENOENT || error == ENOTDIR || error == EISDIR)
    return NULL;
  Header *header = new_header(path, folder, error);
  if (!error) {
    header->contents = clean_file_text(header->path, contents);
    vector_push(&read_headers, header);
  }
  return header;
}

// The same, but it does not ask again for what is in a subfolder that was found to be missing.
static Header *look_below(Folder *folder, Text name, Text subfolder, uint64_t bit) {
  if (folder->lacks & bit)
    return NULL;
  Header *header = look_in(folder, name);
  if (!header && (bit & ~folder->has) && access(path_in(folder, subfolder), F_OK) != 0 &&
      errno == ENOENT)
    folder->lacks |= bit;
  else
    folder->has |= bit;
  return header;
}

// A header that is itself nowhere may have been "precompiled" by cc, into a file that includes it.
static Header *find_stand_in(const Folder *start, Text name) {
  Text precompiled = text_of(format_string("%.*s.gch", TEXT_ARGUMENTS(name)));
  for (const Folder *folder = start; folder; folder = folder->next) {
    Text contents;
    if (map_file(path_in(folder, precompiled), &contents) &&
        text_starts_with(contents, TEXT(PRECOMPILED_HEADER_MARK)))
      return look_in(folder, precompiled);
  }
  if (!text_equal(name, TEXT("stdckdint.h")) || options.omits_standard_folders)
    return new_header(text_to_string(name), NULL, ENOENT);
  static const Folder built_in = {.origin = ORIGIN_SYSTEM};
  Header *header = new_header("<stdckdint.h>", &built_in, 0);
  header->contents = padded_copy(text_of(checked_arithmetic_header));
  header->times_entered = 1; // Which keeps it out of dependency files.
  return header;
}

static Header *search_from(Folder *start, Text name);

static Header *search_afresh(Folder *start, Text name) {
  if (name.bytes[0] == '/')
    return look_in(NULL, name) ?: new_header(text_to_string(name), NULL, ENOENT);
  const char *slash = memchr(name.bytes, '/', name.length);
  Text subfolder = text_between(name.bytes, slash ?: name.bytes);
  uint64_t bit = slash ? subfolder_bit(subfolder) : 0;
  for (Folder *folder = start; folder; folder = folder->next) {
    // Searches that pass the head of a list share their result.
    bool is_shared = folder != start && (folder == quote_folders || folder == angle_folders);
    Header *header =
        is_shared ? search_from(folder, name) : look_below(folder, name, subfolder, bit);
    if (header && header->error != ENOENT)
      return header;
    if (header)
      break;
  }
  return find_stand_in(start, name);
}

static Header *search_from(Folder *start, Text name) {
  static NameTable searches;
  static HeaderList results;
  static Buffer key;
  key.length = 0;
  put_bytes(&key, &start, sizeof start);
  put_text(&key, name);
  uint32_t number = name_table_find(&searches, buffer_text(&key));
  if (number == NO_NAME) {
    number = name_table_intern(&searches, padded_copy(buffer_text(&key)));
    vector_push(&results, NULL);
    Header *header = search_afresh(start, name);
    results.items[number] = header;
  }
  return results.items[number];
}

static Folder *folder_named(Text path, Origin origin) {
  static NameTable paths;
  static Vector(Folder *) folders;
  uint32_t number = name_table_intern(&paths, path);
  if (number == folders.count) {
    vector_push(&folders, NEW(Folder));
    *vector_last(&folders) = (Folder){text_to_string(path), quote_folders, origin};
  }
  return folders.items[number];
}

static Folder *first_folder(HeaderName name) {
  Header *includer = source.header;
  if (name.name.bytes[0] == '/')
    return NULL;
  if (name.is_next && includer && includer->folder)
    return includer->folder->next;
  if (name.is_angled || !includer)
    return angle_folders;
  if (!includer->own_folder)
    includer->own_folder =
        folder_named(text_between(includer->path, base_name(includer->path)), source.origin);
  return includer->own_folder;
}

Header *find_header(HeaderName name) {
  return search_from(first_folder(name), name.name);
}

Header *find_command_line_header(const char *name) {
  return search_from(*name == '/' ? NULL : folder_named(TEXT("./"), ORIGIN_USER), text_of(name));
}

Header *read_main_file(const char *path) {
  Text contents;
  int error = map_text_file(path, &contents) ? 0 : errno;
  Header *header = new_header(string_equal(path, "-") ? "<stdin>" : path, NULL, error);
  if (!error)
    header->contents = clean_file_text(header->path, contents);
  return header;
}

const char *find_resource(HeaderName name) {
  const Folder *folder = first_folder(name);
  do {
    const char *path = path_in(folder, name.name);
    if (access(path, F_OK) == 0)
      return text_to_string(text_of(path));
  } while (folder && (folder = folder->next));
  return NULL;
}

void mark_once_only(Header *header) {
  if (!header->is_once_only)
    vector_push(&once_only_headers, header);
  header->is_once_only = true;
}

static bool were_modified_together(const char *path, const char *other_path) {
  struct stat status, other;
  return stat(path, &status) == 0 && stat(other_path, &other) == 0 &&
         status.st_mtime == other.st_mtime;
}

bool was_entered_once(const Header *header) {
  if (header->is_once_only)
    return true;
  vector_each (other, &once_only_headers)
    if (text_equal((*other)->contents, header->contents) &&
        were_modified_together((*other)->path, header->path))
      return true;
  return false;
}

Text suggest_header(HeaderName name) {
  const char *whole = text_to_string(name.name), *last = base_name(whole);
  // The ".h" that all names share would make short ones seem close.
  Suggestion suggestion = {.word = text_of(with_suffix(last, ""))};
  for (const Folder *folder = first_folder(name); folder; folder = folder->next) {
    const char *path = path_in(folder, text_between(whole, last));
    DIR *listing = opendir(*path ? path : ".");
    if (!listing)
      continue;
    for (struct dirent *entry; (entry = readdir(listing));)
      if (text_ends_with(text_of(entry->d_name), TEXT(".h")))
        suggestion_consider(&suggestion, text_of(with_suffix(entry->d_name, "")));
    closedir(listing);
  }
  // There are so many headers that a loose match is always found, and is rarely what was meant.
  if (!suggestion.best.length || 3 * suggestion.best_distance >= suggestion.word.length)
    return TEXT("");
  return text_of(format_string("%.*s%s.h", (int)(last - whole), whole, suggestion.best.bytes));
}

static int compare_paths(const void *a, const void *b) {
  return strcmp((*(Header *const *)a)->path, (*(Header *const *)b)->path);
}

void list_unguarded_headers(void) {
  const char *heading = "Multiple include guards may be useful for:\n";
  if (read_headers.count)
    qsort(read_headers.items, read_headers.count, sizeof(Header *), compare_paths);
  vector_each (header, &read_headers)
    if (!(*header)->guard && !(*header)->is_once_only && (*header)->times_entered == 1) {
      fprintf(stderr, "%s%s\n", heading, (*header)->path);
      heading = "";
    }
}
