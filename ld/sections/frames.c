// Takes .eh_frame apart, and puts it together again without the descriptions of discarded code and
// without repeated common records. What comes out has relocations like any other section.
#include "ld/sections/frames.h"

#include "ld/relocations/plain.h"
#include "ld/reports/reports.h"
#include "ld/sections/garbage.h"

#include <stdlib.h>

// ---- Splitting ----

static _Noreturn void refuse(const InputSection *section) {
  fatal("%s: section .eh_frame is damaged", file_name(section->file));
}

static int compare_offsets(const void *left, const void *right) {
  const ElfRelocation *a = left, *b = right;
  return (a->r_offset > b->r_offset) - (a->r_offset < b->r_offset);
}

static void sort_relocations(InputSection *section) {
  for (uint32_t i = 1; i < section->relocation_count; i++) {
    if (section->relocations[i].r_offset < section->relocations[i - 1].r_offset) {
      void *copy = arena_copy(&permanent_arena, section->relocations,
                              section->relocation_count * sizeof(ElfRelocation));
      qsort(copy, section->relocation_count, sizeof(ElfRelocation), compare_offsets);
      section->relocations = copy;
      return;
    }
  }
}

static uint32_t find_common_record(const FrameSection *frames, uint32_t offset) {
  uint32_t low = 0, high = frames->commons.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (frames->commons.items[middle].input_offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == frames->commons.count || frames->commons.items[low].input_offset != offset)
    refuse(frames->section);
  return low;
}

// By the object's own symbol: a global one may have gone to another object's copy of the code.
static InputSection *described_code(const InputSection *section, const FrameRecord *record) {
  const InputFile *file = section->file;
  if (!record->relocation_count)
    return &dropped_section;
  const ElfRelocation *relocation = &section->relocations[record->first_relocation];
  uint32_t symbol = ELF64_R_SYM(relocation->r_info);
  if (relocation->r_offset != record->input_offset + FRAME_CODE_FIELD ||
      symbol >= file->elf_symbols.count)
    return &dropped_section;
  return file->section_at[elf_symbol_section(&file->elf_symbols, symbol)];
}

// Each record is its length, then zero for a common record or else the distance back to one.
static void split_section(FrameSection *frames) {
  const InputSection *section = frames->section;
  if (section->size > UINT32_MAX)
    refuse(section);
  vector_reserve(&frames->records, section->relocation_count + 1);
  uint32_t relocation = 0;
  for (uint64_t offset = 0, size; offset + 4 <= section->size; offset += size) {
    size = 4 + (uint64_t)load32(section->bytes + offset);
    frames->has_terminator = size == 4;
    if (size == 4)
      continue;
    if (size < 8 || size > section->size - offset)
      refuse(section);
    FrameRecord record = {offset, .size = size, .first_relocation = relocation,
                          .common = frames->commons.count};
    while (relocation < section->relocation_count &&
           section->relocations[relocation].r_offset < offset + size)
      relocation++;
    record.relocation_count = relocation - record.first_relocation;
    uint32_t distance = load32(section->bytes + offset + 4);
    if (distance) {
      record.common = find_common_record(frames, offset + 4 - distance);
      record.code = described_code(section, &record);
    } else {
      vector_push_in(&permanent_arena, &frames->commons,
                     (CommonRecord){section, .input_offset = offset});
    }
    if (record.code != &dropped_section)
      vector_push(&frames->records, record);
  }
}

// Moves the records to memory of just their size, where they stay.
static void settle_records(FrameSection *frames) {
  uint32_t count = frames->records.count;
  FrameRecord *records =
      arena_copy(&permanent_arena, frames->records.items, count * sizeof *records);
  vector_free(&frames->records);
  frames->records.items = records;
  frames->records.count = count;
  vector_each (record, &frames->records)
    if (!record->code)
      frames->commons.items[record->common].record = record;
}

// Code that is kept needs its personality routine and its exception table.
static void add_frame_companions(const FrameSection *frames) {
  InputSection *section = frames->section;
  vector_each (record, &frames->records) {
    if (!record->code || !record->code->is_live)
      continue;
    const FrameRecord *common = frames->commons.items[record->common].record;
    if (record->relocation_count > 1)
      add_companion(record->code, section, section->relocations + record->first_relocation + 1,
                    record->relocation_count - 1);
    if (common->relocation_count)
      add_companion(record->code, section, section->relocations + common->first_relocation,
                    common->relocation_count);
  }
}

void split_frames(const Link *link, InputFile *file) {
  vector_each (section, &file->sections) {
    if (section->kind != SECTION_FRAMES || !section->is_live)
      continue;
    FrameSection *frames = NEW(FrameSection);
    frames->section = section;
    prefetch_range(section->bytes, section->size);
    prefetch_range(section->relocations, section->relocation_count * sizeof(ElfRelocation));
    sort_relocations(section);
    split_section(frames);
    settle_records(frames);
    vector_push_in(&permanent_arena, &file->frames, frames);
    if (link->options.collect_garbage || link->options.folding)
      add_frame_companions(frames);
  }
}

