// Fixups: each becomes a number in its section, or a relocation for the linker.
#include "as/fixups.h"

#include "as/diagnostics.h"
#include "as/expression.h"
#include "libelf-lite/relocation_types.h"

typedef struct {
  SymbolId label;
  uint8_t type;
  Value value;
  SourceLine where;
} ExplicitRelocation;

static Vector(ExplicitRelocation) explicit_relocations;

static bool is_in_section(const Symbol *symbol, const Section *section) {
  return symbol->kind == SYMBOL_LABEL &&
         fragments.items[symbol->fragment].section == section->number;
}

// No other module can take the symbol's place, and its address is all there is to it.
static bool is_plain_local(const Symbol *symbol) {
  return symbol->kind == SYMBOL_LABEL && symbol->binding == STB_LOCAL &&
         symbol->type != STT_GNU_IFUNC;
}

static void store_number(Section *section, const Fixup *fixup, bool is_relative, int64_t number) {
  int64_t limit = fixup->size < 8 ? 1l << fixup->size * 8 : 0;
  // 16-bit code wraps around its segment.
  if ((is_relative && fixup->size != 2) || fixup->is_signed)
    limit /= 2;
  if (limit && (number >= limit || number < -limit))
    error_at(fixup->where, "value of %ld too large for field of %u byte%s at %lu", number,
             fixup->size, fixup->size == 1 ? "" : "s", address_of(fixup->place));
  memcpy(section->contents + address_of(fixup->place), &number, fixup->size);
}

static uint8_t plain_type(const Fixup *fixup, bool is_relative, SymbolId symbol) {
  static const uint8_t absolute[] = {R_X86_64_8, R_X86_64_16, R_X86_64_32, R_X86_64_64};
  static const uint8_t relative[] = {R_X86_64_PC8, R_X86_64_PC16, R_X86_64_PC32, R_X86_64_PC64};
  if (fixup->size >= 4 && symbol_at(symbol)->kind == SYMBOL_UNDEFINED &&
      !symbol_at(symbol)->is_temporary &&
      text_equal(symbol_name(symbol_at(symbol)), TEXT(GOT_SYMBOL_NAME)))
    return fixup->size == 8 ? R_X86_64_GOTPC64 : R_X86_64_GOTPC32;
  if (fixup->is_signed && !is_relative)
    return R_X86_64_32S;
  return (is_relative ? relative : absolute)[floor_log2(fixup->size)];
}

static bool is_thread_local(uint8_t type) {
  const RelocationType *row = &relocation_types[type];
  return row->origin == FROM_THREAD || row->origin == FROM_TLS_BLOCK ||
         (row->target >= TO_THREAD_OFFSET_SLOT && row->target <= TO_TLS_DESCRIPTOR_CALL);
}

// Whether a relocation may name the symbol's section instead, which keeps the symbol table small.
// `offset` is the source's own addend.
static bool can_use_section(const Section *from, const Symbol *symbol, bool is_relative,
                            int64_t offset) {
  if (!is_plain_local(symbol))
    return false;
  const Section *home = section_of_fragment(symbol->fragment);
  // The linker finds a merged entry by the address that a relocation gives, which must be in it.
  if (home->flags & SHF_TLS || (home->flags & SHF_MERGE && (is_relative || offset)))
    return false;
  // Nor may a reference from outside name a section that the linker might discard.
  bool is_discardable = home->is_comdat || text_starts_with(home->key.name, TEXT(".gnu.linkonce"));
  return home == from || symbol->is_temporary || !is_discardable;
}

static void add_relocation(RelocationVector *list, uint64_t address, uint8_t type, Value value) {
  Symbol *symbol = symbol_at(value.plus);
  if (value.plus) {
    if (is_thread_local(type) && symbol->type != STT_SECTION)
      symbol->type = STT_TLS;
    keep_symbol(value.plus);
  }
  *vector_extend(list) =
      (Elf64_Rela){address, ELF64_R_INFO((uint64_t)value.plus, type), value.addend};
}

static Value from_section(Value value) {
  const Symbol *symbol = symbol_at(value.plus);
  value.addend = (int64_t)(value.addend + symbol_address(symbol));
  value.plus = section_symbol(section_of_fragment(symbol->fragment));
  return value;
}

static bool check_defined(const Fixup *fixup, SymbolId id) {
  const Symbol *symbol = symbol_at(id);
  if (symbol->kind != SYMBOL_UNDEFINED || !is_numeric_label(symbol))
    return true;
  error_at(fixup->where, "local label `%s' is not defined", symbol_name_for_message(id));
  return false;
}

