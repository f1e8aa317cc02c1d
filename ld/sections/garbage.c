// --gc-sections: marks the sections that can be reached from the roots through relocations.
//
// The search goes in rounds, so that threads need no shared queue: each follows its own part of the
// frontier for a while, and what it has not reached by then goes into the next round's.
#include "ld/sections/garbage.h"

#include "ld/input/groups.h"
#include "ld/input/symbols.h"
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"

#include <stdatomic.h>

enum { SECTIONS_PER_TURN = 64, VISITS_PER_TURN = 4096, TARGETS_PER_BATCH = 32 };

void add_companion(InputSection *owner, InputSection *section, const ElfRelocation *relocations,
                   uint32_t count) {
  Companion *companion = NEW(Companion);
  *companion = (Companion){owner->companions, section, relocations, count};
  owner->companions = companion;
}

InputSection *described_section(const InputSection *section) {
  if (!(section->flags & SHF_LINK_ORDER) || !section->index)
    return NULL;
  const InputFile *file = section->file;
  uint32_t index = file->elf.sections[section->index].sh_link;
  return index && index < file->elf.section_count ? file->section_at[index] : NULL;
}

// ---- Marking ----

typedef struct {
  const InputSection *keeper; // Null for a root.
  const char *reason;         // Of a root.
} Reason;

typedef struct {
  Link *link;
  SectionVector frontier;
  SectionVector found[MOST_THREADS];
  Vector(Reason) reasons; // For --why-live. A section's `number` is its place here.
} Search;

static void mark(Search *search, InputSection *section, const InputSection *keeper,
                 const char *reason) {
  if (!section || !section->is_unreached || !atomic_exchange(&section->is_unreached, false))
    return;
  vector_push(&search->found[thread_index], section);
  prefetch_relocations(section);
  if (search->link->options.why_live.count) {
    vector_push(&search->reasons, (Reason){keeper, reason});
    section->number = search->reasons.count;
  }
}

static void mark_targets(Search *search, const InputSection *keeper,
                         const ElfRelocation *relocations, uint32_t count) {
  // With no branch on a target until a batch has been looked up, their cache misses overlap.
  for (uint32_t start = 0; start < count; start += TARGETS_PER_BATCH) {
    InputSection *targets[TARGETS_PER_BATCH];
    uint32_t batch = MIN(count - start, TARGETS_PER_BATCH);
    for (uint32_t i = 0; i < batch; i++) {
      targets[i] = relocation_target(keeper->file, &relocations[start + i]).section;
      __builtin_prefetch(targets[i]);
    }
    for (uint32_t i = 0; i < batch; i++)
      mark(search, targets[i], keeper, NULL);
  }
}

static void visit(Search *search, const InputSection *section) {
  if (section->flags & SHF_ALLOC)
    mark_targets(search, section, section->relocations, section->relocation_count);
  for (const Companion *next = section->companions; next; next = next->next) {
    if (next->relocation_count)
      mark_targets(search, section, next->relocations, next->relocation_count);
    else
      mark(search, next->section, section, NULL);
  }
}

static void take_turn(void *context, size_t turn) {
  Search *search = context;
  SectionVector *found = &search->found[thread_index];
  uint32_t left_by_others = found->count;
  size_t end = MIN((turn + 1) * SECTIONS_PER_TURN, search->frontier.count);
  for (size_t i = turn * SECTIONS_PER_TURN; i < end; i++)
    visit(search, search->frontier.items[i]);
  for (unsigned visits = 0; visits < VISITS_PER_TURN && found->count > left_by_others; visits++)
    visit(search, vector_pop(found));
}

static void mark_reachable(Search *search) {
  bool may_use_threads = is_large(search->link) && !search->link->options.why_live.count;
  do {
    search->frontier.count = 0;
    for (size_t thread = 0; thread < MOST_THREADS; thread++)
      while (search->found[thread].count)
        vector_push(&search->frontier, vector_pop(&search->found[thread]));
    size_t turns = (search->frontier.count + SECTIONS_PER_TURN - 1) / SECTIONS_PER_TURN;
    parallel_for(turns, may_use_threads, take_turn, search);
  } while (search->frontier.count);
}

// ---- Roots ----

// Null for a section that must earn its place.
static const char *reason_to_keep(const Link *link, const InputSection *section) {
  if (section->rule && section->rule->keep)
    return "KEEP in the linker script";
  if (section->flags & SHF_GNU_RETAIN)
    return "the retain attribute";
  if (section->type == SHT_NOTE || is_function_array(section->type))
    return "its type";
  if (section->name[0] != '.' && !link->options.collect_bracketed &&
      !(section->flags & SHF_LINK_ORDER) && is_bracketed(link, section->name))
    return "its __start_ or __stop_ symbol";
  return NULL;
}

