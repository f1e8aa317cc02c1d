// Merges equal strings and constants.
//
// Inputs are split and hashed side by side. Then each thread takes the pieces whose hashes fall in
// its shard, and finds which came first. Those are laid out in input order, so the result does not
// depend on the number of threads.
#include "ld/sections/merge.h"

#include "libelf-lite/string_table.h"

#include <xxhash.h>

enum {
  PIECES_WORTH_A_THREAD = 40000,
  MOST_RESERVED = 16 * KIB, // Debugging data repeats each string many times, and a table can grow.
};

InputSection *add_to_merged_section(Link *link, InputSection *input) {
  enum { KIND_FLAGS = SHF_ALLOC | SHF_STRINGS | SHF_EXECINSTR };
  uint64_t entry_size = input_entry_size(input);
  MergedSection *merged = NULL;
  vector_each (known, &input->output->merged)
    if ((*known)->entry_size == entry_size &&
        (*known)->section.alignment_log2 == input->alignment_log2 &&
        !(((*known)->section.flags ^ input->flags) & KIND_FLAGS))
      merged = *known;
  if (!merged) {
    merged = NEW(MergedSection);
    merged->section = *input;
    merged->section.kind = SECTION_PLAIN;
    merged->entry_size = entry_size;
    vector_push(&input->output->merged, merged);
    vector_push(&link->merged_sections, merged);
  }
  vector_push(&merged->inputs, input);
  input->pieces = NEW(MergePieces);
  input->pieces->merged = merged;
  return merged->inputs.count == 1 ? &merged->section : NULL;
}

// ---- Splitting ----

static bool is_zero(const char *bytes, uint64_t size) {
  return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// The length of the piece at `start`, with its terminator.
static uint32_t piece_length(const InputSection *section, uint32_t start) {
  uint64_t entry_size = section->pieces->merged->entry_size, left = section->size - start;
  const char *bytes = section->bytes + start;
  if (!(section->flags & SHF_STRINGS))
    return entry_size;
  if (entry_size == 1)
    return MIN(strnlen(bytes, left) + 1, left);
  uint32_t length = entry_size;
  while (length < left && !is_zero(bytes + length - entry_size, entry_size))
    length += entry_size;
  return length;
}

static uint32_t *copy_indexes(const IndexVector *vector) {
  return arena_copy(&permanent_arena, vector->items, vector->count * sizeof(uint32_t));
}

static void split_section(InputSection *section, IndexVector *starts, IndexVector *hashes) {
  MergePieces *pieces = section->pieces;
  uint64_t alignment = section->flags & SHF_STRINGS ? section_alignment(section) : 1;
  starts->count = hashes->count = 0;
  pieces->block_pieces = NEW_ARRAY(uint32_t, section->size / BYTES_PER_PIECE_BLOCK + 1);
  for (uint64_t start = 0, block = 0; start < section->size;) {
    uint32_t length = piece_length(section, start);
    vector_push(starts, start);
    vector_push(hashes, XXH3_64bits(section->bytes + start, length));
    start += length;
    // The padding before an aligned string is not a string.
    uint64_t aligned = MIN(align_up(start, alignment), section->size);
    if (aligned > start && is_zero(section->bytes + start, aligned - start))
      start = aligned;
    for (; block * BYTES_PER_PIECE_BLOCK < start; block++)
      pieces->block_pieces[block] = starts->count - 1;
  }
  pieces->count = starts->count;
  vector_push(starts, UINT32_MAX);
  pieces->starts = copy_indexes(starts);
  pieces->hashes = copy_indexes(hashes);
}

static void split_object(Link *link, InputFile *file) {
  (void)link;
  IndexVector starts = {0}, hashes = {0};
  vector_each (section, &file->sections)
    if (section->kind == SECTION_MERGEABLE && section->is_live)
      split_section(section, &starts, &hashes);
  vector_free(&starts);
  vector_free(&hashes);
}

// ---- Finding the first of each ----

// Pieces are numbered through all the inputs of a merged section.
typedef struct {
  const Link *link;
  MergedSection *merged;
  uint32_t piece_count, shard_count;
  uint32_t *firsts; // For each piece, the number of the first that is equal; later, its offset.
} Merge;

static Text piece_text(const InputSection *section, uint32_t piece) {
  const uint32_t *starts = section->pieces->starts;
  uint32_t length = MIN(starts[piece + 1], section->size) - starts[piece];
  bool may_be_padded = section->alignment_log2 && (section->flags & SHF_STRINGS);
  return (Text){section->bytes + starts[piece],
                may_be_padded ? piece_length(section, starts[piece]) : length};
}

typedef struct {
  Merge *merge;
  uint32_t number;
} Shard;

typedef struct {
  NameTable texts;
  IndexVector numbers;
} Seen;

// `pieces` are indexes in `input`, whose first piece has the number `base`.
static void look_up_batch(Merge *merge, Seen *seen, const InputSection *input, uint32_t base,
                          const uint32_t *pieces, uint32_t count) {
  uint32_t hashes[NAMES_PER_BATCH], likely[NAMES_PER_BATCH];
  for (uint32_t i = 0; i < count; i++) {
    hashes[i] = input->pieces->hashes[pieces[i]];
    prefetch_name(input->bytes + input->pieces->starts[pieces[i]]);
  }
  prefetch_batch(&seen->texts, hashes, count, likely);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t name = name_table_intern_hashed(&seen->texts, piece_text(input, pieces[i]), hashes[i]);
    if (name == seen->numbers.count)
      vector_push(&seen->numbers, base + pieces[i]);
    merge->firsts[base + pieces[i]] = seen->numbers.items[name];
  }
}

