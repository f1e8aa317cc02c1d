// The x86 instruction set as data: registers, the forms of each instruction, and the indexes that
// find a form by its name or by its bytes. All of it is generated from the .table files.
#pragma once

#include "common/base/names.h"

// ---- Registers ----

// What an operand is. A form accepts a set of these.
typedef enum {
  CLASS_NONE,
  CLASS_GPR8,
  CLASS_GPR16,
  CLASS_GPR32,
  CLASS_GPR64,
  CLASS_SEGMENT,
  CLASS_CONTROL,
  CLASS_DEBUG,
  CLASS_X87,
  CLASS_MMX,
  CLASS_XMM,
  CLASS_YMM,
  CLASS_ZMM,
  CLASS_MASK,
  CLASS_TILE,
  CLASS_BOUND,
  CLASS_POINTER, // Found only in addresses: see the POINTER_ numbers.
  REGISTER_CLASS_COUNT,
  CLASS_MEMORY = REGISTER_CLASS_COUNT,
  CLASS_IMMEDIATE,
} OperandClass;

enum { GPR_AX, GPR_CX, GPR_DX, GPR_BX, GPR_SP, GPR_BP, GPR_SI, GPR_DI };
enum { SEGMENT_ES, SEGMENT_CS, SEGMENT_SS, SEGMENT_DS, SEGMENT_FS, SEGMENT_GS };
enum { POINTER_RIP, POINTER_EIP, POINTER_RIZ, POINTER_EIZ };

// Added to the numbers of ah, ch, dh and bh, which a REX prefix turns into spl, bpl, sil and dil.
enum { HIGH_BYTE = 16 };

typedef struct {
  OperandClass class : 8;
  uint8_t number;
} Register;

// Padded with zeros.
extern const char register_names[REGISTER_CLASS_COUNT][32][8];

static inline bool is_general_class(OperandClass class) {
  return class >= CLASS_GPR8 && class <= CLASS_GPR64;
}

static inline bool is_vector_class(OperandClass class) {
  return class >= CLASS_XMM && class <= CLASS_ZMM;
}

static inline OperandClass general_class(unsigned size) {
  return CLASS_GPR8 + floor_log2(size);
}

static inline unsigned general_size(OperandClass class) {
  return 1 << (class - CLASS_GPR8);
}

// ---- Prefixes ----

enum {
  PREFIX_OPERAND_SIZE = 0x66,
  PREFIX_ADDRESS_SIZE = 0x67,
  PREFIX_WAIT = 0x9b,
  PREFIX_LOCK = 0xf0,
  PREFIX_REPNE = 0xf2,
  PREFIX_REP = 0xf3,
};

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };

extern const uint8_t segment_prefixes[SEGMENT_GS + 1];

// A prefix that is part of the opcode, numbered as VEX and EVEX store it.
typedef enum { MANDATORY_NONE, MANDATORY_66, MANDATORY_F3, MANDATORY_F2 } MandatoryPrefix;

// ---- Forms ----

enum { MOST_OPERANDS = 5, LONGEST_INSTRUCTION = 15 };

// Where an operand goes in the encoding.
typedef enum {
  SLOT_REG,    // ModRM.reg
  SLOT_RM,     // ModRM.rm, with the SIB byte and displacement of an address
  SLOT_REG_RM, // Both fields.
  SLOT_VSIB,   // An address whose index is a vector register.
  SLOT_OPCODE, // The opcode's low three bits.
  SLOT_VVVV,
  SLOT_IS4,   // The high half of a last byte.
  SLOT_FIXED, // Nowhere: the opcode implies this register,
  SLOT_PORT,  // or dx as a port number,
  SLOT_ONE,   // or a count of 1.
  SLOT_IMMEDIATE,
  SLOT_SIGNED_BYTE,
  SLOT_NIBBLE, // The low half of SLOT_IS4's byte.
  SLOT_RELATIVE,
  SLOT_OFFSET,      // An absolute address with no ModRM byte.
  SLOT_SOURCE,      // ds:[rsi], or for xlat ds:[rbx]
  SLOT_DESTINATION, // es:[rdi]
} OperandSlot;

