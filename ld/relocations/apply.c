// Applies relocations, to each section as it is copied to the output.
#include "ld/relocations/plan.h"
#include "ld/tables/tables.h"

typedef struct {
  const Link *link;
  InputSection *section;
  char *bytes; // The section's copy.
  uint64_t address;
  ProblemVector *problems;
} Patch;

static void add_problem(const Patch *patch, const ElfRelocation *relocation, ProblemKind kind) {
  vector_push(patch->problems, (Problem){kind, {patch->section, relocation}});
}

static inline void store_value(const Patch *patch, const ElfRelocation *relocation,
                               const RelocationType *type, char *field, uint64_t value) {
  if (UNLIKELY(!relocation_fits(type, value)))
    add_problem(patch, relocation, PROBLEM_OVERFLOW);
  if (type->size == 4)
    store32(field, value);
  else if (type->size == 8)
    store64(field, value);
  else
    memcpy(field, &value, type->size);
}

// ---- The two halves of a relocation's formula ----

static uint64_t target_value(const Patch *patch, const ElfRelocation *relocation, Target target,
                             RelocationTarget kind) {
  const Link *link = patch->link;
  int64_t addend = relocation->r_addend;
  const SymbolSlots *slots = &link->slots.items[target.symbol ? target.symbol->slots : 0];
  switch (kind) {
  case TO_SYMBOL_SIZE:
    if (target.symbol)
      return target.symbol->size + addend;
    return patch->section->file->elf_symbols.items[ELF64_R_SYM(relocation->r_info)].st_size +
           addend;
  case TO_PLT_STUB:
    return target.is_preemptible ? plt_stub_address(link, slots->plt) + addend
                                 : target_address(target, addend);
  case TO_GOT:
    return table_address(link, TABLE_PLT_GOT) + addend;
  case TO_GOT_SLOT:
    return got_slot_address(link, slots->got) + addend;
  case TO_THREAD_OFFSET_SLOT:
    return got_slot_address(link, slots->thread_offset) + addend;
  case TO_TLS_INDEX_SLOTS:
    return got_slot_address(link, slots->tls_index) + addend;
  case TO_TLS_MODULE_SLOTS:
    return got_slot_address(link, link->tls_module_slot) + addend;
  case TO_TLS_DESCRIPTOR:
    return got_slot_address(link, slots->tls_descriptor) + addend;
  default:
    return target_address(target, addend);
  }
}

static uint64_t origin_value(const Patch *patch, const char *field, RelocationOrigin origin) {
  const Link *link = patch->link;
  switch (origin) {
  case FROM_PLACE:
    return patch->address + (field - patch->bytes);
  case FROM_GOT:
    return table_address(link, TABLE_PLT_GOT);
  case FROM_THREAD:
    return link->thread_pointer;
  case FROM_TLS_BLOCK: // An executable's code has been rewritten to start from the thread pointer.
    return !link->options.shared && (patch->section->flags & SHF_EXECINSTR) ? link->thread_pointer
                                                                            : link->tls_start;
  default:
    return 0;
  }
}

static void apply_formula(const Patch *patch, const ElfRelocation *relocation, Target target,
                          uint32_t type_number, char *field) {
  const RelocationType *type = &relocation_types[type_number];
  uint64_t value = target_value(patch, relocation, target, type->target) -
                   origin_value(patch, field, type->origin);
  // Code tests a weak symbol before it uses one, so it does not matter that zero is out of reach.
  if (type->origin != FROM_ZERO && target.symbol && target.symbol->state == SYMBOL_UNDEFINED &&
      !relocation_fits(type, value))
    value = 0;
  store_value(patch, relocation, type, field, value);
}

// ---- Sections that are loaded ----

static void apply_rewritten(const Patch *patch, const ElfRelocation *relocation, Target target,
                            Plan plan) {
  RelocationSite site = {patch->section, relocation};
  char *field = rewrite_code(site, plan, patch->bytes + relocation->r_offset);
  if (!field)
    return;
  if (plan == PLAN_TO_LOCAL_EXEC) // The addend allowed for the end of a RIP-relative instruction.
    store_value(patch, relocation, &relocation_types[R_X86_64_TPOFF32], field,
                target_address(target, relocation->r_addend + 4) - patch->link->thread_pointer);
  else
    apply_formula(patch, relocation, target,
                  plan == PLAN_BYPASS_GOT ? R_X86_64_PC32 : R_X86_64_GOTTPOFF, field);
}

// Returns whether the next relocation goes with this one.
static bool apply_planned(const Patch *patch, const ElfRelocation *relocation) {
  uint32_t type = relocation_type(relocation);
  Target target = symbol_target(patch->section->file, ELF64_R_SYM(relocation->r_info));
  char *field = patch->bytes + relocation->r_offset;
  if (is_discarded(target))
    return false;
  if (type == R_X86_64_64 && !target.is_preemptible) {
    store64(field, target_address(target, relocation->r_addend));
    return false;
  }
  Plan plan = plan_relocation(patch->link, (RelocationSite){patch->section, relocation}, target);
  if (plan == PLAN_DIRECT || plan == PLAN_FIXED_ADDRESS || plan == PLAN_RELATIVE)
    apply_formula(patch, relocation, target, type, field);
  else if (plan >= PLAN_BYPASS_GOT && plan <= PLAN_TO_INITIAL_EXEC)
    apply_rewritten(patch, relocation, target, plan);
  return replaces_next_relocation(type, plan);
}

