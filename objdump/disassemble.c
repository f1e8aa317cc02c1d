// objdump -d and -D: cuts each section into stretches at its labels, and lists them, on several
// threads if there is enough code.
#include "objdump/disassemble.h"

#include "common/base/message.h"
#include "common/base/threads.h"
#include "objdump/disassemble_lines.h"
#include "objdump/names.h"
#include "objdump/options.h"

#include <pthread.h>
#include <sys/mman.h>

// ---- Options ----

bool set_disassembler_options(DisassemblyOptions *options, const char *words) {
  X86Dialect *dialect = &options->dialect;
  while (*words) {
    Text word = {words, strcspn(words, ",")};
    words += word.length + (words[word.length] == ',');
    if (text_starts_with(word, TEXT("intel")) && !text_equal(word, TEXT("intel64")))
      dialect->is_intel = true;
    else if (text_starts_with(word, TEXT("att")))
      dialect->is_intel = false;
    else if (text_equal(word, TEXT("suffix")))
      dialect->always_has_suffix = true;
    else if (text_equal(word, TEXT("x86-64")))
      dialect->code_size = 8;
    else if (text_equal(word, TEXT("i386")))
      dialect->code_size = 4;
    else if (text_equal(word, TEXT("i8086")))
      dialect->code_size = 2;
    else if (word.length && !text_equal(word, TEXT("amd64")))
      return false;
  }
  return true;
}

bool set_disassembler_machine(DisassemblyOptions *options, const char *name) {
  static const struct {
    const char *name;
    uint8_t code_size;
  } machines[] = {{"i386:x86-64", 8}, {"i386", 4}, {"i8086", 2}};
  Text machine = text_of(name);
  bool is_intel = text_ends_with(machine, TEXT(":intel"));
  machine.length -= is_intel ? strlen(":intel") : 0;
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    if (text_equal(machine, text_of(machines[i].name))) {
      options->dialect.code_size = machines[i].code_size;
      options->dialect.is_intel |= is_intel;
      return true;
    }
  }
  return false;
}

// ---- Stretches ----

typedef Vector(Stretch) StretchVector;