typedef struct {
  uint32_t accepts; // A bit for each OperandClass.
  OperandSlot slot : 8;
  OperandClass class : 7; // Of a register; in SLOT_VSIB, of the index.
  bool tells_size : 1;    // As a register, it makes AT&T's size suffix needless.
  uint8_t number;         // Of an implied register.
  uint8_t size;           // Of memory or an immediate, in bytes; 0 for memory of no one size.
} OperandType;

typedef enum { ENCODING_LEGACY, ENCODING_VEX, ENCODING_EVEX, ENCODING_XOP } Encoding;

// Opcode maps, numbered as VEX stores them. EVEX adds 5 and 6, and XOP 8 to 10.
enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A, MAP_COUNT = 11 };

typedef enum {
  MODRM_NONE,
  MODRM_OPERANDS, // Both fields hold operands.
  MODRM_DIGIT,    // The reg field is part of the opcode.
  MODRM_FIXED,    // The whole byte is.
} ModrmUse;

// How the encoding chooses the operand size.
typedef enum {
  SIZING_NONE,
  SIZING_FULL,   // 16 or 32 bits by the mode and prefix 66, and 64 by REX.W.
  SIZING_NARROW, // The same, but REX.W gives 32.
  SIZING_STACK,  // The same as full, but 64 in place of 32 in 64-bit mode.
  SIZING_WIDE,   // 32, or 64 by W.
} Sizing;

// The notes of notation.table, and what the generator concludes from the rows.
enum {
  FORM_ALIAS = 1 << 0,
  FORM_ONLY_64 = 1 << 1,
  FORM_NOT_64 = 1 << 2,
  FORM_LOCK = 1 << 3,
  FORM_REP = 1 << 4,
  FORM_REPZ = 1 << 5,
  FORM_BRANCH = 1 << 6,
  FORM_RELAX = 1 << 7,
  FORM_INDIRECT = 1 << 8,
  FORM_QUIET = 1 << 9,
  FORM_SUFFIXED = 1 << 10,
  FORM_SAME_ORDER = 1 << 11,
  FORM_SWAPPED = 1 << 12,
  FORM_WAIT = 1 << 13,
  FORM_ROUND = 1 << 14,
  FORM_SAE = 1 << 15,
  FORM_NO_MASK = 1 << 16,
  FORM_EXPLICIT_VEX = 1 << 17,
  FORM_LOAD = 1 << 18,
  FORM_NO_REX_W = 1 << 19,
  FORM_UNWRITTEN = 1 << 20,
  FORM_SCALAR = 1 << 21,
  FORM_RELEASE = 1 << 22,
  FORM_ANY_SIZE = 1 << 23,
  FORM_LAST_BYTE = 1 << 24,     // A fixed byte follows the operands.
  FORM_IGNORES_W = 1 << 25,     // Any W decodes as this form.
  FORM_HAS_VEX_TWIN = 1 << 26,  // An EVEX form that VEX can also encode.
  FORM_LENGTH_SUFFIX = 1 << 27, // The AT&T suffix gives the vector length.
  FORM_NO_PREFIX = 1 << 28,
  FORM_NO_REPEAT = 1 << 29,
  FORM_FALLBACK = 1 << 30,
};

#define FORM_NAMED_WHEN_BAD (1u << 31) // Too large for an enumerator.

enum { TAIL_IS_ADDRESS = 0xff }; // In place of a tail's size.

// One instruction at one operand size, vector length and encoding.
typedef struct {
  uint32_t flags;
  uint16_t name, att_name;          // Offsets in instruction_names.
  uint16_t operands[MOST_OPERANDS]; // Indexes in operand_types, destination first.
  uint8_t operand_count;
  uint8_t map, opcode, modrm, last_byte;
  Encoding encoding : 2;
  MandatoryPrefix prefix : 2;
  ModrmUse modrm_use : 2;
  uint8_t length : 2; // Of vectors: 16 << length bytes.
  Sizing sizing : 3;
  bool w : 1;
  uint8_t address_size : 4; // In bytes, if the form requires one.
  uint8_t size;             // The operand size in bytes, or 0.
  uint8_t broadcast;        // The size of the element that memory may repeat, or 0.
  uint8_t scale_log2;       // EVEX multiplies a one-byte displacement by this power of two.
  uint8_t tail_size;        // Of all that follows ModRM and its address: immediates, or a target.
  char suffix[3];           // AT&T's, or empty.
} Form;

