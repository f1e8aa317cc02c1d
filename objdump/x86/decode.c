// Finds which instruction some bytes are, and how long it is.
//
// Where bytes are no instruction, this takes as many of them as GNU objdump does, so that the two
// stay in step through data that lies among code.
#include "objdump/x86/decode.h"

enum { MOST_PREFIXES = 14, FIRST_X87_OPCODE = 0xd8, LAST_X87_OPCODE = 0xdf };

// What comes between the prefixes and the opcode.
typedef struct {
  Encoding encoding;
  unsigned map, prefix;
  unsigned high_reg; // EVEX.R', as 16.
  unsigned needed;   // How many bytes have been looked at.
} Escape;

static const bool may_be_prefix[256] = {
    [0x26] = true,          [0x2e] = true, [0x36] = true, [0x3e] = true, [0x40 ... 0x4f] = true,
    [0x64 ... 0x67] = true, [0x9b] = true, [0xf0] = true, [0xf2] = true, [0xf3] = true};

static uint8_t *position_of_prefix(Decoded *decoded, uint8_t byte) {
  PrefixPositions *positions = &decoded->prefixes;
  switch (byte) {
  case PREFIX_OPERAND_SIZE:
    return &positions->last_operand_size;
  case PREFIX_ADDRESS_SIZE:
    return &positions->last_address_size;
  case PREFIX_REP:
    return &positions->last_rep;
  case PREFIX_REPNE:
    return &positions->last_repne;
  case PREFIX_LOCK:
    return &positions->last_lock;
  case PREFIX_WAIT:
    return &positions->last_wait;
  case 0x26:
  case 0x2e:
  case 0x36:
  case 0x3e:
    if (decoded->code_size != 8) // 64-bit mode ignores these four.
      decoded->segment = byte >> 3 & 3;
    return &positions->last_segment;
  case 0x64:
  case 0x65:
    decoded->segment = SEGMENT_FS + (byte & 1);
    return &positions->last_segment;
  default:
    return NULL;
  }
}

// Returns false if the prefixes stand alone: there are too many, or one follows a REX.
static inline bool read_prefixes(Decoded *decoded) {
  for (unsigned count = 0; count < MOST_PREFIXES; decoded->prefix_count = ++count) {
    uint8_t byte = decoded->bytes[count];
    if (!may_be_prefix[byte])
      return true;
    uint8_t *position = (byte & 0xf0) == REX && decoded->code_size == 8
                            ? &decoded->prefixes.last_rex
                            : position_of_prefix(decoded, byte);
    if (!position)
      return true;
    if (decoded->rex)
      return false;
    *position = count;
    if (position == &decoded->prefixes.last_rex)
      decoded->rex = byte;
    if (byte == PREFIX_WAIT && count) {
      decoded->prefix_count++;
      return true;
    }
  }
  return false;
}

// ---- VEX, XOP and EVEX ----

// The byte that all three share: W, the inverted vvvv, L and the mandatory prefix.
static void read_vex_operands(Decoded *decoded, Escape *escape, uint8_t byte) {
  decoded->vvvv = ~byte >> 3 & 15;
  decoded->vector_length = byte >> 2 & 1;
  escape->prefix = byte & 3;
}

// A bit for each: VEX has maps 1 to 3, EVEX also 5 and 6, and XOP 8 to 10.
static const unsigned valid_maps[] = {
    [ENCODING_VEX] = 0xe, [ENCODING_EVEX] = 0x6e, [ENCODING_XOP] = 0x700};

