// How each relocation is satisfied, given the kind of output and where its symbol is.
#include "ld/relocations/plan.h"

// A pointer, or an address as an immediate.
static Plan plan_absolute(const Link *link, RelocationSite site, Target target, unsigned size) {
  bool may_move = is_position_independent(&link->options);
  if (!target.is_preemptible) {
    if (!may_move || target.is_absolute)
      return PLAN_DIRECT;
    return size == 8 ? PLAN_RELATIVE : PLAN_NEEDS_PIC;
  }
  if (size == 8 && (may_move || (site.section->output->flags & SHF_WRITE)))
    return PLAN_SYMBOLIC;
  if (target.symbol->state == SYMBOL_UNDEFINED && !link->options.shared)
    return PLAN_DIRECT; // A weak reference that nothing meets is zero.
  return may_move ? PLAN_NEEDS_PIC : PLAN_FIXED_ADDRESS;
}

// A distance from the place or from the GOT.
static Plan plan_distance(const Link *link, Target target) {
  bool is_constant = target.is_absolute && target.symbol &&
                     target.symbol->state == SYMBOL_DEFINED && !target.symbol->is_assigned;
  if (!target.is_preemptible) // The distance to a constant changes when the output moves.
    return is_constant && is_position_independent(&link->options) ? PLAN_NEEDS_PIC : PLAN_DIRECT;
  if (link->options.shared)
    return PLAN_NEEDS_PIC;
  return target.symbol->state == SYMBOL_UNDEFINED ? PLAN_DIRECT : PLAN_FIXED_ADDRESS;
}

static Plan plan_got_load(const Link *link, RelocationSite site, Target target) {
  bool is_near =
      target.section && !target.is_absolute && !(target.section->flags & SHF_X86_64_LARGE);
  // A static PIE runs such code before its GOT is relocated, so it cannot do without the rewriting.
  bool may_rewrite = link->options.relax || link->options.no_interpreter;
  return may_rewrite && is_near && !target.is_preemptible && can_rewrite(site) ? PLAN_BYPASS_GOT
                                                                               : PLAN_DIRECT;
}

// An executable's own variables are at offsets that are known now, and its libraries' at offsets
// that are known at start-up. Only a shared library needs the general, slower models.
static Plan plan_thread_local(const Link *link, RelocationSite site, Target target,
                              RelocationTarget kind) {
  bool is_local = !target.is_preemptible || kind == TO_TLS_MODULE_SLOTS;
  if (link->options.shared)
    return kind == TO_TLS_DESCRIPTOR_CALL ? PLAN_NOTHING : PLAN_DIRECT;
  if (kind == TO_THREAD_OFFSET_SLOT)
    return is_local && can_rewrite(site) ? PLAN_TO_LOCAL_EXEC : PLAN_DIRECT;
  if (!can_rewrite(site))
    return kind == TO_TLS_INDEX_SLOTS ? PLAN_DIRECT : PLAN_TLS_SEQUENCE;
  return is_local ? PLAN_TO_LOCAL_EXEC : PLAN_TO_INITIAL_EXEC;
}

static bool is_thread_local(Target target) {
  return target.type == STT_TLS || (target.section && (target.section->flags & SHF_TLS));
}

static bool expects_thread_local(const RelocationType *type) {
  return type->origin == FROM_THREAD || type->origin == FROM_TLS_BLOCK ||
         (type->target >= TO_THREAD_OFFSET_SLOT && type->target <= TO_TLS_DESCRIPTOR_CALL);
}

static bool is_mismatched(const RelocationType *type, Target target) {
  if (target.symbol && (target.symbol->state == SYMBOL_UNDEFINED || target.symbol->is_assigned))
    return false;
  return type->target != TO_SYMBOL_SIZE && expects_thread_local(type) != is_thread_local(target);
}

Plan plan_relocation(const Link *link, RelocationSite site, Target target) {
  const RelocationType *type = &relocation_types[relocation_type(site.relocation)];
  if (type->target == TO_NOTHING)
    return PLAN_NOTHING;
  if (is_mismatched(type, target))
    return PLAN_TLS_MISMATCH;
  switch (type->target) {
  case TO_SYMBOL:
    if (type->origin == FROM_ZERO)
      return plan_absolute(link, site, target, type->size);
    if (type->origin == FROM_THREAD &&
        (link->options.shared || (target.symbol && target.symbol->state == SYMBOL_SHARED)))
      return type->size == 8 ? PLAN_SYMBOLIC : PLAN_NEEDS_PIC;
    return expects_thread_local(type) ? PLAN_DIRECT : plan_distance(link, target);
  case TO_GOT_SLOT:
    return plan_got_load(link, site, target);
  case TO_SYMBOL_SIZE:
  case TO_PLT_STUB:
  case TO_GOT:
    return PLAN_DIRECT;
  case TO_LOADER:
    return PLAN_INVALID;
  default:
    return plan_thread_local(link, site, target, type->target);
  }
}