extern const char instruction_names[];
extern const OperandType operand_types[];
extern const Form forms[];
extern const unsigned form_count;

static inline const OperandType *form_operand(const Form *form, unsigned index) {
  return &operand_types[form->operands[index]];
}

// ---- Finding by name ----

// A shape has a byte for each of the first four operands, with a bit for each sort of operand.
static inline uint32_t shape_bit(OperandClass class, unsigned operand) {
  static const uint8_t sorts[] = {
      [CLASS_GPR8] = 1, [CLASS_GPR16] = 1, [CLASS_GPR32] = 2,  [CLASS_GPR64] = 3,
      [CLASS_XMM] = 4,  [CLASS_YMM] = 5,   [CLASS_MEMORY] = 6, [CLASS_IMMEDIATE] = 7};
  return (uint32_t)(1ull << (sorts[class] + operand * 8));
}

typedef struct {
  uint32_t shapes; // What the form may accept, so that most are passed over without a look at them.
  uint16_t form;
  uint8_t operand_count;
  bool has_suffix : 1; // The name ends in the form's size suffix.
  bool att_only : 1, intel_only : 1;
} Candidate;

// A slot of a perfect hash: a name, and `count` candidates from `first` on. For a register,
// `first` is its class and `count` its number.
typedef struct {
  uint16_t name, first;
  uint8_t length, count;
} NameEntry;

// The name is not empty, and 8 bytes can be read from its start. Most names are no longer.
static inline uint64_t first_eight(Text name) {
  return load64(name.bytes) << (64 - 8 * MIN(name.length, 8));
}

static inline uint32_t hash_instruction_name(Text name) {
  return LIKELY(name.length <= 8) ? (uint32_t)hash_mix(first_eight(name), 0) : hash_text(name);
}

// Each name hashes to a bucket, whose seed was chosen to send its names to free slots.
static inline uint32_t perfect_hash_slot(uint32_t hash, uint32_t seed, uint32_t slot_count) {
  return (uint32_t)((hash ^ seed * 0x9e3779b1) * 0x85ebca6b >> 16) & (slot_count - 1);
}

enum { MNEMONIC_SLOTS = 8192, REGISTER_SLOTS = 512, SLOTS_PER_BUCKET = 4 };

extern const Candidate candidates[];
extern const NameEntry mnemonic_entries[MNEMONIC_SLOTS];

// These take padded, lower-case names. They return null, or a register of CLASS_NONE, for an
// unknown one.
const NameEntry *find_mnemonic(Text name);
Register find_register(Text name);

// ---- Finding by bytes ----

// What the decoder knows once it has read the opcode, packed in a key. Its low six bits are the
// reg and rm fields of ModRM.
enum {
  KEY_REGISTER = 1 << 6, // ModRM.mod is 3.
  KEY_W = 1 << 7,
  KEY_PREFIX_SHIFT = 8, // A MandatoryPrefix: 2 bits.
  KEY_REPEAT = 2 << KEY_PREFIX_SHIFT,
  KEY_LENGTH_SHIFT = 10, // 2 bits.
  KEY_SIZE_16 = 1 << 12, // The operand size is 16 bits.
  KEY_MODE_64 = 1 << 13,
  KEY_ADDRESS_SHIFT = 14,   // The logarithm of the address size: 2 bits.
  KEY_LAST_BYTE_SHIFT = 16, // The byte after the address: 8 bits.
};

// The first choice with `(key & mask) == value` is the instruction.
typedef struct {
  uint32_t mask, value;
  uint16_t form;
} DecodeChoice;

typedef struct {
  uint16_t first;
  uint16_t count : 14;
  bool has_modrm : 1, has_last_byte : 1;
} DecodeEntry;

// XOP's maps follow VEX's, so the two share a plane.
enum { DECODE_PLANES = 3 };

static inline unsigned decode_plane(Encoding encoding) {
  return encoding == ENCODING_XOP ? ENCODING_VEX : encoding;
}

extern const DecodeChoice decode_choices[];
extern const DecodeEntry decode_entries[DECODE_PLANES][MAP_COUNT][256];
