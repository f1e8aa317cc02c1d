// Names the stubs of the procedure linkage table. A stub jumps through a slot of the GOT, and the
// dynamic relocation that fills the slot says which function it stands for.
#include "common/base/buffer.h"
#include "common/base/sort.h"
#include "common/inspect/symbols.h"

typedef Vector(SortEntry) Slots; // From a slot's address to its relocation.

static Slots find_slots(const Object *object) {
  Slots slots = {0};
  vector_each (section, &object->sections) {
    if ((*section)->header->sh_type != SHT_RELA)
      continue;
    ElfRelocations list = elf_relocations(&object->elf, (*section)->header);
    for (const ElfRelocation *next = list.items; next < list.items + list.count; next++) {
      uint32_t type = ELF64_R_TYPE(next->r_info);
      if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_IRELATIVE)
        vector_push_in(object->arena, &slots, (SortEntry){next->r_offset, (uintptr_t)next});
    }
  }
  sort_by_key(slots.items, ARENA_ARRAY(object->arena, SortEntry, slots.count), slots.count);
  return slots;
}

typedef struct {
  Text first_bytes; // Of the section.
  Text jump;        // What each stub has before the slot's displacement.
  unsigned stub_size, header_size;
} StubLayout;

#define BYTES(literal) \
  { literal, sizeof(literal) - 1 }
#define PUSH "\xff\x35"
#define JUMP "\xff\x25"
#define BND "\xf2"
#define ENDBR "\xf3\x0f\x1e\xfa"

static const StubLayout layouts[] = {
    {BYTES(PUSH), BYTES(JUMP), 16, 16},                    // Lazy.
    {BYTES(JUMP), BYTES(JUMP), 8, 0},                      // Eager.
    {BYTES(BND JUMP), BYTES(BND JUMP), 8, 0},              // Bounds-checked.
    {BYTES(ENDBR JUMP), BYTES(ENDBR JUMP), 16, 0},         // Branch-tracked.
    {BYTES(ENDBR BND JUMP), BYTES(ENDBR BND JUMP), 16, 0}, // Both.
};

static Symbol stub_symbol(const Object *object, const SymbolList *dynamic,
                          const ElfRelocation *relocation) {
  uint32_t index = ELF64_R_SYM(relocation->r_info);
  Symbol symbol = {.name = absolute_section.name, .binding = STB_GLOBAL};
  if (index && index <= dynamic->count)
    symbol = dynamic->items[index - 1];
  char *name = arena_allocate(object->arena, strlen(symbol.name) + 2 * LONGEST_NUMBER);
  char *end = stpcpy(name, symbol.name);
  if (relocation->r_addend)
    end = write_hex(stpcpy(end, "+0x"), relocation->r_addend, 1);
  stpcpy(end, "@plt");
  symbol.name = name;
  symbol.size = 0;
  symbol.is_synthetic = true;
  return symbol;
}

static void add_stubs_of(const Object *object, const Section *section, Slots *slots,
                         const SymbolList *dynamic, SymbolList *symbols) {
  Text code = section_bytes(object, section);
  const StubLayout *layout = layouts;
  while (!text_starts_with(code, layout->first_bytes))
    if (++layout == layouts + COUNT_OF(layouts))
      return;
  for (size_t at = layout->header_size; at + layout->stub_size <= code.length;
       at += layout->stub_size) {
    if (!text_starts_with(text_after(code, at), layout->jump))
      continue;
    size_t field = at + layout->jump.length;
    uint64_t slot = section->address + field + 4 + (int32_t)load32(code.bytes + field);
    uint32_t count = count_keys_up_to(slots->items, slots->count, slot);
    SortEntry *found = count ? &slots->items[count - 1] : NULL;
    if (!found || found->key != slot || !found->value)
      continue;
    Symbol symbol = stub_symbol(object, dynamic, (const ElfRelocation *)found->value);
    symbol.section = section;
    symbol.value = section->address + at;
    vector_push_in(object->arena, symbols, symbol);
    found->value = 0; // A slot has one stub.
  }
}

void add_stub_symbols(const Object *object, const SymbolList *dynamic, SymbolList *symbols) {
  static const char *const names[] = {".plt", ".plt.got", ".plt.sec", ".plt.bnd"};
  if (!object_is_linked(object) || !dynamic->count)
    return;
  Slots slots = find_slots(object);
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const Section *section = object_find_section(object, names[i]);
    if (section)
      add_stubs_of(object, section, &slots, dynamic, symbols);
  }
}
