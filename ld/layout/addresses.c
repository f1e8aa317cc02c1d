// Runs the script: moves "." through the address space, and places each section where it stands.
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/tables/tables.h"

#include <inttypes.h>

enum { MOST_PASSES = 100 };

static void remember(Layout *layout, uint64_t value) {
  layout->fingerprint = hash_mix(layout->fingerprint, value);
}

// ---- Statements ----

// Inside an output section, a plain number is an offset from its start.
static Value evaluate_address(Layout *layout, const Expression *expression) {
  Value value = evaluate(layout, expression);
  if (!value.is_address && layout->current)
    return (Value){layout->current->address + value.number, layout->current, true};
  return value;
}

// A hexadecimal number gives as many bytes as it spells, anything else four; the first is highest.
static void start_fill(Layout *layout, const Expression *expression) {
  uint64_t pattern = evaluate(layout, expression).number;
  Fill fill = {.offset = layout->dot - layout->current->address};
  fill.length = expression->hex_digits ? (expression->hex_digits + 1) / 2 : 4;
  if (fill.length > sizeof fill.bytes)
    fatal("%s:%u: a fill pattern of more than 8 bytes is not supported", expression->place.path,
          expression->place.line);
  store64(fill.bytes, __builtin_bswap64(pattern << (64 - 8 * fill.length)));
  vector_push(&layout->current->fills, fill);
}

// Returns false if an offset wraps around.
static bool place_members(Layout *layout, InputRule *rule, uint64_t forced_alignment) {
  const OutputSection *output = layout->current;
  uint64_t base = output->address, start = layout->dot - base;
  uint64_t misalignment = base & (output->alignment - 1);
  bool fits = true;
  if (!rule->is_laid_out || rule->start_offset != start ||
      rule->start_misalignment != misalignment || rule->forced_alignment != forced_alignment) {
    uint64_t next = layout->dot;
    rule->is_laid_out = true;
    for (uint32_t i = 0; i < rule->members.count; i++) {
      InputSection *section = rule->members.items[i];
      __builtin_prefetch(&rule->members.items[MIN(i + 32, rule->members.count - 1)]->offset);
      uint64_t end_before = next - base;
      // An empty table is not there at all, and one of packed relocations may yet grow.
      if (section->kind != SECTION_TABLE || section->size)
        next = align_up(next, forced_alignment ? forced_alignment : section_alignment(section));
      rule->is_laid_out &= section->kind != SECTION_TABLE || section->type != SHT_RELR;
      section->offset = next - base;
      next += section->size;
      fits &= end_before <= section->offset && section->offset <= next - base;
    }
    rule->is_laid_out &= fits;
    rule->start_offset = start;
    rule->start_misalignment = misalignment;
    rule->forced_alignment = forced_alignment;
    rule->end_offset = next - base;
  }
  layout->dot = base + rule->end_offset;
  return fits;
}

static void move_dot(Layout *layout, Statement *statement) {
  statement->result = evaluate_address(layout, statement->expression).number;
  if (layout->current && statement->result < layout->dot)
    layout_error(layout,
                 "%s:%u: cannot move location counter backwards (from %016" PRIx64 " to %016" PRIx64
                 ")",
                 statement->expression->place.path, statement->expression->place.line, layout->dot,
                 statement->result);
  else
    layout->dot = statement->result;
}

static void run_statement(Layout *layout, Statement *statement) {
  if (statement->kind == STATEMENT_ASSIGNMENT && statement->is_active) {
    statement->symbol->value = evaluate_address(layout, statement->expression);
    statement->symbol->assigned_in_pass = layout->pass;
    statement->result = statement->symbol->value.number;
  } else if (statement->kind == STATEMENT_MOVE) {
    move_dot(layout, statement);
  } else if (statement->kind == STATEMENT_ASSERTION) {
    evaluate(layout, statement->expression);
  } else if (statement->kind == STATEMENT_FILL) {
    start_fill(layout, statement->expression);
  } else if (statement->kind == STATEMENT_DATA) {
    statement->result = evaluate(layout, statement->expression).number;
    statement->data->offset = layout->dot - layout->current->address;
    layout->dot += statement->data->size;
  }
  remember(layout, statement->result);
}

// ---- Output sections ----

static uint64_t evaluate_alignment(Layout *layout, const Expression *expression) {
  uint64_t alignment = expression ? evaluate(layout, expression).number : 0;
  return alignment > 1 ? (uint64_t)2 << floor_log2(MIN(alignment, (uint64_t)1 << 62) - 1)
                       : alignment;
}

// Returns whether the script or the command line gives the address.
static bool choose_address(Layout *layout, OutputSection *output, uint64_t asked_alignment) {
  const Options *options = &layout->link->options;
  const SectionCommand *command = output->command;
  const NamedAddress *given = find_address(options->section_starts, output->name);
  if (given || command->address) {
    uint64_t address = given ? given->address : evaluate(layout, command->address).number;
    output->address = round_up(address, asked_alignment);
    return true;
  }
  uint64_t next = command->region == &layout->everywhere ? layout->dot : command->region->next;
  if (is_thread_local_zeros(output))
    next = MAX(next, layout->thread_zeros_end);
  bool has_address = (output->flags & SHF_ALLOC) && !options->relocatable;
  output->address = has_address ? align_up(next, output->alignment) : 0;
  return false;
}

