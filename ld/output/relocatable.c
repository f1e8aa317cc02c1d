// What -r and --emit-relocs keep for a later tool: relocations, and under -r section groups.
#include "ld/input/groups.h"
#include "ld/input/release.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/relocations/plan.h"
#include "ld/reports/reports.h"

enum { MANY_SMALL_SECTIONS = 1000 }; // Handing them to threads would cost more than it saves.

// ---- Groups ----

static bool has_live_member(const InputFile *file, uint32_t group) {
  GroupWords members = group_words(file, group);
  for (size_t i = 1; i < members.count; i++)
    if (file->section_at[members.words[i]]->is_live)
      return true;
  return false;
}

// A group must come before its members. The symbol that names it may be defined in the group
// itself, so `section_at` is given a place for it.
void add_group_sections(Link *link) {
  if (!link->options.relocatable || link->options.dissolve_groups)
    return;
  OutputVector others = link->outputs;
  link->outputs = (OutputVector){0};
  vector_each (file, &link->objects)
    vector_each (group, &(*file)->groups)
      if (has_live_member(*file, *group))
        (*file)->section_at[*group] =
            section_start(add_trailing_section(link, ".group", SHT_GROUP, 4, 4));
  vector_each (output, &others)
    vector_push(&link->outputs, *output);
}

// Where an input's symbol is in the output's table. One that is not there is expressed by its
// section's, with `addend` changed to suit.
static uint32_t output_symbol(const InputFile *file, uint32_t index, int64_t *addend) {
  Target target = symbol_target(file, index);
  if (index >= file->elf_symbols.first_global)
    return target.symbol->output_index;
  if (file->local_output_indexes[index] || !target.section)
    return file->local_output_indexes[index];
  const OutputSection *output = target.section->output;
  *addend = target_address(target, *addend) - output->address;
  return output->index;
}

static void fill_group(OutputSection *output, const InputFile *file, uint32_t group) {
  GroupWords members = group_words(file, group);
  IndexVector words = {0};
  vector_push(&words, members.words[0]);
  for (size_t i = 1; i < members.count; i++) {
    const InputSection *member = file->section_at[members.words[i]];
    if (member->is_live)
      vector_push(&words, member->output->index);
    if (member->is_live && member->output->relocations)
      vector_push(&words, member->output->relocations->index);
  }
  set_contents(output, words.items, words.count * sizeof(uint32_t));
  output->info = output_symbol(file, file->elf.sections[group].sh_info, &(int64_t){0});
}

static void fill_groups(Link *link, const OutputSection *symbol_table) {
  vector_each (file, &link->objects) {
    vector_each (group, &(*file)->groups) {
      const InputSection *start = (*file)->section_at[*group];
      if (start->is_live) {
        start->output->linked = symbol_table;
        fill_group(start->output, *file, *group);
      }
    }
  }
}

// ---- Relocations ----

void add_relocation_sections(Link *link) {
  for (uint32_t i = 0, count = link->outputs.count; i < count; i++) {
    OutputSection *output = link->outputs.items[i];
    prefetch_later_output(&link->outputs, link->outputs.items + i);
    uint64_t relocation_count = 0;
    vector_each (member, &output->members)
      relocation_count += (*member)->relocation_count;
    if (!relocation_count)
      continue;
    char *name = allocate(sizeof ".rela" + strlen(output->name));
    stpcpy(stpcpy(name, ".rela"), output->name);
    OutputSection *relocations = add_trailing_section(link, name, SHT_RELA, 8, sizeof(Elf64_Rela));
    relocations->flags = output->flags & SHF_GROUP;
    relocations->target = output;
    relocations->size = relocation_count * sizeof(Elf64_Rela);
    output->relocations = relocations;
  }
  if (link->options.relocatable)
    add_trailing_section(link, ".note.GNU-stack", SHT_PROGBITS, 1, 0)->flags =
        link->has_executable_stack ? SHF_EXECINSTR : 0;
}

// Returns the end of what it wrote. A relocation against discarded code is left out.
static Elf64_Rela *translate(InputSection *section, Elf64_Rela *to) {
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    const ElfRelocation *input = &section->relocations[i];
    if (!is_well_formed(section, input))
      fatal("%s: section %s has an invalid relocation", file_name(section->file), section->name);
    if (is_discarded(relocation_target(section->file, input)))
      continue;
    int64_t addend = input->r_addend;
    uint32_t symbol = output_symbol(section->file, ELF64_R_SYM(input->r_info), &addend);
    *to++ = (Elf64_Rela){site_address((RelocationSite){section, input}),
                         ELF64_R_INFO(symbol, relocation_type(input)), addend};
  }
  return to;
}

static void fill_relocations(void *context, size_t index) {
  const OutputSection *output = ((Link *)context)->outputs.items[index];
  if (!output->relocations)
    return;
  Elf64_Rela *start = allocate(output->relocations->size), *end = start;
  vector_each (member, &output->members) {
    end = translate(*member, end);
    release_section(context, *member);
  }
  set_contents(output->relocations, start, (end - start) * sizeof *start);
}

void fill_relocation_sections(Link *link, const OutputSection *symbol_table) {
  parallel_for(link->outputs.count, is_large(link) && link->outputs.count < MANY_SMALL_SECTIONS,
               fill_relocations, link);
  vector_each (output, &link->outputs)
    if ((*output)->relocations)
      (*output)->relocations->linked = symbol_table;
  if (link->options.relocatable && !link->options.dissolve_groups)
    fill_groups(link, symbol_table);
}
