// objdump -d and -D: walks a file's sections and symbols, and lists the instructions.
#pragma once

#include "common/base/buffer.h"
#include "common/base/vector.h"
#include "objdump/dump.h"
#include "objdump/x86/print.h"

typedef enum { COLOR_OFF, COLOR_BASIC, COLOR_EXTENDED } ColorMode;

// One listed instruction, for those who want more than the text.
typedef struct {
  const Section *section; // Null in a raw binary.
  uint64_t address;
  Text bytes, text;  // The text is empty before the instruction has been printed.
  const char *label; // Of the symbol that it is listed under; may be null.
} ListedInstruction;

// `dump` is null for a raw binary.
typedef void InstructionHook(const Dump *dump, Buffer *out, const ListedInstruction *instruction);

typedef struct {
  X86Dialect dialect;
  bool takes_all_sections;        // -D
  bool shows_relocations;         // -r
  bool shows_dynamic_relocations; // -R
  bool shows_zeros;               // -z
  bool is_wide;                   // -w
  bool hides_bytes;               // --no-show-raw-insn
  bool hides_addresses;           // --no-addresses
  bool prefixes_addresses;        // --prefix-addresses
  bool shows_all_labels;          // --show-all-symbols
  bool shows_file_offsets;        // -F
  bool visualizes_jumps;
  ColorMode jump_colors, colors;
  unsigned bytes_per_line; // --insn-width, or 0
  uint64_t start_address, stop_address;
  uint64_t address_shift;     // --adjust-vma
  const char *only_symbol;    // --disassemble=NAME
  StringVector only_sections; // -j

  // Each may be null. With a hook, the work stays on one thread.
  InstructionHook *before_line;     // Adds lines above an instruction's, as -l and -S do.
  InstructionHook *instead_of_text; // Takes the place of all the usual output, as --json does.
} DisassemblyOptions;

#define DEFAULT_DISASSEMBLY_OPTIONS \
  { .dialect.code_size = 8, .stop_address = UINT64_MAX }

// The offsets that --start-address and --stop-address leave of `size` bytes at `address`. Returns
// false if there are none.
static inline bool find_chosen_range(const DisassemblyOptions *options, uint64_t address,
                                     uint64_t size, uint64_t *start, uint64_t *stop) {
  *start = options->start_address - MIN(options->start_address, address);
  *stop = MIN(options->stop_address - MIN(options->stop_address, address), size);
  return *start < *stop;
}

void disassemble_object(const Dump *dump, const DisassemblyOptions *options);

// -b binary: the whole file is one section, .data.
void disassemble_binary(Text contents, const DisassemblyOptions *options);
