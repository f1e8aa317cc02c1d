// The relocations that are left for the loader: .rela.dyn, and its packed form .relr.dyn.
//
// Relative ones come first, since the loader has a quick loop for them. The rest are in order of
// symbol, since it remembers its last look-up.
#include "ld/output/output.h"
#include "ld/relocations/plain.h"
#include "ld/tables/tables.h"

static bool is_relative(const TableWord *word) {
  return word->is_for_loader && word->type == R_X86_64_RELATIVE;
}

static RelocationSite site_in_run(const SiteRun *run, uint32_t index) {
  return (RelocationSite){run->section, &run->section->relocations[run->first + index]};
}

void size_dynamic_relocations(Link *link) {
  uint64_t relative = 0, packed = 0, symbolic = 0;
  vector_each (file, &link->objects) {
    relative += (*file)->relative_sites.count;
    packed += (*file)->packed_sites.count;
    symbolic += (*file)->symbolic_sites.count;
  }
  vector_each (word, &link->table_words) {
    if (is_relative(word))
      *(link->options.pack_relative ? &packed : &relative) += 1;
    else
      symbolic += word->is_for_loader;
  }
  link->relative_count = relative;
  link->packed_count = packed;
  table(link, TABLE_DYNAMIC_RELOCATIONS)->size = (relative + symbolic) * sizeof(Elf64_Rela);
  table(link, TABLE_PACKED_RELOCATIONS)->size = packed ? WORD_SIZE : 0; // It grows with the layout.
}

// An even word is an address to relocate. An odd one is a bitmap of the 63 words that come next.
void pack_relative_relocations(Link *link) {
  enum { BITMAP_WORDS = 63, EMPTY_BITMAP = 1 };
  SortVector places = {0};
  vector_reserve(&places, 2 * (size_t)link->packed_count);
  vector_each (file, &link->objects)
    vector_each (run, &(*file)->packed_sites.runs)
      for (uint32_t i = 0; i < run->count; i++)
        vector_push(&places, (SortEntry){.key = site_address(site_in_run(run, i))});
  vector_each (word, &link->table_words)
    if (is_relative(word))
      vector_push(&places, (SortEntry){.key = section_address(word->section) + word->offset});
  sort_vector(&places);

  Vector(uint64_t) words = {0};
  for (const SortEntry *place = places.items, *end = place + places.count; place < end;) {
    vector_push(&words, place->key);
    for (uint64_t base = place++->key + WORD_SIZE;; base += BITMAP_WORDS * WORD_SIZE) {
      uint64_t bitmap = EMPTY_BITMAP;
      for (; place < end && place->key - base < BITMAP_WORDS * WORD_SIZE; place++)
        bitmap |= (uint64_t)2 << (place->key - base) / WORD_SIZE;
      if (bitmap == EMPTY_BITMAP)
        break;
      vector_push(&words, bitmap);
    }
  }
  // It never shrinks, or the layout might swing between two sizes for ever.
  while (words.count * WORD_SIZE < table(link, TABLE_PACKED_RELOCATIONS)->size)
    vector_push(&words, EMPTY_BITMAP);
  set_table(link, TABLE_PACKED_RELOCATIONS,
            (Text){(const char *)words.items, (size_t)words.count * WORD_SIZE});
  vector_free(&places);
}

static Elf64_Rela symbolic_relocation(const Link *link, RelocationSite site) {
  uint32_t type = relocation_type(site.relocation);
  Target target = relocation_target(site.section->file, site.relocation);
  int64_t addend = site.relocation->r_addend;
  if (target.is_preemptible)
    return (Elf64_Rela){site_address(site),
                        ELF64_R_INFO(slots_of(link, target.symbol)->dynamic_index, type), addend};
  uint64_t origin = type == R_X86_64_TPOFF64 ? link->tls_start : 0;
  return (Elf64_Rela){site_address(site), type, target_address(target, addend) - origin};
}

static void write_object_relatives(const void *link, uint32_t number, char *to) {
  const InputFile *file = ((const Link *)link)->objects.items[number];
  const SiteRun *runs = file->relative_sites.runs.items;
  uint32_t count = file->relative_sites.runs.count;
  prefetch_plain_addresses(file);
  for (uint32_t i = 0; i < count; i++) {
    __builtin_prefetch(&runs[MIN(i + 8, count - 1)].section->relocations);
    __builtin_prefetch(site_in_run(&runs[MIN(i + 4, count - 1)], 0).relocation);
    const ElfRelocation *input = site_in_run(&runs[i], 0).relocation;
    uint64_t start = section_address(runs[i].section);
    for (const ElfRelocation *end = input + runs[i].count; input < end; input++) {
      prefetch_later_relocations(input);
      Elf64_Rela entry = {start + input->r_offset, R_X86_64_RELATIVE,
                          relocation_address(file, input)};
      to = mempcpy(to, &entry, sizeof entry);
    }
  }
}

static void fill_symbolic(const Link *link, Elf64_Rela *to) {
  Vector(Elf64_Rela) relocations = {0};
  vector_each (file, &link->objects)
    vector_each (site, &(*file)->symbolic_sites)
      vector_push(&relocations, symbolic_relocation(link, *site));
  vector_each (word, &link->table_words)
    if (word->is_for_loader && !is_relative(word))
      vector_push(&relocations, table_word_relocation(link, word));
  SortVector order = {0};
  for (uint32_t i = 0; i < relocations.count; i++)
    vector_push(&order, (SortEntry){ELF64_R_SYM(relocations.items[i].r_info), i});
  sort_vector(&order);
  vector_each (entry, &order)
    *to++ = relocations.items[entry->value];
  vector_free(&order);
  vector_free(&relocations);
}

// The objects' relative relocations are nearly all of the table, and are made as it is written.
void fill_dynamic_relocations(Link *link) {
  if (!has_table(link, TABLE_DYNAMIC_RELOCATIONS))
    return;
  InputSection *whole = table(link, TABLE_DYNAMIC_RELOCATIONS);
  Slices slices = start_slices(whole->output, whole->offset);
  const Slicer *relatives = new_slicer(write_object_relatives, link);
  vector_each (file, &link->objects)
    add_slice(&slices, relatives, (*file)->number,
              (*file)->relative_sites.count * sizeof(Elf64_Rela));

  size_t rest_size = whole->offset + whole->size - slices.end;
  Elf64_Rela *rest = allocate(rest_size), *next = rest;
  vector_each (word, &link->table_words)
    if (is_relative(word) && !link->options.pack_relative)
      *next++ = table_word_relocation(link, word);
  fill_symbolic(link, next);
  add_finished_slice(&slices, rest, rest_size);
  replace_with_slices(whole, slices);
}