static StretchVector cut_at_labels(const Listing *listing, uint64_t start, uint64_t stop) {
  const CodeSection *section = &listing->section;
  LabelList list = labels_of(listing->labels, section->index);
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

// ---- Listing in parallel ----

// A job is a run of stretches. Each is listed into its thread's buffer, and written in its turn.
enum { JOB_SIZE = 8 * KIB, SMALLEST_SHARED_SECTION = 64 * KIB };

typedef struct {
  const Listing *listing;
  Output *output;
  const Stretch *stretches;
  IndexVector starts; // The first stretch of each job, and then their count.
  Buffer buffers[MOST_THREADS];
  size_t turn;
  pthread_mutex_t lock;
  pthread_cond_t turn_changed;
} Work;

typedef struct {
  Work *work;
  size_t index;
} Job;

static void write_in_turn(void *context, Buffer *out) {
  const Job *job = context;
  Work *work = job->work;
  pthread_mutex_lock(&work->lock);
  while (work->turn != job->index)
    pthread_cond_wait(&work->turn_changed, &work->lock);
  pthread_mutex_unlock(&work->lock);
  output_write(work->output, out->bytes, out->length);
  out->length = 0;
}

static void run_job(void *context, size_t index) {
  Work *work = context;
  Job job = {work, index};
  Buffer out = work->buffers[thread_index];
  for (uint32_t i = work->starts.items[index]; i < work->starts.items[index + 1]; i++)
    list_stretch(work->listing, work->stretches[i], &out, write_in_turn, &job);
  write_in_turn(&job, &out);
  work->buffers[thread_index] = out;
  pthread_mutex_lock(&work->lock);
  work->turn++;
  pthread_cond_broadcast(&work->turn_changed);
  pthread_mutex_unlock(&work->lock);
}

static void list_in_parallel(Output *output, const Listing *listing,
                             const StretchVector *stretches) {
  Work work = {listing, output, stretches->items, .lock = PTHREAD_MUTEX_INITIALIZER,
               .turn_changed = PTHREAD_COND_INITIALIZER};
  for (uint32_t i = 0; i < stretches->count; i++)
    if (!i ||
        stretches->items[i].start - stretches->items[vector_last(&work.starts)].start >= JOB_SIZE)
      vector_push(&work.starts, i);
  vector_push(&work.starts, stretches->count);
  parallel_for(work.starts.count - 1, true, run_job, &work);
  vector_free(&work.starts);
  for (unsigned i = 0; i < MOST_THREADS; i++)
    buffer_free(&work.buffers[i]);
}

static void flush_output(void *output, Buffer *out) {
  (void)out;
  output_flush(output);
}

// ---- Sections ----

// Addresses lose their leading zeros in fours, and keep at least one.
static unsigned address_width(uint64_t end, unsigned full_width) {
  unsigned digits = floor_log2(end | 1) / 4 + 1;
  return MIN(digits / 4 * 4 + 4, MAX(full_width, digits));
}

static void list_section(Output *output, Listing *listing) {
  const DisassemblyOptions *options = listing->options;
  const CodeSection *section = &listing->section;
  uint64_t start = options->start_address - MIN(options->start_address, section->address);
  uint64_t stop = options->stop_address - MIN(options->stop_address, section->address);
  stop = MIN(stop, section->bytes.length);
  if (start >= stop)
    return;
  listing->address_width =
      address_width(section->address + section->bytes.length, address_digits(listing->labels));
  if (!options->instead_of_text) {
    put_string(&output->buffer, "\nDisassembly of section ");
    put_visible(&output->buffer, section->name);
    put_string(&output->buffer, ":\n");
  }
  StretchVector stretches = cut_at_labels(listing, start, stop);
  if (options->only_symbol)
    keep_named(&stretches, text_of(options->only_symbol));
  bool has_hook = options->before_line || options->instead_of_text;
  if (stop - start >= SMALLEST_SHARED_SECTION && stretches.count > 1 && !has_hook) {
    list_in_parallel(output, listing, &stretches);
  } else {
    vector_each (stretch, &stretches) {
      list_stretch(listing, *stretch, &output->buffer, flush_output, output);
      output_flush_if_large(output);
    }
  }
  vector_free(&stretches);
}

static bool is_wanted(const DisassemblyOptions *options, const Section *section) {
  bool is_code = (section->flags & SECTION_CODE) && (section->flags & SECTION_CONTENTS);
  return is_chosen_section(section->name) &&
         (is_code || options->takes_all_sections || options->only_sections.count);
}

typedef Vector(SortEntry) SortVector;

// The table holds room to sort in after its entries.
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
      report("Reading section %s failed because: memory exhausted", own->name);
    section.is_all_zeros = zeros != MAP_FAILED;
    section.bytes = (Text){zeros, section.is_all_zeros ? own->size : 0};
  }
  return section;
}

void disassemble_object(Output *output, const Dump *dump, const DisassemblyOptions *options) {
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
    Listing listing = {&labels, options, section, sorted.items, .relocation_count = sorted.count};
    if (options->shows_dynamic_relocations) {
      listing.relocations = labels.slots.items;
      listing.relocation_count = labels.slots.count;
    }
    list_section(output, &listing);
    if (section.is_all_zeros)
      munmap((void *)section.bytes.bytes, section.bytes.length);
  }
  vector_free(&sorted);
  free_labels(&labels);
}

void disassemble_binary(Output *output, Text contents, const DisassemblyOptions *options) {
  Labels labels = {.options = options};
  Listing listing = {&labels, options, .section = {".data", 0, options->address_shift, contents}};
  if (options->takes_all_sections || options->only_sections.count)
    list_section(output, &listing);
}
