// Puts each live section on its rule's list, in order, and makes output sections for the orphans:
// those that no rule names.
#include "ld/layout/layout.h"
#include "ld/reports/reports.h"
#include "ld/sections/garbage.h"
#include "ld/sections/merge.h"

#include <stdlib.h>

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

static bool is_old_constructor_list(const InputSection *section) {
  return string_starts_with(section->name, ".ctors") || string_starts_with(section->name, ".dtors");
}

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

// ---- Sorting ----

// The number at the end of ".init_array.00200". Those of .ctors and .dtors count the other way.
static long priority(const InputSection *section) {
  enum { LOWEST_PRIORITY = 65535 };
  const char *dot = strrchr(section->name, '.');
  char *end = NULL;
  long number = dot ? strtol(dot + 1, &end, 10) : 0;
  if (!dot || end == dot + 1 || *end)
    return LOWEST_PRIORITY + 1;
  return is_old_constructor_list(section) ? LOWEST_PRIORITY - number : number;
}

static int compare_by(SortOrder order, const InputSection *a, const InputSection *b) {
  if (order == SORT_BY_ALIGNMENT)
    return b->alignment_log2 - a->alignment_log2;
  if (order == SORT_BY_PRIORITY)
    return (priority(a) > priority(b)) - (priority(a) < priority(b));
  return order == SORT_BY_NAME ? strcmp(a->name, b->name) : 0;
}

static int compare_files(const InputFile *a, const InputFile *b) {
  int order = strcmp(a->path, b->path);
  if (order || !a->member.length || !b->member.length)
    return order;
  order = memcmp(a->member.bytes, b->member.bytes, MIN(a->member.length, b->member.length));
  return order ? order : (int)a->member.length - (int)b->member.length;
}

static int compare_members(const void *left, const void *right) {
  const InputSection *a = *(InputSection *const *)left, *b = *(InputSection *const *)right;
  const InputRule *rule = a->rule;
  int order = rule->sort_files ? compare_files(a->file, b->file) : 0;
  for (size_t i = 0; i < COUNT_OF(rule->order) && !order; i++)
    order = compare_by(rule->order[i], a, b);
  return order ? order : (a->number > b->number) - (a->number < b->number);
}

// The names of C++ functions' sections are many, and differ late.
static void sort_by_name_alone(SectionVector *members) {
  uint32_t count = members->count;
  SortEntry *order = NEW_ARRAY(SortEntry, 2 * (size_t)count);
  Text *names = NEW_ARRAY(Text, count);
  for (uint32_t i = 0; i < count; i++) {
    __builtin_prefetch(members->items[MIN(i + 16, count - 1)]);
    __builtin_prefetch(members->items[MIN(i + 8, count - 1)]->name);
    names[i] = text_of(members->items[i]->name);
    order[i].value = i;
  }
  sort_by_text(order, order + count, count, names, false);
  for (uint32_t i = 0; i < count; i++)
    order[i].value = (uintptr_t)members->items[order[i].value];
  for (uint32_t i = 0; i < count; i++)
    members->items[i] = (InputSection *)order[i].value;
}

static void sort_members(const Options *options, InputRule *rule) {
  if (rule->never_sort || rule->members.count < 2)
    return;
  if (!rule->order[1]) // --sort-section is the first key, or else the second.
    rule->order[rule->order[0] != SORT_NONE] = options->sort_order;
  if (!rule->order[0] && !rule->sort_files)
    return;
  if (!rule->sort_files && rule->order[0] == SORT_BY_NAME &&
      (!rule->order[1] || rule->order[1] == SORT_BY_NAME)) {
    sort_by_name_alone(&rule->members);
    return;
  }
  for (uint32_t i = 0; i < rule->members.count; i++)
    rule->members.items[i]->number = i;
  qsort(rule->members.items, rule->members.count, sizeof(InputSection *), compare_members);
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
