// Reads every relocation of the loaded sections, to learn what the linker must add for it: a GOT
// slot, a PLT stub, a copy of a library's data, or work for the loader.
#include "ld/input/symbols.h"
#include "ld/relocations/plan.h"
#include "ld/reports/reports.h"

static void add_problem(RelocationSite site, ProblemKind kind) {
  vector_push(&site.section->file->problems, (Problem){kind, site});
}

static Symbol *promote_local(InputFile *file, uint32_t index, Target target) {
  if (!file->locals)
    file->locals = NEW_ARRAY(Symbol *, file->elf_symbols.first_global);
  Symbol *symbol = file->locals[index] = NEW(Symbol);
  symbol->name = local_symbol_name(file, index);
  symbol->name_length = strlen(symbol->name);
  symbol->state = SYMBOL_DEFINED;
  symbol->file = file;
  symbol->index = index;
  symbol->section = target.section;
  symbol->value = target.value;
  symbol->size = file->elf_symbols.items[index].st_size;
  symbol->type = target.type;
  symbol->is_absolute = target.is_absolute;
  vector_push(&file->needy_locals, symbol);
  return symbol;
}

static void add_need(RelocationSite site, Target *target, SymbolNeeds need) {
  if (!target->symbol)
    target->symbol =
        promote_local(site.section->file, ELF64_R_SYM(site.relocation->r_info), *target);
  if ((target->symbol->needs & need) != need) // Reading is far cheaper than a locked write.
    target->symbol->needs |= need;
}

static void add_direct_needs(Link *link, RelocationSite site, Target *target) {
  const RelocationType *type = &relocation_types[relocation_type(site.relocation)];
  static const SymbolNeeds slot_needs[TO_LOADER] = {
      [TO_GOT_SLOT] = NEEDS_GOT_SLOT,
      [TO_THREAD_OFFSET_SLOT] = NEEDS_THREAD_OFFSET_SLOT,
      [TO_TLS_INDEX_SLOTS] = NEEDS_TLS_INDEX_SLOTS,
      [TO_TLS_DESCRIPTOR] = NEEDS_TLS_DESCRIPTOR,
  };
  if (slot_needs[type->target])
    add_need(site, target, slot_needs[type->target]);
  else if (type->target == TO_PLT_STUB && target->is_preemptible)
    add_need(site, target, NEEDS_PLT_STUB);
  else if (type->target == TO_TLS_MODULE_SLOTS)
    link->needs_tls_module = true;
  if (type->target == TO_GOT || type->origin == FROM_GOT)
    link->needs_got_base = true;
}

static void check_loader_can_write(Link *link, RelocationSite site) {
  if (!(site.section->output->flags & SHF_WRITE)) {
    link->has_text_relocations = true;
    add_problem(site, PROBLEM_TEXT_RELOCATION);
  }
}

static inline void add_relative_site(Link *link, RelocationSite site) {
  InputSection *section = site.section;
  bool may_pack = link->options.pack_relative && section->alignment_log2 >= 3 &&
                  site.relocation->r_offset % 8 == 0;
  SiteRuns *sites = may_pack ? &section->file->packed_sites : &section->file->relative_sites;
  SiteRun *last = sites->count++ ? &vector_last(&sites->runs) : NULL;
  uint32_t index = site.relocation - section->relocations;
  if (last && last->section == section && last->first + last->count == index) {
    last->count++;
  } else {
    vector_push(&sites->runs, (SiteRun){section, index, 1});
    check_loader_can_write(link, site);
  }
}