// Returns the opcode's position, or 0 if the prefix is malformed.
static unsigned read_vector_prefix(Decoded *decoded, Escape *escape, unsigned at) {
  const uint8_t *bytes = decoded->bytes + at;
  bool is_short = bytes[0] == 0xc5;
  escape->encoding = bytes[0] == 0x62   ? ENCODING_EVEX
                     : bytes[0] == 0x8f ? ENCODING_XOP
                                        : ENCODING_VEX;
  escape->map = is_short ? MAP_0F : bytes[1] & (escape->encoding == ENCODING_EVEX ? 15 : 31);
  read_vex_operands(decoded, escape, bytes[is_short ? 1 : 2]);
  decoded->rex = is_short ? ~bytes[1] >> 5 & REX_R : (~bytes[1] >> 5 & 7) | (bytes[2] >> 4 & REX_W);
  unsigned opcode_at = at + (is_short ? 2 : escape->encoding == ENCODING_EVEX ? 4 : 3);
  escape->needed = opcode_at + !is_short * (escape->encoding == ENCODING_EVEX);
  decoded->length = at + 1;
  if (!(valid_maps[escape->encoding] >> escape->map & 1))
    return 0;
  if (escape->encoding == ENCODING_EVEX) {
    decoded->length = at + 2;
    if (!(bytes[2] & 4))
      return 0;
    escape->high_reg = ~bytes[1] & 16;
    decoded->vvvv |= (~bytes[3] & 8) << 1;
    decoded->is_zeroing = bytes[3] >> 7;
    decoded->vector_length = bytes[3] >> 5 & 3;
    decoded->has_broadcast_bit = bytes[3] >> 4 & 1;
    decoded->mask = bytes[3] & 7;
  }
  if (decoded->code_size != 8) {
    decoded->rex &= REX_W;
    escape->high_reg = 0;
  }
  return opcode_at;
}

// Outside 64-bit mode these bytes are also les, lds and bound, which never take a register.
static bool starts_vector_prefix(const Decoded *decoded, const uint8_t *bytes) {
  if (bytes[0] == 0x8f) // XOP, or else pop.
    return (bytes[1] & 0x18) && (bytes[1] & 0x38) != 0x10 && (bytes[1] & 0x38) != 0x18 &&
           (bytes[1] & 0x38) != 0x30 && (bytes[1] & 0x38) != 0x38;
  return (bytes[0] == 0xc4 || bytes[0] == 0xc5 || bytes[0] == 0x62) &&
         (decoded->code_size == 8 || bytes[1] >= 0xc0);
}

static inline unsigned read_escape(Decoded *decoded, Escape *escape) {
  const PrefixPositions *positions = &decoded->prefixes;
  unsigned at = decoded->prefix_count;
  const uint8_t *bytes = decoded->bytes + at;
  if (UNLIKELY(starts_vector_prefix(decoded, bytes)))
    return read_vector_prefix(decoded, escape, at);
  if ((positions->last_rep & positions->last_repne) != NO_POSITION)
    escape->prefix =
        (int8_t)positions->last_rep > (int8_t)positions->last_repne ? MANDATORY_F3 : MANDATORY_F2;
  else if (positions->last_operand_size != NO_POSITION)
    escape->prefix = MANDATORY_66;
  if (bytes[0] != 0x0f)
    return at;
  escape->map = bytes[1] == 0x38 ? MAP_0F38 : bytes[1] == 0x3a ? MAP_0F3A : MAP_0F;
  return at + 1 + (escape->map != MAP_0F);
}

// ---- ModRM and addresses ----

static unsigned read_address_16(Decoded *decoded, unsigned at) {
  static const uint8_t bases[] = {GPR_BX, GPR_BX, GPR_BP, GPR_BP, GPR_SI, GPR_DI, GPR_BP, GPR_BX};
  DecodedAddress *address = &decoded->address;
  unsigned rm = decoded->rm & 7;
  bool is_absolute = !decoded->mod && rm == 6;
  unsigned size = is_absolute ? 2 : decoded->mod;
  address->base = is_absolute ? NO_REGISTER : bases[rm];
  address->index = rm < 4 ? GPR_SI + (rm & 1) : NO_REGISTER;
  address->has_displacement = size;
  address->displacement =
      size == 1 ? (int8_t)decoded->bytes[at] : (int16_t)load16(decoded->bytes + at);
  return at + size;
}

