// Turns a row into forms: one for each encoding, vector length and operand size that it covers.
#include "common/x86/generator/description.h"

static bool uses_width(const Row *row, char letter) {
  vector_each (operand, &row->operands)
    if (operand_width_letter(*operand) == letter)
      return true;
  return false;
}

static Sizing sizing_of(const Row *row, const Description *description) {
  if (description->is_stack)
    return SIZING_STACK;
  if (description->is_narrow)
    return SIZING_NARROW;
  if (description->is_sized || description->fixed_size || uses_width(row, 'v'))
    return SIZING_FULL;
  return uses_width(row, 'y') ? SIZING_WIDE : uses_width(row, 'z') ? SIZING_NARROW : SIZING_NONE;
}

static void add_operands(TableForm *result, const Row *row, const Widths *widths) {
  Form *form = &result->form;
  vector_each (notation, &row->operands) {
    OperandType type = parse_operand_type(*notation, widths);
    if (type.slot == SLOT_VVVV && form->encoding == ENCODING_LEGACY)
      continue; // Before VEX, the destination is also the first source.
    if (form->sizing != SIZING_NONE) {
      char letter = operand_width_letter(*notation);
      type.tells_size &= letter && letter != 'a';
    }
    if (form->flags & FORM_LENGTH_SUFFIX)
      type.tells_size = type.slot == SLOT_RM;
    if (form->operand_count == MOST_OPERANDS)
      reject_row("too many operands");
    result->operands[form->operand_count++] = type;
  }
}

static unsigned tail_size_of(const TableForm *source) {
  unsigned size = (source->form.flags & FORM_LAST_BYTE) != 0;
  for (unsigned i = 0; i < source->form.operand_count; i++) {
    const OperandType *type = &source->operands[i];
    if (type->slot == SLOT_OFFSET)
      return TAIL_IS_ADDRESS;
    if (type->slot == SLOT_IMMEDIATE || type->slot == SLOT_SIGNED_BYTE ||
        type->slot == SLOT_RELATIVE)
      size += type->size;
    size += type->slot == SLOT_IS4;
  }
  return size;
}

static void choose_suffix(TableForm *result, bool is_vector) {
  Form *form = &result->form;
  if (!form->size && !is_vector && form->operand_count) {
    for (unsigned i = 0; i < MIN(form->operand_count, 2); i++) {
      const OperandType *type = &result->operands[i];
      bool is_string = type->slot == SLOT_SOURCE || type->slot == SLOT_DESTINATION;
      if ((type->class == CLASS_GPR8 && type->tells_size) || (is_string && type->size == 1))
        form->size = 1;
    }
    if (form->size)
      result->operands[0].tells_size &= result->operands[0].class == CLASS_GPR8;
  }
  // Only the longest source narrows to ymm, so that form needs no suffix.
  if (result->operands[0].class == CLASS_YMM)
    form->flags &= ~FORM_LENGTH_SUFFIX;
  if (form->suffix[0] == '-')
    form->suffix[0] = '\0';
  else if (form->flags & FORM_LENGTH_SUFFIX)
    form->suffix[0] = "xyz"[form->length];
  else if (!form->suffix[0] && form->size)
    form->suffix[0] = "bwlq"[floor_log2(form->size)];
}

static void finish_evex(TableForm *result, const Description *description, unsigned vector_size) {
  Form *form = &result->form;
  if (form->encoding != ENCODING_EVEX || (vector_size != 64 && !(form->flags & FORM_SCALAR)))
    form->flags &= ~(FORM_ROUND | FORM_SAE);
  if (form->encoding != ENCODING_EVEX)
    return;
  form->flags &= ~FORM_EXPLICIT_VEX;
  form->broadcast = description->broadcasts ? description->element_size : 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const OperandType *type = &result->operands[i];
    if (type->accepts & 1 << CLASS_MEMORY && type->size)
      form->scale_log2 =
          floor_log2(description->is_elementwise ? description->element_size : type->size);
  }
}

