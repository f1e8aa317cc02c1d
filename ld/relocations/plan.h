// How each relocation is satisfied. Scanning and applying ask the same question, so they agree.
#pragma once

#include "ld/relocations/plain.h"
#include "libelf-lite/relocation_types.h"

typedef enum {
  PLAN_NOTHING,
  PLAN_DIRECT,        // Store the value that the type describes.
  PLAN_FIXED_ADDRESS, // The same, once a library's symbol has an address in the executable.
  PLAN_RELATIVE,      // The same, and the loader adds the address that it loads us at.
  PLAN_SYMBOLIC,      // The loader looks the symbol up, and stores its address.
  // The instruction is rewritten, because the link knows more than the compiler did.
  PLAN_BYPASS_GOT,
  PLAN_TO_LOCAL_EXEC,   // The variable is at a known offset from the thread pointer.
  PLAN_TO_INITIAL_EXEC, // The loader will put that offset in the GOT.
  // Errors.
  PLAN_NEEDS_PIC,
  PLAN_TLS_MISMATCH,
  PLAN_TLS_SEQUENCE,
  PLAN_INVALID,
} Plan;

// Whether the relocation's type, symbol and place exist.
static inline bool is_well_formed(const InputSection *section, const ElfRelocation *relocation) {
  const RelocationType *type = find_relocation_type(relocation_type(relocation));
  return type && ELF64_R_SYM(relocation->r_info) < section->file->elf_symbols.count &&
         relocation->r_offset <= section->size &&
         type->size <= section->size - relocation->r_offset;
}

// For a well-formed relocation in a section that is loaded.
Plan plan_relocation(const Link *link, RelocationSite site, Target target);

// These sequences end in a call of __tls_get_addr, whose relocation goes when they are rewritten.
static inline bool replaces_next_relocation(uint32_t type, Plan plan) {
  return (type == R_X86_64_TLSGD || type == R_X86_64_TLSLD) && plan != PLAN_DIRECT;
}

// ---- Rewriting instructions (rewrite.c) ----

// Whether the instructions at the site are ones that rewrite_code knows.
bool can_rewrite(RelocationSite site);

// Rewrites the code around `place`, the site's copy in the output. Returns where the new code's
// 32-bit field is, or null if it has none.
char *rewrite_code(RelocationSite site, Plan plan, char *place);

// Relocates the copy of a section that is at `to` (apply.c).
void relocate_section(const Link *link, InputSection *section, char *to, ProblemVector *problems);