// Returns the position after the address.
static inline unsigned read_address(Decoded *decoded, unsigned at) {
  DecodedAddress *address = &decoded->address;
  *address = (DecodedAddress){.base = decoded->rm, .index = NO_REGISTER};
  if (UNLIKELY(decoded->address_size == 2))
    return read_address_16(decoded, at);
  if ((decoded->rm & 7) == GPR_SP) {
    uint8_t sib = decoded->bytes[at++];
    address->has_sib = true;
    address->scale_log2 = sib >> 6;
    address->index = (sib >> 3 & 7) | (decoded->rex & REX_X) << 2;
    address->base = (sib & 7) | (decoded->rm & 8);
  }
  unsigned size = decoded->mod == 2 ? 4 : decoded->mod;
  if (!decoded->mod && (address->base & 7) == GPR_BP) {
    address->base = NO_REGISTER;
    address->is_rip_relative = !address->has_sib && decoded->code_size == 8;
    size = 4;
  }
  address->has_displacement = size;
  if (size)
    address->displacement =
        size == 1 ? (int8_t)decoded->bytes[at] : (int32_t)load32(decoded->bytes + at);
  return at + size;
}

// ---- Choosing the form ----

static inline uint32_t make_key(const Decoded *decoded, const Escape *escape) {
  bool is_wide = decoded->rex & REX_W;
  bool is_switched = decoded->prefixes.last_operand_size != NO_POSITION;
  if (UNLIKELY(escape->encoding != ENCODING_LEGACY))
    is_switched = decoded->code_size == 2;
  // With rounding, the length field holds the mode, and vectors are whole.
  unsigned length = decoded->has_broadcast_bit && decoded->mod == 3 ? 2 : decoded->vector_length;
  return (decoded->reg & 7) << 3 | (decoded->rm & 7) | (decoded->mod == 3 ? KEY_REGISTER : 0) |
         (is_wide ? KEY_W : 0) | escape->prefix << KEY_PREFIX_SHIFT | length << KEY_LENGTH_SHIFT |
         (!is_wide && is_switched != (decoded->code_size == 2) ? KEY_SIZE_16 : 0) |
         (decoded->code_size == 8 ? KEY_MODE_64 : 0) |
         floor_log2(decoded->address_size) << KEY_ADDRESS_SHIFT;
}

static inline const Form *choose_form(const DecodeEntry *entry, uint32_t key, uint32_t ignored) {
  const DecodeChoice *choice = &decode_choices[entry->first];
  for (const DecodeChoice *end = choice + entry->count; choice < end; choice++)
    if (!((key ^ choice->value) & choice->mask & ~ignored))
      return &forms[choice->form];
  return NULL;
}

static bool has_slot(const Form *form, OperandSlot slot) {
  for (unsigned i = 0; i < form->operand_count; i++)
    if (form_operand(form, i)->slot == slot)
      return true;
  return false;
}

// 90 is an exchange only if a prefix changes its register or its size.
static const Form *choose_exchange(const Decoded *decoded, const DecodeEntry *entry, uint32_t key) {
  const Form *form = choose_form(entry, key, 0);
  if (form->prefix ||
      (!(decoded->rex & REX_B) && decoded->prefixes.last_operand_size == NO_POSITION))
    return form;
  return choose_form(&entry[1], key, 0);
}

static inline unsigned immediates_size(const Decoded *decoded, const Form *form) {
  return form->tail_size == TAIL_IS_ADDRESS ? decoded->address_size : form->tail_size;
}

// Checks, and completes, what only VEX and EVEX have.
static bool finish_vector_form(Decoded *decoded, const Escape *escape) {
  const Form *form = decoded->form;
  if ((decoded->vvvv & 15 && !has_slot(form, SLOT_VVVV)) || (decoded->is_zeroing && !decoded->mask))
    return false;
  if (decoded->code_size != 8)
    decoded->vvvv &= 7;
  if (form->encoding != ENCODING_EVEX)
    return true;
  if (decoded->vector_length == 3 && !(decoded->has_broadcast_bit && decoded->mod == 3))
    return false;
  decoded->reg |= escape->high_reg;
  if (decoded->mod == 3)
    decoded->rm |= (decoded->rex & REX_X) << 3;
  if (decoded->mod == 1) {
    unsigned element = form->broadcast ?: 4 << !!(decoded->rex & REX_W);
    decoded->address.displacement *= decoded->has_broadcast_bit ? element : 1u << form->scale_log2;
  }
  return true;
}

