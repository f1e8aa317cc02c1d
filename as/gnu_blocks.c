// Follows where GNU as would run out of room in the blocks that it keeps a section's bytes in.
#include "as/gnu_blocks.h"

#include "as/lines.h"

enum { FRAGMENT_HEADER = 160, FRAGMENT_ALIGNMENT = 8 };

void take_block_room(size_t offset, unsigned size) {
  if (offset + size <= current->block_end)
    return;
  current->block_end = offset + GNU_BLOCK_ROOM;
  if (current->lines.count && vector_last(&current->lines).place.offset == offset)
    vector_last(&current->lines).ends_block = true;
}

void take_block_room_for_tail(unsigned size) {
  size_t offset = current->bytes.length;
  take_block_room(offset, size);
  int64_t room = ((int64_t)(current->block_end - offset) - size) & -FRAGMENT_ALIGNMENT;
  current->block_end = offset + (room < FRAGMENT_HEADER ? GNU_BLOCK_ROOM : room - FRAGMENT_HEADER);
}
