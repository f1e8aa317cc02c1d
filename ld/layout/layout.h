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
  bool has_evaluated;   // Any expression at all.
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

// ---- Memory regions (regions.c) ----

// `previous` is the section before it in the script, or null.
void choose_regions(Layout *layout, const OutputSection *output, const SectionCommand *previous);
void empty_regions(Layout *layout);
void occupy(Layout *layout, Region *region, const OutputSection *output, uint64_t start);
void report_overflowed_regions(const Script *script);

// ---- Segments (segments.c, program_headers.c) ----

static inline uint64_t memory_size(const OutputSection *output) {
  return is_thread_local_zeros(output) ? 0 : output->size;
}

static inline uint64_t page_size(const Options *options) {
  return options->unpaged ? 1 : options->max_page_size;
}

// The loaded sections, by their addresses in memory or by where they are loaded.
OutputVector sort_loaded_sections(const Link *link, bool by_load_address);

// Groups the output sections into segments. The size of the headers follows from their number.
void build_segments(Link *link);

// Gives the loaded sections their places in the file, and completes the program headers.
void place_segments(Link *link);
