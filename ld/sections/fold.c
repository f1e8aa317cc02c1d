// --icf: keeps one copy of functions whose bytes and relocations are the same.
//
// Two functions may be the same only if the functions that they call are, so sameness is refined in
// rounds. Each candidate starts with a digest of its own contents, and each round mixes in the
// digests of the candidates that it refers to. When a round splits no class, none ever will.
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"

#include <xxhash.h>

enum { CANDIDATES_WORTH_THREADS = 50000, CANDIDATES_PER_TURN = 256 };

typedef struct {
  InputSection *section; // Its `number` is the candidate's index plus one.
  IndexVector callees;
  XXH128_hash_t digest, next_digest;
  uint32_t leader; // The first of its class.
  bool has_twin;
} Candidate;

typedef Vector(Candidate) Candidates;

typedef struct {
  Candidate *all;
  IndexVector open; // One that is alone in its class stays so, and takes no further part.
} Refinement;

static bool may_fold(const InputSection *section) {
  bool has_exception_table = section->companions;
  return section->is_live && section->kind == SECTION_PLAIN && section->size && section->bytes &&
         (section->flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_WRITE)) ==
             (SHF_ALLOC | SHF_EXECINSTR) &&
         string_starts_with(section->name, ".text") && !has_exception_table &&
         !(section->rule && section->rule->keep) && !(section->flags & SHF_GNU_RETAIN);
}

static bool is_branch(const InputSection *section, const ElfRelocation *relocation) {
  uint64_t offset = relocation->r_offset;
  if (relocation_type(relocation) == R_X86_64_PLT32)
    return true;
  if (relocation_type(relocation) != R_X86_64_PC32 || !(section->flags & SHF_EXECINSTR) ||
      offset - 1 >= section->size)
    return false;
  uint8_t opcode = section->bytes[offset - 1];
  return opcode == 0xe8 || opcode == 0xe9; // call, jmp
}

// C promises that distinct functions have distinct addresses. --icf=safe keeps that promise.
static void exclude_if_address_is_seen(Link *link) {
  vector_each (file, &link->objects) {
    vector_each (section, &(*file)->sections) {
      if (!section->is_live || !(section->flags & SHF_ALLOC) || section->kind == SECTION_FRAMES)
        continue;
      for (uint32_t i = 0; i < section->relocation_count; i++) {
        InputSection *target = relocation_target(*file, &section->relocations[i]).section;
        if (target && !is_branch(section, &section->relocations[i]))
          target->number = 0;
      }
    }
  }
  for (uint32_t number = 0; number < symbol_count(link); number++) {
    const Symbol *symbol = symbol_numbered(link, number);
    if (symbol->is_exported && symbol->section)
      symbol->section->number = 0;
  }
}

static Candidates find_candidates(Link *link) {
  vector_each (file, &link->objects)
    vector_each (section, &(*file)->sections)
      section->number = may_fold(section);
  if (link->options.folding == FOLD_SAFE)
    exclude_if_address_is_seen(link);
  Candidates candidates = {0};
  vector_each (file, &link->objects) {
    vector_each (section, &(*file)->sections) {
      if (section->number) {
        vector_push(&candidates, (Candidate){.section = section});
        section->number = candidates.count;
      }
    }
  }
  return candidates;
}

static void digest_contents(Candidate *candidate) {
  const InputSection *section = candidate->section;
  Buffer contents = {0};
  uint64_t traits[] = {(uintptr_t)section->rule, section->size};
  put_bytes(&contents, traits, sizeof traits);
  put_bytes(&contents, section->bytes, section->size);
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    const ElfRelocation *relocation = &section->relocations[i];
    Target target = relocation_target(section->file, relocation);
    bool is_by_name =
        target.symbol && (!target.section || target.is_preemptible || target.symbol->is_assigned);
    bool is_candidate = !is_by_name && target.section && target.section->number;
    if (is_candidate)
      vector_push_in(&permanent_arena, &candidate->callees, target.section->number - 1);
    const void *identity = is_by_name     ? (void *)target.symbol
                           : is_candidate ? NULL
                                          : target.section;
    uint64_t meaning[] = {relocation->r_offset, relocation_type(relocation), relocation->r_addend,
                          (uintptr_t)identity,  target_offset(target),       target.type};
    put_bytes(&contents, meaning, sizeof meaning);
  }
  candidate->digest = XXH3_128bits(contents.bytes, contents.length);
  buffer_free(&contents);
}

