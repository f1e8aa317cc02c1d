// The operations that change the list of members.
#include "ar/edit.h"

#include "ar/names.h"
#include "ar/options.h"
#include "common/base/paths.h"
#include "common/inspect/listing.h"

#include <errno.h>
#include <sys/stat.h>

static void announce(char action, const char *name) {
  if (options.verbose)
    put_format(&listing.buffer, "%c - %s\n", action, name);
}

// The member that the modifiers a and b name; null if they name none.
static Member *find_neighbour(Library *library) {
  return options.neighbour ? find_member(library, options.neighbour) : NULL;
}

static Member *place_beside(Library *library, Member *neighbour) {
  return !neighbour ? library->end.previous : options.goes_before ? neighbour->previous : neighbour;
}

// A thin archive takes another archive's members one by one, without copying them.
static void add_members_of(Library *library, const Member *archive, Member *after) {
  Library *inner = read_library(archive->name, archive->file);
  stop_if_errors();
  for (Member *member = inner->end.next, *next; member != &inner->end; member = next) {
    next = member->next;
    MemberFacts *stored = &member->stored;
    if (inner->is_thin) {
      stored->name = stored_name(library, archive_member_path(inner->path, stored->name));
    } else {
      stored->name = archive->stored.name;
      stored->nested_offset = member->offset - sizeof(struct ar_hdr);
    }
    Member *old = stored->nested_offset ? NULL : take_member(library, member->name, 1);
    member->offset = 0;
    insert_member(library, member, old ? old : after);
    if (old)
      remove_member(library, old);
    after = !old || old == after ? member : after;
    announce(old ? 'r' : 'a', member->name);
  }
}

static bool is_newer(const char *path, const Member *member) {
  struct stat status;
  if (stat(path, &status) == 0)
    return status.st_mtime > (time_t)member->stored.date;
  if (errno != ENOENT)
    fatal("%s: %s", path, strerror(errno));
  return false;
}

static void record_dependencies(Library *library, bool replaces) {
  Text text = {options.dependencies, strlen(options.dependencies) + 1};
  Member *member = member_from_text("__.LIBDEP", text);
  Member *old = replaces ? take_member(library, member->name, 1) : NULL;
  if (library->is_thin)
    fatal("a thin archive cannot record its dependencies");
  insert_member(library, member, old ? old : library->end.previous);
  if (old)
    remove_member(library, old);
  announce(old ? 'r' : 'a', member->name);
}

void add_files(Library *library, char **paths, bool replaces) {
  Member *neighbour = find_neighbour(library);
  for (; *paths; paths++) {
    Member *old = replaces ? take_member(library, *paths, 1) : NULL;
    if (old && options.only_newer && !is_newer(*paths, old))
      continue;
    Member *member = member_from_file(library, *paths);
    Member *after = old && !options.neighbour ? old : place_beside(library, neighbour);
    if (library->is_thin && is_archive(member->contents)) {
      if (is_same_file(*paths, library->path))
        fatal("%s: a thin archive cannot hold itself", *paths);
      add_members_of(library, member, after);
      continue;
    }
    insert_member(library, member, after);
    if (old)
      remove_member(library, old);
    neighbour = old && old == neighbour ? member : neighbour;
    announce(old ? 'r' : 'a', *paths);
  }
  if (options.dependencies)
    record_dependencies(library, replaces);
}

void delete_members(Library *library, char **names) {
  for (; *names; names++) {
    Member *member = take_member(library, *names, options.instance);
    if (member) {
      remove_member(library, member);
      announce('d', *names);
    } else if (options.verbose) {
      put_format(&listing.buffer, "No member named `%s'\n", *names);
    }
  }
}

void move_members(Library *library, char **names) {
  Member *neighbour = find_neighbour(library);
  for (; *names; names++) {
    Member *member = take_member(library, *names, 1);
    if (!member)
      fatal("no entry %s in archive %s!", *names, library->path);
    remove_member(library, member);
    insert_member(library, member, place_beside(library, member == neighbour ? NULL : neighbour));
    announce('m', *names);
  }
}