static void follow_plan(Link *link, RelocationSite site, Target *target, Plan plan) {
  switch (plan) {
  case PLAN_DIRECT:
    add_direct_needs(link, site, target);
    break;
  case PLAN_FIXED_ADDRESS:
    if (target->type != STT_FUNC && !link->options.copy_relocations)
      add_problem(site, PROBLEM_NEEDS_PIC);
    add_need(site, target, NEEDS_FIXED_ADDRESS);
    break;
  case PLAN_RELATIVE:
    add_relative_site(link, site);
    break;
  case PLAN_SYMBOLIC:
    if (target->is_preemptible)
      add_need(site, target, NEEDS_DYNAMIC_SYMBOL);
    vector_push(&site.section->file->symbolic_sites, site);
    check_loader_can_write(link, site);
    break;
  case PLAN_TO_INITIAL_EXEC:
    add_need(site, target, NEEDS_THREAD_OFFSET_SLOT);
    break;
  case PLAN_NEEDS_PIC:
    add_problem(site, PROBLEM_NEEDS_PIC);
    break;
  case PLAN_TLS_MISMATCH:
    add_problem(site, PROBLEM_TLS_MISMATCH);
    break;
  case PLAN_TLS_SEQUENCE:
    add_problem(site, PROBLEM_TLS_SEQUENCE);
    break;
  case PLAN_INVALID:
    add_problem(site, PROBLEM_INVALID);
    break;
  default:
    return;
  }
}

static bool is_unresolved(const Link *link, const Symbol *symbol) {
  return symbol->state == SYMBOL_UNDEFINED && symbol->is_required &&
         !(allows_undefined(&link->options) && symbol->visibility == STV_DEFAULT &&
           (!symbol->has_version || !link->options.shared));
}

// Returns false if there is nothing to refer to.
static bool check_target(const Link *link, RelocationSite site, Target target) {
  if (target.symbol && UNLIKELY(target.symbol->has_warning))
    add_problem(site, PROBLEM_WARNED_SYMBOL);
  if (target.symbol && UNLIKELY(is_unresolved(link, target.symbol))) {
    add_problem(site, PROBLEM_UNDEFINED);
    return link->options.only_warn_of_undefined;
  }
  if (LIKELY(!is_discarded(target)))
    return true;
  // An exception table outside its function's group outlives the function, and is never read.
  if (!string_starts_with(site.section->name, ".gcc_except_table"))
    add_problem(site, PROBLEM_DISCARDED);
  return false;
}

// Returns whether the next relocation goes with this one.
static bool scan_site(Link *link, RelocationSite site) {
  if (UNLIKELY(!is_well_formed(site.section, site.relocation))) {
    add_problem(site, PROBLEM_INVALID);
    return false;
  }
  uint32_t type = relocation_type(site.relocation);
  Target target = symbol_target(site.section->file, ELF64_R_SYM(site.relocation->r_info));
  if (type == R_X86_64_NONE || !check_target(link, site, target))
    return false;
  // The address of a function that is chosen at start-up is that of a stub which jumps to it.
  if (UNLIKELY(target.type == STT_GNU_IFUNC) && !target.is_preemptible)
    add_need(site, &target, NEEDS_PLT_STUB);
  Plan plan = plan_relocation(link, site, target);
  follow_plan(link, site, &target, plan);
  return replaces_next_relocation(type, plan);
}

static void scan_section(Link *link, InputSection *section) {
  const InputFile *file = section->file;
  bool may_move = is_position_independent(&link->options);
  uint64_t size = section->size;
  const ElfRelocation *end = section->relocations + section->relocation_count;
  for (const ElfRelocation *relocation = section->relocations; relocation < end; relocation++) {
    RelocationSite site = {section, relocation};
    uint32_t type = relocation_type(relocation);
    uint64_t room = size - MIN(relocation->r_offset, size);
    bool is_plain = plain_address(file, relocation) != NOT_PLAIN;
    prefetch_later_relocations(relocation);
    if (LIKELY(is_plain && is_displacement(type) && room >= 4))
      continue;
    if (!is_plain || type != R_X86_64_64 || room < 8)
      relocation += scan_site(link, site);
    else if (may_move)
      add_relative_site(link, site);
  }
}

static void scan_object(Link *link, InputFile *file) {
  prefetch_targets(file);
  find_plain_symbols(file);
  for (uint32_t i = 0; i < file->sections.count; i++) {
    InputSection *section = &file->sections.items[i];
    if (i + 2 < file->sections.count)
      prefetch_relocations(section + 2);
    if (section->is_live && section->relocation_count && is_loaded(section))
      scan_section(link, section);
  }
}

void scan_relocations(Link *link) {
  mark_warned_symbols(link);
  classify_symbols(link);
  if (!link->options.relocatable)
    for_each_object(link, scan_object);
}
