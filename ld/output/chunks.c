// Cuts the file into chunks, and puts one together from the sections that it spans.
#include "ld/output/chunks.h"

#include "ld/output/contents.h"

enum { LARGEST_OUTPUT_GIB = 64, MOST_PADDING_GIB = 4 };

// Adds a member, or a whole section, to the last chunk or to new ones. `bytes` is null unless they
// can be written as they are.
static void add_extent(Chunks *all, Chunk extent) {
  uint64_t start = extent.start, end = extent.end;
  bool is_sent_as_it_is = extent.bytes && end - start >= CHUNK_SIZE / 4;
  if (start - vector_last(&all->list).start < CHUNK_SIZE && !is_sent_as_it_is)
    return;
  vector_last(&all->list).end = start;
  for (; is_sent_as_it_is && start < end; start = MIN(start + CHUNK_SIZE, end))
    vector_push(&all->list, (Chunk){start, MIN(start + CHUNK_SIZE, end),
                                    .bytes = extent.bytes + (start - extent.start)});
  vector_push(&all->list, (Chunk){start, start, extent.part});
}

// Null unless they can be written as they are.
static const char *finished_bytes(const InputSection *member) {
  bool is_whole = member->kind == SECTION_PLAIN || member->kind == SECTION_TABLE;
  return is_whole && !member->relocation_count ? member->bytes : NULL;
}

// The gap before a member, or after the last.
static void cut_gap(Chunks *all, uint32_t part, uint32_t member) {
  const OutputSection *output = all->parts.items[part];
  uint64_t base = output->file_offset, start = base + gap_start_before(output, member);
  uint64_t end = base + (member < output->members.count ? output->members.items[member]->offset
                                                        : output->size);
  while ((start += CHUNK_SIZE) < end)
    add_extent(all, (Chunk){start, start, part});
}

// Only the members in which a chunk would end are looked at.
static void cut_section(Chunks *all, uint32_t part) {
  const OutputSection *output = all->parts.items[part];
  uint64_t base = output->file_offset;
  if (output->bytes) {
    add_extent(all, (Chunk){base, base + output->size, part, output->bytes});
    return;
  }
  for (uint32_t next = 0; next < output->members.count; next++) {
    uint64_t limit = vector_last(&all->list).start + CHUNK_SIZE;
    uint32_t at_limit = first_member_after(output, limit - MIN(base, limit));
    next = MAX(next, MIN(at_limit, output->members.count - 1));
    const InputSection *member = output->members.items[next];
    uint64_t start = base + member->offset;
    cut_gap(all, part, next);
    add_extent(all, (Chunk){start, start + member->size, part, finished_bytes(member)});
  }
  cut_gap(all, part, output->members.count);
}

// A slip in a script must not fill the disk.
static void check_padding(const OutputSection *output) {
  const uint64_t most = (uint64_t)MOST_PADDING_GIB << 30;
  if (output->size <= most || output->bytes)
    return;
  uint64_t padding = output->size;
  vector_each (member, &output->members)
    padding -= (*member)->type == SHT_NOBITS ? 0 : (*member)->size;
  if (padding > most)
    fatal("section `%s' would hold more than %d GiB of padding", output->name, MOST_PADDING_GIB);
}

static void cut_part(Chunks *all, uint32_t part) {
  const OutputSection *output = all->parts.items[part];
  uint64_t end = all->list.count ? vector_last(&all->list).end : 0;
  if (output->file_offset < end)
    fatal("section `%s' overlaps the one before it in the file", output->name);
  if (output->file_offset + output->size > (uint64_t)LARGEST_OUTPUT_GIB << 30 ||
      output->file_offset + output->size < output->size)
    fatal("section `%s' would make the output larger than %d GiB", output->name,
          LARGEST_OUTPUT_GIB);
  check_padding(output);
  bool follows_hole = output->file_offset - end > CHUNK_SIZE;
  if (follows_hole)
    all->first_hole = MIN(all->first_hole, end);
  if (!all->list.count || follows_hole)
    vector_push(&all->list, (Chunk){.start = output->file_offset, .part = part});
  cut_section(all, part);
  vector_last(&all->list).end = output->file_offset + output->size;
}

Chunks cut_into_chunks(OutputVector parts) {
  Chunks all = {parts, .first_hole = UINT64_MAX};
  for (uint32_t part = 0; part < parts.count; part++)
    cut_part(&all, part);
  return all;
}

void render_chunk(const Link *link, const Chunks *all, Chunk *chunk, char *to) {
  uint64_t done = chunk->start;
  for (uint32_t part = chunk->part; done < chunk->end; part++) {
    const OutputSection *output = all->parts.items[part];
    uint64_t start = MIN(MAX(done, output->file_offset), chunk->end);
    uint64_t end = MIN(output->file_offset + output->size, chunk->end);
    memset(to + (done - chunk->start), 0, start - done);
    if (start < end)
      render_section(link, output, start - output->file_offset, end - output->file_offset,
                     to + (start - chunk->start), &chunk->problems);
    done = MAX(start, end);
  }
}
