// Writes the file, in chunks that threads take in turn.
//
// A chunk is copied together, relocated and hashed in a buffer small enough to stay in cache, and
// then handed to the kernel. That is quicker than mapping the file, which faults on every page, and
// the whole output is never in our memory at once.
#include "common/base/input.h"
#include "common/base/output.h"
#include "ld/output/output.h"
#include "ld/reports/reports.h"
#include "ld/tables/tables.h"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
  CHUNK_SIZE = 256 * KIB,
  BYTES_WORTH_THREADS = 1536 * KIB,
  SMALLEST_RECYCLED = 4 * MIB,
  LARGEST_OUTPUT_GIB = 64
};

// ---- The old file ----

static OutputKind output_kind(const Options *options) {
  return options->relocatable ? OUTPUT_DATA : OUTPUT_EXECUTABLE;
}

void remove_old_output(Link *link) {
  const char *path = output_path(&link->options), *name = base_name(path);
  struct stat old;
  if (string_equal(path, "-") && isatty(STDOUT_FILENO))
    fatal("refusing to write binary output to a terminal");
  if (string_equal(path, "-") || stat(path, &old) != 0 || !S_ISREG(old.st_mode))
    return;
  bool must_wait = false; // -l may find this very file, and a script may name another output.
  vector_each (item, &link->options.inputs) {
    if ((item->kind == ITEM_FILE || item->kind == ITEM_SCRIPT) &&
        string_equal(base_name(item->name), name) && is_same_file(item->name, path))
      fatal("input file '%s' is the same as output file", item->name);
    must_wait |= item->kind == ITEM_SCRIPT && !link->options.output;
    must_wait |= item->kind == ITEM_LIBRARY && string_starts_with(name, "lib") &&
                 string_starts_with(name + 3, item->name);
  }
  if (must_wait)
    return;
  if (old.st_size < SMALLEST_RECYCLED ||
      !output_recycle(&link->recycled, path, output_kind(&link->options)))
    remove_stale_output(path);
}

// ---- Chunks ----

typedef struct {
  uint64_t start, end; // In the file.
  uint32_t part;
  const char *bytes; // If it is a piece of one member that needs no relocating.
  ProblemVector problems;
} Chunk;

typedef struct {
  const Link *link;
  OutputVector parts;
  Vector(Chunk) chunks;
  XXH128_hash_t *digests; // By chunk; null if no build ID needs them.
  uint64_t first_hole;
  Output file;
  char *image; // The whole output, if it is a stream that must be written in order.
  struct {
    char *bytes;
    size_t size;
  } buffers[MOST_THREADS];
} Writer;

// Adds a member, or a whole section, to the last chunk or to new ones. `bytes` is null unless they
// can be written as they are.
static void add_extent(Writer *writer, Chunk extent) {
  uint64_t start = extent.start, end = extent.end;
  bool is_sent_as_it_is = extent.bytes && end - start >= CHUNK_SIZE / 4;
  if (start - vector_last(&writer->chunks).start < CHUNK_SIZE && !is_sent_as_it_is)
    return;
  vector_last(&writer->chunks).end = start;
  for (; is_sent_as_it_is && start < end; start = MIN(start + CHUNK_SIZE, end))
    vector_push(&writer->chunks, (Chunk){start, MIN(start + CHUNK_SIZE, end),
                                         .bytes = extent.bytes + (start - extent.start)});
  vector_push(&writer->chunks, (Chunk){start, start, extent.part});
}

// Only the members in which a chunk would end are looked at.
static void cut_section(Writer *writer, uint32_t part) {
  const OutputSection *output = writer->parts.items[part];
  uint64_t base = output->file_offset;
  if (output->bytes)
    add_extent(writer, (Chunk){base, base + output->size, part, output->bytes});
  for (uint32_t next = 0; next < output->members.count; next++) {
    uint64_t limit = vector_last(&writer->chunks).start + CHUNK_SIZE;
    uint32_t at_limit = first_member_after(output, limit - MIN(base, limit));
    next = MAX(next, MIN(at_limit, output->members.count - 1));
    const InputSection *member = output->members.items[next];
    add_extent(
        writer,
        (Chunk){base + member->offset, base + member->offset + member->size, part,
                member->relocation_count || member->kind != SECTION_PLAIN ? NULL : member->bytes});
  }
}

