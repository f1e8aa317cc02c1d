// Writes the file, in chunks that threads take in turn.
//
// A chunk is copied together, relocated and hashed in a buffer small enough to stay in cache, and
// then handed to the kernel. That is quicker than mapping the file, which faults on every page, and
// the whole output is never in our memory at once.
#include "common/base/input.h"
#include "common/base/output.h"
#include "ld/output/output.h"
#include "ld/relocations/plan.h"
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

// ---- Rendering ----

// Gaps in code are no-ops, since .init and .fini run straight through from one member to the next.
static void fill_gap(const OutputSection *output, uint64_t start, uint64_t end, char *to) {
  memset(to, output->flags & SHF_EXECINSTR ? 0x90 : 0, end - start);
  const Fill *fills_end = output->fills.items + output->fills.count;
  vector_each (fill, &output->fills) {
    uint64_t from = MAX(start, fill->offset);
    uint64_t until = fill + 1 < fills_end ? MIN(end, fill[1].offset) : end;
    for (uint64_t offset = from; offset < until; offset++)
      to[offset - start] = fill->bytes[(offset - from) % fill->length];
  }
}

static void prefetch_members(const OutputSection *output, uint32_t current) {
  if (current + 4 >= output->members.count)
    return;
  prefetch_bytes(output->members.items[current + 4], sizeof(InputSection) + 32);
  const InputSection *soon = output->members.items[current + 2];
  prefetch_bytes(soon->bytes, soon->bytes ? soon->size : 0);
  prefetch_relocations(soon);
  if (soon->file != output->members.items[current + 1]->file && (soon->flags & SHF_EXECINSTR))
    prefetch_targets(soon->file);
}

void render_section(const Link *link, const OutputSection *output, uint32_t first, uint64_t start,
                    uint64_t end, char *to, ProblemVector *problems) {
  if (output->bytes) {
    memcpy(to, output->bytes + start, end - start);
    return;
  }
  uint64_t done = start;
  for (uint32_t i = first; i < output->members.count; i++) {
    InputSection *member = output->members.items[i];
    if (member->offset >= end)
      break;
    prefetch_members(output, i);
    if (member->offset > done)
      fill_gap(output, done, member->offset, to + (done - start));
    write_relocated(link, member, to + (member->offset - start), problems);
    done = member->offset + member->size;
  }
  if (end > done)
    fill_gap(output, done, end, to + (done - start));
}

// ---- Chunks ----

typedef struct {
  uint64_t start, end; // In the file.
  uint32_t part, member;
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
  Buffer buffers[MOST_THREADS];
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
  vector_push(&writer->chunks,
              (Chunk){start, start, extent.part, extent.member + is_sent_as_it_is});
}

static void cut_section(Writer *writer, uint32_t part) {
  const OutputSection *output = writer->parts.items[part];
  if (output->bytes)
    add_extent(writer, (Chunk){output->file_offset, output->file_offset + output->size, part, 0,
                               output->bytes});
  for (uint32_t i = 0; i < output->members.count; i++) {
    const InputSection *member = output->members.items[i];
    uint64_t start = output->file_offset + member->offset;
    add_extent(writer, (Chunk){start, start + member->size, part, i,
                               member->relocation_count ? NULL : member->bytes});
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
      render_section(writer->link, output, part == chunk->part ? chunk->member : 0,
                     start - output->file_offset, end - output->file_offset,
                     to + (start - chunk->start), &chunk->problems);
    done = MAX(start, end);
  }
}

static void write_chunk(void *context, size_t index) {
  Writer *writer = context;
  Chunk *chunk = &writer->chunks.items[index];
  size_t size = chunk->end - chunk->start;
  const char *bytes = chunk->bytes;
  if (!bytes) {
    char *to = writer->image ? writer->image + chunk->start
                             : buffer_reserve(&writer->buffers[thread_index], size);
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
