// Prints the perfect hashes that take `as` from a name to a register or to an instruction's forms.
#include "common/base/message.h"
#include "common/x86/generator/table.h"

#include <stdlib.h>

typedef Vector(Candidate) CandidateVector;
typedef Vector(NameEntry) EntryVector;

typedef struct {
  NameTable names;
  Vector(CandidateVector) lists; // By name.
} Spellings;

static void add_spelling(Spellings *spellings, const char *name, Candidate candidate) {
  uint32_t number = name_table_intern(&spellings->names, text_of(name));
  vector_resize(&spellings->lists, spellings->names.names.count);
  vector_push(&spellings->lists.items[number], candidate);
}

static uint32_t shapes_of(const TableForm *source) {
  uint32_t shapes = 0;
  for (unsigned i = 0; i < source->form.operand_count; i++)
    for (unsigned sort = CLASS_NONE; sort <= CLASS_IMMEDIATE; sort++)
      shapes |= source->operands[i].accepts & 1 << sort ? shape_bit(sort, i) : 0;
  return source->form.flags & FORM_SAME_ORDER ? UINT32_MAX : shapes;
}

static void add_spellings(Spellings *spellings, const TableForm *source, unsigned index) {
  const Form *form = &source->form;
  Candidate plain = {shapes_of(source), index, .operand_count = form->operand_count};
  Candidate intel = plain, att = plain;
  intel.intel_only = att.att_only = form->flags & FORM_SWAPPED;
  add_spelling(spellings, source->name, intel);
  if (!string_equal(source->att_name, source->name))
    add_spelling(spellings, source->att_name, att);
  att.has_suffix = intel.has_suffix = intel.intel_only = true;
  if (form->suffix[0])
    add_spelling(spellings, format_string("%s%s", source->att_name, form->suffix), att);
  if (source->has_intel_suffix && form->suffix[0] == 'l')
    add_spelling(spellings, format_string("%sd", source->name), intel);
}

static bool try_seed(const IndexVector *bucket, const uint32_t *hashes, uint32_t seed, int *slots,
                     uint32_t slot_count) {
  for (uint32_t i = 0; i < bucket->count; i++) {
    int *slot = &slots[perfect_hash_slot(hashes[bucket->items[i]], seed, slot_count)];
    if (*slot < 0) {
      *slot = bucket->items[i];
      continue;
    }
    while (i--)
      slots[perfect_hash_slot(hashes[bucket->items[i]], seed, slot_count)] = -1;
    return false;
  }
  return true;
}

static Text padded(Text name) {
  return (Text){memcpy(allocate(name.length + 8), name.bytes, name.length), name.length};
}

// The fullest buckets choose first, while most slots are still free.
static void print_perfect_hash(Buffer *out, const char *kind, const NameTable *names,
                               const NameEntry *entries, uint32_t slot_count) {
  uint32_t bucket_count = slot_count / SLOTS_PER_BUCKET, fullest = 0;
  IndexVector *buckets = NEW_ARRAY(IndexVector, bucket_count);
  uint32_t *hashes = NEW_ARRAY(uint32_t, names->names.count);
  for (uint32_t i = 0; i < names->names.count; i++) {
    hashes[i] = hash_instruction_name(padded(names->names.items[i]));
    IndexVector *bucket = &buckets[hashes[i] % bucket_count];
    vector_push(bucket, i);
    fullest = MAX(fullest, bucket->count);
  }
  int *slots = memset(NEW_ARRAY(int, slot_count), -1, slot_count * sizeof(int));
  put_format(out, "static const uint16_t %s_seeds[%u] = {\n", kind, bucket_count);
  for (uint32_t size = fullest; size; size--) {
    for (uint32_t i = 0; i < bucket_count; i++) {
      if (buckets[i].count != size)
        continue;
      uint32_t seed = 0;
      while (!try_seed(&buckets[i], hashes, seed, slots, slot_count))
        if (++seed > UINT16_MAX)
          fatal("the %s hash needs more slots", kind);
      put_format(out, "[%u] = %u,\n", i, seed);
    }
  }
  put_format(out, "};\nconst NameEntry %s_entries[%u] = {\n", kind, slot_count);
  for (uint32_t i = 0; i < slot_count; i++) {
    if (slots[i] < 0)
      continue;
    Text name = names->names.items[slots[i]];
    const NameEntry *entry = &entries[slots[i]];
    put_format(out, "[%u] = {%u, %u, %zu, %u},\n", i, name_offset(name.bytes), entry->first,
               name.length, entry->count);
  }
  put_string(out, "};\n");
}

static void print_mnemonics(Buffer *out, const Table *table) {
  Spellings spellings = {0};
  // EVEX is the longest encoding, so it is tried last.
  for (int wants_evex = false; wants_evex <= true; wants_evex++) {
    vector_each (source, &table->forms)
      if ((source->form.encoding == ENCODING_EVEX) == wants_evex &&
          !(source->form.flags & FORM_UNWRITTEN))
        add_spellings(&spellings, source, source - table->forms.items);
  }
  EntryVector entries = {0};
  unsigned total = 0;
  put_string(out, "const Candidate candidates[] = {\n");
  vector_each (list, &spellings.lists) {
    if (total > UINT16_MAX || list->count > UINT8_MAX)
      fatal("too many forms for a NameEntry");
    vector_push(&entries, (NameEntry){.first = total, .count = list->count});
    total += list->count;
    vector_each (candidate, list)
      put_format(out, "{%#x, %u, %u, %d, %d, %d},\n", candidate->shapes, candidate->form,
                 candidate->operand_count, candidate->has_suffix, candidate->att_only,
                 candidate->intel_only);
  }
  put_string(out, "};\n");
  print_perfect_hash(out, "mnemonic", &spellings.names, entries.items, MNEMONIC_SLOTS);
}

static void print_registers(Buffer *out, const Table *table) {
  NameTable names = {0};
  EntryVector entries = {0};
  bool is_named[REGISTER_CLASS_COUNT][32] = {0};
  put_string(out, "const char register_names[REGISTER_CLASS_COUNT][32][8] = {\n");
  vector_each (source, &table->registers) {
    Register reg = source->reg;
    name_table_intern(&names, text_of(source->name));
    vector_push(&entries, (NameEntry){.first = reg.class, .count = reg.number});
    if (!is_named[reg.class][reg.number])
      put_format(out, "[%u][%u] = \"%s\",\n", reg.class, reg.number, source->name);
    is_named[reg.class][reg.number] = true;
  }
  put_string(out, "};\n");
  print_perfect_hash(out, "register", &names, entries.items, REGISTER_SLOTS);
}

void print_name_indexes(Buffer *out, const Table *table) {
  print_registers(out, table);
  print_mnemonics(out, table);
}
