// The names that a disassembly gives to addresses: symbols, name@plt, and slots of the GOT.
#include "objdump/disassemble_labels.h"

#include <stdlib.h>

// ---- Names ----

// Control characters would reach the terminal, so they are shown as ^X.
static void put_visible(Buffer *out, const char *name) {
  for (;; name++) {
    const char *start = name;
    while ((uint8_t)*name >= ' ' && *name != 0x7f)
      name++;
    put_text(out, text_between(start, name));
    if (!*name)
      return;
    put_char(out, '^');
    put_char(out, (char)(*name + '@'));
  }
}

static void put_bare_name(Buffer *out, const Labels *labels, const ElfSymbols *table,
                          uint32_t index) {
  const char *name = index < table->count ? elf_symbol_name(table, index) : "";
  uint32_t section = index < table->count ? elf_symbol_section(table, index) : 0;
  if (!*name && section && section < labels->file->section_count)
    name = elf_section_name(labels->file, &labels->file->sections[section]);
  else if (!*name)
    name = "*ABS*";
  else if (labels->options->demangle)
    name = labels->options->demangle(name);
  put_visible(out, name);
}

static void put_version(Buffer *out, const Labels *labels, uint32_t index) {
  const ElfVersions *versions = &labels->versions;
  uint16_t entry = elf_symbol_version(versions, index), number = entry & VERSION_INDEX_MASK;
  if (!versions->of_symbols || (!versions->defined.count && !versions->needed.count) || !number ||
      !index || index >= labels->dynamic_symbols.count)
    return;
  const ElfVersion *version = elf_version(versions, entry);
  bool is_base = number == VER_NDX_GLOBAL && (!version || version->flags & VER_FLG_BASE);
  bool is_hidden = entry & VERSION_HIDDEN || (version && version->file) ||
                   labels->dynamic_symbols.items[index].st_shndx == SHN_UNDEF;
  put_string(out, is_hidden ? "@" : "@@");
  put_visible(out, is_base ? "Base" : version ? version->name : "<corrupt>");
}

void put_symbol_name(Buffer *out, const Labels *labels, bool is_dynamic, uint32_t index) {
  put_bare_name(out, labels, is_dynamic ? &labels->dynamic_symbols : &labels->symbols, index);
  if (is_dynamic)
    put_version(out, labels, index);
}

// ---- Gathering ----

// Lower is better: not a file's name, a function, an object, global, and then weak.
static uint16_t rank_of(Text name, uint8_t type, uint8_t binding) {
  bool is_file =
      name.length > 2 && (text_ends_with(name, TEXT(".o")) || text_ends_with(name, TEXT(".a")));
  bool is_object = type == STT_OBJECT || type == STT_COMMON;
  return is_file << 5 | (type == STT_SECTION) << 4 | (type != STT_FUNC) << 3 | !is_object << 2 |
         (binding == STB_LOCAL) << 1 | (binding != STB_GLOBAL);
}

static void add_label(Labels *labels, Label label, Buffer *name, uint8_t binding) {
  put_char(name, '\0');
  label.name = (Text){arena_copy(&labels->arena, name->bytes, name->length), name->length - 1};
  label.rank = rank_of((Text){name->bytes, label.bare_length}, label.type, binding);
  label.address += labels->options->address_shift;
  vector_push(&labels->all, label);
  name->length = 0;
}