// The members of a group stay or go together, so each keeps the next.
static void link_group_members(InputFile *file) {
  vector_each (group, &file->groups) {
    GroupWords members = group_words(file, *group);
    InputSection *first = NULL, *previous = NULL;
    for (size_t i = 1; i < members.count; i++) {
      InputSection *member = file->section_at[members.words[i]];
      if (!member->is_unreached)
        continue;
      if (previous)
        add_companion(previous, member, NULL, 0);
      first = first ? first : member;
      previous = member;
    }
    if (previous != first)
      add_companion(previous, first, NULL, 0);
  }
}

static void prepare_object(Link *link, InputFile *file) {
  if (file == internal_file(link))
    return;
  vector_each (section, &file->sections) {
    InputSection *described = described_section(section);
    atomic_init(&section->is_unreached, section->is_live && section->kind != SECTION_FRAMES &&
                                            ((section->flags & SHF_ALLOC) || described));
    if (described && described->is_live)
      add_companion(described, section, NULL, 0);
    if (section->is_unreached && reason_to_keep(link, section))
      vector_push(&file->roots, section);
  }
  link_group_members(file);
}

static void mark_named(Search *search, const char *name, const char *reason) {
  const Symbol *symbol = name ? find_symbol(search->link, name) : NULL;
  if (symbol)
    mark(search, symbol->section, NULL, reason);
}

static void mark_roots(Search *search) {
  const Link *link = search->link;
  const Options *options = &link->options;
  mark_named(search, entry_name(link), "being the entry point");
  mark_named(search, options->init, "-init");
  mark_named(search, options->fini, "-fini");
  vector_each (name, &options->undefined)
    mark_named(search, *name, "-u");
  vector_each (name, &options->required)
    mark_named(search, *name, "--require-defined");
  vector_each (used, &link->script.symbols)
    if ((*used)->is_used)
      mark(search, (*used)->symbol->section, NULL, "a use in the linker script");
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (symbol->is_exported || (options->keep_exported && !symbol->is_localized))
      mark(search, symbol->section, NULL, "being exported");
  }
  vector_each (file, &link->objects)
    vector_each (root, &(*file)->roots)
      mark(search, *root, NULL, reason_to_keep(link, *root));
}

// ---- Sweeping ----

// Debugging data refers to everything and keeps nothing. It goes if all that it describes goes.
static void sweep_object(Link *link, InputFile *file) {
  (void)link;
  bool had_contents = false, has_contents = false;
  vector_each (section, &file->sections) {
    bool is_content = section->is_live && (section->flags & SHF_ALLOC) && section->size &&
                      section->kind != SECTION_FRAMES && section->type != SHT_NOTE;
    had_contents |= is_content;
    has_contents |= is_content && !section->is_unreached;
  }
  vector_each (section, &file->sections)
    if (section->is_unreached ||
        (had_contents && !has_contents && !(section->flags & (SHF_ALLOC | SHF_GROUP)) &&
         string_starts_with(section->name, ".debug")))
      section->is_live = false;
}

static void print_collected(const Link *link) {
  vector_each (file, &link->objects)
    vector_each (section, &(*file)->sections)
      if (section->is_unreached && section->size)
        report("removing unused section '%s' in file '%s'", section->name, file_name(*file));
}

static void explain(const Search *search, const char *name, const InputSection *section) {
  if (!section->is_live) {
    print_line("%s is not live", name);
    return;
  }
  print_line("%s is live, in %s", name, section_title(section));
  while (section->number) {
    const Reason *reason = &search->reasons.items[section->number - 1];
    if (!reason->keeper) {
      print_line("  which is kept for %s", reason->reason);
      return;
    }
    section = reason->keeper;
    print_line("  which is used by %s", section_title(section));
  }
}

static void explain_matching(const Search *search, const Pattern *pattern) {
  vector_each (next, &search->link->objects) {
    const InputFile *file = *next;
    for (uint32_t i = 1; i < file->elf_symbols.count; i++) {
      Target target = symbol_target(file, i);
      const char *name = elf_symbol_name(&file->elf_symbols, i);
      if (target.section && target.section->file == file && *name && pattern_matches(pattern, name))
        explain(search, name, target.section);
    }
  }
}

void collect_garbage(Link *link) {
  const Options *options = &link->options;
  if (!options->collect_garbage)
    return;
  Search search = {.link = link};
  for_each_object(link, prepare_object);
  mark_roots(&search);
  mark_reachable(&search);
  for_each_object(link, sweep_object);
  if (options->print_collected)
    print_collected(link);
  vector_each (text, &options->why_live) {
    Pattern pattern = make_pattern(text_of(*text));
    explain_matching(&search, &pattern);
  }
}
