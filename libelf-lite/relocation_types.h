// The relocation types of the x86-64 psABI. `as` emits them, `ld` applies them and `objdump` names
// them. The value stored is always target + addend - origin.
#pragma once

#include "libelf-lite/reader.h"

typedef enum {
  TO_NOTHING,
  TO_SYMBOL,
  TO_SYMBOL_SIZE,
  TO_PLT_STUB,
  TO_GOT,                 // The table itself.
  TO_GOT_SLOT,            // One that holds the symbol's address.
  TO_THREAD_OFFSET_SLOT,  // One that holds its offset from the thread pointer (initial exec).
  TO_TLS_INDEX_SLOTS,     // Two that hold its module and offset (general dynamic).
  TO_TLS_MODULE_SLOTS,    // Two that hold this module and zero (local dynamic).
  TO_TLS_DESCRIPTOR,      // Two that hold a function and its argument.
  TO_TLS_DESCRIPTOR_CALL, // Nothing is stored: it marks the call of that function.
  TO_LOADER,              // Found only in linked files.
} RelocationTarget;

typedef enum {
  FROM_ZERO,
  FROM_PLACE,
  FROM_GOT,
  FROM_THREAD,    // The thread pointer.
  FROM_TLS_BLOCK, // The start of this module's thread-local data.
} RelocationOrigin;

typedef enum { FITS_ANY, FITS_SIGNED, FITS_UNSIGNED, FITS_EITHER } RelocationRange;

typedef struct {
  const char *name;
  uint8_t size; // In bytes.
  RelocationTarget target : 8;
  RelocationOrigin origin : 8;
  RelocationRange range : 8;
} RelocationType;

enum { RELOCATION_TYPE_COUNT = R_X86_64_REX_GOTPCRELX + 1 };

extern const RelocationType relocation_types[RELOCATION_TYPE_COUNT];

// Null for a number that names no type.
static inline const RelocationType *find_relocation_type(uint32_t number) {
  bool known = number < RELOCATION_TYPE_COUNT && relocation_types[number].name;
  return known ? &relocation_types[number] : NULL;
}

static inline bool relocation_fits(const RelocationType *type, uint64_t value) {
  if (type->range == FITS_ANY)
    return true;
  uint64_t span = (uint64_t)1 << type->size * 8;
  bool as_signed = value + span / 2 < span, as_unsigned = value < span;
  return type->range == FITS_SIGNED     ? as_signed
         : type->range == FITS_UNSIGNED ? as_unsigned
                                        : as_signed || as_unsigned;
}
