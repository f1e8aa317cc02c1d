// The slow paths of an arena: taking another chunk, and starting over.
#include "common/base/arena.h"

#include "common/base/pages.h"

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  size_t used; // Set when the arena leaves this chunk.
  _Alignas(16) char bytes[];
};

enum { FIRST_CHUNK_SIZE = 32 * KIB, LARGEST_USUAL_CHUNK_SIZE = 512 * KIB };

_Thread_local Arena permanent_arena;

static void enter_chunk(Arena *arena, ArenaChunk *chunk) {
  arena->current = chunk;
  arena->next = chunk->bytes;
  arena->end = chunk->bytes + chunk->size;
}

static void leave_chunk(Arena *arena) {
  arena->current->used = arena->next - arena->current->bytes;
}

static ArenaChunk *new_chunk(size_t size) {
  ArenaChunk *chunk = pages_allocate(sizeof *chunk + size);
  chunk->size = size;
  ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
  return chunk;
}

// Unlinks and returns the first chunk of a list that has the room.
static ArenaChunk *take_spare_chunk(ArenaChunk **link, size_t size) {
  while (*link && (*link)->size < size)
    link = &(*link)->next;
  ArenaChunk *chunk = *link;
  if (chunk)
    *link = chunk->next;
  return chunk;
}

void arena_make_room(Arena *arena, size_t size) {
  ArenaChunk *full = arena->current;
  if (!full) {
    arena->first = new_chunk(MAX(size, (size_t)FIRST_CHUNK_SIZE));
    enter_chunk(arena, arena->first);
    return;
  }
  leave_chunk(arena);
  ArenaChunk *chunk = take_spare_chunk(&full->next, size);
  if (!chunk) // With room to spare, it can serve a slightly larger request after a reset.
    chunk = new_chunk(MAX(size + size / 4, MIN(2 * full->size, (size_t)LARGEST_USUAL_CHUNK_SIZE)));
  chunk->next = full->next;
  full->next = chunk;
  enter_chunk(arena, chunk);
}

// Zeroing here, in bulk and while the bytes are still in cache, keeps it out of each allocation.
void arena_reset(Arena *arena) {
  if (!arena->current)
    return;
  leave_chunk(arena);
  for (ArenaChunk *chunk = arena->first; chunk != arena->current->next; chunk = chunk->next) {
    ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->used);
    memset(chunk->bytes, 0, chunk->used);
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->used);
  }
  enter_chunk(arena, arena->first);
}

// The rest of the current chunk becomes the first.
void arena_keep(Arena *arena) {
  if ((size_t)(arena->end - arena->next) < KIB)
    arena_make_room(arena, KIB);
  ArenaChunk *rest = (ArenaChunk *)align_up((uintptr_t)arena->next, _Alignof(ArenaChunk));
  ASAN_UNPOISON_MEMORY_REGION(rest, sizeof *rest);
  *rest = (ArenaChunk){arena->current->next, arena->end - rest->bytes};
  enter_chunk(arena, arena->first = rest);
}
