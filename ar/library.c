// The list of members: reading it from an archive, making members from files, and copying them out.
#include "ar/library.h"

#include "ar/names.h"
#include "ar/options.h"
#include "common/inspect/listing.h"
#include "common/inspect/members.h"
#include "common/inspect/thin_members.h"

#include <errno.h>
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
