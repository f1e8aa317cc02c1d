// The output file, cut into stretches that threads put together one at a time.
#pragma once

#include "ld/link.h"

enum { CHUNK_SIZE = 256 * KIB }; // About: a member that must be relocated is never cut.

typedef struct {
  uint64_t start, end; // In the file.
  uint32_t part;       // The first that it holds bytes of.
  const char *bytes;   // If it is a piece of one member that needs no relocating.
  ProblemVector problems;
} Chunk;

typedef struct {
  OutputVector parts; // What has bytes in the file, in order.
  Vector(Chunk) list;
  uint64_t first_hole; // Where the first gap between chunks starts.
} Chunks;

// The cuts do not depend on the number of threads, and so neither does the build ID.
Chunks cut_into_chunks(OutputVector parts);

void render_chunk(const Link *link, const Chunks *all, Chunk *chunk, char *to);
