// Writes the file, in chunks that threads take in turn.
//
// A chunk is copied together, relocated and hashed in a buffer small enough to stay in cache, and
// then handed to the kernel. That is quicker than mapping the file, which faults on every page, and
// the whole output is never in our memory at once.
#include "ld/output/chunks.h"
#include "ld/output/output.h"
#include "ld/reports/reports.h"
#include "ld/tables/tables.h"

#include <xxhash.h>

enum { BYTES_WORTH_THREADS = 1536 * KIB };

typedef struct {
  char *bytes;
  size_t size;
} Room;

typedef struct {
  const Link *link;
  Chunks chunks;
  XXH128_hash_t *digests; // By chunk; null if no build ID needs them.
  Output file;
  char *image; // The whole output, if it is a stream that must be written in order.
  Room buffers[MOST_THREADS];
} Writer;

static char *thread_buffer(Writer *writer, size_t size) {
  Room *buffer = &writer->buffers[thread_index];
  if (size > buffer->size) {
    buffer->size = MAX(size + size / 2, CHUNK_SIZE * 3 / 2);
    buffer->bytes = pages_allocate(buffer->size);
  }
  return buffer->bytes;
}

static void write_chunk(void *context, size_t index) {
  Writer *writer = context;
  Chunk *chunk = &writer->chunks.list.items[index];
  size_t size = chunk->end - chunk->start;
  const char *bytes = chunk->bytes;
  if (!bytes) {
    char *to = writer->image ? writer->image + chunk->start : thread_buffer(writer, size);
    render_chunk(writer->link, &writer->chunks, chunk, to);
    bytes = to;
  } else if (writer->image) {
    memcpy(writer->image + chunk->start, bytes, size);
  }
  if (writer->digests)
    writer->digests[index] = XXH3_128bits(bytes, size);
  if (!writer->image)
    output_write_at(&writer->file, chunk->start, bytes, size);
}

// ---- The pass ----

static void write_build_id(Writer *writer) {
  const InputSection *note = table(writer->link, TABLE_BUILD_ID);
  XXH128_hash_t id[2];
  for (size_t i = 0; i < COUNT_OF(id); i++)
    id[i] = XXH3_128bits_withSeed(writer->digests, writer->chunks.list.count * sizeof *id, i);
  uint64_t offset = note->output->file_offset + note->offset + BUILD_ID_OFFSET;
  size_t size = build_id_digest_size(&writer->link->options);
  if (writer->image)
    memcpy(writer->image + offset, id, size);
  else
    output_write_at(&writer->file, offset, id, size);
}

static bool has_digest(const Link *link) {
  const OutputSection *output = table(link, TABLE_BUILD_ID)->output;
  return has_table(link, TABLE_BUILD_ID) && build_id_digest_size(&link->options) &&
         output->type != SHT_NOBITS && (!link->options.raw_image || (output->flags & SHF_ALLOC));
}

void write_output(Link *link) {
  const Options *options = &link->options;
  Writer writer = {link, cut_into_chunks(finish_file_layout(link))};
  uint64_t size = writer.chunks.list.count ? vector_last(&writer.chunks.list).end : 0;
  if (has_digest(link))
    writer.digests = NEW_ARRAY(XXH128_hash_t, writer.chunks.list.count);
  writer.file = link->recycled.path ? link->recycled
                                    : output_open(output_path(options), output_kind(options));
  if (link->recycled.path) // Its old bytes must not show through a hole, or past the end.
    output_truncate(&writer.file, MIN(size, writer.chunks.first_hole));
  if (!writer.file.temporary_path || writer.chunks.list.count == 1)
    writer.image = allocate(size);

  parallel_for(writer.chunks.list.count, size > BYTES_WORTH_THREADS, write_chunk, &writer);
  vector_each (chunk, &writer.chunks.list)
    report_problems(link, chunk->problems);
  stop_if_errors();
  if (writer.digests)
    write_build_id(&writer);
  if (writer.image)
    output_write(&writer.file, writer.image, size);
  output_close(&writer.file);
}
