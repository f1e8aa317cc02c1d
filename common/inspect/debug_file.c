// Finding a stripped program's separate debugging file.
#include "common/inspect/debug_file.h"

#include "common/base/buffer.h"
#include "common/base/input.h"
#include "common/base/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

static Object *try_file(const Object *object, const char *path) {
  Object *found = ARENA_NEW(object->arena, Object);
  *found = (Object){.name = path, .arena = object->arena};
  Text contents;
  bool is_usable = is_ordinary_file(path) && map_file(path, &contents) &&
                   !object_open(found, contents) &&
                   found->elf.header->e_type == object->elf.header->e_type;
  return is_usable ? found : NULL;
}

static Text build_id(const Object *object) {
  enum { NOTE_HEADER_SIZE = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU };
  const Section *section = object_find_section(object, ".note.gnu.build-id");
  Text note = section ? section_bytes(object, section) : TEXT("");
  return text_after(note, MIN(note.length, NOTE_HEADER_SIZE));
}

static Object *find_by_build_id(const Object *object) {
  Text id = build_id(object);
  if (!id.length)
    return NULL;
  Buffer path = {0};
  put_string(&path, DEBUG_FOLDER "/.build-id/");
  for (size_t i = 0; i < id.length; i++) {
    put_hex(&path, (uint8_t)id.bytes[i], 2);
    put_string(&path, i ? "" : "/");
  }
  put_bytes(&path, ".debug", sizeof ".debug");
  Object *found = try_file(object, path.bytes);
  return found && text_equal(build_id(found), id) ? found : NULL;
}

// The link is a file's name and, in its last four bytes, that file's checksum.
static Object *find_by_link(const Object *object) {
  const Section *section = object_find_section(object, ".gnu_debuglink");
  Text link = section ? section_bytes(object, section) : TEXT("");
  char own_path[PATH_MAX];
  if (link.length < 8 || !memchr(link.bytes, 0, link.length) || !realpath(object->name, own_path))
    return NULL;
  *strrchr(own_path, '/') = '\0';
  const char *paths[] = {format_string("%s/%s", own_path, link.bytes),
                         format_string("%s/.debug/%s", own_path, link.bytes),
                         format_string(DEBUG_FOLDER "%s/%s", own_path, link.bytes)};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Object *found = try_file(object, paths[i]);
    if (found && crc32_z(0, (const Bytef *)found->elf.contents.bytes, found->elf.contents.length) ==
                     load32(link.bytes + link.length - 4))
      return found;
  }
  return NULL;
}

Object *find_debugging_file(const Object *object) {
  if (object->archive_path || object_find_section(object, ".debug_info"))
    return NULL;
  Object *found = find_by_build_id(object);
  return found ? found : find_by_link(object);
}
