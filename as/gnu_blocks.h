// Follows where GNU as would run out of room in the blocks that it keeps a section's bytes in.
//
// It starts a new fragment there, and that shows in its output in one place: if a block ends at
// the last line row of a function, the next function's first row sets its address in full. The
// table means the same either way, so this exists only to keep the two objects identical.
#pragma once

#include "as/sections.h"

enum { GNU_BLOCK_ROOM = 3888 }; // After the block's own header, and its first fragment's.

// Whether bytes up to that offset in the current subsection need accounting for.
static inline bool reaches_block_end(size_t offset) {
  return offset >= current->block_end;
}

// Accounts for a part of an instruction that is kept in one piece. A lone prefix, opcode or ModRM
// byte never takes a block's last byte, and so counts as two.
enum { LONE_BYTE = 2 };
void take_block_room(size_t offset, unsigned size);

// Accounts for a tail that starts here and may take `size` bytes, and for the next fragment.
void take_block_room_for_tail(unsigned size);
