// Layout: gives every tail its size, and so every label its address.
//
// Jumps start short, and sweeps over a section lengthen those that do not reach until one changes
// nothing. Padding shrinks as well as grows, so the result depends on the order of that work. This
// is GNU's order, down to how a sweep guesses the address of a label that it has yet to reach.
#include "as/layout.h"

#include "as/diagnostics.h"
#include "as/options.h"
#include "as/values.h"
#include "as/x86/nops.h"

enum {
  // After this many sweeps, jumps are growing one by one; settle_jumps then finishes the chain.
  MANY_SWEEPS = 64,
  MOST_SWEEPS = 1000,
  MOST_ROUNDS = 100,
};

typedef struct {
  Fragment *fragment;
  const Fragment *target; // Of a jump,
  int64_t target_offset;  // with the offset there.
  uint32_t long_size;
  bool target_is_ahead;
} Step;

typedef Vector(Step) StepVector;

unsigned leb128_size(int64_t number, bool is_signed) {
  uint64_t bits = is_signed ? (uint64_t)(number ^ number >> 63) << 1 : (uint64_t)number;
  return floor_log2(bits | 1) / 7 + 1;
}

bool is_conditional_jump(const Subsection *subsection, const Fragment *jump) {
  return (uint8_t)subsection->bytes.bytes[jump->end - 1] != SHORT_JUMP_OPCODE;
}

// Whether nothing but this section's layout decides where a jump to the symbol goes.
static bool binds_here(const Symbol *symbol, const Fragment *jump) {
  if (symbol->kind != SYMBOL_LABEL || symbol->type == STT_GNU_IFUNC ||
      fragments.items[symbol->fragment].section != jump->section)
    return false;
  if (!is_global(symbol))
    return symbol->binding != STB_WEAK;
  return symbol->visibility != STV_DEFAULT || (!jump->is_through_plt && !options.is_shared);
}

static void prepare_jump(const Subsection *subsection, Step *step) {
  Fragment *jump = step->fragment;
  Value target = jump->value;
  if (UNLIKELY(symbol_at(target.plus)->kind == SYMBOL_FORMULA || target.minus))
    target = reduce(target);
  const Symbol *symbol = symbol_at(target.plus);
  step->long_size = MIN(jump->code_size, 4) + is_conditional_jump(subsection, jump);
  step->target = &fragments.items[symbol->fragment];
  step->target_offset = (int64_t)((uint64_t)symbol->offset + target.addend);
  if (target.minus || !binds_here(symbol, jump))
    jump->kind = TAIL_LINKED_JUMP;
  jump->tail_size = jump->kind == TAIL_SHORT_JUMP ? 1 : step->long_size;
}

static uint64_t padding_at(const Fragment *fragment, uint64_t address) {
  uint64_t padding = -address & ((uint64_t)fragment->value.addend - 1);
  return fragment->most_padding && padding > fragment->most_padding ? 0 : padding;
}

// Debug sections are full of distances in the code, which are final once that has been laid out.
static void fold_settled_distance(Fragment *fragment) {
  const Symbol *plus = symbol_at(fragment->value.plus), *minus = symbol_at(fragment->value.minus);
  if (plus->kind != SYMBOL_LABEL || minus->kind != SYMBOL_LABEL)
    return;
  const Section *home = section_of_fragment(plus->fragment);
  if (home->number < fragment->section && !home->depends_on_layout)
    fragment->value = reduce(fragment->value);
}

static void guess_tail_size(const Subsection *subsection, Step *step) {
  Fragment *fragment = step->fragment;
  if (is_leb128(fragment->kind))
    fold_settled_distance(fragment);
  if (is_jump(fragment->kind))
    prepare_jump(subsection, step);
  else if (fragment->kind == TAIL_ALIGN)
    fragment->tail_size = padding_at(fragment, tail_address(fragment));
  else if (fragment->kind != TAIL_FILL)
    fragment->tail_size = is_leb128(fragment->kind);
}

