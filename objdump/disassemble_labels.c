// The names that a disassembly gives to addresses: symbols, name@plt, and slots of the GOT.
#include "objdump/disassemble_labels.h"

#include "objdump/names.h"

#include <stdlib.h>

// ---- Gathering ----

// Lower is better: not a file's name, not a section's, a function, an object, global, and then
// weak.
static uint16_t rank_of(Text name, uint8_t type, uint8_t binding) {
  bool is_file =
      name.length > 2 && (text_ends_with(name, TEXT(".o")) || text_ends_with(name, TEXT(".a")));
  bool is_object = type == STT_OBJECT || type == STT_COMMON;
  return is_file << 5 | (type == STT_SECTION) << 4 | (type != STT_FUNC) << 3 | !is_object << 2 |
         (binding == STB_LOCAL) << 1 | (binding != STB_GLOBAL);
}

static bool names_a_place(const Symbol *symbol) {
  if (symbol->type == STT_SECTION)
    return string_starts_with(symbol->name, ".plt") || string_starts_with(symbol->name, ".got");
  return symbol->name[0] && symbol->type != STT_FILE && !symbol_is_undefined(symbol) &&
         !symbol_is_common(symbol);
}

static void add_labels(Labels *labels, const SymbolList *symbols) {
  const Object *object = labels->dump->object;
  Buffer name = {0};
  vector_each (symbol, symbols) {
    if (!names_a_place(symbol))
      continue;
    bool is_own = symbol->section == object_section(object, symbol->section->index);
    Label label = {.address = symbol->value + labels->options->address_shift,
                   .size = symbol->size,
                   .section = is_own ? symbol->section->index : 0,
                   .type = symbol->type,
                   .is_synthetic = symbol->is_synthetic};
    name.length = 0;
    put_bare_name(&name, symbol);
    label.bare_length = name.length;
    label.rank = rank_of(buffer_text(&name), label.type,
                         symbol->is_synthetic ? STB_GLOBAL : symbol->binding);
    put_version(&name, object, symbol);
    put_char(&name, '\0');
    label.name = (Text){arena_copy(object->arena, name.bytes, name.length), name.length - 1};
    vector_push(&labels->all, label);
  }
  buffer_free(&name);
}

static void read_slots(Labels *labels) {
  const Object *object = labels->dump->object;
  vector_each (section, &object->sections) {
    if (!has_dynamic_relocations(object, *section))
      continue;
    ElfRelocations relocations = elf_relocations(&object->elf, (*section)->header);
    for (const ElfRelocation *item = relocations.items;
         item < relocations.items + relocations.count; item++)
      if (ELF64_R_TYPE(item->r_info) != R_X86_64_RELATIVE ||
          labels->options->shows_dynamic_relocations)
        vector_push(&labels->slots, (SortEntry){item->r_offset, (uintptr_t)item});
  }
  sort_by_key(labels->slots.items, ARENA_ARRAY(object->arena, SortEntry, labels->slots.count),
              labels->slots.count);
}

// The symbol of the first dynamic relocation at `address` that has one.
static const Symbol *find_slot(const Labels *labels, uint64_t address) {
  const SortEntry *slots = labels->slots.items;
  uint32_t count = labels->slots.count;
  if (!count || address < slots[0].key)
    return NULL;
  for (uint32_t i = address ? count_keys_up_to(slots, count, address - 1) : 0;
       i < count && slots[i].key == address; i++) {
    const Symbol *symbol =
        relocation_symbol(&labels->dump->dynamic_symbols, (const ElfRelocation *)slots[i].value);
    if (symbol->section != &absolute_section)
      return symbol;
  }
  return NULL;
}

static int compare_labels(const void *left, const void *right) {
  const Label *a = left, *b = right;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;
  if (a->rank != b->rank)
    return a->rank - b->rank;
  if (a->size != b->size)
    return a->size > b->size ? -1 : 1;
  if ((a->name.bytes[0] == '.') != (b->name.bytes[0] == '.'))
    return a->name.bytes[0] == '.' ? 1 : -1;
  int order = memcmp(a->name.bytes, b->name.bytes, MIN(a->bare_length, b->bare_length));
  if (order)
    return order;
  if (a->bare_length != b->bare_length)
    return a->bare_length < b->bare_length ? -1 : 1;
  return a->name.bytes < b->name.bytes ? -1 : 1;
}

