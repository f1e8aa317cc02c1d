// Writes an instruction's bytes: prefixes, opcode, ModRM, SIB, displacement and immediates.
#include "as/diagnostics.h"
#include "as/gnu_blocks.h"
#include "as/options.h"
#include "as/scan.h"
#include "as/x86/encoder.h"
#include "as/x86/nops.h"

// ---- Operands ----

static uint8_t register_number(Encoder *encoder, const Operand *operand) {
  if (operand->class != CLASS_GPR8)
    return operand->number;
  if (operand->number >= HIGH_BYTE) {
    encoder->high_byte = operand;
    return operand->number - HIGH_BYTE;
  }
  encoder->needs_rex |= operand->number >= 4;
  return operand->number;
}

static void encode_immediate(Encoder *encoder, const Operand *operand, const OperandType *type) {
  Field *field = add_field(encoder, operand, type->size);
  field->is_signed =
      type->size < encoder->form->size && encoder->form->size == 8 && type->size == 4;
  if (type->slot == SLOT_SIGNED_BYTE)
    field->number = immediate_at_size(field->number, encoder->form->size);
}

static inline void encode_operand(Encoder *encoder, const Operand *operand,
                                  const OperandType *type) {
  uint8_t number = register_number(encoder, operand);
  switch (type->slot) {
  case SLOT_REG:
    encoder->reg = number;
    break;
  case SLOT_REG_RM:
    encoder->reg = encoder->rm = number;
    break;
  case SLOT_RM:
  case SLOT_VSIB:
    if (operand->class == CLASS_MEMORY)
      encode_address(encoder, operand);
    else
      encoder->rm = number;
    break;
  case SLOT_OPCODE:
    encoder->opcode += number & 7;
    encoder->rm = number;
    break;
  case SLOT_VVVV:
    encoder->vvvv |= number;
    break;
  case SLOT_IS4:
    encoder->last_byte = number << 4;
    break;
  case SLOT_NIBBLE:
    encoder->last_byte |= (int)operand->value.addend;
    break;
  case SLOT_IMMEDIATE:
  case SLOT_SIGNED_BYTE:
    encode_immediate(encoder, operand, type);
    break;
  case SLOT_RELATIVE:
    add_field(encoder, operand, type->size)->is_relative = true;
    break;
  case SLOT_OFFSET:
    add_field(encoder, operand, choose_address_size(encoder, operand));
    override_segment(encoder, operand, SEGMENT_DS);
    break;
  case SLOT_SOURCE:
  case SLOT_DESTINATION:
    encode_string_address(encoder, operand, type);
    break;
  case SLOT_FIXED:
  case SLOT_PORT:
  case SLOT_ONE:
    break;
  }
}

// ---- Prefixes and opcode ----

static void add_legacy_prefixes(Encoder *encoder) {
  Instruction *instruction = encoder->instruction;
  const Form *form = encoder->form;
  bool is_sized = form->sizing != SIZING_NONE && form->sizing != SIZING_WIDE;
  if (is_sized && form->size == (syntax.code_size == 2 ? 4 : 2))
    instruction->prefixes[KIND_OPERAND_SIZE] = PREFIX_OPERAND_SIZE;
  if (form->prefix == MANDATORY_66)
    instruction->prefixes[KIND_OPERAND_SIZE] = PREFIX_OPERAND_SIZE;
  else if (form->prefix)
    instruction->prefixes[KIND_REPEAT] = form->prefix == MANDATORY_F3 ? PREFIX_REP : PREFIX_REPNE;
  if (form->flags & FORM_WAIT)
    instruction->prefixes[KIND_WAIT] = PREFIX_WAIT;
  if (encoder->rex || encoder->needs_rex)
    instruction->prefixes[KIND_REX] |= REX | encoder->rex;
  if (UNLIKELY(encoder->high_byte && instruction->prefixes[KIND_REX]))
    reject("can't encode register '%s%s' in an instruction requiring REX prefix.",
           syntax.is_intel ? "" : "%", register_names[CLASS_GPR8][encoder->high_byte->number]);
  // Outside 64-bit mode, AMD reaches cr8 through the lock prefix.
  if (UNLIKELY(syntax.code_size != 8 && instruction->prefixes[KIND_REX])) {
    instruction->prefixes[KIND_REX] = 0;
    instruction->prefixes[KIND_LOCK] = PREFIX_LOCK;
  }
}

