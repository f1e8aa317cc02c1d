// objdump -d and -D: cuts each section into stretches at its labels, and lists them, on several
// threads if there is enough code.
#include "objdump/disassemble.h"

#include "common/base/threads.h"
#include "common/inspect/batches.h"
#include "common/inspect/files.h"
#include "objdump/disassemble_lines.h"
#include "objdump/names.h"
#include "objdump/section_filter.h"

#include <sys/mman.h>

// ---- Stretches ----

typedef Vector(Stretch) StretchVector;

static StretchVector cut_at_labels(const Code *code, uint64_t start, uint64_t stop) {
  const CodeSection *section = &code->section;
  LabelList list = labels_of(code->labels, section->index);
  uint32_t position = list.count ? find_in_list(list, section->address + start) : 0;
  StretchVector stretches = {0};
  while (start < stop) {
    Stretch stretch = {position < list.count ? list.items[position] : NULL, start, stop};
    while (position < list.count && list.items[position]->address <= section->address + start)
      position++;
    if (position < list.count)
      stretch.stop = MIN(stop, list.items[position]->address - section->address);
    vector_push(&stretches, stretch);
    start = stretch.stop;
  }
  return stretches;
}

// --disassemble=NAME takes a function to its end, past any labels inside it.
static void keep_named(StretchVector *stretches, Text name) {
  uint32_t kept = 0;
  const Label *wanted = NULL;
  uint64_t stop = UINT64_MAX;
  vector_each (stretch, stretches) {
    const Label *label = stretch->label;
    if (!label || stretch->start >= stop)
      break;
    if (wanted && stop == UINT64_MAX && (wanted->type != STT_FUNC || label->type == STT_FUNC)) {
      wanted = NULL;
    } else if (!wanted && text_equal((Text){label->name.bytes, label->bare_length}, name)) {
      wanted = label;
      stop = label->type == STT_FUNC && label->size ? stretch->start + label->size : stop;
    }
    stretch->stop = MIN(stretch->stop, stop);
    if (wanted)
      stretches->items[kept++] = *stretch;
  }
  stretches->count = kept;
}

// ---- Batches ----

// A batch is a run of stretches.
enum { BATCH_SIZE = 4 * KIB, SMALLEST_SHARED_CODE = 64 * KIB };

typedef struct {
  const Code *code;
  const Stretch *stretches;
  IndexVector starts; // The first stretch of each batch, and then their count.
} Batches;

static void list_batch(Buffer *out, const void *context, size_t index) {
  const Batches *batches = context;
  const Stretch *first = batches->stretches + batches->starts.items[index];
  const Stretch *end = batches->stretches + batches->starts.items[index + 1];
  if (thread_index == 0)
    release_visited_part((Text){batches->code->section.bytes.bytes, first->start});
  for (const Stretch *stretch = first; stretch < end; stretch++)
    list_stretch(batches->code, *stretch, out);
}

static void list_stretches(const Code *code, const StretchVector *stretches) {
  const Stretch *items = stretches->items;
  Batches batches = {code, items};
  uint64_t size = 0;
  for (uint32_t i = 0; i < stretches->count; i++) {
    if (!i || items[i].start - items[vector_last(&batches.starts)].start >= BATCH_SIZE)
      vector_push(&batches.starts, i);
    size += items[i].stop - items[i].start;
  }
  vector_push(&batches.starts, stretches->count);
  bool has_hook = code->options->before_line || code->options->instead_of_text;
  list_batches(batches.starts.count - 1, size >= SMALLEST_SHARED_CODE && !has_hook, list_batch,
               &batches);
  vector_free(&batches.starts);
}

// ---- Sections ----

// Addresses lose their leading zeros in fours, and keep at least one.
static unsigned address_width(uint64_t end, unsigned full_width) {
  unsigned digits = floor_log2(end | 1) / 4 + 1;
  return MIN(digits / 4 * 4 + 4, MAX(full_width, digits));
}

static void list_section(Code *code) {
  const DisassemblyOptions *options = code->options;
  const CodeSection *section = &code->section;
  uint64_t start, stop;
  if (!find_chosen_range(options, section->address, section->bytes.length, &start, &stop))
    return;
  code->address_width =
      address_width(section->address + section->bytes.length, address_digits(code->labels));
  if (!options->instead_of_text) {
    put_string(&listing.buffer, "\nDisassembly of section ");
    put_visible(&listing.buffer, section->name);
    put_string(&listing.buffer, ":\n");
  }
  StretchVector stretches = cut_at_labels(code, start, stop);
  if (options->only_symbol)
    keep_named(&stretches, text_of(options->only_symbol));
  list_stretches(code, &stretches);
  vector_free(&stretches);
}

static bool is_wanted(const DisassemblyOptions *options, const Section *section) {
  bool is_code = (section->flags & SECTION_CODE) && (section->flags & SECTION_CONTENTS);
  return is_chosen_section(section->name) &&
         (is_code || options->takes_all_sections || options->only_sections.count);
}

// `sorted` holds room to sort in after its entries.
static void sort_relocations(SortVector *sorted, const ElfFile *file, const ElfSection *table,
                             uint64_t base) {
  ElfRelocations relocations = table ? elf_relocations(file, table) : (ElfRelocations){0};
  vector_resize(sorted, 2 * relocations.count);
  sorted->count = relocations.count;
  for (size_t i = 0; i < relocations.count; i++)
    sorted->items[i] =
        (SortEntry){base + relocations.items[i].r_offset, (uintptr_t)&relocations.items[i]};
  if (sorted->count)
    sort_by_key(sorted->items, sorted->items + sorted->count, sorted->count);
}

// One that takes no room in the file, such as .bss, is listed as the zeros that it stands for.
static CodeSection open_section(const Object *object, const Section *own,
                                const DisassemblyOptions *options) {
  CodeSection section = {own->name, own->index, own->address + options->address_shift,
                         section_bytes(object, own), own->header->sh_offset};
  if (own->flags & SECTION_CONTENTS) {
    section.stops_at_labels = (own->flags & SECTION_CODE) && !options->takes_all_sections;
  } else if (own->size) {
    void *zeros = mmap(NULL, own->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED)
      complain("Reading section %s failed because: memory exhausted", own->name);
    section.is_all_zeros = zeros != MAP_FAILED;
    section.bytes = (Text){zeros, section.is_all_zeros ? own->size : 0};
  }
  return section;
}

void disassemble_object(const Dump *dump, const DisassemblyOptions *options) {
  const Object *object = dump->object;
  Labels labels = read_labels(dump, options);
  SortVector sorted = {0};
  vector_each (each, &object->sections) {
    const Section *own = *each;
    if (!is_wanted(options, own))
      continue;
    CodeSection section = open_section(object, own, options);
    sort_relocations(&sorted, &object->elf, options->shows_relocations ? own->relocations : NULL,
                     object_is_linked(object) ? 0 : own->address);
    Code code = {&labels, options, section, sorted.items, .relocation_count = sorted.count};
    if (options->shows_dynamic_relocations) {
      code.relocations = labels.slots.items;
      code.relocation_count = labels.slots.count;
    }
    list_section(&code);
    if (section.is_all_zeros)
      munmap((void *)section.bytes.bytes, section.bytes.length);
  }
  vector_free(&sorted);
  free_labels(&labels);
}

void disassemble_binary(Text contents, const DisassemblyOptions *options) {
  Labels labels = {.options = options};
  Code code = {&labels, options, .section = {".data", 0, options->address_shift, contents}};
  if (options->takes_all_sections || options->only_sections.count)
    list_section(&code);
}