static bool is_x87(const Decoded *decoded) {
  uint8_t opcode = decoded->bytes[decoded->prefix_count];
  return opcode >= FIRST_X87_OPCODE && opcode <= LAST_X87_OPCODE;
}

// A wait that no x87 instruction follows is one of its own.
static void decode_lone_wait(Decoded *decoded) {
  decoded->form =
      &forms[decode_choices[decode_entries[ENCODING_LEGACY][MAP_PLAIN][PREFIX_WAIT].first].form];
  decoded->prefix_count = decoded->prefixes.last_wait;
  decoded->length =
      decoded->prefix_count + (decoded->bytes[0] != PREFIX_WAIT || !decoded->prefix_count);
  decoded->prefixes.last_wait = NO_POSITION;
}

// Whether some forms of the opcode have F2 or F3 as their prefix.
static bool has_repeat_forms(const DecodeEntry *entry) {
  for (unsigned i = 0; i < entry->count; i++)
    if (forms[decode_choices[entry->first + i].form].prefix >= MANDATORY_F3)
      return true;
  return false;
}

// `at` is after the opcode, and `end` after any address. Returns how many bytes had to be seen.
static unsigned decode_bad(Decoded *decoded, const Escape *escape, const DecodeEntry *entry,
                           uint32_t key, unsigned at, unsigned end) {
  unsigned needed = at + (entry->has_modrm || escape->map > MAP_0F || escape->encoding);
  const Form *near = decoded->form ? NULL : choose_form(entry, key, KEY_REGISTER | 7);
  if (near && near->flags & FORM_NAMED_WHEN_BAD) {
    decoded->form = near;
    decoded->has_bad_operand = true;
    decoded->mod = 3;
    decoded->length = decoded->immediates = decoded->prefix_count + 1;
    decoded->length += immediates_size(decoded, near);
    return needed;
  }
  decoded->result = is_x87(decoded) ? DECODED_BAD_X87 : DECODED_BAD;
  decoded->length = decoded->result == DECODED_BAD_X87 ? end : at;
  if (!escape->encoding && escape->map == MAP_0F && decoded->opcode == 0x0f) {
    decoded->length--; // 3DNow!, whose true opcode is its last byte.
    needed = end + 1;
  }
  const PrefixPositions *last = &decoded->prefixes;
  const uint8_t positions[] = {NO_POSITION, last->last_operand_size, last->last_rep,
                               last->last_repne};
  bool is_chosen_by_prefix = !escape->encoding && escape->map && has_repeat_forms(entry);
  decoded->mandatory_position = is_chosen_by_prefix ? positions[escape->prefix] : NO_POSITION;
  // GNU shows no prefixes where it is they, or a field that should be unused, that spoil it.
  bool has_wrong_prefix = escape->map && !is_chosen_by_prefix &&
                          choose_form(entry, key, 3 << KEY_PREFIX_SHIFT | KEY_MODE_64);
  if (decoded->form || has_wrong_prefix || decoded->vvvv & 15 ||
      (decoded->is_zeroing && !decoded->mask))
    decoded->prefix_count = decoded->mask = decoded->is_zeroing = 0;
  decoded->form = NULL;
  return MAX(decoded->length, needed);
}

