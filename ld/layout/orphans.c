// Finds a place in the script for each output section that it does not mention: after the script's
// own section of the same kind, so that it lands in a segment with the right permissions.
#include "ld/layout/layout.h"

// In the order that orphans take when they follow the same section.
typedef enum {
  KIND_NOTE,
  KIND_CODE,
  KIND_CONSTANT,
  KIND_THREAD_DATA,
  KIND_THREAD_ZEROS,
  KIND_DATA,
  KIND_ZEROS,
  KIND_UNLOADED,
  KIND_COUNT,
} Kind;

// The section to follow if the script has it; or else the last of the first kind that it has.
// clang-format off
static const struct {
  const char *name;
  uint8_t kind_count;
  Kind kinds[5];
} leaders[KIND_UNLOADED] = {
  [KIND_NOTE]         = {".interp", 3, {KIND_NOTE, KIND_CONSTANT, KIND_CODE}},
  [KIND_CODE]         = {".text",   1, {KIND_CODE}},
  [KIND_CONSTANT]     = {".rodata", 2, {KIND_CONSTANT, KIND_CODE}},
  [KIND_THREAD_DATA]  = {".tdata",  4, {KIND_THREAD_DATA, KIND_DATA, KIND_CONSTANT, KIND_CODE}},
  [KIND_THREAD_ZEROS] = {".tbss",   5, {KIND_THREAD_ZEROS, KIND_THREAD_DATA, KIND_DATA, KIND_CONSTANT, KIND_CODE}},
  [KIND_DATA]         = {".data",   3, {KIND_DATA, KIND_CONSTANT, KIND_CODE}},
  [KIND_ZEROS]        = {".bss",    4, {KIND_ZEROS, KIND_DATA, KIND_CONSTANT, KIND_CODE}},
};
// clang-format on

static Kind kind_of(const OutputSection *output) {
  if (!(output->flags & SHF_ALLOC))
    return KIND_UNLOADED;
  if (output->flags & SHF_TLS)
    return output->type == SHT_NOBITS ? KIND_THREAD_ZEROS : KIND_THREAD_DATA;
  if (output->type == SHT_NOBITS)
    return KIND_ZEROS;
  if (output->flags & SHF_EXECINSTR)
    return KIND_CODE;
  return output->flags & SHF_WRITE  ? KIND_DATA
         : output->type == SHT_NOTE ? KIND_NOTE
                                    : KIND_CONSTANT;
}

static OutputSection *find_leader(const Script *script, Kind kind, OutputSection **last_of_kind) {
  OutputSection *leader = find_script_section(script, leaders[kind].name);
  if (leader && !leader->command->is_orphan)
    return leader;
  for (size_t i = 0; i < leaders[kind].kind_count; i++)
    if (last_of_kind[leaders[kind].kinds[i]])
      return last_of_kind[leaders[kind].kinds[i]];
  return NULL;
}

static void add_orphans(Statements *list, OutputVector orphans) {
  vector_each (orphan, &orphans)
    add_statement(list, (Statement){STATEMENT_SECTION, .section = *orphan, .is_active = true});
}

// Assignments after a section usually mark its end, and its orphans go after those. But one to "."
// prepares for the next section, and they go before that.
static uint32_t insertion_point(Statements statements, uint32_t start, bool skips_a_move) {
  uint32_t first_move = UINT32_MAX;
  for (uint32_t i = start; i < statements.count; i++) {
    const Statement *statement = statements.items[i];
    if (statement->kind == STATEMENT_MOVE && !skips_a_move)
      first_move = MIN(first_move, i);
    skips_a_move &= statement->kind != STATEMENT_MOVE;
    if (statement->kind == STATEMENT_SECTION)
      return statement->section->flags & SHF_ALLOC ? MIN(first_move, i) : i;
  }
  return statements.count;
}

static void insert_orphans(Script *script, OutputVector leading, OutputVector trailing) {
  Statements old = script->statements, *merged = &script->statements;
  *merged = (Statements){0};
  OutputVector waiting = leading;
  uint32_t point = insertion_point(old, 0, true);
  for (uint32_t i = 0; i <= old.count; i++) {
    if (i == point)
      add_orphans(merged, waiting);
    if (i == old.count)
      break;
    vector_push_in(&permanent_arena, merged, old.items[i]);
    if (old.items[i]->kind == STATEMENT_SECTION) {
      waiting = old.items[i]->section->command->orphans;
      point = insertion_point(old, i + 1, false);
    }
  }
  add_orphans(merged, trailing);
}

static void follow(OutputSection *orphan, const OutputSection *leader) {
  vector_push(&leader->command->orphans, orphan);
  orphan->command->region_name = leader->command->region_name;
  orphan->command->load_region_name = leader->command->load_region_name;
  orphan->command->place = leader->command->place;
}

void place_orphans(Link *link) {
  Script *script = &link->script;
  OutputSection *last_of_kind[KIND_COUNT] = {0};
  vector_each (statement, &script->statements) {
    if ((*statement)->kind != STATEMENT_SECTION)
      continue;
    OutputSection *output = (*statement)->section;
    settle_attributes(link, output);
    if (output->has_contents)
      last_of_kind[kind_of(output)] = output;
  }
  OutputVector by_kind[KIND_COUNT] = {0};
  vector_each (orphan, &script->orphans) {
    prefetch_later_output(&script->orphans, orphan);
    settle_attributes(link, *orphan);
    vector_push(&by_kind[kind_of(*orphan)], *orphan);
  }

  OutputVector leading = {0};
  for (Kind kind = 0; kind < KIND_UNLOADED; kind++) {
    OutputSection *leader = find_leader(script, kind, last_of_kind);
    vector_each (orphan, &by_kind[kind]) {
      if (leader)
        follow(*orphan, leader);
      else
        vector_push(&leading, *orphan);
    }
  }
  insert_orphans(script, leading, by_kind[KIND_UNLOADED]);
}