static uint8_t *write_vex(const Encoder *encoder, uint8_t *to) {
  const Form *form = encoder->form;
  uint8_t last = (~encoder->vvvv & 15) << 3 | form->length << 2 | form->prefix;
  if (form->map == MAP_0F && !(encoder->rex & ~REX_R) &&
      encoder->instruction->encoding != WISH_VEX3) {
    *to++ = 0xc5;
    *to++ = (encoder->rex ? 0 : 0x80) | last;
    return to;
  }
  *to++ = form->encoding == ENCODING_XOP ? 0x8f : 0xc4;
  *to++ = (~encoder->rex & 7) << 5 | form->map;
  *to++ = (encoder->rex & REX_W) << 4 | last;
  return to;
}

static uint8_t *write_evex(const Encoder *encoder, uint8_t *to) {
  const Instruction *instruction = encoder->instruction;
  const Form *form = encoder->form;
  unsigned rex = encoder->rex | (encoder->rm & 16 ? REX_X : 0);
  unsigned length =
      instruction->rounding ? (instruction->rounding - ROUND_NEAREST) & 3 : form->length;
  bool is_special = instruction->rounding || instruction->broadcast;
  *to++ = 0x62;
  *to++ = (~rex & 7) << 5 | (~encoder->reg & 16) | form->map;
  *to++ = (rex & REX_W) << 4 | (~encoder->vvvv & 15) << 3 | 4 | form->prefix;
  *to++ = instruction->is_zeroing << 7 | length << 5 | is_special << 4 |
          (~encoder->vvvv & 16) >> 1 | instruction->mask;
  return to;
}

static uint8_t *write_prefixes(Encoder *encoder, uint8_t *to) {
  const Form *form = encoder->form;
  const uint8_t *prefixes = encoder->instruction->prefixes;
  encoder->rex |= (form->w && !(form->flags & FORM_NO_REX_W) ? REX_W : 0) |
                  (encoder->reg & 8 ? REX_R : 0) | (encoder->rm & 8 ? REX_B : 0);
  if (form->encoding == ENCODING_LEGACY)
    add_legacy_prefixes(encoder);
  else if (prefixes[KIND_OPERAND_SIZE] | prefixes[KIND_REPEAT] | prefixes[KIND_REX])
    reject("a size, repeat or REX prefix cannot stand before a VEX or EVEX instruction");
  if (load64(prefixes) << 16) { // Most instructions have at most a REX.
    for (PrefixKind kind = 0; kind < KIND_REX; kind++)
      if (prefixes[kind])
        *to++ = prefixes[kind];
  }
  *to = prefixes[KIND_REX];
  to += prefixes[KIND_REX] != 0;
  if (form->encoding != ENCODING_LEGACY)
    return form->encoding == ENCODING_EVEX ? write_evex(encoder, to) : write_vex(encoder, to);
  if (form->map != MAP_PLAIN)
    *to++ = 0x0f;
  if (form->map > MAP_0F)
    *to++ = form->map == MAP_0F38 ? 0x38 : 0x3a;
  return to;
}

// ---- Displacements and immediates ----

// A linker may rewrite these to use the address itself, and not the GOT slot that holds it.
static bool is_relaxable_load(const Encoder *encoder) {
  uint8_t opcode = encoder->opcode, digit = encoder->form->modrm >> 3;
  if (encoder->form->map != MAP_PLAIN || encoder->instruction->prefixes[KIND_OPERAND_SIZE] ||
      options.omits_relaxable_relocations)
    return false;
  bool is_branch = opcode == 0xff && (digit == 2 || digit == 4);
  return is_branch || opcode == 0x8b || opcode == 0x85 || (opcode & ~0x38) == 0x03;
}