// ---- Compacting ----

static void keep_record(FrameSection *frames, FrameRecord *record) {
  if (record->is_kept)
    return;
  record->is_kept = true;
  frames->section->size += record->size;
  frames->kept_relocation_count += record->relocation_count;
}

static void choose_records(Link *link, InputFile *file) {
  (void)link;
  vector_each (next, &file->frames) {
    FrameSection *frames = *next;
    frames->section->size = 0;
    vector_each (record, &frames->records)
      __builtin_prefetch(record->code);
    vector_each (record, &frames->records) {
      if (record->code && record->code->is_live && record->code->size) {
        keep_record(frames, record);
        keep_record(frames, frames->commons.items[record->common].record);
        frames->description_count++;
      }
    }
  }
}

typedef struct {
  NameTable keys;
  Vector(const CommonRecord *) records;
  Buffer key;
} KnownCommons;

// Two common records are the same if their bytes are, and their relocations mean the same.
static Text common_record_key(Buffer *key, const InputSection *section, const FrameRecord *record) {
  key->length = 0;
  put_bytes(key, &section->rule, sizeof section->rule);
  put_bytes(key, section->bytes + record->input_offset, record->size);
  for (uint32_t i = 0; i < record->relocation_count; i++) {
    const ElfRelocation *relocation = &section->relocations[record->first_relocation + i];
    Target target = relocation_target(section->file, relocation);
    uint64_t meaning[] = {(uintptr_t)target.symbol, (uintptr_t)target.section,
                          target.value + relocation->r_addend, relocation_type(relocation)};
    put_bytes(key, meaning, sizeof meaning);
  }
  return buffer_text(key);
}

static void share_common_records(KnownCommons *known, FrameSection *frames) {
  vector_each (common, &frames->commons) {
    if (!common->record->is_kept)
      continue;
    Text key = common_record_key(&known->key, frames->section, common->record);
    uint32_t number = name_table_find(&known->keys, key);
    if (number == NO_NAME) {
      number = name_table_intern(&known->keys, (Text){text_to_string(key), key.length});
      vector_push(&known->records, common);
    } else {
      common->record->is_kept = false;
      frames->section->size -= common->record->size;
    }
    common->kept = known->records.items[number];
  }
}

static void rebuild_object_frames(Link *link, InputFile *file) {
  (void)link;
  vector_each (next, &file->frames) {
    FrameSection *frames = *next;
    InputSection *section = frames->section;
    Elf64_Rela *relocations = NEW_ARRAY(Elf64_Rela, frames->kept_relocation_count);
    uint32_t offset = 0, count = 0;
    vector_each (record, &frames->records) {
      if (!record->is_kept)
        continue;
      for (uint32_t i = 0; i < record->relocation_count; i++) {
        relocations[count + i] = section->relocations[record->first_relocation + i];
        relocations[count + i].r_offset -= record->input_offset - offset;
      }
      record->offset = offset;
      record->first_relocation = count;
      offset += record->size;
      count += record->relocation_count;
    }
    section->frames = frames;
    section->relocations = relocations;
    section->relocation_count = count;
    section->alignment_log2 = MIN(section->alignment_log2, 2); // A gap would read as the end.
  }
}

void compact_frames(Link *link) {
  for_each_object(link, choose_records);
  KnownCommons known = {0};
  FrameSection *last = NULL;
  vector_each (file, &link->objects) {
    vector_each (frames, &(*file)->frames) {
      last = *frames;
      share_common_records(&known, last);
      last->first_index_entry = link->frame_count;
      link->frame_count += last->description_count;
    }
  }
  if (last && last->has_terminator) // A length of zero ends the list, so only the last may stay.
    last->section->size += 4;
  for_each_object(link, rebuild_object_frames);
}

// ---- After the layout ----

void list_frames(Link *link, const InputFile *file) {
  vector_each (frames, &file->frames) {
    const InputSection *section = (*frames)->section;
    SortEntry *entry = link->frame_entries + (*frames)->first_index_entry;
    prefetch_range(section->relocations, section->relocation_count * sizeof(ElfRelocation));
    vector_each (record, &(*frames)->records)
      if (record->is_kept && record->code)
        *entry++ =
            (SortEntry){relocation_address(file, &section->relocations[record->first_relocation]),
                        section_address(section) + record->offset};
  }
}

void copy_frames(const InputSection *section, char *to) {
  const FrameSection *frames = section->frames;
  uint64_t end = 0;
  vector_each (record, &frames->records)
    __builtin_prefetch(section->bytes + record->input_offset);
  vector_each (record, &frames->records) {
    if (!record->is_kept)
      continue;
    memcpy(to + record->offset, section->bytes + record->input_offset, record->size);
    end = record->offset + record->size;
    const CommonRecord *common = frames->commons.items[record->common].kept;
    if (record->code)
      store32(to + record->offset + 4,
              section_address(section) + record->offset + 4 -
                  (section_address(common->section) + common->record->offset));
  }
  memset(to + end, 0, section->size - end); // The terminator, if it has one.
}
