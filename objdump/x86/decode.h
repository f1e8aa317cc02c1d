// Finds which instruction some bytes are, and how long it is.
#pragma once

#include "common/x86/instructions.h"

typedef enum {
  DECODED_FORM,
  DECODED_BAD,       // "(bad)", after its prefixes.
  DECODED_BAD_X87,   // The same, but with any memory operand.
  DECODED_PREFIXES,  // Prefixes that no instruction can use.
  DECODED_CUT_SHORT, // The bytes end inside the instruction, so only the first is taken.
} DecodeResult;

enum { NO_POSITION = 0xff, NO_REGISTER = 0xff };

typedef struct {
  uint8_t base, index; // Register numbers, or NO_REGISTER.
  uint8_t scale_log2;
  bool has_sib, has_displacement, is_rip_relative;
  int64_t displacement;
} DecodedAddress;

typedef struct {
  // Where the last prefix of each kind is among the bytes, or NO_POSITION.
  uint8_t last_operand_size, last_address_size, last_segment, last_rep, last_repne, last_lock;
  uint8_t last_rex, last_wait;
} PrefixPositions;

typedef struct {
  const uint8_t *bytes;
  const Form *form;
  DecodeResult result : 8;
  uint8_t length, prefix_count;
  uint8_t code_size, address_size; // In bytes.
  uint8_t segment;                 // The register that a prefix chooses, or NO_REGISTER.
  uint8_t rex;                     // Or the same bits of a VEX or EVEX prefix.
  uint8_t opcode, mod;
  uint8_t reg, rm, vvvv; // With the bits that prefixes add.
  uint8_t mask, vector_length;
  bool is_zeroing, has_broadcast_bit;
  uint8_t mandatory_position; // Of a prefix that was taken as part of a bad opcode.
  bool has_bad_operand;       // ModRM has a register where memory must be, or the reverse.
  uint8_t immediates;         // Where they start.
  PrefixPositions prefixes;
  DecodedAddress address;
} Decoded;

// The decoder looks at this many bytes, however few are `available`.
enum { DECODE_WINDOW = 48 };

// `code_size` is 2, 4 or 8.
void decode_instruction(Decoded *decoded, const uint8_t *bytes, size_t available,
                        unsigned code_size);

// Where a direct branch at `address` goes. Returns false for any other instruction.
bool find_branch_target(const Decoded *decoded, uint64_t address, uint64_t *target);
