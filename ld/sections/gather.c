// Puts each live section on its rule's list, in order, and makes output sections for the orphans:
// those that no rule names.
#include "ld/layout/layout.h"
#include "ld/reports/reports.h"
#include "ld/sections/garbage.h"
#include "ld/sections/merge.h"
#include "ld/sections/order.h"

// ---- Orphans ----

static InputRule *orphan_rule(OutputSection *output) {
  SectionCommand *command = output->command;
  if (!command->orphan_rule) {
    command->orphan_rule = NEW(InputRule);
    command->orphan_rule->output = output;
    add_statement(&command->body, (Statement){STATEMENT_RULE, .rule = command->orphan_rule});
  }
  return command->orphan_rule;
}

static InputRule *adopt_orphan(Link *link, const InputSection *section) {
  const Options *options = &link->options;
  const char *name = section->name;
  if (!section->index && section->type == SHT_NOBITS && !(section->flags & SHF_TLS))
    name = ".bss"; // Common symbols, and copies of libraries' data.
  bool stays_apart =
      stays_in_group(options, section) || (options->relocatable && described_section(section));
  OutputSection *output = stays_apart ? NULL : find_script_section(&link->script, name);
  if (!output) {
    output = stays_apart ? new_script_section(name) : add_script_section(&link->script, name);
    output->command->is_orphan = true;
    vector_push(&link->script.orphans, output);
  }
  if (options->orphans && section->size && section->index)
    report_at(link, options->orphans == ORPHANS_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING,
              "orphan section `%s' from `%s' being placed in section `%s'", section->name,
              file_name(section->file), output->name);
  return orphan_rule(output);
}

// ---- Constructors in the older form ----

// .ctors runs from its end and .init_array from its start, so one must be turned to join the other.
static void reverse_pointers(InputSection *section) {
  if (!section->bytes || section->size % 8)
    return;
  char *bytes = allocate(section->size);
  for (uint64_t offset = 0; offset < section->size; offset += 8)
    store64(bytes + offset, load64(section->bytes + section->size - 8 - offset));
  Elf64_Rela *relocations = arena_copy(&permanent_arena, section->relocations,
                                       section->relocation_count * sizeof *relocations);
  for (uint32_t i = 0; i < section->relocation_count; i++)
    relocations[i].r_offset = section->size - 8 - relocations[i].r_offset;
  section->bytes = bytes;
  section->relocations = relocations;
}

// ---- The pass ----

static void gather_section(Link *link, InputSection *section) {
  if (!section->rule)
    section->rule = adopt_orphan(link, section);
  OutputSection *output = section->output = section->rule->output;
  if (section->kind != SECTION_TABLE) // A table may turn out empty, and then counts for nothing.
    absorb_attributes(link, output, section);
  if ((section->flags & SHF_WRITE) &&
      (string_equal(output->name, ".init_array") || string_equal(output->name, ".fini_array")) &&
      is_old_constructor_list(section))
    reverse_pointers(section);
  InputSection *member =
      section->kind == SECTION_MERGEABLE ? add_to_merged_section(link, section) : section;
  if (member)
    vector_push(&section->rule->members, member);
}

static void finish_output(Link *link, OutputSection *output) {
  vector_each (statement, &output->command->body)
    if ((*statement)->kind == STATEMENT_RULE)
      sort_members(&link->options, (*statement)->rule);
  if (output->type)
    define_section_brackets(link, output);
}

void gather_sections(Link *link) {
  vector_each (file, &link->objects) {
    if (file != &vector_last(&link->objects))
      prefetch_range(file[1]->sections.items, file[1]->sections.count * sizeof(InputSection));
    vector_each (section, &(*file)->sections) {
      const InputSection *described = described_section(section);
      if (described && !described->is_live)
        section->is_live = false;
      if (section->is_live)
        gather_section(link, section);
    }
  }
  vector_each (statement, &link->script.statements)
    if ((*statement)->kind == STATEMENT_SECTION)
      finish_output(link, (*statement)->section);
  vector_each (orphan, &link->script.orphans) {
    prefetch_later_output(&link->script.orphans, orphan);
    finish_output(link, *orphan);
  }
}