// Returns how many bytes it had to look at.
static inline unsigned decode_after_prefixes(Decoded *decoded) {
  if (UNLIKELY(decoded->prefixes.last_wait != NO_POSITION) && !is_x87(decoded)) {
    decode_lone_wait(decoded);
    return decoded->length + (decoded->length == 1);
  }
  Escape escape = {0};
  unsigned at = read_escape(decoded, &escape);
  if (UNLIKELY(escape.encoding != ENCODING_LEGACY && !at)) {
    decoded->result = DECODED_BAD;
    decoded->mandatory_position = NO_POSITION;
    return escape.needed;
  }
  decoded->opcode = decoded->bytes[at++];
  const DecodeEntry *entry =
      &decode_entries[decode_plane(escape.encoding)][escape.map][decoded->opcode];
  unsigned end = at;
  decoded->mod = 3;
  decoded->rm = (decoded->opcode & 7) | (decoded->rex & REX_B) << 3;
  if (entry->has_modrm) {
    uint8_t modrm = decoded->bytes[end++];
    bool ignores_mod = escape.map == MAP_0F && (decoded->opcode & ~3) == 0x20 && !escape.encoding;
    decoded->mod = ignores_mod ? 3 : modrm >> 6;
    decoded->reg = (modrm >> 3 & 7) | (decoded->rex & REX_R) << 1;
    decoded->rm = (modrm & 7) | (decoded->rex & REX_B) << 3;
    if (decoded->mod != 3)
      end = read_address(decoded, end);
  }
  uint32_t key = make_key(decoded, &escape);
  if (UNLIKELY(decoded->opcode == 0x18 && escape.map == MAP_0F &&
               !decoded->address.is_rip_relative))
    key |= decoded->reg % 8 >= 6 ? KEY_REPEAT : 0; // Only code near rip can be prefetched.
  if (UNLIKELY(entry->has_last_byte))
    key |= decoded->bytes[end] << KEY_LAST_BYTE_SHIFT;
  decoded->form = UNLIKELY(decoded->opcode == 0x90 && escape.map == MAP_PLAIN)
                      ? choose_exchange(decoded, entry, key)
                      : choose_form(entry, key, 0);
  if (UNLIKELY(!decoded->form && escape.encoding && decoded->code_size != 8))
    decoded->form = choose_form(entry, key & ~KEY_W, 0); // W cannot widen a register here.
  if (LIKELY(decoded->form) && (!escape.encoding || finish_vector_form(decoded, &escape))) {
    decoded->immediates = end;
    return decoded->length = end + immediates_size(decoded, decoded->form);
  }
  return decode_bad(decoded, &escape, entry, key, at, end);
}

void decode_instruction(Decoded *decoded, const uint8_t *bytes, size_t available,
                        unsigned code_size) {
  *decoded =
      (Decoded){bytes, .code_size = code_size, .address_size = code_size, .segment = NO_REGISTER};
  memset(&decoded->prefixes, NO_POSITION, sizeof decoded->prefixes);
  unsigned needed;
  if (LIKELY(read_prefixes(decoded))) {
    if (UNLIKELY(decoded->prefixes.last_address_size != NO_POSITION))
      decoded->address_size = code_size == 4 ? 2 : 4;
    needed = decode_after_prefixes(decoded);
  } else {
    decoded->result = DECODED_PREFIXES;
    decoded->length = decoded->prefix_count - (decoded->prefixes.last_wait != NO_POSITION);
    needed = decoded->length + 1;
  }
  if (UNLIKELY(needed > available)) {
    decoded->result = DECODED_CUT_SHORT;
    decoded->length = 1;
  } else if (UNLIKELY(decoded->length > LONGEST_INSTRUCTION)) {
    decoded->result = DECODED_BAD;
    decoded->length = LONGEST_INSTRUCTION;
  }
}

bool find_branch_target(const Decoded *decoded, uint64_t address, uint64_t *target) {
  if (decoded->result != DECODED_FORM)
    return false;
  const OperandType *type = form_operand(decoded->form, 0);
  if (type->slot != SLOT_RELATIVE)
    return false;
  const uint8_t *field = decoded->bytes + decoded->immediates;
  uint64_t next = address + decoded->length;
  *target = next + (type->size == 1 ? (int8_t)*field : (int32_t)load32(field));
  // A 16-bit branch stays in its segment.
  if (type->size == 2)
    *target = (*target & 0xffff) | (decoded->code_size == 2 ? next & ~0xffffull : 0);
  if (decoded->code_size != 8)
    *target = (uint32_t)*target;
  return true;
}
