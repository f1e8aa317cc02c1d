// Prints the index that takes objdump from an opcode, and the bits around it, to a form.
#include "common/base/message.h"
#include "common/x86/generator/table.h"

typedef Vector(DecodeChoice) ChoiceVector;

// The fields of a ModRM byte.
enum { REG_FIELD = 070, RM_FIELD = 007 };

static void require(DecodeChoice *choice, uint32_t mask, uint32_t value) {
  choice->mask |= mask;
  choice->value |= value & mask;
}

static void require_bit(DecodeChoice *choice, uint32_t bit, bool is_set) {
  require(choice, bit, is_set ? bit : 0);
}

static void require_modrm(DecodeChoice *choice, const TableForm *source) {
  const Form *form = &source->form;
  bool has_rm_operand = false;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const OperandType *type = &source->operands[i];
    if (type->slot != SLOT_RM && type->slot != SLOT_VSIB)
      continue;
    has_rm_operand = true;
    // A move of a control or debug register ignores ModRM.mod.
    OperandClass other = source->operands[!i].class;
    if (other == CLASS_CONTROL || other == CLASS_DEBUG)
      continue;
    if (type->accepts == 1 << CLASS_MEMORY || !(type->accepts & 1 << CLASS_MEMORY))
      require_bit(choice, KEY_REGISTER, type->accepts != 1 << CLASS_MEMORY);
  }
  if (form->modrm_use == MODRM_DIGIT)
    require(choice, REG_FIELD, form->modrm);
  if (form->modrm_use == MODRM_FIXED)
    require(choice, REG_FIELD | RM_FIELD, form->modrm);
  if (form->modrm_use != MODRM_NONE && !has_rm_operand)
    require_bit(choice, KEY_REGISTER, true);
}

static DecodeChoice choice_for(const TableForm *source, unsigned index) {
  const Form *form = &source->form;
  DecodeChoice choice = {.form = index};
  require_modrm(&choice, source);
  if (form->prefix || form->encoding != ENCODING_LEGACY || form->flags & FORM_NO_PREFIX)
    require(&choice, 3 << KEY_PREFIX_SHIFT, form->prefix << KEY_PREFIX_SHIFT);
  if (form->flags & FORM_NO_REPEAT)
    require_bit(&choice, KEY_REPEAT, false);
  if (!(form->flags & FORM_IGNORES_W))
    require_bit(&choice, KEY_W, form->w);
  if (form->sizing != SIZING_NONE && form->sizing != SIZING_WIDE)
    require_bit(&choice, KEY_SIZE_16, form->size == 2);
  if (form->encoding != ENCODING_LEGACY && !(form->flags & FORM_SCALAR))
    require(&choice, 3 << KEY_LENGTH_SHIFT, form->length << KEY_LENGTH_SHIFT);
  if (form->flags & (FORM_ONLY_64 | FORM_NOT_64))
    require_bit(&choice, KEY_MODE_64, form->flags & FORM_ONLY_64);
  if (form->address_size)
    require(&choice, 3 << KEY_ADDRESS_SHIFT, floor_log2(form->address_size) << KEY_ADDRESS_SHIFT);
  if (form->flags & FORM_LAST_BYTE)
    require(&choice, 0xff << KEY_LAST_BYTE_SHIFT, form->last_byte << KEY_LAST_BYTE_SHIFT);
  return choice;
}

// A form that fixes more of its bytes is tried before one that would also match them.
enum { LAST_RANK = 4 };

static unsigned rank_of(const Form *form) {
  if (form->flags & FORM_FALLBACK)
    return LAST_RANK;
  bool is_exact = form->modrm_use == MODRM_FIXED || form->flags & FORM_LAST_BYTE;
  return !form->prefix * 2 + !is_exact;
}

static ChoiceVector choices[DECODE_PLANES][MAP_COUNT][256];

static void add_choice(const TableForm *source, unsigned index) {
  const Form *form = &source->form;
  unsigned opcode_count = 1;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (source->operands[i].slot == SLOT_OPCODE)
      opcode_count = 8;
  ChoiceVector *lists = choices[decode_plane(form->encoding)][form->map];
  for (unsigned i = 0; i < opcode_count; i++)
    vector_push(&lists[form->opcode + i], choice_for(source, index));
}

static DecodeEntry print_choices(Buffer *out, const Table *table, const ChoiceVector *list) {
  DecodeEntry entry = {.count = list->count};
  vector_each (choice, list) {
    const Form *form = &table->forms.items[choice->form].form;
    put_format(out, "{%#x, %#x, %u},\n", choice->mask, choice->value, choice->form);
    entry.has_modrm |= form->modrm_use != MODRM_NONE;
    entry.has_last_byte |= (form->flags & FORM_LAST_BYTE) != 0;
  }
  return entry;
}

void print_decode_index(Buffer *out, const Table *table) {
  for (unsigned rank = 0; rank <= LAST_RANK; rank++) {
    vector_each (source, &table->forms)
      if (!(source->form.flags & (FORM_ALIAS | FORM_WAIT)) && rank_of(&source->form) == rank)
        add_choice(source, source - table->forms.items);
  }
  Buffer entries = {0};
  unsigned total = 0;
  put_string(out, "const DecodeChoice decode_choices[] = {\n");
  for (unsigned i = 0; i < DECODE_PLANES * MAP_COUNT * 256; i++) {
    unsigned plane = i / 256 / MAP_COUNT, map = i / 256 % MAP_COUNT, opcode = i % 256;
    DecodeEntry entry = print_choices(out, table, &choices[plane][map][opcode]);
    if (entry.count)
      put_format(&entries, "[%u][%u][%u] = {%u, %u, %d, %d},\n", plane, map, opcode, total,
                 entry.count, entry.has_modrm, entry.has_last_byte);
    total += entry.count;
  }
  if (total > UINT16_MAX)
    fatal("too many forms for a DecodeEntry");
  put_string(out, "};\nconst DecodeEntry decode_entries[DECODE_PLANES][MAP_COUNT][256] = {\n");
  put_text(out, buffer_text(&entries));
  put_string(out, "};\n");
}
