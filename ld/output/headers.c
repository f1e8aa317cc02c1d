// The frame around the contents: the sections that are not loaded get their places in the file,
// and the file header and the section header table describe it all.
#include "ld/input/symbols.h"
#include "ld/output/output.h"
#include "ld/reports/reports.h"
#include "libelf-lite/writer.h"

#include <inttypes.h>
#include <stdlib.h>

OutputSection *add_trailing_section(Link *link, const char *name, uint32_t type, uint64_t alignment,
                                    uint64_t entry_size) {
  OutputSection *output = NEW(OutputSection);
  vector_push(&link->outputs, output);
  *output = (OutputSection){.name = name,
                            .type = type,
                            .alignment = alignment,
                            .entry_size = entry_size,
                            .index = link->outputs.count};
  return output;
}

// The entry may also be given as a number.
static uint64_t entry_address(Link *link) {
  const char *name = entry_name(link);
  const Symbol *symbol = find_symbol(link, name ? name : "_start");
  if (symbol && symbol->state == SYMBOL_DEFINED && !link->options.relocatable)
    return symbol->address;
  if (!name || link->options.relocatable)
    return 0;
  char *end;
  uint64_t number = strtoull(name, &end, 0);
  if (*name && !*end)
    return number;
  const OutputSection *text = find_script_section(&link->script, ".text");
  uint64_t address = text && text->size ? text->address : 0;
  warn(link, "warning: cannot find entry symbol %s; defaulting to %016" PRIx64, name, address);
  return address;
}

static Elf64_Shdr section_header(const OutputSection *output) {
  return (Elf64_Shdr){
      .sh_name = output->name_offset,
      .sh_type = output->type,
      .sh_flags = output->flags | (output->target ? SHF_INFO_LINK : 0),
      .sh_addr = output->address,
      .sh_offset = output->file_offset,
      .sh_size = output->size,
      .sh_link = output->linked ? output->linked->index : 0,
      .sh_info = output->target ? output->target->index : output->info,
      // A script may put a section at an address that its members' alignment does not divide.
      .sh_addralign = (uint64_t)1 << __builtin_ctzll(output->alignment | output->address),
      .sh_entsize = output->entry_size,
  };
}

enum { HEADERS_PER_SLICE = 1024 };

static void write_section_headers(const void *link, uint32_t slice, char *to) {
  const OutputVector *outputs = &((const Link *)link)->outputs;
  size_t end = MIN(((size_t)slice + 1) * HEADERS_PER_SLICE, outputs->count);
  for (size_t i = (size_t)slice * HEADERS_PER_SLICE; i < end; i++) {
    Elf64_Shdr header = section_header(outputs->items[i]);
    to = mempcpy(to, &header, sizeof header);
  }
}

static OutputSection *build_section_table(const Link *link, const Elf64_Shdr *null_header) {
  Slices slices = start_slices(NEW(OutputSection), 0);
  add_finished_slice(&slices, null_header, sizeof *null_header);
  const Slicer *headers = new_slicer(write_section_headers, link);
  for (uint32_t done = 0; done < link->outputs.count; done += HEADERS_PER_SLICE)
    add_slice(&slices, headers, done / HEADERS_PER_SLICE,
              MIN(link->outputs.count - done, HEADERS_PER_SLICE) * sizeof(Elf64_Shdr));
  fill_with_slices(slices);
  return slices.output;
}

// Counts that are too large for it go in the null section's header.
static void build_file_header(Link *link, const OutputSection *section_table,
                              Elf64_Shdr *null_header) {
  const Options *options = &link->options;
  Elf64_Ehdr *header = allocate(link->headers.size);
  *header = elf_new_header(options->relocatable               ? ET_REL
                           : is_position_independent(options) ? ET_DYN
                                                              : ET_EXEC);
  header->e_ident[EI_OSABI] = link->uses_gnu_extensions ? ELFOSABI_GNU : ELFOSABI_NONE;
  header->e_entry = entry_address(link);
  elf_set_section_table(header, null_header, section_table->file_offset, link->outputs.count + 1,
                        link->outputs.count);
  if (link->segments.count >= PN_XNUM)
    fatal("more than %d segments", PN_XNUM - 1);
  if (link->segments.count) {
    header->e_phoff = sizeof *header;
    header->e_phentsize = sizeof(Elf64_Phdr);
    header->e_phnum = link->segments.count;
  }
  for (uint32_t i = 0; i < link->segments.count; i++)
    ((Elf64_Phdr *)(header + 1))[i] = link->segments.items[i].header;
  set_contents(&link->headers, header, link->headers.size);
}

// The name of a section that has relocations is the end of theirs, which come later.
static void add_section_names(Link *link) {
  OutputSection *table_of_names = add_trailing_section(link, ".shstrtab", SHT_STRTAB, 1, 0);
  Buffer names = {0};
  put_char(&names, '\0');
  for (uint32_t i = link->outputs.count; i--;) {
    OutputSection *output = link->outputs.items[i];
    output->name_offset =
        output->relocations ? output->relocations->name_offset + strlen(".rela") : names.length;
    if (!output->relocations)
      put_bytes(&names, output->name, strlen(output->name) + 1);
  }
  set_contents(table_of_names, names.bytes, names.length);
}

static uint64_t file_size(const OutputSection *output) {
  return output->type == SHT_NOBITS ? 0 : output->size;
}

// Returns the section header table, which comes last.
static OutputSection *lay_out_elf_file(Link *link) {
  add_section_names(link);
  uint64_t end = link->headers.size;
  vector_each (output, &link->outputs) {
    if (file_size(*output))
      end = MAX(end, (*output)->file_offset ? (*output)->file_offset + (*output)->size : 0);
    if ((*output)->flags & SHF_GNU_RETAIN)
      link->uses_gnu_extensions = true;
  }
  for (uint32_t i = 0; i < link->outputs.count; i++) {
    OutputSection *output = link->outputs.items[i];
    if (!output->file_offset) {
      output->file_offset = align_up(end, output->alignment);
      end = output->file_offset + file_size(output);
    }
  }
  Elf64_Shdr *null_header = NEW(Elf64_Shdr);
  OutputSection *section_table = build_section_table(link, null_header);
  section_table->file_offset = align_up(end, 8);
  build_file_header(link, section_table, null_header);
  return section_table;
}

// --oformat binary: memory as it is once loaded, from the lowest address that has contents.
static void lay_out_raw_image(Link *link) {
  uint64_t lowest = UINT64_MAX;
  uint32_t kept = 0;
  vector_each (output, &link->outputs) {
    if (((*output)->flags & SHF_ALLOC) && file_size(*output)) {
      link->outputs.items[kept++] = *output;
      lowest = MIN(lowest, (*output)->load_address);
    }
  }
  link->outputs.count = kept;
  vector_each (output, &link->outputs)
    (*output)->file_offset = (*output)->load_address - lowest;
}

OutputVector finish_file_layout(Link *link) {
  OutputSection *section_table = NULL;
  if (link->options.raw_image)
    lay_out_raw_image(link);
  else
    section_table = lay_out_elf_file(link);

  SortVector order = {0};
  for (uint32_t i = 0; i < link->outputs.count; i++)
    if (file_size(link->outputs.items[i]))
      vector_push(&order, (SortEntry){link->outputs.items[i]->file_offset, i});
  sort_vector(&order);
  OutputVector parts = {0};
  if (section_table)
    vector_push(&parts, &link->headers);
  vector_each (entry, &order)
    vector_push(&parts, link->outputs.items[entry->value]);
  if (section_table)
    vector_push(&parts, section_table);
  return parts;
}