static void add_symbols(Labels *labels, Buffer *name) {
  bool is_dynamic = labels->symbols.count <= 1;
  const ElfSymbols *table = is_dynamic ? &labels->dynamic_symbols : &labels->symbols;
  const ElfFile *file = labels->file;
  for (uint32_t i = 1; i < table->count; i++) {
    const ElfSymbol *symbol = &table->items[i];
    Label label = {symbol->st_value, symbol->st_size, .section = elf_symbol_section(table, i),
                   .type = ELF64_ST_TYPE(symbol->st_info)};
    if (symbol->st_shndx == SHN_UNDEF || elf_symbol_is_common(symbol) || label.type == STT_FILE ||
        (!*elf_symbol_name(table, i) && label.type != STT_SECTION))
      continue;
    label.section = label.section < file->section_count ? label.section : 0;
    if (file->header->e_type == ET_REL && label.section)
      label.address += file->sections[label.section].sh_addr;
    put_bare_name(name, labels, table, i);
    label.bare_length = name->length;
    if (label.type == STT_SECTION && !text_starts_with(buffer_text(name), TEXT(".plt")) &&
        !text_starts_with(buffer_text(name), TEXT(".got"))) {
      name->length = 0;
      continue;
    }
    if (is_dynamic)
      put_version(name, labels, i);
    add_label(labels, label, name, ELF64_ST_BIND(symbol->st_info));
  }
}

static void read_slots(Labels *labels) {
  const ElfFile *file = labels->file;
  for (const ElfSection *section = file->sections; section < file->sections + file->section_count;
       section++) {
    if (section->sh_type != SHT_RELA || section->sh_link >= file->section_count ||
        file->sections[section->sh_link].sh_type != SHT_DYNSYM)
      continue;
    ElfRelocations relocations = elf_relocations(file, section);
    for (const ElfRelocation *item = relocations.items;
         item < relocations.items + relocations.count; item++)
      if (ELF64_R_TYPE(item->r_info) != R_X86_64_RELATIVE ||
          labels->options->shows_dynamic_relocations)
        vector_push(&labels->slots, (SortEntry){item->r_offset, (uintptr_t)item});
  }
  sort_by_key(labels->slots.items, ARENA_ARRAY(&labels->arena, SortEntry, labels->slots.count),
              labels->slots.count);
}

// The first dynamic relocation at `address`; if `needs_symbol`, the first with a symbol.
static const ElfRelocation *find_slot(const Labels *labels, uint64_t address, bool needs_symbol) {
  const SortEntry *slots = labels->slots.items;
  uint32_t count = labels->slots.count;
  if (!count || address < slots[0].key)
    return NULL;
  for (uint32_t i = address ? count_keys_up_to(slots, count, address - 1) : 0;
       i < count && slots[i].key == address; i++) {
    const ElfRelocation *relocation = (const ElfRelocation *)(uintptr_t)slots[i].value;
    uint32_t symbol = ELF64_R_SYM(relocation->r_info);
    if (symbol < labels->dynamic_symbols.count &&
        (!needs_symbol || (symbol && labels->dynamic_symbols.items[symbol].st_shndx != SHN_ABS)))
      return relocation;
  }
  return NULL;
}

// A stub is named after the slot that it jumps through.
static void add_stub(Labels *labels, uint32_t section, uint64_t address, const ElfRelocation *slot,
                     Buffer *name) {
  uint32_t index = ELF64_R_SYM(slot->r_info);
  const ElfSymbol *symbol = &labels->dynamic_symbols.items[index];
  put_bare_name(name, labels, &labels->dynamic_symbols, index);
  if (slot->r_addend) {
    put_string(name, "+0x");
    put_hex(name, slot->r_addend, 1);
  }
  put_string(name, "@plt");
  add_label(labels,
            (Label){address, .bare_length = name->length, .section = section,
                    .type = ELF64_ST_TYPE(symbol->st_info), .is_synthetic = true},
            name, STB_GLOBAL);
}

