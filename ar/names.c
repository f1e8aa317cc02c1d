// Members' names: what is stored for a file, and which member a name means.
#include "ar/names.h"

#include "ar/options.h"
#include "common/base/paths.h"
#include "common/inspect/listing.h"

#include <stdio.h>
#include <stdlib.h>

// With its folder's links resolved, and a slash at the end of that.
static const char *real_folder(const char *path) {
  const char *folder = format_string("%.*s.", (int)(base_name(path) - path), path);
  const char *real = realpath(folder, NULL);
  return !real ? folder : real[1] ? format_string("%s/", real) : real;
}

// A thin archive names its members from its own folder.
static Text path_from_archive(const Library *library, const char *path) {
  if (path[0] == '/' || library->path[0] == '/')
    return text_of(path[0] == '/' ? path
                                  : format_string("%s%s", real_folder(path), base_name(path)));
  const char *from = real_folder(library->path), *to = realpath(path, NULL);
  to = to ? to : format_string("%s%s", real_folder(path), base_name(path));
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++)
    shared = from[i] == '/' ? i + 1 : shared;
  Buffer name = {0};
  for (const char *rest = from + shared; *rest; rest++)
    put_string(&name, *rest == '/' ? "../" : "");
  put_string(&name, to + shared);
  return buffer_text(&name);
}

Text stored_name(const Library *library, const char *path) {
  if (library->is_thin)
    return path_from_archive(library, path);
  Text name = text_of(options.full_paths ? path : base_name(path));
  if (options.short_names)
    name.length = MIN(name.length, sizeof((struct ar_hdr){0}.ar_name) - 1);
  return name;
}

// Members are found by what would be stored, so a folder counts only in a thin archive or with P.
static Text key_of(const Library *library, const Member *member) {
  if (!library->is_thin)
    return stored_name(library, member->name);
  return member->stored.nested_offset ? text_of(member->name) : member->stored.name;
}

static Member **first_of_name(Library *library, Text key) {
  uint32_t number = name_table_intern(&library->names, key);
  vector_resize(&library->first_of_name, library->names.names.count);
  return &library->first_of_name.items[number];
}

static void index_names(Library *library) {
  first_of_name(library, TEXT(""));
  for (Member *member = library->end.previous; member != &library->end; member = member->previous) {
    if (!member->offset)
      continue;
    Member **first = first_of_name(library, key_of(library, member));
    member->namesake = *first;
    *first = member;
  }
}

static Member **search(Library *library, const char *name) {
  if (!library->names.slot_count)
    index_names(library);
  Member **first = first_of_name(library, stored_name(library, name));
  return *first || !library->is_thin ? first : first_of_name(library, text_of(name));
}

Member *find_member(Library *library, const char *name) {
  return *search(library, name);
}

Member *take_member(Library *library, const char *name, long instance) {
  Member **link = search(library, name);
  for (; *link && instance > 1; instance--)
    link = &(*link)->namesake;
  Member *member = *link;
  if (member)
    *link = member->namesake;
  return member;
}

void act_on_members(Library *library, char **names, MemberAction *action) {
  if (!*names) {
    each_member (member, library) {
      action(library, member);
      flush_listing_if_large();
    }
  }
  for (; *names; names++) {
    const Member *member = take_member(library, *names, options.instance);
    if (member)
      action(library, member);
    else
      fprintf(stderr, "no entry %s in archive\n", *names);
  }
}
