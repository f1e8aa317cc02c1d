// Giving every section an address, by running the script's statements.
#pragma once

#include "ld/link.h"

// ---- Output sections (attributes.c) ----

// Makes an output section's type, flags and alignment suit one more member.
void absorb_attributes(const Link *link, OutputSection *output, const InputSection *member);

// Applies what the script says of them, once all members are known.
void settle_attributes(const Link *link, OutputSection *output);

InputSection *section_start(OutputSection *output);
InputSection *section_end(OutputSection *output);

// ---- One run through the script ----

// A statement may use a value that a later one gives, so the script is run until nothing changes.
typedef struct {
  Link *link;
  unsigned pass;
  bool has_evaluated;
  uint64_t fingerprint; // Of every value that this pass has given.
  StringVector errors;  // Only those of the last pass are real.

  uint64_t dot;
  OutputSection *current;  // Null between output sections,
  OutputSection *adjacent; // where "." is relative to this one.

  // DATA_SEGMENT_ALIGN moves the data up by `shift`, so that RELRO ends where a page does.
  struct {
    uint64_t natural_start, shift, end_offset;
    uint32_t first_output, end_output;
  } relro;
  uint64_t thread_zeros_end;
  Region everywhere; // For the sections that are in no region.
} Layout;

Value evaluate(Layout *layout, const Expression *expression);
void layout_error(Layout *layout, const char *format, ...) PRINTF_LIKE(2);
const NamedAddress *find_address(NamedAddresses addresses, const char *name);

// Scripts may align to any number, not only a power of two.
static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return multiple > 1 ? (value + multiple - 1) / multiple * multiple : value;
}

// ---- Segments (segments.c) ----

// Groups the output sections into segments. The size of the headers follows from their number.
void build_segments(Link *link);

// Gives the loaded sections their places in the file, and completes the program headers.
void place_segments(Link *link);