// The cuts do not depend on the number of threads, and so neither does the build ID.
static void cut_into_chunks(Writer *writer) {
  for (uint32_t part = 0; part < writer->parts.count; part++) {
    const OutputSection *output = writer->parts.items[part];
    uint64_t end = writer->chunks.count ? vector_last(&writer->chunks).end : 0;
    if (output->file_offset < end)
      fatal("section `%s' overlaps the one before it in the file", output->name);
    if (output->file_offset + output->size > (uint64_t)LARGEST_OUTPUT_GIB << 30 ||
        output->file_offset + output->size < output->size)
      fatal("section `%s' would make the output larger than %d GiB", output->name,
            LARGEST_OUTPUT_GIB);
    bool follows_hole = output->file_offset - end > CHUNK_SIZE;
    if (follows_hole)
      writer->first_hole = MIN(writer->first_hole, end);
    if (!writer->chunks.count || follows_hole)
      vector_push(&writer->chunks, (Chunk){.start = output->file_offset, .part = part});
    cut_section(writer, part);
    vector_last(&writer->chunks).end = output->file_offset + output->size;
  }
}

static void render_chunk(const Writer *writer, Chunk *chunk, char *to) {
  uint64_t done = chunk->start;
  for (uint32_t part = chunk->part; done < chunk->end; part++) {
    const OutputSection *output = writer->parts.items[part];
    uint64_t start = MIN(MAX(done, output->file_offset), chunk->end);
    uint64_t end = MIN(output->file_offset + output->size, chunk->end);
    memset(to + (done - chunk->start), 0, start - done);
    if (start < end)
      render_section(writer->link, output, start - output->file_offset, end - output->file_offset,
                     to + (start - chunk->start), &chunk->problems);
    done = MAX(start, end);
  }
}

static char *thread_buffer(Writer *writer, size_t size) {
  __typeof__(&writer->buffers[0]) buffer = &writer->buffers[thread_index];
  if (size > buffer->size) {
    buffer->size = MAX(size + size / 2, CHUNK_SIZE * 3 / 2);
    buffer->bytes = pages_allocate(buffer->size);
  }
  return buffer->bytes;
}

static void write_chunk(void *context, size_t index) {
  Writer *writer = context;
  Chunk *chunk = &writer->chunks.items[index];
  size_t size = chunk->end - chunk->start;
  const char *bytes = chunk->bytes;
  if (!bytes) {
    char *to = writer->image ? writer->image + chunk->start : thread_buffer(writer, size);
    render_chunk(writer, chunk, to);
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
    id[i] = XXH3_128bits_withSeed(writer->digests, writer->chunks.count * sizeof *id, i);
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
  Writer writer = {.link = link, .parts = finish_file_layout(link), .first_hole = UINT64_MAX};
  cut_into_chunks(&writer);
  uint64_t size = writer.chunks.count ? vector_last(&writer.chunks).end : 0;
  if (has_digest(link))
    writer.digests = NEW_ARRAY(XXH128_hash_t, writer.chunks.count);
  writer.file = link->recycled.path ? link->recycled
                                    : output_open(output_path(options), output_kind(options));
  if (link->recycled.path) // Its old bytes must not show through a hole, or past the end.
    output_truncate(&writer.file, MIN(size, writer.first_hole));
  if (!writer.file.temporary_path || writer.chunks.count == 1)
    writer.image = allocate(size);

  parallel_for(writer.chunks.count, size > BYTES_WORTH_THREADS, write_chunk, &writer);
  vector_each (chunk, &writer.chunks)
    report_problems(link, chunk->problems);
  stop_if_errors();
  if (writer.digests)
    write_build_id(&writer);
  if (writer.image)
    output_write(&writer.file, writer.image, size);
  output_close(&writer.file);
}
