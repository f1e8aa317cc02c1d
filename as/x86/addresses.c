// Encodes a memory operand: ModRM, SIB, displacement, and any prefix for its segment or size.
#include "as/diagnostics.h"
#include "as/x86/encoder.h"

enum { RM_HAS_SIB = 4, RM_ABSOLUTE = 5, RM_ABSOLUTE_16 = 6, NO_INDEX = 4, NO_BASE = 5 };

static _Noreturn void reject_address(void) {
  reject("not a valid base/index expression");
}

static unsigned register_address_size(Register reg) {
  if (reg.class == CLASS_POINTER)
    return reg.number == POINTER_RIP || reg.number == POINTER_RIZ ? 8 : 4;
  if (reg.class >= CLASS_GPR16 && reg.class <= CLASS_GPR64)
    return general_size(reg.class);
  if (reg.class && !is_vector_class(reg.class))
    reject_address();
  return 0;
}

static unsigned other_address_size(void) {
  return syntax.code_size == 4 ? 2 : 4;
}

void require_address_size(Encoder *encoder, unsigned size) {
  if (size == syntax.code_size)
    return;
  if (size != other_address_size())
    reject_address();
  encoder->instruction->prefixes[KIND_ADDRESS_SIZE] = PREFIX_ADDRESS_SIZE;
}

unsigned choose_address_size(Encoder *encoder, const Operand *operand) {
  unsigned base = register_address_size(operand->base);
  unsigned index = register_address_size(operand->index);
  if ((base && index && base != index) || is_vector_class(operand->base.class))
    reject_address();
  if (!base && !index) {
    bool is_switched = encoder->instruction->prefixes[KIND_ADDRESS_SIZE];
    base = is_switched ? other_address_size() : syntax.code_size;
  }
  require_address_size(encoder, base | index);
  return base | index;
}

void override_segment(Encoder *encoder, const Operand *operand, unsigned by_default) {
  if (operand->segment.class && operand->segment.number != by_default)
    add_prefix(encoder->instruction, KIND_SEGMENT, segment_prefixes[operand->segment.number]);
}

// Sets ModRM.mod. `needs_one` says that the form with no displacement means something else.
static void add_displacement(Encoder *encoder, const Operand *operand, unsigned address_size,
                             bool needs_one) {
  const Instruction *instruction = encoder->instruction;
  int64_t number = immediate_at_size(operand->value.addend, address_size);
  unsigned scale_log2 =
      instruction->broadcast ? floor_log2(encoder->form->broadcast) : encoder->form->scale_log2;
  int64_t scaled = number >> scale_log2;
  bool is_call_mark = operand->specifier && operand->specifier->type32 == R_X86_64_TLSDESC_CALL;
  if (is_call_mark)
    add_fixup(current_place(), operand->value, 0)->type = R_X86_64_TLSDESC_CALL;
  if (is_call_mark ||
      (is_known(operand) && !number && !needs_one && !instruction->displacement_size)) {
    encoder->mod = 0;
  } else if (is_known(operand) && fits_int8(scaled) && scaled * (1 << scale_log2) == number &&
             instruction->displacement_size <= 1) {
    encoder->mod = 1;
    add_field(encoder, operand, 1)->number = scaled;
  } else {
    encoder->mod = 2;
    add_field(encoder, operand, MIN(address_size, 4))->is_signed = address_size == 8;
  }
}

static void encode_address_16(Encoder *encoder, const Operand *operand) {
  enum { BX = 1 << GPR_BX, BP = 1 << GPR_BP, SI = 1 << GPR_SI, DI = 1 << GPR_DI };
  static const uint8_t sums[] = {BX | SI, BX | DI, BP | SI, BP | DI, SI, DI, BP, BX};
  unsigned sum = (operand->base.class ? 1 << operand->base.number : 0) +
                 (operand->index.class ? 1 << operand->index.number : 0);
  override_segment(encoder, operand, sum & BP ? SEGMENT_SS : SEGMENT_DS);
  if (!sum) {
    encoder->mod = 0;
    encoder->rm = RM_ABSOLUTE_16;
    add_field(encoder, operand, 2);
    return;
  }
  const uint8_t *found = sum <= UINT8_MAX ? memchr(sums, (int)sum, sizeof sums) : NULL;
  if (!found || operand->scale_log2)
    reject_address();
  encoder->rm = found - sums;
  add_displacement(encoder, operand, 2, encoder->rm == RM_ABSOLUTE_16);
}

static unsigned index_number(Encoder *encoder, Register index) {
  if (!index.class || (index.class == CLASS_POINTER && index.number >= POINTER_RIZ))
    return NO_INDEX;
  if (index.class == CLASS_POINTER || (is_general_class(index.class) && index.number == GPR_SP))
    reject_address();
  encoder->rex |= index.number & 8 ? REX_X : 0;
  encoder->vvvv |= index.number & 16;
  return index.number & 7;
}

static bool is_load_address(const Form *form) {
  return form->opcode == 0x8d && form->map == MAP_PLAIN;
}

// A tile's load or store needs a SIB byte, whose index is the distance between rows.
static bool moves_tile(const Form *form) {
  return form->opcode == 0x4b && form->encoding == ENCODING_VEX && form->map == MAP_0F38;
}

void encode_address(Encoder *encoder, const Operand *operand) {
  unsigned size = choose_address_size(encoder, operand);
  encoder->memory = operand;
  if (size == 2) {
    encode_address_16(encoder, operand);
    return;
  }
  Register base = operand->base;
  bool is_on_stack =
      is_general_class(base.class) && (base.number == GPR_SP || base.number == GPR_BP);
  override_segment(encoder, operand, is_on_stack ? SEGMENT_SS : SEGMENT_DS);
  // The top half of an address does not matter to an lea that keeps none of it.
  if (is_load_address(encoder->form) && encoder->form->size < 8)
    size = 4;
  encoder->mod = 0;
  if (base.class == CLASS_POINTER) {
    if (operand->index.class || base.number >= POINTER_RIZ)
      reject_address();
    encoder->rm = RM_ABSOLUTE;
    Field *field = add_field(encoder, operand, 4);
    field->is_relative = !is_known(operand);
    field->is_signed = size == 8;
    return;
  }
  unsigned number = base.class ? base.number : NO_BASE;
  bool must_spell_absolute = !base.class && syntax.code_size == 8; // RM_ABSOLUTE is rip there.
  encoder->has_sib = operand->index.class || (number & 7) == RM_HAS_SIB || must_spell_absolute ||
                     moves_tile(encoder->form);
  encoder->rm = encoder->has_sib ? RM_HAS_SIB | (number & 8) : number;
  if (encoder->has_sib)
    encoder->sib = (operand->index.class ? operand->scale_log2 << 6 : 0) |
                   index_number(encoder, operand->index) << 3 | (number & 7);
  if (base.class)
    add_displacement(encoder, operand, size, (number & 7) == RM_ABSOLUTE);
  else
    add_field(encoder, operand, 4)->is_signed = size == 8;
}

void encode_string_address(Encoder *encoder, const Operand *operand, const OperandType *type) {
  choose_address_size(encoder, operand);
  if (operand->base.class && (operand->base.number != type->number || operand->index.class))
    warning("a string operand's address is implied, and is not the one written");
  if (type->slot == SLOT_SOURCE)
    override_segment(encoder, operand, SEGMENT_DS);
  else if (operand->segment.class && operand->segment.number != SEGMENT_ES)
    reject("a string destination must use the `es' segment");
}
