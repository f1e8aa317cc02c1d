// The short cut that nearly all relocations take.
//
// A symbol is plain if it is simply a place in the output: defined in a section that is kept, not
// preemptible, not thread-local, and with no resolver or warning. A call or a pointer to it needs
// only its address. Each object has a table of those by symbol index, so that a relocation costs
// one load and no guess at whether its symbol is local or global.
#pragma once

#include "ld/relocations/target.h"

// In the table, for a symbol that takes the long way. So does one whose address is this or more.
#define NOT_PLAIN UINT32_MAX

// Once it is settled which sections are kept: sets each symbol's `is_discarded` and `is_plain`.
void classify_symbols(Link *link);

// Makes an object's table before the layout, with zeros for addresses, and fills it in afterwards.
void find_plain_symbols(InputFile *file);
void fill_plain_addresses(InputFile *file);

// For any relocation, even a damaged one.
static inline uint32_t plain_address(const InputFile *file, const ElfRelocation *relocation) {
  uint32_t index = ELF64_R_SYM(relocation->r_info);
  return index < file->elf_symbols.count ? file->plain_addresses[index] : NOT_PLAIN;
}

// The address of a relocation's symbol, plus its addend.
static inline uint64_t relocation_address(const InputFile *file, const ElfRelocation *relocation) {
  uint32_t address = plain_address(file, relocation);
  if (LIKELY(address != NOT_PLAIN))
    return address + (uint64_t)relocation->r_addend;
  return target_address(relocation_target(file, relocation), relocation->r_addend);
}

// These two types are the same for a plain symbol, and are told apart from the rest in one test.
static inline bool is_displacement(uint32_t type) {
  _Static_assert(R_X86_64_PLT32 == R_X86_64_PC32 + 2, "they differ in one bit");
  return ((type - R_X86_64_PC32) & ~2u) == 0;
}

static inline void prefetch_plain_addresses(const InputFile *file) {
  if (file->plain_addresses)
    prefetch_range(file->plain_addresses, file->elf_symbols.count * sizeof(uint32_t));
}
