// Takes .eh_frame apart, and puts it together again without the descriptions of discarded code and
// without repeated common records. What comes out is an ordinary section with relocations.
#include "ld/sections/frames.h"

#include "common/base/sort.h"
#include "ld/relocations/target.h"
#include "ld/reports/reports.h"
#include "ld/sections/garbage.h"
#include "ld/tables/tables.h"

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
  uint32_t low = 0, high = frames->records.count;
  if (high && frames->records.items[vector_last(&frames->records).common].offset == offset)
    return vector_last(&frames->records).common;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (frames->records.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == frames->records.count || frames->records.items[low].offset != offset ||
      frames->records.items[low].common != low)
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
  if (relocation->r_offset != record->offset + FRAME_CODE_FIELD ||
      symbol >= file->elf_symbols.count)
    return &dropped_section;
  return file->section_at[elf_symbol_section(&file->elf_symbols, symbol)];
}

// Each record is its length, then zero for a common record or else the distance back to one.
static void split_section(FrameSection *frames) {
  const InputSection *section = frames->section;
  if (section->size > UINT32_MAX)
    refuse(section);
  vector_reserve_in(&permanent_arena, &frames->records, section->relocation_count + 1);
  uint32_t relocation = 0;
  for (uint64_t offset = 0, size; offset + 4 <= section->size; offset += size) {
    size = 4 + (uint64_t)load32(section->bytes + offset);
    frames->has_terminator = size == 4;
    if (size == 4)
      continue;
    if (size < 8 || size > section->size - offset)
      refuse(section);
    FrameRecord record = {offset, size, relocation, .common = frames->records.count};
    while (relocation < section->relocation_count &&
           section->relocations[relocation].r_offset < offset + size)
      relocation++;
    record.relocation_count = relocation - record.first_relocation;
    uint32_t distance = load32(section->bytes + offset + 4);
    if (distance) {
      record.common = find_common_record(frames, offset + 4 - distance);
      record.code = described_code(section, &record);
    }
    vector_push_in(&permanent_arena, &frames->records, record);
  }
}

// Code that is kept needs its personality routine and its exception table.
static void add_frame_companions(const FrameSection *frames) {
  InputSection *section = frames->section;
  vector_each (record, &frames->records) {
    if (!record->code || !record->code->is_live)
      continue;
    const FrameRecord *common = &frames->records.items[record->common];
    if (record->relocation_count > 1)
      add_companion(record->code, section, section->relocations + record->first_relocation + 1,
                    record->relocation_count - 1);
    if (common->relocation_count)
      add_companion(record->code, section, section->relocations + common->first_relocation,
                    common->relocation_count);
  }
}

static void split_object_frames(Link *link, InputFile *file) {
  vector_each (section, &file->sections) {
    if (section->kind != SECTION_FRAMES || !section->is_live)
      continue;
    FrameSection *frames = NEW(FrameSection);
    frames->section = section;
    prefetch_range(section->bytes, section->size);
    sort_relocations(section);
    split_section(frames);
    vector_push_in(&permanent_arena, &file->frames, frames);
    if (link->options.collect_garbage || link->options.folding)
      add_frame_companions(frames);
  }
}

void split_frames(Link *link) {
  for_each_object(link, split_object_frames);
}

// ---- Compacting ----

static void choose_records(Link *link, InputFile *file) {
  (void)link;
  vector_each (frames, &file->frames) {
    vector_each (record, &(*frames)->records) {
      if (record->code && record->code->is_live && record->code->size) {
        record->is_kept = (*frames)->records.items[record->common].is_kept = true;
        (*frames)->description_count++;
      }
    }
  }
}

typedef struct {
  NameTable keys;
  Vector(FramePlace) places;
  Buffer key;
} CommonRecords;

// Two common records are the same if their bytes are, and their relocations mean the same.
static Text common_record_key(Buffer *key, const InputSection *section, const FrameRecord *record) {
  key->length = 0;
  put_bytes(key, &section->rule, sizeof section->rule);
  put_bytes(key, section->bytes + record->offset, record->size);
  for (uint32_t i = 0; i < record->relocation_count; i++) {
    const ElfRelocation *relocation = &section->relocations[record->first_relocation + i];
    Target target = relocation_target(section->file, relocation);
    uint64_t meaning[] = {(uintptr_t)target.symbol, (uintptr_t)target.section,
                          target.value + relocation->r_addend, relocation_type(relocation)};
    put_bytes(key, meaning, sizeof meaning);
  }
  return buffer_text(key);
}

// Returns the section's new size.
static uint32_t share_common_records(CommonRecords *known, FrameSection *frames) {
  uint32_t size = 0;
  frames->common_places = NEW_ARRAY(FramePlace, frames->records.count);
  vector_each (record, &frames->records) {
    if (record->is_kept && !record->code) {
      Text key = common_record_key(&known->key, frames->section, record);
      uint32_t number = name_table_find(&known->keys, key);
      record->is_kept = number == NO_NAME;
      if (record->is_kept) {
        number = name_table_intern(&known->keys, (Text){text_to_string(key), key.length});
        vector_push(&known->places, (FramePlace){frames->section, size});
      }
      frames->common_places[record->common] = known->places.items[number];
    }
    size += record->is_kept ? record->size : 0;
  }
  return size;
}

