// Groups output sections into segments, which tell the kernel and the loader what to map.
#include "ld/layout/layout.h"

static Segment *add_segment(Link *link, uint32_t type) {
  vector_push(&link->segments, (Segment){.header.p_type = type});
  return &vector_last(&link->segments);
}

static void add_to_segment(Segment *segment, OutputSection *output) {
  vector_push(&segment->sections, output);
  segment->header.p_flags |=
      (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

OutputVector sort_loaded_sections(const Link *link, bool by_load_address) {
  SortVector order = {0};
  for (uint32_t i = 0; i < link->outputs.count; i++) {
    const OutputSection *output = link->outputs.items[i];
    // Thread-local zeros overlap what follows, and stay just behind the section before them.
    uint64_t key = is_thread_local_zeros(output) && order.count ? vector_last(&order).key
                   : by_load_address                            ? output->load_address
                                                                : output->address;
    if (output->flags & SHF_ALLOC)
      vector_push(&order, (SortEntry){key, i});
  }
  sort_vector(&order);
  OutputVector sorted = {0};
  vector_each (entry, &order)
    vector_push(&sorted, link->outputs.items[entry->value]);
  vector_free(&order);
  return sorted;
}

// ---- Segments that we choose ----

static bool may_extend(const Options *options, const Segment *segment, const OutputSection *last,
                       const OutputSection *next) {
  uint64_t page = page_size(options), end = last->load_address + memory_size(last);
  if (is_thread_local_zeros(next) && (segment->header.p_flags & PF_W))
    return true;
  if (next->load_address - next->address != last->load_address - last->address ||
      next->load_address < end)
    return false;
  if (page > 1 && (end - 1) / page == next->load_address / page)
    return true; // One page cannot be mapped twice, so it gets the permissions of both.
  uint64_t largest_gap = MAX(page, options->unpaged ? next->alignment : 1);
  if (align_up(end, largest_gap) + largest_gap <= next->load_address ||
      (last->type == SHT_NOBITS && next->type != SHT_NOBITS))
    return false;
  if (options->unpaged)
    return true;
  bool is_code = next->flags & SHF_EXECINSTR, has_code = segment->header.p_flags & PF_X;
  return !(options->separate_code && is_code != has_code) &&
         (!(next->flags & SHF_WRITE) || (segment->header.p_flags & PF_W));
}

// The headers are mapped if they fit below the first section, in its page or in room left for them.
static Segment *add_header_segment(Link *link, const OutputSection *first) {
  uint64_t page = page_size(&link->options), size = link->headers.size;
  bool fits_in_page = first->address % page >= size;
  bool has_room = link->leaves_room_for_headers || has_table(link, TABLE_INTERPRETER);
  if (link->options.unpaged || !(fits_in_page || (has_room && first->address >= size)) ||
      first->load_address < size)
    return NULL;
  Segment *segment = add_segment(link, PT_LOAD);
  segment->has_file_header = segment->has_program_headers = true;
  link->headers.address = (first->address - size) & -page;
  link->headers.load_address = link->headers.address + (first->load_address - first->address);
  return segment;
}

static void add_load_segments(Link *link, OutputVector sections) {
  Segment *segment = sections.count ? add_header_segment(link, sections.items[0]) : NULL;
  const OutputSection *last = &link->headers;
  vector_each (next, &sections) {
    if (!segment || !may_extend(&link->options, segment, last, *next)) {
      if (is_thread_local_zeros(*next))
        continue;
      segment = add_segment(link, PT_LOAD);
    }
    add_to_segment(segment, *next);
    last = is_thread_local_zeros(*next) ? last : *next;
  }
}

static void add_table_segment(Link *link, uint32_t type, TableId id) {
  if (has_table(link, id) && (table(link, id)->output->flags & SHF_ALLOC))
    add_to_segment(add_segment(link, type), table(link, id)->output);
}

// Readers step from note to note by the segment's alignment, so each alignment has its own.
static void add_note_segments(Link *link, OutputVector sections) {
  const OutputSection *last = NULL;
  vector_each (next, &sections) {
    const OutputSection *note = *next;
    if (note->type != SHT_NOTE)
      continue;
    if (!last || last->alignment != note->alignment ||
        align_up(last->address + last->size, note->alignment) != note->address)
      add_segment(link, PT_NOTE);
    add_to_segment(&vector_last(&link->segments), *next);
    last = note;
  }
}

static bool is_in_thread_block(const Link *link, const OutputSection *output) {
  (void)link;
  return output->flags & SHF_TLS;
}

static bool is_in_relro(const Link *link, const OutputSection *output) {
  return output->address >= link->relro_start && output->address < link->relro_end &&
         !is_thread_local_zeros(output);
}

static void add_segment_of(Link *link, uint32_t type, OutputVector sections,
                           bool (*belongs)(const Link *, const OutputSection *)) {
  Segment *segment = NULL;
  vector_each (next, &sections) {
    if (belongs(link, *next)) {
      segment = segment ? segment : add_segment(link, type);
      vector_push(&segment->sections, *next);
    }
  }
}

static void choose_segments(Link *link) {
  OutputVector sections = sort_loaded_sections(link, true);
  if (has_table(link, TABLE_INTERPRETER))
    add_segment(link, PT_PHDR)->has_program_headers = true;
  add_table_segment(link, PT_INTERP, TABLE_INTERPRETER);
  add_load_segments(link, sections);
  add_table_segment(link, PT_DYNAMIC, TABLE_DYNAMIC);
  add_note_segments(link, sections);
  add_segment_of(link, PT_TLS, sections, is_in_thread_block);
  if (table(link, TABLE_PROPERTIES)->output->size == table(link, TABLE_PROPERTIES)->size)
    add_table_segment(link, PT_GNU_PROPERTY, TABLE_PROPERTIES);
  add_table_segment(link, PT_GNU_EH_FRAME, TABLE_FRAME_INDEX);
  add_segment(link, PT_GNU_STACK);
  add_segment_of(link, PT_GNU_RELRO, sections, is_in_relro);
  vector_free(&sections);
}

// ---- Segments that the script lists ----

// Several segments may have one name.
typedef struct {
  NameTable names;
  Vector(IndexVector) segments; // For each name.
} SegmentIndex;

static SegmentIndex index_segments(const Script *script) {
  SegmentIndex index = {0};
  for (uint32_t i = 0; i < script->segments.count; i++) {
    uint32_t name = name_table_intern(&index.names, text_of(script->segments.items[i].name));
    vector_resize(&index.segments, index.names.names.count);
    vector_push_in(&permanent_arena, &index.segments.items[name], i);
  }
  return index;
}

static void assign_to_segments(Link *link, const SegmentIndex *index, OutputSection *output,
                               const char *name) {
  uint32_t number = name_table_find(&index->names, text_of(name));
  if (number == NO_NAME && string_equal(name, "NONE"))
    return;
  if (number == NO_NAME)
    fatal("section `%s' assigned to non-existent phdr `%s'", output->name, name);
  vector_each (place, &index->segments.items[number]) {
    Segment *segment = &link->segments.items[*place];
    if (!output->command->is_orphan || segment->header.p_type != PT_INTERP)
      add_to_segment(segment, output);
  }
}

// A section that names no segments is in those of the one before it, or else of the next.
static void list_segments(Link *link) {
  vector_each (command, &link->script.segments) {
    Segment *segment = add_segment(link, command->type);
    segment->command = command;
    segment->has_file_header = command->has_file_header;
    segment->has_program_headers = command->has_program_headers;
  }
  SegmentIndex index = index_segments(&link->script);
  StringVector names = {0};
  vector_each (statement, &link->script.statements)
    if ((*statement)->kind == STATEMENT_SECTION && !names.count)
      names = (*statement)->section->command->segments;
  vector_each (statement, &link->script.statements) {
    if ((*statement)->kind != STATEMENT_SECTION)
      continue;
    OutputSection *output = (*statement)->section;
    if (output->command->segments.count)
      names = output->command->segments;
    if (output->size && (output->flags & SHF_ALLOC))
      vector_each (name, &names)
        assign_to_segments(link, &index, output, *name);
  }
  name_table_free(&index.names);
  vector_free(&index.segments);
  const OutputSection *first = NULL;
  vector_each (segment, &link->segments)
    if (!first && segment->header.p_type == PT_LOAD && segment->sections.count)
      first = segment->sections.items[0];
  if (first) {
    link->headers.address = (first->address - link->headers.size) & -page_size(&link->options);
    link->headers.load_address = link->headers.address + (first->load_address - first->address);
  }
}

void build_segments(Link *link) {
  vector_each (segment, &link->segments)
    vector_free(&segment->sections);
  link->segments.count = 0;
  if (link->script.lists_segments && !link->options.relocatable)
    list_segments(link);
  else if (!link->options.relocatable)
    choose_segments(link);
  // It never shrinks, or the layout might swing between two sizes for ever.
  uint64_t size = sizeof(Elf64_Ehdr) + link->segments.count * sizeof(Elf64_Phdr);
  link->headers.size = MAX(link->headers.size, size);
}
