// MEMORY: which region each output section goes in, and how full each one is.
#include "ld/layout/layout.h"

#include <ctype.h>
#include <inttypes.h>

// The letters before any "!" say what a region takes, and those after it what it refuses.
static bool region_accepts(const Region *region, const OutputSection *output) {
  bool is_taken = false, is_inverted = false;
  for (const char *next = region->attributes; *next; next++) {
    int letter = tolower((unsigned char)*next);
    bool applies = letter == 'a' || (letter == 'x' && (output->flags & SHF_EXECINSTR)) ||
                   (letter == 'r' && !(output->flags & SHF_WRITE)) ||
                   (letter == 'w' && (output->flags & SHF_WRITE)) ||
                   ((letter == 'i' || letter == 'l') && output->type != SHT_NOBITS);
    if (applies && is_inverted)
      return false;
    is_taken |= applies;
    is_inverted ^= letter == '!';
  }
  return is_taken;
}

void choose_regions(Layout *layout, const OutputSection *output, const SectionCommand *previous) {
  const Script *script = &layout->link->script;
  SectionCommand *command = output->command;
  if (command->region_name)
    command->region = find_region(script, command->region_name, command->place);
  vector_each (region, &script->regions)
    if (!command->region && !command->address && region_accepts(*region, output))
      command->region = *region;
  if (!command->region)
    command->region = &layout->everywhere;
  if (command->load_region_name)
    command->load_region = find_region(script, command->load_region_name, command->place);
  else if (previous && previous->region == command->region && !command->address &&
           !command->load_address)
    command->load_region = previous->load_region;
}

void occupy(Layout *layout, Region *region, const OutputSection *output, uint64_t start) {
  region->next = start + output->size;
  if (region == &layout->everywhere || !output->size)
    return;
  if (start < region->origin)
    layout_error(layout, "address 0x%" PRIx64 " of section `%s' is not within region `%s'", start,
                 output->name, region->name);
  else if (region->next - region->origin > region->length)
    layout_error(layout, "section `%s' will not fit in region `%s'", output->name, region->name);
}

void empty_regions(Layout *layout) {
  layout->everywhere = (Region){0};
  vector_each (next, &layout->link->script.regions) {
    Region *region = *next;
    region->next = region->origin = evaluate(layout, region->origin_expression).number;
    region->length = evaluate(layout, region->length_expression).number;
    region->last_section = NULL;
  }
}

void report_overflowed_regions(const Script *script) {
  vector_each (next, &script->regions) {
    const Region *region = *next;
    if (region->next > region->origin && region->next - region->origin > region->length)
      report_error("region `%s' overflowed by %" PRIu64 " bytes", region->name,
                   region->next - region->origin - region->length);
  }
}