static void add_field_fixup(const Encoder *encoder, const Field *field, unsigned offset,
                            unsigned length) {
  const Operand *operand = field->operand;
  Place place = current_place();
  place.offset += offset;
  uint8_t type = operand->specifier ? specifier_type(operand->specifier, field->size) : 0;
  Fixup *fixup = add_fixup(place, operand->value, field->size);
  if (!type && field->is_relative && operand != encoder->memory && field->size == 4 &&
      may_need_plt(operand->value, syntax.code_size))
    type = R_X86_64_PLT32;
  if (type == R_X86_64_GOTPCREL && field->is_relative && is_relaxable_load(encoder))
    type = encoder->instruction->prefixes[KIND_REX] ? R_X86_64_REX_GOTPCRELX : R_X86_64_GOTPCRELX;
  fixup->type = type;
  fixup->is_relative = field->is_relative;
  fixup->is_signed = field->is_signed;
  if (field->is_relative)
    fixup->value.addend = (int64_t)((uint64_t)fixup->value.addend - (length - offset));
  else if (!type && !operand->value.minus && !symbol_at(operand->value.plus)->is_temporary &&
           text_equal(symbol_name(symbol_at(operand->value.plus)), TEXT(GOT_SYMBOL_NAME)))
    fixup->value.addend += offset; // It means the GOT's distance from this instruction.
  statement_is_repeatable = false;
}

static void check_range(const Field *field) {
  uint64_t number = field->number, lost = field->size < 8 ? -1ull << field->size * 8 : 0;
  if (field->is_signed && !fits_int32(field->number))
    reject("0x%lx out of range of signed 32bit displacement", number);
  int64_t wrapped = immediate_at_size(field->number, 4);
  if (number & lost && -number & lost && -(uint64_t)wrapped & lost)
    warning("0x%lx shortened to 0x%lx", number, number & ~lost);
}

static uint8_t *write_fields(const Encoder *encoder, const uint8_t *start, uint8_t *to) {
  unsigned length = to - start + (encoder->last_byte >= 0);
  for (unsigned i = 0; i < encoder->field_count; i++)
    length += encoder->fields[i].size;
  for (const Field *field = encoder->fields; field < encoder->fields + encoder->field_count;
       field++) {
    bool is_stored = is_known(field->operand) && !field->is_relative;
    if (!is_stored)
      add_field_fixup(encoder, field, to - start, length);
    else if (!fits_int8(field->number))
      check_range(field);
    store64(to, is_stored ? field->number : 0);
    to += field->size;
  }
  if (encoder->last_byte >= 0)
    *to++ = encoder->last_byte;
  return to;
}

// ---- Whole instructions ----

void emit_prefixes(const Instruction *instruction) {
  for (PrefixKind kind = 0; kind < PREFIX_KIND_COUNT; kind++)
    if (instruction->prefixes[kind])
      emit_byte(instruction->prefixes[kind]);
}

static void encode_relaxed_jump(const Instruction *instruction, const Form *form) {
  enum { LONGEST_JUMP = 6 };
  const Operand *target = &instruction->operands[0];
  if (target->specifier && target->specifier->type32 != R_X86_64_PLT32)
    reject("a jump cannot take @%s", target->specifier->name);
  if (has_prefixes(instruction))
    emit_prefixes(instruction);
  take_block_room(current->bytes.length, LONGEST_JUMP);
  emit_byte(form->opcode);
  take_block_room_for_tail(LONGEST_JUMP - 1);
  Fragment *jump = add_tail(instruction->displacement_size > 1 ? TAIL_LONG_JUMP : TAIL_SHORT_JUMP,
                            target->value);
  bool is_switched = instruction->prefixes[KIND_OPERAND_SIZE];
  jump->code_size = !is_switched ? syntax.code_size : syntax.code_size == 2 ? 4 : 2;
  jump->is_through_plt = target->specifier;
  statement_is_repeatable = false;
}

// GNU as writes these two as the shorter instructions that they amount to.
static bool encode_shortcut(const Instruction *instruction, const Form *form) {
  enum { OPCODE_INT = 0xcd, OPCODE_INT3 = 0xcc };
  const Operand *first = &instruction->operands[0];
  if (form->map != MAP_PLAIN || has_prefixes(instruction))
    return false;
  if (form->opcode == OPCODE_INT && is_known(first) && first->value.addend == 3)
    emit_byte(OPCODE_INT3);
  else if (form->opcode == NOP_OPCODE && form->size == 8 && !first[0].number && !first[1].number)
    emit_byte(NOP_OPCODE);
  else
    return false;
  return true;
}