static void digest_run(void *context, size_t turn) {
  const Candidates *candidates = context;
  size_t end = MIN((turn + 1) * CANDIDATES_PER_TURN, candidates->count);
  for (size_t i = turn * CANDIDATES_PER_TURN; i < end; i++) {
    if (i + 1 < end) {
      const InputSection *next = candidates->items[i + 1].section;
      prefetch_start(next->bytes, next->size);
      prefetch_relocations(next);
      if (next->file != candidates->items[i].section->file)
        prefetch_targets(next->file);
    }
    digest_contents(&candidates->items[i]);
  }
}

static void digest_callees(void *context, size_t index) {
  const Refinement *refinement = context;
  Candidate *all = refinement->all, *candidate = &all[refinement->open.items[index]];
  XXH128_hash_t pair[2] = {candidate->digest};
  vector_each (callee, &candidate->callees) {
    pair[1] = all[*callee].digest;
    pair[0] = XXH3_128bits(pair, sizeof pair);
  }
  candidate->next_digest = pair[0];
}

// Gives each open candidate its leader. Returns whether any has a new one.
static bool classify(Refinement *refinement) {
  NameTable digests = {0};
  IndexVector firsts = {0};
  bool has_split = false;
  name_table_reserve(&digests, refinement->open.count);
  vector_each (index, &refinement->open) {
    Candidate *candidate = &refinement->all[*index];
    Text key = {(const char *)&candidate->digest, sizeof candidate->digest};
    uint32_t class = name_table_intern_hashed(&digests, key, candidate->digest.low64);
    if (class == firsts.count)
      vector_push(&firsts, *index);
    has_split |= candidate->leader != firsts.items[class];
    candidate->leader = firsts.items[class];
    candidate->has_twin = refinement->all[candidate->leader].has_twin = candidate->leader != *index;
  }
  name_table_free(&digests);
  vector_free(&firsts);
  return has_split;
}

static void refine(const Link *link, Candidates candidates) {
  Refinement refinement = {.all = candidates.items};
  IndexVector *open = &refinement.open;
  for (uint32_t i = 0; i < candidates.count; i++) {
    candidates.items[i].leader = UINT32_MAX;
    vector_push(open, i);
  }
  while (classify(&refinement)) {
    uint32_t kept = 0;
    vector_each (index, open)
      if (refinement.all[*index].has_twin)
        open->items[kept++] = *index;
    open->count = kept;
    parallel_for(kept, is_large(link) && kept > CANDIDATES_WORTH_THREADS, digest_callees,
                 &refinement);
    vector_each (index, open)
      refinement.all[*index].digest = refinement.all[*index].next_digest;
  }
}

static void fold_into(const Link *link, InputSection *section, InputSection *leader) {
  if (link->options.print_folded)
    report("folding %s into %s", section_title(section), section_title(leader));
  leader->alignment_log2 = MAX(leader->alignment_log2, section->alignment_log2);
  section->is_live = false;
  section->file->section_at[section->index] = leader;
}

static void follow_folded_section(Link *link, Symbol *symbol) {
  (void)link;
  if (symbol->section && !symbol->section->is_live && symbol->section->index)
    symbol->section = symbol->section->file->section_at[symbol->section->index];
}

void fold_identical_code(Link *link) {
  if (!link->options.folding || link->options.relocatable)
    return;
  Candidates candidates = find_candidates(link);
  parallel_for(candidates.count / CANDIDATES_PER_TURN + 1, is_large(link), digest_run, &candidates);
  refine(link, candidates);
  for (uint32_t i = 0; i < candidates.count; i++)
    if (candidates.items[i].leader != i)
      fold_into(link, candidates.items[i].section,
                candidates.items[candidates.items[i].leader].section);
  for_each_symbol(link, follow_folded_section);
}