static bool try_symbol_size(Section *section, const Fixup *fixup, Value value) {
  if (relocation_types[fixup->type].target != TO_SYMBOL_SIZE ||
      !is_plain_local(symbol_at(value.plus)))
    return false;
  const Symbol *symbol = symbol_at(value.plus);
  uint64_t size = symbol->type == STT_SECTION
                      ? section_of_fragment(symbol->fragment)->size
                      : (uint64_t)reduce(symbol_details(value.plus)->size).addend;
  store_number(section, fixup, false, (int64_t)(size + value.addend));
  return true;
}

static void apply_fixup(Section *section, const Fixup *fixup) {
  // A relocation asked for by name is about the symbol, even if that is only a number.
  bool names_constant = fixup->type && symbol_at(fixup->value.plus)->kind == SYMBOL_CONSTANT &&
                        fixup->type != R_X86_64_PLT32;
  Value value = names_constant ? fixup->value : reduce(fixup->value);
  uint64_t address = address_of(fixup->place);
  bool is_relative = fixup->is_relative, is_difference = value.minus;
  if (!check_defined(fixup, value.plus) || !check_defined(fixup, value.minus))
    return;
  if (is_difference) {
    if (is_relative || !is_in_section(symbol_at(value.minus), section)) {
      error_at(fixup->where, "can't resolve %s - %s",
               value.plus ? symbol_name_for_message(value.plus) : "0",
               symbol_name_for_message(value.minus));
      return;
    }
    value.addend = (int64_t)(value.addend + address - symbol_address(symbol_at(value.minus)));
    is_relative = true;
  }
  const Symbol *symbol = symbol_at(value.plus);
  bool is_plain = !fixup->type || fixup->type == R_X86_64_PLT32;
  if (!value.plus && !is_relative && is_plain) {
    store_number(section, fixup, false, value.addend);
  } else if (is_plain && is_relative && is_plain_local(symbol) && is_in_section(symbol, section)) {
    store_number(section, fixup, true, (int64_t)(symbol_address(symbol) + value.addend - address));
  } else if (!fixup->type || !try_symbol_size(section, fixup, value)) {
    uint8_t type = fixup->type ?: plain_type(fixup, is_relative, value.plus);
    if (is_plain && can_use_section(section, symbol, is_relative, value.addend)) {
      value = from_section(value);
      type = type == R_X86_64_PLT32 ? R_X86_64_PC32 : type;
    }
    add_relocation(&section->relocations, address, type, value);
  }
}

void apply_fixups(Section *section, const FixupVector *fixups) {
  vector_reserve(&section->relocations, (size_t)section->relocations.count + fixups->count);
  vector_each (fixup, fixups) {
    if (fixup - fixups->items + FAR_AHEAD < fixups->count)
      prefetch_values(fixup[FAR_AHEAD].value, fixup[NEAR_AHEAD].value);
    apply_fixup(section, fixup);
  }
}

void add_explicit_relocation(SymbolId label, uint8_t type, Value value) {
  vector_push(&explicit_relocations, (ExplicitRelocation){label, type, value, source_line});
}

// Each list keeps its order; where there is a choice, the lower address comes first.
static RelocationVector merged(const RelocationVector *a, const RelocationVector *b) {
  RelocationVector both = {0};
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    bool takes_b = i == a->count || (j < b->count && b->items[j].r_offset < a->items[i].r_offset);
    vector_push(&both, takes_b ? b->items[j++] : a->items[i++]);
  }
  return both;
}

void apply_explicit_relocations(void) {
  if (!explicit_relocations.count)
    return;
  RelocationVector *lists = NEW_ARRAY(RelocationVector, sections.count);
  vector_each (relocation, &explicit_relocations) {
    Value at = reduce((Value){.plus = relocation->label}), value = reduce(relocation->value);
    const Symbol *label = symbol_at(at.plus);
    if (label->kind != SYMBOL_LABEL || at.minus || value.minus) {
      error_at(relocation->where, "invalid offset or value in .reloc");
      continue;
    }
    Section *section = section_of_fragment(label->fragment);
    uint64_t address = symbol_address(label) + at.addend;
    if (address > section->size)
      error_at(relocation->where, "the offset in .reloc is outside its section");
    if (symbol_at(value.plus)->is_temporary &&
        can_use_section(section, symbol_at(value.plus), false, value.addend))
      value = from_section(value);
    add_relocation(&lists[section->number], address, relocation->type, value);
  }
  vector_each (section, &sections)
    if (lists[(*section)->number].count)
      (*section)->relocations = merged(&(*section)->relocations, &lists[(*section)->number]);
}