static void index_labels(Labels *labels) {
  const Object *object = labels->dump->object;
  if (labels->all.count)
    qsort(labels->all.items, labels->all.count, sizeof(Label), compare_labels);
  labels->addresses = ARENA_ARRAY(object->arena, uint64_t, labels->all.count);
  labels->by_section = ARENA_ARRAY(object->arena, LabelList, object->elf.section_count + 1);
  vector_each (label, &labels->all) {
    labels->addresses[label - labels->all.items] = label->address;
    labels->by_section[label->section].count++;
  }
  vector_each (label, &labels->all) {
    LabelList *list = &labels->by_section[label->section];
    if (!list->items)
      *list = (LabelList){ARENA_ARRAY(object->arena, const Label *, list->count), 0};
    list->items[list->count++] = label;
  }
}

Labels read_labels(const Dump *dump, const DisassemblyOptions *options) {
  const Object *object = dump->object;
  Labels labels = {dump, options,
                   .is_relocatable = object->has_relocations && !object_is_linked(object)};
  SymbolList stubs = {0};
  add_stub_symbols(object, &dump->dynamic_symbols, &stubs);
  add_labels(&labels, dump->symbols.count ? &dump->symbols : &dump->dynamic_symbols);
  add_labels(&labels, &stubs);
  read_slots(&labels);
  index_labels(&labels);
  return labels;
}

void free_labels(Labels *labels) {
  vector_free(&labels->all);
  vector_free(&labels->slots);
}

// ---- Finding ----

uint32_t find_in_list(LabelList list, uint64_t address) {
  uint32_t low = 0;
  for (uint32_t count = list.count; count > 1; count -= count / 2)
    low += list.items[low + count / 2]->address <= address ? count / 2 : 0;
  while (low && list.items[low - 1]->address == list.items[low]->address)
    low--;
  return low;
}

// Of the labels at the nearest address, one in `section` is best.
static const Label *find_nearest(const Labels *labels, const CodeSection *section,
                                 uint64_t address) {
  uint32_t last = 0;
  for (uint32_t count = labels->all.count; count > 1; count -= count / 2)
    last += labels->addresses[last + count / 2] <= address ? count / 2 : 0;
  uint64_t nearest = labels->addresses[last];
  bool is_alone = !last || labels->addresses[last - 1] != nearest;
  if (is_alone && nearest <= address)
    return &labels->all.items[last];
  LabelList list = labels->by_section[section->index];
  const Label *own = list.count ? list.items[find_in_list(list, nearest)] : NULL;
  if (own && own->address == nearest)
    return own;
  uint32_t first = 0;
  for (uint32_t count = last + 1; count > 1; count -= count / 2)
    first += labels->addresses[first + count / 2 - 1] < nearest ? count / 2 : 0;
  return &labels->all.items[first];
}

static void put_offset_and_close(Buffer *out, uint64_t base, uint64_t address) {
  char *to = buffer_reserve(out, LONGEST_NUMBER);
  if (address != base) {
    to = mempcpy(to, address > base ? "+0x" : "-0x", 3);
    to = write_hex_loosely(to, address > base ? address - base : base - address);
  }
  *to++ = '>';
  buffer_commit(out, to);
}

void put_label(Buffer *out, const Label *label, const CodeSection *section, uint64_t address) {
  put_char(out, '<');
  if (label)
    put_text(out, label->name);
  else
    put_visible(out, section->name);
  put_offset_and_close(out, label ? label->address : section->address, address);
}

void put_file_offset(Buffer *out, const CodeSection *section, uint64_t address) {
  put_string(out, " (File Offset: 0x");
  put_hex(out, section->file_offset + address - section->address, 1);
  put_char(out, ')');
}

void put_reference(Buffer *out, const Labels *labels, const CodeSection *section,
                   uint64_t address) {
  if (!labels->options->hides_addresses) {
    put_string(out, labels->all.count ? "" : "0x");
    if (UNLIKELY(labels->options->prefixes_addresses))
      put_hex(out, address, address_digits(labels));
    else
      buffer_commit(out, write_hex_loosely(buffer_reserve(out, LONGEST_NUMBER), address));
    put_string(out, labels->all.count ? " " : "");
  }
  if (!labels->all.count)
    return;
  // Every section of an object starts at 0, so only its own labels can name an address in it.
  if (labels->is_relocatable && address - section->address < section->bytes.length) {
    LabelList list = labels->by_section[section->index];
    put_label(out, list.count ? list.items[find_in_list(list, address)] : NULL, section, address);
    return;
  }
  const Label *label = find_nearest(labels, section, address);
  bool may_be_slot = !label->is_synthetic && label->section != section->index;
  const Symbol *symbol = may_be_slot ? find_slot(labels, address) : NULL;
  if (!symbol) {
    put_label(out, label, section, address);
    return;
  }
  put_char(out, '<');
  put_bare_name(out, symbol);
  put_version(out, labels->dump->object, symbol);
  put_offset_and_close(out, symbol_is_undefined(symbol) ? address : symbol->value, address);
}
