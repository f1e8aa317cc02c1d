// Taking paths apart, and asking what they lead to.
#pragma once

#include "common/base/text.h"
#include "common/base/vector.h"

// The part of a path after its last slash.
const char *base_name(const char *path);

// The path with `suffix` in place of its last part's own, such as ".c", if it has one.
const char *with_suffix(const char *path, const char *suffix);

// Each map is "OLD=NEW". The last whose OLD starts the path replaces that with its NEW.
const char *map_path_prefix(const StringVector *maps, const char *path);

bool is_folder(const char *path);
bool is_ordinary_file(const char *path);

// Whether both paths lead to one ordinary file.
bool is_same_file(const char *path, const char *other_path);

struct stat;
bool names_file(const char *path, const struct stat *file);
