// The last steps: the sections that describe the output, and the file itself.
#pragma once

#include "ld/link.h"
#include "ld/output/contents.h"

static inline OutputKind output_kind(const Options *options) {
  return options->relocatable ? OUTPUT_DATA : OUTPUT_EXECUTABLE;
}

// Refuses an output that is also an input, and removes what an earlier link left there.
void remove_old_output(Link *link);

// Adds a section that is not loaded, after all the others.
OutputSection *add_trailing_section(Link *link, const char *name, uint32_t type, uint64_t alignment,
                                    uint64_t entry_size);

// Completes the headers and gives every section its place in the file. Returns the sections that
// have bytes there, in order.
OutputVector finish_file_layout(Link *link);

// Fills in all but the name. Returns the entry for the table of large section indexes.
uint32_t describe_global_symbol(const Link *link, const Symbol *symbol, Elf64_Sym *entry);

// A table that lists such a symbol makes the file's header name GNU's ABI.
static inline void note_gnu_extensions(Link *link, const Symbol *symbol) {
  bool is_unique = symbol->binding == STB_GNU_UNIQUE && !symbol->is_localized &&
                   (symbol->state == SYMBOL_DEFINED || symbol->section);
  if ((is_unique || symbol->type == STT_GNU_IFUNC) && !link->uses_gnu_extensions)
    link->uses_gnu_extensions = true;
}

// ---- Under -r and --emit-relocs (relocatable.c) ----

static inline bool keeps_relocations(const Options *options) {
  return options->relocatable || options->emit_relocations;
}

void add_group_sections(Link *link);
void add_relocation_sections(Link *link);
void fill_relocation_sections(Link *link, const OutputSection *symbol_table);