// Joins the subsections, and gives each fragment the address it has if every tail is short.
static void guess_addresses(Section *section, StepVector *steps) {
  uint64_t address = 0;
  uint32_t region = 0;
  steps->count = 0;
  for (Subsection *part = section->subsections; part; part = part->next) {
    Fragment *last = &fragments.items[part->fragment];
    last->end = part->bytes.length;
    last->next = part->next ? part->next->first_fragment : 0;
    uint64_t shift = address;
    for (Fragment *fragment = &fragments.items[part->first_fragment];;
         fragment = next_fragment(fragment)) {
      if (fragment - fragments.items + FAR_AHEAD < fragments.count)
        prefetch_values(fragment[FAR_AHEAD].value, fragment[NEAR_AHEAD].value);
      fragment->shift = shift;
      fragment->region = region;
      Step *step = vector_extend(steps);
      *step = (Step){.fragment = fragment};
      guess_tail_size(part, step);
      region += fragment->kind == TAIL_ALIGN || fragment->kind == TAIL_ORIGIN;
      shift += fragment->tail_size;
      if (fragment == last)
        break;
    }
    address = shift + part->bytes.length;
  }
  section->size = address;
}

// Whether `target` comes later in the section. Fragments are numbered in order only within a
// subsection, but where two subsections meet the guessed addresses tell.
static bool is_ahead(const Section *section, const Step *step) {
  if (!section->subsections->next)
    return step->target > step->fragment;
  uint64_t here = tail_address(step->fragment), there = tail_address(step->target);
  return there > here || (there == here && step->target > step->fragment);
}

// `stretch` is how far this sweep has moved the jump, and so probably a target that lies ahead;
// but padding between the two may swallow it.
static bool jump_reaches(const Step *step, int64_t stretch) {
  const Fragment *jump = step->fragment;
  uint64_t distance = step->target->shift + step->target_offset - tail_address(jump);
  if (stretch && step->target_is_ahead) {
    if (stretch < 0 || step->target->region == jump->region)
      distance += stretch;
    else if ((int64_t)distance < 0)
      return true;
  }
  return fits_int8((int64_t)(distance - 1));
}

static uint64_t origin_size(const Fragment *fragment) {
  Value target = reduce(fragment->value);
  uint64_t address = symbol_address(symbol_at(target.plus)) + target.addend;
  return (int64_t)(address - tail_address(fragment)) < 0 ? 0 : address - tail_address(fragment);
}

static uint64_t new_tail_size(const Step *step, int64_t stretch, unsigned sweeps) {
  Fragment *fragment = step->fragment;
  switch (fragment->kind) {
  case TAIL_SHORT_JUMP:
    if (jump_reaches(step, stretch))
      return 1;
    fragment->kind = TAIL_LONG_JUMP;
    return step->long_size;
  case TAIL_ALIGN:
    return padding_at(fragment, tail_address(fragment));
  case TAIL_ORIGIN:
    return origin_size(fragment);
  case TAIL_SPACE: {
    int64_t count = reduce(fragment->value).addend;
    return count < 0 ? 0 : MIN(count, INT64_MAX / 16) * (fragment->pattern_size ?: 1);
  }
  case TAIL_ULEB128:
  case TAIL_SLEB128: {
    // A number can grow by its own shrinking, and so for ever; in the end it keeps a spare byte.
    unsigned size = leb128_size(reduce(fragment->value).addend, fragment->kind == TAIL_SLEB128);
    return sweeps < MANY_SWEEPS ? size : MAX(size, fragment->tail_size);
  }
  default:
    return fragment->tail_size;
  }
}

// Returns whether any tail changed.
static bool sweep(Section *section, const StepVector *steps, unsigned sweeps) {
  int64_t stretch = 0;
  bool has_changed = false;
  vector_each (step, steps) {
    Fragment *fragment = step->fragment;
    fragment->shift += stretch;
    uint64_t size = new_tail_size(step, stretch, sweeps);
    has_changed |= size != fragment->tail_size;
    stretch = (int64_t)(stretch + size - fragment->tail_size);
    fragment->tail_size = size;
  }
  section->size += stretch;
  return has_changed;
}