// `opcode` and `end` are offsets in the subsection, where the instruction has just been added.
static void account_for_pieces(const Encoder *encoder, size_t start, size_t opcode, size_t end) {
  const Form *form = encoder->form;
  bool is_legacy = form->encoding == ENCODING_LEGACY;
  size_t at = start, escape = is_legacy ? opcode - MIN(form->map, MAP_0F38) : start;
  while (at < escape)
    take_block_room(at++, LONE_BYTE);
  if (!is_legacy) {
    take_block_room(at, opcode - at);
    at = opcode;
  }
  bool is_call = encoder->field_count && encoder->fields[0].is_relative && !encoder->memory;
  size_t after_opcode = is_call ? end : opcode + 1 + (form->modrm_use == MODRM_FIXED);
  take_block_room(at, MAX(after_opcode - at, LONE_BYTE));
  at = after_opcode;
  for (unsigned count =
           encoder->has_sib + (form->modrm_use == MODRM_OPERANDS || form->modrm_use == MODRM_DIGIT);
       count; count--)
    take_block_room(at++, LONE_BYTE);
  for (unsigned i = 0; at < end; i++) {
    unsigned size = i < encoder->field_count ? encoder->fields[i].size : 1;
    take_block_room(at, size);
    at += size;
  }
}

static void check_indirection(const Instruction *instruction, const Form *form) {
  bool has_star = form->operand_count && instruction->operands[0].is_indirect;
  if (form->flags & FORM_INDIRECT && !has_star && !syntax.is_intel)
    warning("indirect %s without `*'", instruction_names + form->att_name);
  if (has_star && !(form->flags & FORM_INDIRECT))
    reject("operand type mismatch for `%.*s'", TEXT_ARGUMENTS(instruction->mnemonic));
}

// The commonest instruction that is not in the line cache.
static bool encode_plain_call(Instruction *instruction, const Form *form) {
  enum { OPCODE_CALL = 0xe8, LENGTH = 5 };
  if (form->opcode != OPCODE_CALL || form->map != MAP_PLAIN || form->size != 8 ||
      has_prefixes(instruction) || instruction->operands[0].is_indirect)
    return false;
  take_block_room(current->bytes.length, LENGTH);
  Field target = {instruction->operands, .size = 4, .is_relative = true};
  add_field_fixup(&(Encoder){instruction, form}, &target, 1, LENGTH);
  emit_number(OPCODE_CALL, LENGTH);
  return true;
}

void encode_instruction(Instruction *instruction, const Form *form) {
  enum { OPCODE_FAR_CALL = 0x9a, OPCODE_FAR_JUMP = 0xea, ROOM = 48 };
  if (form->flags & FORM_RELAX) {
    encode_relaxed_jump(instruction, form);
    return;
  }
  if (encode_plain_call(instruction, form) || encode_shortcut(instruction, form))
    return;
  check_indirection(instruction, form);
  Encoder encoder;
  memset(&encoder, 0, offsetof(Encoder, fields));
  encoder.instruction = instruction;
  encoder.form = form;
  encoder.opcode = form->opcode;
  encoder.mod = 3;
  encoder.last_byte = form->flags & FORM_LAST_BYTE ? form->last_byte : -1;
  if (form->address_size)
    require_address_size(&encoder, form->address_size);
  for (unsigned i = 0; i < form->operand_count; i++)
    encode_operand(&encoder, operand_for(instruction, form, i), form_operand(form, i));
  // A far pointer is written selector first, and stored selector last.
  if (form->map == MAP_PLAIN &&
      (form->opcode == OPCODE_FAR_CALL || form->opcode == OPCODE_FAR_JUMP))
    SWAP(encoder.fields[0], encoder.fields[1]);

  uint8_t *start = (uint8_t *)buffer_reserve(&current->bytes, ROOM);
  uint8_t *to = write_prefixes(&encoder, start);
  size_t offset = current->bytes.length, opcode_offset = offset + (to - start);
  *to++ = encoder.opcode;
  if (form->modrm_use == MODRM_FIXED)
    *to++ = form->modrm;
  else if (form->modrm_use != MODRM_NONE)
    *to++ = encoder.mod << 6 | form->modrm | (encoder.reg & 7) << 3 | (encoder.rm & 7);
  if (encoder.has_sib)
    *to++ = encoder.sib;
  buffer_commit(&current->bytes, (char *)write_fields(&encoder, start, to));
  if (UNLIKELY(reaches_block_end(current->bytes.length)))
    account_for_pieces(&encoder, offset, opcode_offset, current->bytes.length);
}
