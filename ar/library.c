// Reading an archive into a list of members, and making members from files.
#include "ar/library.h"

#include "ar/options.h"
#include "common/base/paths.h"
#include "common/inspect/columns.h"
#include "common/inspect/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

Library *new_library(const char *path, bool is_thin) {
  Library *library = NEW(Library);
  *library = (Library){.path = path, .is_thin = is_thin};
  library->end.next = library->end.previous = &library->end;
  return library;
}

void insert_member(Library *library, Member *member, Member *after) {
  member->previous = after;
  member->next = after->next;
  after->next = after->next->previous = member;
  library->has_changed = true;
}

void remove_member(Library *library, Member *member) {
  member->previous->next = member->next;
  member->next->previous = member->previous;
  library->has_changed = true;
}

// ---- Names ----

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

// ---- Members ----

static Member *member_from_entry(const Library *library, const MemberWalk *walk,
                                 ArchiveMember *entry) {
  Member *member = NEW(Member);
  char *name = allocate(entry->name.length + 1);
  write_short_text(name, entry->name);
  member->name = name;
  member->stored = archive_member_facts(entry);
  member->stored.name.bytes = member->name;
  member->offset = walk->offset + sizeof(struct ar_hdr);
  member->file = walk->file;
  member->contents = entry->contents;
  if (library->is_thin) {
    member->file = NEW(BinaryFile);
    member->problem = load_thin_member(library->path, entry, member->file);
    member->name = text_to_string(entry->name);
    member->contents = entry->contents;
  }
  return member;
}

Library *read_library(const char *path, BinaryFile *file) {
  MemberWalk walk = start_member_walk(file, READS_HEADER);
  Library *library = new_library(path, walk.archive.is_thin);
  library->has_index = walk.archive.has_index;
  for (ArchiveMember entry; next_member(&walk, &entry);)
    insert_member(library, member_from_entry(library, &walk, &entry), library->end.previous);
  library->has_changed = false;
  if (walk.error)
    complain_and_fail("%s: %s", path, elf_error_text(walk.error));
  return walk.error ? NULL : library;
}

Member *member_from_text(const char *name, Text contents) {
  Member *member = NEW(Member);
  member->name = name;
  member->contents = contents;
  member->file = NEW(BinaryFile);
  member->stored = (MemberFacts){.name = text_of(name), .size = contents.length, .mode = 0644};
  return member;
}

Member *member_from_file(const Library *library, const char *path) {
  BinaryFile file = {0};
  struct stat status = {0};
  if (!open_binary_file(&file, path) || (options.real_details && stat(path, &status) != 0)) {
    complain("%s: %s", path, strerror(errno));
    exit_program(1);
  }
  Member *member = member_from_text(path, file.contents);
  *member->file = file;
  member->stored.name = stored_name(library, path);
  if (file.contents.length > LARGEST_MEMBER)
    fatal("%s: file too big: a member holds at most %ld bytes", path, LARGEST_MEMBER);
  if (memchr(member->stored.name.bytes, '\n', member->stored.name.length))
    fatal("%s: a member's name cannot hold a newline", path);
  if (options.real_details) {
    member->stored.date = MAX(status.st_mtime, 0);
    member->stored.owner = status.st_uid;
    member->stored.group = status.st_gid;
    member->stored.mode = status.st_mode;
  }
  return member;
}

// The kernel copies a piece of the archive sooner than it maps its pages.
static void copy_piece(char *to, const Member *member, Text piece) {
  const BinaryFile *file = member->file;
  off_t offset = has_descriptor(file) ? piece.bytes - file->contents.bytes : 0;
  if (!has_descriptor(file))
    memcpy(to, piece.bytes, piece.length);
  else if (pread(file->descriptor, to, piece.length, offset) != (ssize_t)piece.length)
    fatal("%s: cannot read all of this member from the archive", member->name);
}

// A block at a time, so that not even a large member is all in memory.
void write_contents(Output *output, const Member *member) {
  Buffer *buffer = &output->buffer;
  for (Text rest = member->contents; rest.length;) {
    output_flush_blocks(output, LISTING_BLOCK);
    Text piece = {rest.bytes, MIN(rest.length, LISTING_BLOCK - buffer->length)};
    copy_piece(buffer_extend(buffer, piece.length), member, piece);
    if (!has_descriptor(member->file))
      release_part(member->file, piece);
    rest = text_after(rest, piece.length);
  }
}