static void find_firsts(void *shards, size_t index) {
  Merge *merge = ((Shard *)shards)[index].merge;
  uint32_t shard = ((Shard *)shards)[index].number, base = 0;
  Seen seen = {0};
  name_table_reserve(&seen.texts,
                     MIN(merge->piece_count / merge->shard_count / 2 + 1, MOST_RESERVED));
  vector_each (input, &merge->merged->inputs) {
    const MergePieces *pieces = (*input)->pieces;
    for (uint32_t next = 0; next < pieces->count;) {
      uint32_t batch[NAMES_PER_BATCH], count = 0;
      for (; next < pieces->count && count < NAMES_PER_BATCH; next++) {
        batch[count] = next;
        count += (uint64_t)pieces->hashes[next] * merge->shard_count >> 32 == shard;
      }
      look_up_batch(merge, &seen, *input, base, batch, count);
    }
    base += pieces->count;
  }
  name_table_free(&seen.texts);
  vector_free(&seen.numbers);
}

// ---- Laying out ----

typedef Vector(Text) TextVector;

// Renumbers `firsts` to index the list of distinct pieces, which it returns.
static TextVector list_distinct(Merge *merge) {
  TextVector distinct = {0};
  uint32_t number = 0;
  vector_each (input, &merge->merged->inputs) {
    (*input)->pieces->offsets = merge->firsts + number;
    for (uint32_t i = 0; i < (*input)->pieces->count; i++, number++) {
      uint32_t first = merge->firsts[number];
      merge->firsts[number] = first == number ? distinct.count : merge->firsts[first];
      if (first == number)
        vector_push(&distinct, piece_text(*input, i));
    }
  }
  return distinct;
}

// Storing "east" as the end of "north-east" takes a sort and saves little. It is done on request,
// and for a script's layout, whose addresses should be the ones that GNU ld gives.
static bool shares_endings(const Link *link, const MergedSection *merged) {
  return (link->options.optimization >= 2 || link->script.replaces_default) &&
         (merged->section.flags & SHF_STRINGS);
}

static void lay_out_pieces(const Link *link, MergedSection *merged, TextVector pieces,
                           uint32_t *offsets) {
  uint64_t alignment = section_alignment(&merged->section), size = 0;
  uint32_t *hosts = NULL;
  if (shares_endings(link, merged)) {
    hosts = NEW_ARRAY(uint32_t, pieces.count);
    find_suffix_hosts(pieces.items, pieces.count, hosts);
  }
  for (uint32_t i = 0; i < pieces.count; i++) {
    if (hosts && (pieces.items[hosts[i]].length - pieces.items[i].length) % alignment)
      hosts[i] = i;
    if (hosts && hosts[i] != i)
      continue;
    size = align_up(size, alignment);
    offsets[i] = size;
    size += pieces.items[i].length;
  }
  if (size > UINT32_MAX)
    fatal("merged section %s is larger than 4 GiB", merged->section.name);

  char *bytes = allocate(size);
  for (uint32_t i = 0; i < pieces.count; i++) {
    if (hosts && hosts[i] != i)
      offsets[i] = offsets[hosts[i]] + pieces.items[hosts[i]].length - pieces.items[i].length;
    else
      memcpy(bytes + offsets[i], pieces.items[i].bytes, pieces.items[i].length);
  }
  merged->section.bytes = bytes;
  merged->section.size = size;
}

static void finish_merge(void *merges, size_t index) {
  Merge *merge = &((Merge *)merges)[index];
  TextVector distinct = list_distinct(merge);
  uint32_t *offsets = NEW_ARRAY(uint32_t, distinct.count);
  lay_out_pieces(merge->link, merge->merged, distinct, offsets);
  for (uint32_t number = 0; number < merge->piece_count; number++)
    merge->firsts[number] = offsets[merge->firsts[number]];
  vector_free(&distinct);
}

// ---- The pass ----

static Merge start_merge(const Link *link, MergedSection *merged) {
  uint64_t count = 0;
  vector_each (input, &merged->inputs)
    count += (*input)->pieces->count;
  if (count > INT32_MAX)
    fatal("section %s has too many strings to merge", merged->section.name);
  return (Merge){link, merged, count, MIN(count / PIECES_WORTH_A_THREAD + 1, thread_count()),
                 NEW_ARRAY(uint32_t, count)};
}

void merge_constants(Link *link) {
  for_each_object(link, split_object);
  uint32_t count = link->merged_sections.count;
  Merge *merges = NEW_ARRAY(Merge, count);
  Vector(Shard) shards = {0};
  uint64_t pieces = 0;
  for (uint32_t i = 0; i < count; i++) {
    merges[i] = start_merge(link, link->merged_sections.items[i]);
    pieces += merges[i].piece_count;
    for (uint32_t shard = 0; shard < merges[i].shard_count; shard++)
      vector_push(&shards, (Shard){&merges[i], shard});
  }
  parallel_for(shards.count, pieces > PIECES_WORTH_A_THREAD, find_firsts, shards.items);
  parallel_for(count, pieces > PIECES_WORTH_A_THREAD, finish_merge, merges);
}