// Settles the W bit, and which of the processor's modes have the form.
static void choose_w_and_modes(Form *form, const Description *description) {
  int w = form->encoding == ENCODING_EVEX ? description->evex_w : description->w;
  if (form->sizing == SIZING_FULL || form->sizing == SIZING_WIDE)
    w = form->size == 8;
  else if (form->encoding == ENCODING_LEGACY && description->w == 1 &&
           form->prefix == MANDATORY_NONE)
    form->flags |= FORM_ONLY_64;
  form->w = w == 1;
  form->flags |= w == W_IGNORED ? FORM_IGNORES_W : 0;
  if (form->size == 8 || form->address_size == 8 || (form->w && form->encoding == ENCODING_LEGACY))
    form->flags |= FORM_ONLY_64;
  if ((form->sizing == SIZING_STACK && form->size == 4) || form->address_size == 2)
    form->flags |= FORM_NOT_64;
}

static void add_form(Table *table, const Row *row, const Description *description,
                     const Variant *variant, Widths widths) {
  TableForm result = {.form = description->form, .name = row->mnemonic};
  Form *form = &result.form;
  form->encoding = variant->encoding;
  form->length = variant->vector_size / 32;
  form->sizing = sizing_of(row, description);
  form->size = widths.operand_size;
  form->address_size = widths.address_size;
  if (form->encoding == ENCODING_LEGACY && variant->vector_size) {
    result.name += result.name[0] == 'v';
    form->flags &= ~FORM_LENGTH_SUFFIX;
    form->prefix = widths.is_mmx && form->prefix == MANDATORY_66 ? MANDATORY_NONE : form->prefix;
    form->flags |= form->prefix == MANDATORY_NONE ? FORM_NO_PREFIX : 0;
  }
  result.att_name = description->att_name ? description->att_name : result.name;
  result.has_intel_suffix = description->has_intel_suffix;

  choose_w_and_modes(form, description);
  add_operands(&result, row, &widths);
  if (!(result.operands[0].accepts & 1 << CLASS_MEMORY) && !(form->flags & FORM_ALIAS))
    form->flags &= ~FORM_LOCK;
  form->tail_size = tail_size_of(&result);
  choose_suffix(&result, variant->vector_size);
  finish_evex(&result, description, variant->vector_size);
  if (!(form->flags & FORM_ONLY_64 && form->flags & FORM_NOT_64))
    vector_push(&table->forms, result);
}

static void add_forms_of_variant(Table *table, const Row *row, const Description *description,
                                 const Variant *variant) {
  // Each set of sizes has a bit for each size in bytes; 1 stands for no size.
  static const unsigned sizes_by_sizing[] = {[SIZING_NONE] = 1,
                                             [SIZING_FULL] = 8 | 4 | 2,
                                             [SIZING_NARROW] = 4 | 2,
                                             [SIZING_STACK] = 8 | 4 | 2,
                                             [SIZING_WIDE] = 8 | 4};
  unsigned sizes = description->fixed_size ?: sizes_by_sizing[sizing_of(row, description)];
  unsigned addresses = description->form.address_size ?: uses_width(row, 'a') ? 8 | 4 | 2 : 1;
  Widths widths = {.vector_size = variant->vector_size,
                   .element_size = description->element_size,
                   .is_mmx = variant->vector_size == 8,
                   .is_scalar = description->form.flags & FORM_SCALAR};
  if (widths.is_scalar && variant->vector_size > 16)
    return;
  for (unsigned size = 8; size; size /= 2) {
    for (unsigned address = 8; address; address /= 2) {
      widths.operand_size = size & ~1;
      widths.address_size = address & ~1;
      if (sizes & size && addresses & address)
        add_form(table, row, description, variant, widths);
    }
  }
}

void add_forms_of_row(Table *table, const Row *row) {
  Description description = describe_row(row);
  for (size_t i = 0; i < VARIANT_COUNT; i++)
    if ((description.variants ?: 1) & 1 << i)
      add_forms_of_variant(table, row, &description, &variants[i]);
}
