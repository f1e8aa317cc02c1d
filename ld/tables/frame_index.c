// .eh_frame_hdr: the sorted index in which the unwinder searches for an address's description.
#include "ld/sections/frames.h"
#include "ld/tables/tables.h"

// The header's fields after the version are in DWARF's pointer encodings.
typedef struct {
  uint8_t version, frames_encoding, count_encoding, entry_encoding;
  int32_t frames;
  uint32_t count;
  struct {
    int32_t code, description;
  } entries[];
} FrameIndex;

enum { UNSIGNED_4 = 0x03, SIGNED_4 = 0x0b, FROM_FIELD = 0x10, FROM_INDEX = 0x30 };

void size_frame_index(Link *link) {
  if (link->options.frame_index && link->frame_count && !link->options.relocatable)
    table(link, TABLE_FRAME_INDEX)->size = sizeof(FrameIndex) + 8 * (uint64_t)link->frame_count;
  if (has_table(link, TABLE_FRAME_INDEX)) // The second half is room for sorting.
    link->frame_entries = NEW_ARRAY(SortEntry, 2 * (size_t)link->frame_count);
}

static int32_t distance_from(uint64_t origin, uint64_t address) {
  if (!fits_int32(address - origin))
    fatal("code is more than 2 GiB from .eh_frame_hdr; link with --no-eh-frame-hdr");
  return address - origin;
}

static uint64_t frames_address(const Link *link) {
  vector_each (file, &link->objects)
    if ((*file)->frames.count)
      return (*file)->frames.items[0]->section->output->address;
  return 0;
}

void fill_frame_index(Link *link) {
  uint32_t count = link->frame_count;
  if (!link->frame_entries)
    return;
  sort_by_key(link->frame_entries, link->frame_entries + count, count);
  FrameIndex *index = allocate_table(link, TABLE_FRAME_INDEX);
  uint64_t origin = table_address(link, TABLE_FRAME_INDEX);
  *index = (FrameIndex){1,
                        FROM_FIELD | SIGNED_4,
                        UNSIGNED_4,
                        FROM_INDEX | SIGNED_4,
                        distance_from(origin + 4, frames_address(link)),
                        count};
  for (uint32_t i = 0; i < count; i++) {
    index->entries[i].code = distance_from(origin, link->frame_entries[i].key);
    index->entries[i].description = distance_from(origin, link->frame_entries[i].value);
  }
}
