// The relocation types of the x86-64 psABI, a row each.
#include "libelf-lite/relocation_types.h"

#define ROW(name, ...) [R_X86_64_##name] = {"R_X86_64_" #name, __VA_ARGS__}

// clang-format off
const RelocationType relocation_types[RELOCATION_TYPE_COUNT] = {
  //  name             bytes target               origin          range
  ROW(NONE,            0, TO_NOTHING,             FROM_ZERO,      FITS_ANY),
  ROW(64,              8, TO_SYMBOL,              FROM_ZERO,      FITS_ANY),
  ROW(32,              4, TO_SYMBOL,              FROM_ZERO,      FITS_UNSIGNED),
  ROW(32S,             4, TO_SYMBOL,              FROM_ZERO,      FITS_SIGNED),
  ROW(16,              2, TO_SYMBOL,              FROM_ZERO,      FITS_EITHER),
  ROW(8,               1, TO_SYMBOL,              FROM_ZERO,      FITS_EITHER),
  ROW(PC64,            8, TO_SYMBOL,              FROM_PLACE,     FITS_ANY),
  ROW(PC32,            4, TO_SYMBOL,              FROM_PLACE,     FITS_SIGNED),
  ROW(PC16,            2, TO_SYMBOL,              FROM_PLACE,     FITS_EITHER),
  ROW(PC8,             1, TO_SYMBOL,              FROM_PLACE,     FITS_SIGNED),
  ROW(GOTOFF64,        8, TO_SYMBOL,              FROM_GOT,       FITS_ANY),
  ROW(SIZE64,          8, TO_SYMBOL_SIZE,         FROM_ZERO,      FITS_ANY),
  ROW(SIZE32,          4, TO_SYMBOL_SIZE,         FROM_ZERO,      FITS_UNSIGNED),
  ROW(PLT32,           4, TO_PLT_STUB,            FROM_PLACE,     FITS_SIGNED),
  ROW(PLTOFF64,        8, TO_PLT_STUB,            FROM_GOT,       FITS_ANY),
  ROW(GOTPC64,         8, TO_GOT,                 FROM_PLACE,     FITS_ANY),
  ROW(GOTPC32,         4, TO_GOT,                 FROM_PLACE,     FITS_SIGNED),
  ROW(GOT64,           8, TO_GOT_SLOT,            FROM_GOT,       FITS_ANY),
  ROW(GOTPLT64,        8, TO_GOT_SLOT,            FROM_GOT,       FITS_ANY),
  ROW(GOT32,           4, TO_GOT_SLOT,            FROM_GOT,       FITS_SIGNED),
  ROW(GOTPCREL64,      8, TO_GOT_SLOT,            FROM_PLACE,     FITS_ANY),
  ROW(GOTPCREL,        4, TO_GOT_SLOT,            FROM_PLACE,     FITS_SIGNED),
  ROW(GOTPCRELX,       4, TO_GOT_SLOT,            FROM_PLACE,     FITS_SIGNED),
  ROW(REX_GOTPCRELX,   4, TO_GOT_SLOT,            FROM_PLACE,     FITS_SIGNED),
  ROW(TPOFF64,         8, TO_SYMBOL,              FROM_THREAD,    FITS_ANY),
  ROW(TPOFF32,         4, TO_SYMBOL,              FROM_THREAD,    FITS_SIGNED),
  ROW(DTPOFF64,        8, TO_SYMBOL,              FROM_TLS_BLOCK, FITS_ANY),
  ROW(DTPOFF32,        4, TO_SYMBOL,              FROM_TLS_BLOCK, FITS_SIGNED),
  ROW(GOTTPOFF,        4, TO_THREAD_OFFSET_SLOT,  FROM_PLACE,     FITS_SIGNED),
  ROW(TLSGD,           4, TO_TLS_INDEX_SLOTS,     FROM_PLACE,     FITS_SIGNED),
  ROW(TLSLD,           4, TO_TLS_MODULE_SLOTS,    FROM_PLACE,     FITS_SIGNED),
  ROW(GOTPC32_TLSDESC, 4, TO_TLS_DESCRIPTOR,      FROM_PLACE,     FITS_SIGNED),
  ROW(TLSDESC_CALL,    0, TO_TLS_DESCRIPTOR_CALL, FROM_ZERO,      FITS_ANY),
  ROW(COPY,            0, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(GLOB_DAT,        8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(JUMP_SLOT,       8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(RELATIVE,        8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(RELATIVE64,      8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(IRELATIVE,       8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(DTPMOD64,        8, TO_LOADER,              FROM_ZERO,      FITS_ANY),
  ROW(TLSDESC,        16, TO_LOADER,              FROM_ZERO,      FITS_ANY),
};
// clang-format on