// Unless it is told otherwise, a section is loaded as far from its address as the one before it.
static void choose_load_address(Layout *layout, OutputSection *output, bool is_address_given,
                                uint64_t asked_alignment) {
  const SectionCommand *command = output->command;
  const OutputSection *previous = command->region->last_section;
  if (command->load_address)
    output->load_address = evaluate(layout, command->load_address).number;
  else if (command->load_region && command->aligns_load_with_input)
    output->load_address = command->load_region->next + (output->address - command->region->next);
  else if (command->load_region && command->load_region != command->region)
    output->load_address = round_up(command->load_region->next, asked_alignment);
  else if (previous && !is_address_given && !command->load_region && (output->flags & SHF_ALLOC))
    output->load_address = output->address + (previous->load_address - previous->address);
  else
    output->load_address = output->address;
}

static void run_body(Layout *layout, OutputSection *output, uint64_t forced_alignment) {
  const SectionCommand *command = output->command;
  layout->current = output;
  layout->dot = output->address;
  output->fills.count = 0;
  if (command->fill)
    start_fill(layout, command->fill);
  bool fits = true;
  vector_each (statement, &command->body) {
    uint64_t size_before = layout->dot - output->address;
    if ((*statement)->kind == STATEMENT_RULE)
      fits &= place_members(layout, (*statement)->rule, forced_alignment);
    else
      run_statement(layout, *statement);
    fits &= size_before <= layout->dot - output->address;
  }
  if (!fits)
    layout_error(layout, "section `%s' is larger than the address space", output->name);
  output->size = layout->dot - output->address;
  layout->current = NULL;
}

static void place_section(Layout *layout, OutputSection *output) {
  Link *link = layout->link;
  const SectionCommand *command = output->command;
  uint64_t outer_dot = layout->dot;
  uint64_t asked_alignment = evaluate_alignment(layout, command->alignment);
  uint64_t forced_alignment = evaluate_alignment(layout, command->member_alignment);
  output->alignment = MAX(output->alignment, MAX(asked_alignment, forced_alignment));
  bool is_address_given = choose_address(layout, output, asked_alignment);
  choose_load_address(layout, output, is_address_given, asked_alignment);
  run_body(layout, output, forced_alignment);
  remember(layout, hash_mix(output->address, output->size) ^ output->load_address);

  bool is_present = output->size || (link->options.relocatable && output->first_member);
  if (is_present)
    vector_push(&link->outputs, output);
  if (is_thread_local_zeros(output))
    layout->thread_zeros_end = layout->dot;
  if (!(output->flags & SHF_ALLOC) || is_thread_local_zeros(output) ||
      !(is_present || command->moves_dot)) {
    layout->dot = outer_dot;
    return;
  }
  occupy(layout, command->region, output, output->address);
  command->region->last_section = output;
  if (command->load_region && command->load_region != command->region && output->type != SHT_NOBITS)
    occupy(layout, command->load_region, output, output->load_address);
  if (is_present)
    layout->adjacent = output;
}

// ---- The whole script ----

// After "." has been moved, a symbol marks the start of what follows rather than an end.
static OutputSection *next_loaded_section(Statements statements, uint32_t start) {
  for (uint32_t i = start; i < statements.count; i++) {
    OutputSection *output =
        statements.items[i]->kind == STATEMENT_SECTION ? statements.items[i]->section : NULL;
    if (output && output->size && (output->flags & SHF_ALLOC) && !is_thread_local_zeros(output))
      return output;
  }
  return NULL;
}

static void prefetch_later_section(Statements statements, Statement *const *current) {
  if (statements.items + statements.count - current > OUTPUTS_AHEAD &&
      current[OUTPUTS_AHEAD]->kind == STATEMENT_SECTION)
    prefetch_output(current[OUTPUTS_AHEAD]->section);
}

static void start_pass(Layout *layout) {
  Link *link = layout->link;
  layout->pass++;
  layout->fingerprint = link->headers.size;
  layout->errors.count = link->outputs.count = 0;
  layout->dot = layout->thread_zeros_end = link->relro_end = 0;
  layout->adjacent = next_loaded_section(link->script.statements, 0);
  empty_regions(layout);
}

// Works back from the end of a page to where the data must start for RELRO to end there.
static void shift_relro(Layout *layout) {
  const Link *link = layout->link;
  uint64_t place = layout->relro.natural_start, offset = layout->relro.end_offset;
  OutputSection **first = link->outputs.items + layout->relro.first_output;
  OutputSection **end = link->outputs.items + layout->relro.end_output;
  for (OutputSection **next = first; next < end; next++)
    if (!is_thread_local_zeros(*next))
      place = align_up(place, (*next)->alignment) + (*next)->size;
  place = align_up(place + offset, link->options.max_page_size) - offset;
  for (OutputSection **next = end; next-- > first;)
    if (!is_thread_local_zeros(*next))
      place = (place - (*next)->size) & -(*next)->alignment;
  layout->relro.shift = place - layout->relro.natural_start;
}

