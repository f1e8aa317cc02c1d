// Gives the segments their places in the file, and fills in the headers that describe them.
#include "ld/layout/layout.h"
#include "ld/reports/reports.h"

#include <inttypes.h>

static uint64_t strictest_alignment(const Segment *segment) {
  uint64_t alignment = 1;
  vector_each (output, &segment->sections)
    alignment = MAX(alignment, (*output)->alignment);
  return alignment;
}

static bool has_headers(const Segment *segment) {
  return segment->has_file_header || segment->has_program_headers;
}

// A segment is mapped page by page, so its place in the file and its address must agree in their
// low bits. Returns where it ends in the file.
static uint64_t place_load_segment(Link *link, Segment *segment, uint64_t file_end) {
  uint64_t page = page_size(&link->options);
  uint64_t alignment = MAX(page, strictest_alignment(segment));
  if (has_headers(segment) && link->headers.address % alignment)
    alignment = page;
  segment->header.p_align = alignment;
  if (!segment->sections.count)
    return file_end;
  const OutputSection *first = segment->sections.items[0];
  uint64_t start = file_end + ((first->address - file_end) & (alignment - 1));
  if (has_headers(segment) && first->address < link->headers.size)
    fatal("not enough room for program headers below section `%s'", first->name);
  if (has_headers(segment))
    start = first->address - link->headers.address;
  vector_each (next, &segment->sections) {
    OutputSection *output = *next;
    output->file_offset = start + (output->address - first->address);
    if (output->type == SHT_NOBITS)
      continue;
    if (output->address < first->address || output->file_offset < file_end)
      fatal("section `%s' cannot be in its segment: it starts below the end of the one before it",
            output->name);
    file_end = output->file_offset + output->size;
  }
  return file_end;
}

static void measure_segment(const Link *link, Segment *segment) {
  Elf64_Phdr *header = &segment->header;
  const OutputSection *first = segment->sections.count ? segment->sections.items[0] : NULL;
  uint64_t skipped = 0;
  if (has_headers(segment)) {
    first = &link->headers;
    skipped = segment->has_file_header ? 0 : sizeof(Elf64_Ehdr);
    header->p_filesz = header->p_memsz =
        sizeof(Elf64_Ehdr) + link->segments.count * sizeof(Elf64_Phdr) - skipped;
  }
  if (first) {
    header->p_offset = first->file_offset + skipped;
    header->p_vaddr = first->address + skipped;
    header->p_paddr = first->load_address + skipped;
  }
  vector_each (next, &segment->sections) {
    const OutputSection *output = *next;
    if (is_thread_local_zeros(output) && header->p_type != PT_TLS)
      continue;
    header->p_memsz = MAX(header->p_memsz, output->address + output->size - header->p_vaddr);
    if (output->type != SHT_NOBITS)
      header->p_filesz = header->p_memsz;
  }
  header->p_flags |= PF_R;
  if (header->p_type != PT_LOAD)
    header->p_align = has_headers(segment) ? 8 : strictest_alignment(segment);
}

// Only an object that asks gets an executable stack; one that says nothing does not.
static bool needs_executable_stack(Link *link) {
  if (link->options.executable_stack)
    return link->options.executable_stack == CHOICE_YES;
  vector_each (file, &link->objects) {
    if (!(*file)->wants_executable_stack)
      continue;
    if (link->options.warn_executable_stack)
      warn(link,
           "warning: %s: requires executable stack (because the .note.GNU-stack section is "
           "executable)",
           file_name(*file));
    return true;
  }
  return false;
}

static void finish_segment(Link *link, Segment *segment) {
  Elf64_Phdr *header = &segment->header;
  measure_segment(link, segment);
  if (header->p_type == PT_GNU_STACK) {
    header->p_flags = PF_R | PF_W | (link->has_executable_stack ? PF_X : 0);
    header->p_memsz = link->options.stack_size;
    header->p_align = 16;
  } else if (header->p_type == PT_GNU_RELRO && !segment->command) {
    header->p_filesz = header->p_memsz = link->relro_end - header->p_vaddr;
    header->p_align = 1;
  }
  if (segment->command && segment->command->flags)
    header->p_flags = segment->command->flags_value;
  if (segment->command && segment->command->load_address)
    header->p_paddr = segment->command->load_address_value;
  if (header->p_type == PT_LOAD && (header->p_flags & PF_W) && (header->p_flags & PF_X) &&
      link->options.warn_writable_code && !link->options.raw_image && !link->options.writable_text)
    warn(link, "warning: %s has a LOAD segment with RWX permissions", output_path(&link->options));
}

// On x86-64 a thread's variables lie just below the thread pointer.
static void locate_thread_block(Link *link) {
  uint64_t end = 0, alignment = 0;
  vector_each (next, &link->outputs) {
    if (!((*next)->flags & SHF_TLS))
      continue;
    link->tls_start = alignment ? link->tls_start : (*next)->address;
    alignment = MAX(alignment, (*next)->alignment);
    end = (*next)->address + (*next)->size;
    link->thread_pointer = align_up(end, alignment);
    if (link->tls_module_base && link->tls_module_base->section->output == &link->headers)
      link->tls_module_base->section = section_start(*next);
  }
  if (link->tls_module_base && !link->options.shared)
    link->tls_module_base->value = link->thread_pointer - link->tls_start;
}

// Sections that share an address on purpose, as overlays do, start at the same one.
static void check_overlaps(const Link *link, bool by_load_address) {
  OutputVector sections = sort_loaded_sections(link, by_load_address);
  const OutputSection *last = NULL;
  uint64_t last_start = 0;
  vector_each (next, &sections) {
    const OutputSection *output = *next;
    uint64_t start = by_load_address ? output->load_address : output->address;
    if (by_load_address ? output->type == SHT_NOBITS : !memory_size(output))
      continue;
    const char *kind = by_load_address ? "LMA" : "VMA";
    if (last && start - last_start < last->size && (by_load_address || start != last_start))
      report_error("section %s %s [%016" PRIx64 ",%016" PRIx64
                   "] overlaps section %s %s [%016" PRIx64 ",%016" PRIx64 "]",
                   output->name, kind, start, start + output->size - 1, last->name, kind,
                   last_start, last_start + last->size - 1);
    last = output;
    last_start = start;
  }
  vector_free(&sections);
}

void place_segments(Link *link) {
  link->has_executable_stack = needs_executable_stack(link);
  if (link->options.relocatable)
    return;
  locate_thread_block(link);
  for (int by_load_address = 1; by_load_address >= 0; by_load_address--)
    if (link->options.check_overlaps && !error_count)
      check_overlaps(link, by_load_address);
  if (error_count)
    return;
  bool maps_headers = false;
  vector_each (segment, &link->segments)
    maps_headers |= segment->header.p_type == PT_LOAD && segment->has_program_headers;
  if (has_table(link, TABLE_INTERPRETER) && !maps_headers && !link->options.raw_image)
    fatal("the loader needs the program headers in memory, and the layout leaves no room for them; "
          "start it with `. = ADDRESS + SIZEOF_HEADERS;'");
  uint64_t file_end = link->headers.size;
  vector_each (segment, &link->segments)
    if (segment->header.p_type == PT_LOAD)
      file_end = place_load_segment(link, segment, file_end);
  // Thread-local zeros that no loaded segment holds still need a plausible place.
  vector_each (output, &link->outputs)
    if (is_thread_local_zeros(*output) && !(*output)->file_offset)
      (*output)->file_offset =
          file_end + (((*output)->address - file_end) & (page_size(&link->options) - 1));
  vector_each (segment, &link->segments)
    finish_segment(link, segment);
}
