// Arenas: zeroed memory for the price of an addition, given back all at once or never.
#pragma once

#include "common/base/core.h"

#include <sanitizer/asan_interface.h>

typedef struct ArenaChunk ArenaChunk;

// Starts as `{0}`. One thread at a time may use it.
typedef struct {
  char *next, *end;
  ArenaChunk *first, *current;
} Arena;

#ifdef __SANITIZE_ADDRESS__
enum { ARENA_GUARD = 16 }; // Poisoned bytes after each allocation, to catch overruns.
#else
enum { ARENA_GUARD = 0 };
#endif

void arena_make_room(Arena *arena, size_t size);

// Forgets every allocation, and keeps the memory for the next ones.
void arena_reset(Arena *arena);

// Lets the allocations so far last until exit. A reset then forgets only later ones.
void arena_keep(Arena *arena);

// Zeroed and aligned for any type of that size: to 16 bytes if the size is a multiple of 16,
// otherwise to 8.
static inline void *arena_allocate(Arena *arena, size_t size) {
  size_t room = align_up(size, 8) + ARENA_GUARD;
  if (UNLIKELY(room + 8 > (size_t)(arena->end - arena->next)))
    arena_make_room(arena, room + 8);
  char *memory = arena->next + (size % 16 ? 0 : (uintptr_t)arena->next & 8);
  arena->next = memory + room;
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))

static inline void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = arena_allocate(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

// This thread's arena for what lives until exit.
extern _Thread_local Arena permanent_arena;

static inline void *allocate(size_t size) {
  return arena_allocate(&permanent_arena, size);
}

#define NEW(Type) ARENA_NEW(&permanent_arena, Type)
#define NEW_ARRAY(Type, count) ARENA_ARRAY(&permanent_arena, Type, count)
