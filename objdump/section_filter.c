// objdump -j: which sections are shown.
#include "objdump/section_filter.h"

#include "common/inspect/listing.h"
#include "objdump/options.h"

static bool has_met_section;

bool is_chosen_section(const char *name) {
  vector_each (chosen, &command.listing.only_sections)
    if (string_equal(*chosen, name))
      return has_met_section = true;
  return !command.listing.only_sections.count;
}

void check_chosen_sections(void) {
  const StringVector *names = &command.listing.only_sections;
  for (uint32_t i = names->count; i && !has_met_section; i--)
    complain_and_fail("section '%s' mentioned in a -j option, but not found in any input file",
                      names->items[i - 1]);
}
