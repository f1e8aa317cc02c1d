// Prints an instruction's operands, and notes which of its prefixes they account for.
#include "objdump/x86/operands.h"

#include "common/base/buffer.h"

static inline void use_rex(Printer *printer, uint8_t bit) {
  if (printer->decoded->rex & bit)
    printer->rex_used |= bit | REX;
}

static inline char *write_number(char *to, uint64_t value) {
  return write_hex_loosely(WRITE(to, "0x"), value);
}

static inline char *write_displacement(char *to, int64_t value, bool has_plus) {
  *to = value < 0 ? '-' : '+';
  return write_number(to + (value < 0 || has_plus), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static inline char *write_register(char *to, const Printer *printer, OperandClass class,
                                   unsigned number) {
  uint64_t name = load64(register_names[class][number]);
  if (UNLIKELY(!name))
    return WRITE(to, "(bad)");
  *to = '%';
  to += !printer->is_intel;
  store64(to, name);
  return to + floor_log2(name) / 8 + 1;
}

// `bit` is the one of REX that extends this field.
static inline __attribute__((always_inline)) char *
write_field_register(char *to, Printer *printer, OperandClass class, unsigned number, uint8_t bit) {
  const Decoded *decoded = printer->decoded;
  if (LIKELY(is_general_class(class))) {
    use_rex(printer, bit);
    if (UNLIKELY(number >= 16))
      return bit == REX_B ? write_register(to, printer, class, number & 15) : WRITE(to, "(bad)");
    if (class == CLASS_GPR8 && number & 4) {
      printer->rex_used |= decoded->rex & REX;
      number += decoded->rex ? 0 : HIGH_BYTE;
    }
    return write_register(to, printer, class, number);
  }
  if (class == CLASS_X87) {
    to = write_register(to, printer, class, 0);
    return WRITE(write_unsigned(WRITE(to, "("), number & 7), ")");
  }
  if (class == CLASS_SEGMENT && (number & 7) > SEGMENT_GS)
    return printer->is_intel ? WRITE(to, "?") : WRITE(to, "%?");
  if (class == CLASS_MMX || class == CLASS_SEGMENT)
    return write_register(to, printer, class, number & 7);
  use_rex(printer, bit);
  if (class == CLASS_DEBUG && printer->is_intel)
    return write_unsigned(WRITE(to, "dr"), number);
  return write_register(to, printer, class,
                        class == CLASS_MASK && bit == REX_B ? number & 15 : number);
}

// ---- Memory ----

static char *write_intel_size(char *to, const Printer *printer, const OperandType *type) {
  static const char names[][8] = {
      [1] = "BYTE",   [2] = "WORD",     [4] = "DWORD",    [6] = "FWORD",   [8] = "QWORD",
      [10] = "TBYTE", [16] = "XMMWORD", [32] = "YMMWORD", [64] = "ZMMWORD"};
  const Decoded *decoded = printer->decoded;
  const Form *form = decoded->form;
  if (UNLIKELY(decoded->has_broadcast_bit))
    return form->broadcast ? WRITE(stpcpy(to, names[form->broadcast]), " BCST ") : to;
  if (!type->size)
    return to;
  // Sixteen bytes that are not a vector.
  if (UNLIKELY(type->size == 16 && !type->class &&
               (form->operand_count == 1 || is_general_class(form_operand(form, 0)->class))))
    return WRITE(to, "OWORD PTR ");
  uint64_t name = load64(names[type->size]);
  store64(to, name);
  return WRITE(to + floor_log2(name) / 8 + 1, " PTR ");
}

static char *write_segment(char *to, Printer *printer, unsigned segment) {
  return WRITE(write_register(to, printer, CLASS_SEGMENT, segment), ":");
}

// Intel syntax needs a segment to tell an absolute address from a number.
static inline char *write_override(char *to, Printer *printer, bool is_absolute) {
  unsigned segment = printer->decoded->segment;
  printer->uses_segment |= segment != NO_REGISTER;
  if (segment != NO_REGISTER || (is_absolute && printer->is_intel))
    return write_segment(to, printer, segment == NO_REGISTER ? SEGMENT_DS : segment);
  return to;
}

static char *write_index(char *to, Printer *printer, const OperandType *type) {
  const Decoded *decoded = printer->decoded;
  const DecodedAddress *address = &decoded->address;
  if (type->slot == SLOT_VSIB)
    to = write_register(to, printer, type->class, address->index | (decoded->vvvv & 16));
  else if (address->has_sib && address->index == GPR_SP)
    to = write_register(to, printer, CLASS_POINTER,
                        decoded->address_size == 8 ? POINTER_RIZ : POINTER_EIZ);
  else
    to = write_register(to, printer, general_class(decoded->address_size), address->index);
  if (address->has_sib) {
    *to++ = printer->is_intel ? '*' : ',';
    *to++ = "1248"[address->scale_log2];
  }
  return to;
}

// A SIB byte with no index is shown with riz, unless there was no other way to encode the address.
static inline bool shows_index(const Decoded *decoded, const OperandType *type) {
  const DecodedAddress *address = &decoded->address;
  if (!address->has_sib)
    return address->index != NO_REGISTER;
  if (address->index != GPR_SP || address->scale_log2 || type->slot == SLOT_VSIB)
    return true;
  if (address->base == NO_REGISTER)
    return decoded->address_size == 4 && decoded->code_size != 2;
  return (address->base & 7) != GPR_SP;
}

static inline char *write_address(char *to, Printer *printer, const OperandType *type) {
  const Decoded *decoded = printer->decoded;
  const DecodedAddress *address = &decoded->address;
  bool has_base = address->base != NO_REGISTER, has_index = shows_index(decoded, type);
  int64_t displacement = address->displacement;
  if (!has_base && !has_index && !address->is_rip_relative) {
    printer->uses_address_size = address->has_sib || decoded->address_size == 2;
    to = write_override(to, printer, true);
    if (decoded->address_size == 2)
      return printer->is_intel ? write_number(to, (uint16_t)displacement)
                               : write_displacement(to, displacement, false);
    return write_number(to,
                        decoded->code_size == 8 ? (uint64_t)displacement : (uint32_t)displacement);
  }
  printer->uses_address_size = true;
  if (!has_base && decoded->code_size == 8 && decoded->address_size == 4 &&
      address->index == GPR_SP && type->slot != SLOT_VSIB)
    displacement = (uint32_t)displacement;
  to = write_override(to, printer, false);
  if (!printer->is_intel && address->has_displacement)
    to = write_displacement(to, displacement, false);
  *to++ = printer->is_intel ? '[' : '(';
  if (has_base)
    to = write_register(to, printer, general_class(decoded->address_size), address->base);
  else if (address->is_rip_relative)
    to = write_register(to, printer, CLASS_POINTER,
                        decoded->address_size == 8 ? POINTER_RIP : POINTER_EIP);
  if (has_index) {
    *to = printer->is_intel ? '+' : ',';
    to = write_index(to + (has_base || !printer->is_intel), printer, type);
  }
  if (printer->is_intel && address->is_rip_relative)
    to = write_number(WRITE(to, "+"), displacement);
  else if (printer->is_intel && address->has_displacement)
    to = write_displacement(to, displacement, true);
  *to++ = printer->is_intel ? ']' : ')';
  return to;
}

// Intel syntax leaves out the count where a register shows it.
static char *write_broadcast(char *to, Printer *printer, const OperandType *type) {
  const Form *form = printer->decoded->form;
  printer->shows_size |= (form->flags & FORM_LENGTH_SUFFIX) != 0;
  if (!form->broadcast)
    return WRITE(to, "{bad}");
  if (printer->is_intel && !(form->flags & FORM_LENGTH_SUFFIX && form->suffix[0]))
    return to;
  return WRITE(write_unsigned(WRITE(to, "{1to"), type->size / form->broadcast), "}");
}

char *write_memory(char *to, Printer *printer, const OperandType *type) {
  const Decoded *decoded = printer->decoded;
  use_rex(printer, REX_B);
  if (decoded->address.has_sib)
    use_rex(printer, REX_X);
  if (printer->is_intel && decoded->form)
    to = write_intel_size(to, printer, type);
  if (UNLIKELY(type->slot == SLOT_VSIB && !decoded->address.has_sib))
    return WRITE(to, "(bad)");
  to = write_address(to, printer, type);
  return UNLIKELY(decoded->has_broadcast_bit) ? write_broadcast(to, printer, type) : to;
}

static char *write_string_operand(char *to, Printer *printer, const OperandType *type) {
  const Decoded *decoded = printer->decoded;
  if (printer->is_intel)
    to = write_intel_size(to, printer, type);
  unsigned segment = decoded->segment == NO_REGISTER ? SEGMENT_DS : decoded->segment;
  printer->uses_segment |= type->slot == SLOT_SOURCE;
  printer->uses_address_size = true;
  to = write_segment(to, printer, type->slot == SLOT_SOURCE ? segment : SEGMENT_ES);
  *to++ = printer->is_intel ? '[' : '(';
  to = write_register(to, printer, general_class(decoded->address_size), type->number);
  *to++ = printer->is_intel ? ']' : ')';
  return to;
}

// ---- Operands ----

static inline uint64_t low_bytes(uint64_t value, unsigned size) {
  return value & -1ull >> (64 - size * 8);
}

// Where among the bytes the immediate that is operand `index` is.
static inline const uint8_t *immediate_bytes(const Decoded *decoded, unsigned index) {
  const Form *form = decoded->form;
  const uint8_t *first = decoded->bytes + decoded->immediates;
  if (LIKELY(!index || form_operand(form, index - 1)->slot != SLOT_IMMEDIATE))
    return first +
           (!index && form->operand_count == 2 && form->flags & FORM_QUIET ? form->size : 0);
  return form->flags & FORM_QUIET ? first : first + form_operand(form, index - 1)->size;
}

static inline char *write_immediate(char *to, const Printer *printer, const OperandType *type,
                                    unsigned index) {
  const Form *form = printer->decoded->form;
  const uint8_t *bytes = immediate_bytes(printer->decoded, index);
  uint64_t value = low_bytes(load64(bytes), type->size ?: 1);
  if (type->slot == SLOT_SIGNED_BYTE)
    value = low_bytes((int8_t)value, form->size);
  else if (type->slot == SLOT_NIBBLE)
    value &= 15;
  else if (type->size == 4 && form->size == 8 && form->encoding == ENCODING_LEGACY)
    value = (int32_t)value;
  *to = '$';
  return write_number(to + !printer->is_intel, value);
}

static inline __attribute__((always_inline)) char *write_operand(char *to, Printer *printer,
                                                                 unsigned index) {
  const Decoded *decoded = printer->decoded;
  const OperandType *type = form_operand(decoded->form, index);
  bool is_memory = type->accepts & 1 << CLASS_MEMORY && decoded->mod != 3;
  printer->shows_size |= type->tells_size && !is_memory;
  switch (type->slot) {
  case SLOT_REG:
  case SLOT_REG_RM:
    return write_field_register(to, printer, type->class, decoded->reg, REX_R);
  case SLOT_RM:
  case SLOT_VSIB:
  case SLOT_OPCODE:
    if (UNLIKELY(decoded->has_bad_operand))
      return WRITE(to, "(bad)");
    if (is_memory)
      return write_memory(to, printer, type);
    return write_field_register(to, printer, type->class, decoded->rm, REX_B);
  case SLOT_VVVV:
    return write_field_register(to, printer, type->class, decoded->vvvv, 0);
  case SLOT_IS4:
    return write_register(to, printer, type->class,
                          decoded->bytes[decoded->immediates] >> 4 &
                              (decoded->code_size == 8 ? 15 : 7));
  case SLOT_FIXED:
    return write_register(to, printer, type->class, type->number);
  case SLOT_PORT:
    return printer->is_intel ? WRITE(to, "dx") : WRITE(to, "(%dx)");
  case SLOT_ONE:
    return WRITE(to, "1");
  case SLOT_IMMEDIATE:
  case SLOT_SIGNED_BYTE:
  case SLOT_NIBBLE:
    return write_immediate(to, printer, type, index);
  case SLOT_OFFSET:
    return write_number(
        write_override(to, printer, true),
        low_bytes(load64(decoded->bytes + decoded->immediates), decoded->address_size));
  case SLOT_SOURCE:
  case SLOT_DESTINATION:
    return write_string_operand(to, printer, type);
  case SLOT_RELATIVE:
    break;
  }
  return to;
}

// ---- What EVEX adds ----

char *write_mask(char *to, const Printer *printer) {
  const Decoded *decoded = printer->decoded;
  if (decoded->mask)
    to = WRITE(write_register(WRITE(to, "{"), printer, CLASS_MASK, decoded->mask), "}");
  return decoded->is_zeroing ? WRITE(to, "{z}") : to;
}

static char *write_rounding(char *to, const Decoded *decoded) {
  static const char *const modes[] = {"{rn-", "{rd-", "{ru-", "{rz-"};
  if (decoded->form->flags & FORM_SAE)
    return WRITE(to, "{sae}");
  to = stpcpy(to, modes[decoded->vector_length]);
  return decoded->form->flags & FORM_ROUND ? WRITE(to, "sae}") : WRITE(to, "bad}");
}

// The mode follows the last source register in Intel's order; but AT&T's has it after a general
// one.
static char *write_evex_operand(char *to, Printer *printer, unsigned index) {
  const Decoded *decoded = printer->decoded;
  const Form *form = decoded->form;
  unsigned last = form->operand_count - 1;
  last -= form_operand(form, last)->slot == SLOT_IMMEDIATE;
  bool rounds = decoded->has_broadcast_bit && decoded->mod == 3 && index == last;
  bool comes_after = printer->is_intel || is_general_class(form_operand(form, index)->class);
  if (rounds && !comes_after)
    to = WRITE(write_rounding(to, decoded), ",");
  to = write_operand(to, printer, index);
  if (!index)
    to = write_mask(to, printer);
  if (rounds && comes_after)
    to = write_rounding(printer->is_intel ? to : WRITE(to, ","), decoded);
  return to;
}

char *write_operands(char *to, Printer *printer) {
  const Form *form = printer->decoded->form;
  unsigned count = form->operand_count;
  bool is_reversed = !printer->is_intel && !(form->flags & FORM_SAME_ORDER);
  bool is_far_pointer = !(~form->flags & (FORM_SAME_ORDER | FORM_QUIET));
  if (form_operand(form, 1)->slot == SLOT_ONE && !printer->is_intel)
    count = 1;
  if (printer->is_intel && form->flags & FORM_SAME_ORDER && form->modrm_use == MODRM_FIXED)
    count = 0; // The implied registers of monitor and mwait.
  if (UNLIKELY(!count && printer->decoded->has_bad_operand))
    return WRITE(to, "(bad)");
  *to = '*';
  to += form->flags & FORM_INDIRECT && !printer->is_intel;
  for (unsigned i = 0; i < count; i++) {
    unsigned index = is_reversed ? count - 1 - i : i;
    if (i)
      *to++ = is_far_pointer && printer->is_intel ? ':' : ',';
    to = form->encoding == ENCODING_EVEX ? write_evex_operand(to, printer, index)
                                         : write_operand(to, printer, index);
  }
  return to;
}
