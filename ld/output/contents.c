// Puts an output section's bytes together from its members, and the gaps between them.
#include "ld/output/contents.h"

#include "ld/input/release.h"
#include "ld/input/sections.h"
#include "ld/relocations/plan.h"
#include "ld/sections/frames.h"

void set_contents(OutputSection *output, const void *bytes, size_t size) {
  output->bytes = bytes;
  output->members.count = 0;
  output->size = size;
}

// ---- Slices ----

const Slicer *new_slicer(void (*write)(const void *, uint32_t, char *), const void *context) {
  return arena_copy(&permanent_arena, &(Slicer){write, context}, sizeof(Slicer));
}

static void add_member(Slices *slices, InputSection member) {
  if (!member.size)
    return;
  member.output = slices->output;
  member.offset = slices->end;
  slices->end += member.size;
  vector_push(&slices->members, arena_copy(&permanent_arena, &member, sizeof member));
}

void add_slice(Slices *slices, const Slicer *slicer, uint32_t number, uint64_t size) {
  add_member(slices, (InputSection){
                         .kind = SECTION_SLICE, .size = size, .number = number, .slicer = slicer});
}

void add_finished_slice(Slices *slices, const void *bytes, uint64_t size) {
  add_member(slices, (InputSection){.size = size, .bytes = bytes});
}

void replace_with_slices(const InputSection *member, Slices slices) {
  SectionVector members = {0};
  vector_each (old, &slices.output->members) {
    if (*old != member)
      vector_push(&members, *old);
    else
      vector_each (slice, &slices.members)
        vector_push(&members, *slice);
  }
  slices.output->members = members;
}

void fill_with_slices(Slices slices) {
  slices.output->members = slices.members;
  slices.output->size = slices.end;
}

// ---- Rendering ----

uint32_t first_member_after(const OutputSection *output, uint64_t offset) {
  uint32_t low = 0, high = output->members.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const InputSection *member = output->members.items[middle];
    if (member->offset + member->size <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// `phase` is how far into the pattern the first byte is.
static void repeat_pattern(const Fill *fill, uint64_t phase, char *to, uint64_t size) {
  uint64_t done = 0;
  for (; done < MIN(size, fill->length); done++)
    to[done] = fill->bytes[(phase + done) % fill->length];
  for (; done < size; done *= 2)
    memcpy(to + done, to, MIN(done, size - done));
}

// The last fill that starts at or before `offset`, or else the first.
static uint32_t fill_at(const OutputSection *output, uint64_t offset) {
  uint32_t low = 0, high = output->fills.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(output->fills.items[middle].offset <= offset ? &low : &high) = middle;
  }
  return low;
}

uint64_t gap_start_before(const OutputSection *output, uint32_t member) {
  const InputSection *before = member ? output->members.items[member - 1] : NULL;
  return before ? before->offset + before->size : 0;
}

// Writes a part of the gap before a member. Gaps in code are no-ops, since .init and .fini run
// straight through from one member to the next.
static void fill_gap(const OutputSection *output, uint32_t member, uint64_t start, uint64_t end,
                     char *to) {
  memset(to, output->flags & SHF_EXECINSTR ? 0x90 : 0, end - start);
  const Fill *fills = output->fills.items;
  for (uint32_t i = fill_at(output, start); i < output->fills.count && fills[i].offset < end; i++) {
    uint64_t origin = MAX(gap_start_before(output, member), fills[i].offset);
    uint64_t from = MAX(start, origin);
    uint64_t until = i + 1 == output->fills.count ? end : MIN(end, fills[i + 1].offset);
    if (from < until)
      repeat_pattern(&fills[i], from - origin, to + (from - start), until - from);
  }
}

static void prefetch_members(const OutputSection *output, uint32_t current) {
  if (current + 4 >= output->members.count)
    return;
  prefetch_start(output->members.items[current + 4], sizeof(InputSection) + 32);
  const InputSection *soon = output->members.items[current + 2];
  prefetch_start(soon->bytes, soon->bytes ? soon->size : 0);
  prefetch_relocations(soon);
  if (soon->file != output->members.items[current + 1]->file && soon->relocation_count)
    prefetch_plain_addresses(soon->file);
}

static void write_member(const Link *link, InputSection *member, char *to,
                         ProblemVector *problems) {
  if (member->kind == SECTION_SLICE)
    member->slicer->write(member->slicer->context, member->number, to);
  else if (member->kind == SECTION_FRAMES)
    copy_frames(member, to);
  else if (member->kind == SECTION_COMPRESSED)
    expand_section(member, to);
  else if (member->bytes)
    memcpy(to, member->bytes, member->size);
  else
    memset(to, 0, member->size);
  relocate_section(link, member, to, problems);
  if (!is_loaded(member))
    release_section(link, member);
}

void render_section(const Link *link, const OutputSection *output, uint64_t start, uint64_t end,
                    char *to, ProblemVector *problems) {
  if (output->bytes) {
    memcpy(to, output->bytes + start, end - start);
    return;
  }
  uint64_t done = start;
  uint32_t i = first_member_after(output, start);
  for (; i < output->members.count; i++) {
    InputSection *member = output->members.items[i];
    if (member->offset >= end)
      break;
    prefetch_members(output, i);
    if (member->offset > done)
      fill_gap(output, i, done, member->offset, to + (done - start));
    write_member(link, member, to + (member->offset - start), problems);
    done = member->offset + member->size;
  }
  if (end > done)
    fill_gap(output, i, done, end, to + (done - start));
}
