// Taking paths apart, and asking what they lead to.
#include "common/base/paths.h"

#include <sys/stat.h>

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *with_suffix(const char *path, const char *suffix) {
  const char *dot = strrchr(base_name(path), '.');
  return format_string("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, suffix);
}

const char *map_path_prefix(const StringVector *maps, const char *path) {
  for (size_t i = maps->count; i-- > 0;) {
    const char *map = maps->items[i], *equals = strrchr(map, '=');
    if (text_starts_with(text_of(path), text_between(map, equals)))
      return format_string("%s%s", equals + 1, path + (equals - map));
  }
  return path;
}

bool is_ordinary_file(const char *path) {
  struct stat status;
  return !string_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool names_file(const char *path, const struct stat *file) {
  struct stat status;
  return !string_equal(path, "-") && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
         status.st_ino == file->st_ino;
}

bool is_same_file(const char *path, const char *other_path) {
  struct stat other;
  return !string_equal(other_path, "-") && stat(other_path, &other) == 0 &&
         S_ISREG(other.st_mode) && names_file(path, &other);
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
