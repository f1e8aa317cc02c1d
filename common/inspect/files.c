// Walking input files and archives.
#include "common/inspect/files.h"

#include "common/inspect/thin_members.h"

#include <errno.h>
#include <sys/stat.h>

bool load_input(const char *path, BinaryFile *file) {
  struct stat status;
  bool is_named = !string_equal(path, "-");
  if (is_named && stat(path, &status) != 0) {
    if (errno == ENOENT)
      complain("'%s': No such file", path);
    else
      complain("Warning: could not locate '%s'.  reason: %s", path, strerror(errno));
  } else if (is_named && S_ISDIR(status.st_mode)) {
    complain("Warning: '%s' is a directory", path);
  } else if (is_named && !S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
    complain("Warning: '%s' is not an ordinary file", path);
  } else if (!open_binary_file(file, path)) {
    complain("%s: %s", path, strerror(errno));
  } else if (!file->contents.length) {
    complain("%s: file is empty", path);
  } else {
    return true;
  }
  return false;
}

// Each serves one file or object after another, so that memory does not grow with their number.
static Arena object_arena, input_arena, thin_member_arena;
static BinaryFile input = {.arena = &input_arena, .keeps_descriptor = true};
static BinaryFile thin_member = {.arena = &thin_member_arena};

static bool visit_object(Object *object, Text contents, const Visitor *visitor) {
  object->arena = &object_arena;
  ElfError error = object_open(object, contents);
  if (error)
    complain("%s: %s", object->name, elf_error_text(error));
  else
    visitor->visit_object(object);
  arena_reset(&object_arena);
  flush_listing_if_large();
  return !error;
}

static InputOutcome visit_members(const char *path, const Visitor *visitor) {
  MemberWalk walk = start_member_walk(&input, visitor->use);
  const Archive *archive = &walk.archive;
  if (!walk.error && visitor->visit_archive)
    visitor->visit_archive(path, archive);
  InputOutcome outcome = INPUT_FINE;
  for (ArchiveMember member; next_member(&walk, &member);) {
    const char *problem = archive->is_thin ? load_thin_member(path, &member, &thin_member) : NULL;
    if (!problem && archive->is_thin && is_archive(member.contents))
      problem = elf_error_text(ELF_BAD_ARCHIVE);
    if (problem) {
      complain("%s(%.*s): %s", path, TEXT_ARGUMENTS(member.name), problem);
      outcome = INPUT_NOT_RECOGNIZED;
      continue;
    }
    char *name = arena_allocate(&object_arena, member.name.length + 1);
    write_short_text(name, member.name);
    Object object = {.name = name,
                     .archive_path = path,
                     .member = &member,
                     .is_in_thin_archive = archive->is_thin,
                     .ends = walk.ends};
    if (!visit_object(&object, member.contents, visitor) && !outcome)
      outcome = INPUT_BAD_MEMBER;
  }
  if (walk.error)
    complain("%s: %s", path, elf_error_text(walk.error));
  return walk.error ? INPUT_NOT_RECOGNIZED : outcome;
}

InputOutcome visit_file(const char *path, const Visitor *visitor) {
  if (!load_input(path, &input))
    return INPUT_UNREADABLE;
  if (is_archive(input.contents))
    return visit_members(path, visitor);
  bool is_object = visit_object(&(Object){.name = path}, input.contents, visitor);
  return is_object ? INPUT_FINE : INPUT_NOT_RECOGNIZED;
}

void release_visited_part(Text part) {
  release_part(&input, part);
}