// Whether the growth recorded so far puts a short jump's target out of reach for certain.
static bool is_out_of_reach(const StepVector *steps, const uint8_t *growth, uint32_t index) {
  const Step *step = &steps->items[index];
  uint64_t distance = step->target->shift + step->target_offset - tail_address(step->fragment) - 1;
  int direction = step->target_is_ahead ? 1 : -1;
  for (uint32_t i = index; steps->items[i].fragment != step->target;) {
    uint32_t crossed = direction > 0 ? i++ : --i;
    if (i >= steps->count || has_computed_size(steps->items[crossed].fragment->kind))
      return false;
    distance += direction * growth[crossed];
  }
  return !fits_int8((int64_t)distance);
}

// Each jump that grows can push out of reach only the few short ones that cross it. Following that
// from jump to jump takes time in proportion to their number, where sweeps take its square.
static void settle_jumps(const StepVector *steps) {
  enum { NEIGHBOURS = 64 }; // A jump takes two bytes, and a short one crosses at most 128.
  uint8_t *growth = allocate(steps->count);
  IndexVector waiting = {0};
  for (uint32_t i = 0; i < steps->count; i++)
    vector_push(&waiting, i);
  while (waiting.count) {
    uint32_t index = vector_pop(&waiting);
    const Step *step = &steps->items[index];
    if (step->fragment->kind != TAIL_SHORT_JUMP || !is_out_of_reach(steps, growth, index))
      continue;
    step->fragment->kind = TAIL_LONG_JUMP;
    growth[index] = step->long_size - 1;
    for (uint32_t i = index - MIN(index, NEIGHBOURS); i < MIN(index + NEIGHBOURS, steps->count);
         i++)
      if (steps->items[i].fragment->kind == TAIL_SHORT_JUMP)
        vector_push(&waiting, i);
  }
  vector_free(&waiting);
}

static void report_unsettled(const Section *section) {
  error_at((SourceLine){0}, "the sizes in section %.*s depend on each other and never settle",
           TEXT_ARGUMENTS(section->key.name));
  stop_if_source_errors();
}

static void start_over(Section *section, StepVector *steps) {
  guess_addresses(section, steps);
  vector_each (step, steps)
    step->target_is_ahead = step->target && is_ahead(section, step);
}

void lay_out_section(Section *section) {
  StepVector steps = {0};
  start_over(section, &steps);
  for (unsigned sweeps = 1; sweep(section, &steps, sweeps); sweeps++) {
    if (sweeps == MOST_SWEEPS && section->depends_on_layout)
      report_unsettled(section);
    if (sweeps % MANY_SWEEPS == 0) {
      settle_jumps(&steps);
      start_over(section, &steps);
    }
  }
  vector_free(&steps);
  section->is_settled_code = section->flags & SHF_EXECINSTR && !section->depends_on_layout;
}

// Whether the tails whose sizes are expressions still have the sizes that those give.
static bool is_up_to_date(const Section *section) {
  for (Fragment *fragment = first_fragment(section); fragment; fragment = next_fragment(fragment))
    if (is_sized_by_expression(fragment->kind) &&
        new_tail_size(&(Step){.fragment = fragment}, 0, MANY_SWEEPS) != fragment->tail_size)
      return false;
  return true;
}

// The contents of a mergeable section must be a whole number of entries.
static void pad_to_entry_size(Section *section) {
  if (!(section->flags & (SHF_MERGE | SHF_STRINGS)) || section->entry_size % 2 ||
      !section->entry_size)
    return;
  uint64_t alignment = section->alignment;
  for (current = section->subsections; current; current = current->next)
    emit_alignment(section->entry_size & -section->entry_size, 0, 1, 0, 0);
  section->alignment = alignment;
}

void lay_out_sections(void) {
  settle_formulas();
  phase = PHASE_LAYOUT;
  vector_each (section, &sections)
    pad_to_entry_size(*section);
  vector_each (section, &sections)
    lay_out_section(*section);
  // One section's sizes may depend on distances in another that was laid out after it.
  for (unsigned round = 0, changes = 1; changes; round++) {
    changes = 0;
    vector_each (section, &sections) {
      if (!(*section)->depends_on_layout || is_up_to_date(*section))
        continue;
      if (round == MOST_ROUNDS)
        report_unsettled(*section);
      lay_out_section(*section);
      changes++;
    }
  }
}