static void relocate_loaded(const Patch *patch) {
  const InputSection *section = patch->section;
  const uint32_t *addresses = section->file->plain_addresses;
  char *bytes = patch->bytes;
  uint64_t start = patch->address;
  const ElfRelocation *end = section->relocations + section->relocation_count;
  for (const ElfRelocation *relocation = section->relocations; relocation < end; relocation++) {
    uint32_t type = relocation_type(relocation);
    uint32_t address = addresses[ELF64_R_SYM(relocation->r_info)];
    uint64_t offset = relocation->r_offset, sum = address + (uint64_t)relocation->r_addend;
    prefetch_later_relocations(relocation);
    if (LIKELY(address != NOT_PLAIN && is_displacement(type) && fits_int32(sum - start - offset)))
      store32(bytes + offset, sum - start - offset);
    else if (address != NOT_PLAIN && type == R_X86_64_64)
      store64(bytes + offset, sum);
    else
      relocation += apply_planned(patch, relocation);
  }
}

// ---- Debugging data ----

// What stands for the address of discarded code. In two lists, a pair of zeros would mean the end.
static uint64_t tombstone(const InputSection *section) {
  return string_equal(section->name, ".debug_ranges") || string_equal(section->name, ".debug_loc");
}

// A function that is chosen at start-up is described where its resolver is, not at its stub.
static uint64_t described_address(Target target, int64_t addend) {
  if (UNLIKELY(target.type == STT_GNU_IFUNC) && target.section)
    return address_in_section(target.section, target_offset(target)) + addend;
  return target_address(target, addend);
}

static void apply_unloaded(const Patch *patch, const ElfRelocation *relocation) {
  const InputSection *section = patch->section;
  if (UNLIKELY(!is_well_formed(section, relocation))) {
    add_problem(patch, relocation, PROBLEM_INVALID);
    return;
  }
  uint32_t number = relocation_type(relocation);
  const RelocationType *type = &relocation_types[number];
  Target target = symbol_target(section->file, ELF64_R_SYM(relocation->r_info));
  char *field = patch->bytes + relocation->r_offset;
  if (UNLIKELY(is_discarded(target)))
    store_value(patch, relocation, type, field, tombstone(section));
  else if (UNLIKELY(patch->link->options.relocatable))
    return;
  else if (number == R_X86_64_32 || number == R_X86_64_64)
    store_value(patch, relocation, type, field, described_address(target, relocation->r_addend));
  else if (type->target == TO_SYMBOL || type->target == TO_SYMBOL_SIZE || type->target == TO_GOT)
    apply_formula(patch, relocation, target, number, field);
  else if (type->target != TO_NOTHING)
    add_problem(patch, relocation, PROBLEM_INVALID);
}

// Most of these refer to a string, by an offset from the symbol of its section. That symbol is not
// plain, so the last one is remembered.
typedef struct {
  uint32_t index;
  const InputSection *section;
} StringSymbol;

// The value of a relocation that needs no more thought, or else NOT_PLAIN or more.
static inline uint64_t simple_value(const InputFile *file, const ElfRelocation *relocation,
                                    StringSymbol *last) {
  uint32_t index = ELF64_R_SYM(relocation->r_info), address = plain_address(file, relocation);
  if (address != NOT_PLAIN)
    return address + (uint64_t)relocation->r_addend;
  if (index != last->index || !last->section) {
    Target target = relocation_target(file, relocation);
    if (target.type != STT_SECTION || target.symbol || target.value || !target.section ||
        target.section->kind != SECTION_MERGEABLE || !target.section->is_live)
      return NOT_PLAIN;
    *last = (StringSymbol){index, target.section};
  }
  return merged_address(last->section, relocation->r_addend);
}

// These were not scanned, so they are checked here.
static void relocate_unloaded(const Patch *patch) {
  const InputSection *section = patch->section;
  const InputFile *file = section->file;
  StringSymbol last = {0};
  const ElfRelocation *end = section->relocations + section->relocation_count;
  for (const ElfRelocation *relocation = section->relocations; relocation < end; relocation++) {
    uint32_t type = relocation_type(relocation);
    uint64_t offset = relocation->r_offset, room = section->size - MIN(offset, section->size);
    uint64_t value = file->plain_addresses ? simple_value(file, relocation, &last) : NOT_PLAIN;
    prefetch_later_relocations(relocation);
    if (value < NOT_PLAIN && type == R_X86_64_32 && room >= 4)
      store32(patch->bytes + offset, value);
    else if (value < NOT_PLAIN && type == R_X86_64_64 && room >= 8)
      store64(patch->bytes + offset, value);
    else
      apply_unloaded(patch, relocation);
  }
}

void relocate_section(const Link *link, InputSection *section, char *to, ProblemVector *problems) {
  if (!section->relocation_count || (link->options.relocatable && is_loaded(section)))
    return;
  Patch patch = {link, section, to, section_address(section), problems};
  if (is_loaded(section))
    relocate_loaded(&patch);
  else
    relocate_unloaded(&patch);
}