static void finish_pass(Layout *layout) {
  Link *link = layout->link;
  vector_each (segment, &link->script.segments) {
    if (segment->load_address)
      segment->load_address_value = evaluate(layout, segment->load_address).number;
    if (segment->flags)
      segment->flags_value = evaluate(layout, segment->flags).number;
  }
  if (link->relro_end)
    shift_relro(layout);
  if (link->packed_count)
    pack_relative_relocations(link);
  build_segments(link);
  remember(layout, hash_mix(layout->relro.shift, link->headers.size));
  remember(layout, table(link, TABLE_PACKED_RELOCATIONS)->size);
}

static void run_script(Layout *layout) {
  Statements statements = layout->link->script.statements;
  start_pass(layout);
  for (uint32_t i = 0; i < statements.count; i++) {
    Statement *statement = statements.items[i];
    prefetch_later_section(statements, statements.items + i);
    if (statement->kind != STATEMENT_SECTION)
      run_statement(layout, statement);
    else if (!statement->section->command->is_discarded)
      place_section(layout, statement->section);
    OutputSection *next =
        statement->kind == STATEMENT_MOVE ? next_loaded_section(statements, i) : NULL;
    layout->adjacent = next ? next : layout->adjacent;
  }
  finish_pass(layout);
}

static void prepare_sections(Layout *layout) {
  const SectionCommand *previous = NULL;
  OutputSection *first_thread_local = NULL;
  vector_each (statement, &layout->link->script.statements) {
    if ((*statement)->kind != STATEMENT_SECTION)
      continue;
    OutputSection *output = (*statement)->section;
    prefetch_later_section(layout->link->script.statements, statement);
    choose_regions(layout, output, previous);
    previous = output->command;
    // Each thread's block has the strictest alignment of all, and so must their pattern.
    if ((output->flags & SHF_TLS) && output->has_contents && !layout->link->options.relocatable) {
      first_thread_local = first_thread_local ? first_thread_local : output;
      first_thread_local->alignment = MAX(first_thread_local->alignment, output->alignment);
    }
  }
}

// ---- Recording the result ----

static void list_members(OutputSection *output) {
  vector_each (statement, &output->command->body) {
    if ((*statement)->kind == STATEMENT_DATA)
      vector_push(&output->members, (*statement)->data);
    if ((*statement)->kind != STATEMENT_RULE)
      continue;
    if (output->command->body.count == 1)
      output->members = (*statement)->rule->members;
    else
      vector_each (member, &(*statement)->rule->members)
        vector_push(&output->members, *member);
  }
  if (output->end)
    output->end->offset = output->size;
}

// An empty section is left out, but symbols may still be relative to it.
static void number_sections(Link *link) {
  add_group_sections(link);
  for (uint32_t i = 0; i < link->outputs.count; i++)
    link->outputs.items[i]->index = i + 1;
  OutputSection *first = next_loaded_section(link->script.statements, 0);
  uint32_t neighbour = link->headers.index = first ? first->index : 0;
  vector_each (statement, &link->script.statements) {
    if ((*statement)->kind != STATEMENT_SECTION)
      continue;
    OutputSection *output = (*statement)->section;
    prefetch_later_section(link->script.statements, statement);
    list_members(output);
    if (!output->index)
      output->index = neighbour;
    else if ((output->flags & SHF_ALLOC) && !(output->flags & SHF_TLS))
      neighbour = output->index;
  }
}

static void define_assigned_symbols(const Script *script) {
  vector_each (next, &script->symbols) {
    Value value = (*next)->value;
    if (!(*next)->assigned_in_pass)
      continue;
    Symbol *symbol = (*next)->symbol;
    symbol->section = value.section ? section_start(value.section) : NULL;
    symbol->value = value.number - (value.section ? value.section->address : 0);
  }
}

static void report_layout_errors(const Layout *layout) {
  vector_each (error, &layout->errors)
    report_error("%s", *error);
  report_overflowed_regions(&layout->link->script);
}

void assign_addresses(Link *link) {
  Layout layout = {.link = link};
  prepare_sections(&layout);
  for (uint64_t before = 1; before != layout.fingerprint;) {
    if (layout.pass == MOST_PASSES)
      fatal("the layout does not settle after %d passes; does an address in the linker script "
            "depend on itself?",
            MOST_PASSES);
    before = layout.fingerprint;
    run_script(&layout);
    if (link->options.relocatable && !layout.has_evaluated)
      break; // Nothing could depend on what comes later.
  }
  report_layout_errors(&layout);
  number_sections(link);
  define_assigned_symbols(&link->script);
  place_segments(link);
}