static void add_stubs(Labels *labels, const char *section_name, Buffer *name) {
  const Text branch_mark = TEXT("\xf3\x0f\x1e\xfa"), jump = TEXT("\xff\x25");
  const ElfSection *section = elf_find_section(labels->file, section_name);
  Text code = section ? elf_section_bytes(labels->file, section) : TEXT("");
  bool is_lazy = text_starts_with(code, TEXT("\xff\x35"));
  size_t size = is_lazy || text_starts_with(code, branch_mark) ? 16 : 8;
  for (size_t offset = 0; offset + size <= code.length; offset += size) {
    Text stub = {code.bytes + offset, size};
    stub = text_after(stub,
                      text_starts_with(stub, branch_mark) && size == 16 ? branch_mark.length : 0);
    stub = text_after(stub, (uint8_t)stub.bytes[0] == PREFIX_REPNE);
    if (!text_starts_with(stub, jump))
      continue;
    uint64_t next = section->sh_addr + (stub.bytes - code.bytes) + jump.length + 4;
    const ElfRelocation *slot =
        find_slot(labels, next + (int32_t)load32(stub.bytes + jump.length), false);
    if (slot)
      add_stub(labels, section - labels->file->sections, section->sh_addr + offset, slot, name);
  }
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
  return order ?: (int)a->bare_length - (int)b->bare_length ?: a->name.bytes < b->name.bytes ? -1 : 1;
}

static void index_labels(Labels *labels) {
  if (labels->all.count)
    qsort(labels->all.items, labels->all.count, sizeof(Label), compare_labels);
  labels->addresses = ARENA_ARRAY(&labels->arena, uint64_t, labels->all.count);
  labels->by_section = ARENA_ARRAY(&labels->arena, LabelList, labels->file->section_count + 1);
  vector_each (label, &labels->all) {
    labels->addresses[label - labels->all.items] = label->address;
    labels->by_section[label->section].count++;
  }
  vector_each (label, &labels->all) {
    LabelList *list = &labels->by_section[label->section];
    if (!list->items)
      *list = (LabelList){ARENA_ARRAY(&labels->arena, const Label *, list->count), 0};
    list->items[list->count++] = label;
  }
}

ElfError read_labels(Labels *labels, const ElfFile *file, const DisassemblyOptions *options) {
  static const char *const stub_sections[] = {".plt", ".plt.got", ".plt.sec", ".plt.bnd"};
  static Arena spare_arena; // An archive's members take turns with it.
  arena_reset(&spare_arena);
  *labels = (Labels){file, options, .arena = spare_arena};
  ElfError error = elf_read_symbols(file, SHT_SYMTAB, &labels->symbols)
                       ?: elf_read_symbols(file, SHT_DYNSYM, &labels->dynamic_symbols)
                       ?: elf_read_versions(file, &labels->arena, &labels->versions);
  if (!error) {
    Buffer name = {0};
    labels->is_relocatable =
        file->header->e_type == ET_REL && elf_find_section_of_type(file, SHT_RELA);
    add_symbols(labels, &name);
    read_slots(labels);
    for (size_t i = 0; labels->dynamic_symbols.count > 1 && i < COUNT_OF(stub_sections); i++)
      add_stubs(labels, stub_sections[i], &name);
    index_labels(labels);
    buffer_free(&name);
  }
  spare_arena = labels->arena;
  return error;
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
  if (!last || labels->addresses[last - 1] != nearest) {
    if (nearest <= address)
      return &labels->all.items[last];
  }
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
    to = write_hex(to, address > base ? address - base : base - address, 1);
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

void put_reference(Buffer *out, const Labels *labels, const CodeSection *section,
                   uint64_t address) {
  if (!labels->options->hides_addresses) {
    put_string(out, labels->all.count ? "" : "0x");
    put_hex(out, address, 1);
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
  const ElfRelocation *slot = may_be_slot ? find_slot(labels, address, true) : NULL;
  if (!slot) {
    put_label(out, label, section, address);
    return;
  }
  const ElfSymbol *symbol = &labels->dynamic_symbols.items[ELF64_R_SYM(slot->r_info)];
  put_char(out, '<');
  put_symbol_name(out, labels, true, ELF64_R_SYM(slot->r_info));
  put_offset_and_close(out, symbol->st_shndx == SHN_UNDEF ? address : symbol->st_value, address);
}