static void rebuild_object_frames(Link *link, InputFile *file) {
  (void)link;
  vector_each (next, &file->frames) {
    FrameSection *frames = *next;
    InputSection *section = frames->section;
    char *bytes = allocate(section->size);
    Elf64_Rela *relocations =
        NEW_ARRAY(Elf64_Rela, frames->description_count ? section->relocation_count : 0);
    uint32_t offset = 0, count = 0;
    vector_each (record, &frames->records) {
      if (!record->is_kept)
        continue;
      memcpy(bytes + offset, section->bytes + record->offset, record->size);
      for (uint32_t i = 0; i < record->relocation_count; i++) {
        relocations[count + i] = section->relocations[record->first_relocation + i];
        relocations[count + i].r_offset -= record->offset - offset;
      }
      record->offset = offset;
      record->first_relocation = count;
      offset += record->size;
      count += record->relocation_count;
    }
    section->bytes = bytes;
    section->relocations = relocations;
    section->relocation_count = count;
    section->alignment_log2 = MIN(section->alignment_log2, 2); // A gap would read as the end.
  }
}

void compact_frames(Link *link) {
  for_each_object(link, choose_records);
  CommonRecords known = {0};
  FrameSection *last = NULL;
  vector_each (file, &link->objects) {
    vector_each (frames, &(*file)->frames) {
      last = *frames;
      last->section->size = share_common_records(&known, last);
      last->first_index_entry = link->frame_count;
      link->frame_count += last->description_count;
    }
  }
  if (last && last->has_terminator) // A length of zero ends the list, so only the last may stay.
    last->section->size += 4;
  for_each_object(link, rebuild_object_frames);
}

// ---- The index ----

// The header's fields after the version are in DWARF's pointer encodings.
typedef struct {
  uint8_t version, frames_encoding, count_encoding, entry_encoding;
  int32_t frames;
  uint32_t count;
  struct {
    int32_t code, description;
  } entries[];
} FrameIndex;

enum { UNSIGNED_4 = 0x03, SIGNED_4 = 0x0b, FROM_FIELD = 0x10, FROM_INDEX = 0x30 };

void size_frame_index(Link *link) {
  if (link->options.frame_index && link->frame_count && !link->options.relocatable)
    table(link, TABLE_FRAME_INDEX)->size = sizeof(FrameIndex) + 8 * (uint64_t)link->frame_count;
}

static void finish_object_frames(Link *link, InputFile *file) {
  vector_each (next, &file->frames) {
    const FrameSection *frames = *next;
    const InputSection *section = frames->section;
    uint32_t entry = frames->first_index_entry;
    vector_each (record, &frames->records) {
      if (!record->is_kept || !record->code)
        continue;
      FramePlace common = frames->common_places[record->common];
      uint64_t address = section_address(section) + record->offset;
      store32((char *)section->bytes + record->offset + 4,
              address + 4 - (section_address(common.section) + common.offset));
      if (!link->frame_entries)
        continue;
      const ElfRelocation *code = &section->relocations[record->first_relocation];
      link->frame_entries[entry++] =
          (SortEntry){target_address(relocation_target(file, code), code->r_addend), address};
    }
  }
}

static int32_t distance_from(uint64_t origin, uint64_t address) {
  if (!fits_int32(address - origin))
    fatal("code is more than 2 GiB from .eh_frame_hdr; link with --no-eh-frame-hdr");
  return address - origin;
}

static uint64_t frames_address(const Link *link) {
  vector_each (file, &link->objects)
    if ((*file)->frames.count)
      return (*file)->frames.items[0]->section->output->address;
  return 0;
}

void finish_frames(Link *link) {
  uint32_t count = link->frame_count;
  if (has_table(link, TABLE_FRAME_INDEX))
    link->frame_entries = NEW_ARRAY(SortEntry, 2 * (size_t)count);
  for_each_object(link, finish_object_frames);
  if (!link->frame_entries)
    return;
  sort_by_key(link->frame_entries, link->frame_entries + count, count);
  FrameIndex *index = allocate_table(link, TABLE_FRAME_INDEX);
  uint64_t origin = table_address(link, TABLE_FRAME_INDEX);
  *index = (FrameIndex){1,
                        FROM_FIELD | SIGNED_4,
                        UNSIGNED_4,
                        FROM_INDEX | SIGNED_4,
                        distance_from(origin + 4, frames_address(link)),
                        count};
  for (uint32_t i = 0; i < count; i++) {
    index->entries[i].code = distance_from(origin, link->frame_entries[i].key);
    index->entries[i].description = distance_from(origin, link->frame_entries[i].value);
  }
}
