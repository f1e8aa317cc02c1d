// Layout: gives every tail its size, and so every label its address.
#pragma once

#include "as/sections.h"

// Lays out every section that the source made.
void lay_out_sections(void);

// Lays out, again or for the first time, one that `as` has filled since.
void lay_out_section(Section *section);

// The first fragment of a section that has been laid out; `next` leads through all the others.
static inline Fragment *first_fragment(const Section *section) {
  return &fragments.items[section->subsections->first_fragment];
}

static inline Fragment *next_fragment(const Fragment *fragment) {
  return fragment->next ? &fragments.items[fragment->next] : NULL;
}

static inline uint64_t tail_address(const Fragment *fragment) {
  return fragment->shift + fragment->end;
}

// A conditional jump's long form has a second opcode byte.
bool is_conditional_jump(const Subsection *subsection, const Fragment *jump);

unsigned leb128_size(int64_t number, bool is_signed);
