// The names that a disassembly gives to addresses: symbols, name@plt, and slots of the GOT.
#pragma once

#include "common/base/sort.h"
#include "objdump/disassemble.h"

typedef struct {
  uint64_t address, size;
  Text name;            // As shown: demangled, and with its version.
  uint32_t bare_length; // Without the version.
  uint32_t section;
  uint16_t rank; // Of several at one address, the lowest names it.
  uint8_t type;
  bool is_synthetic;
} Label;

typedef struct {
  const Label **items;
  uint32_t count;
} LabelList;

typedef struct {
  const Dump *dump; // Null for a raw binary.
  const DisassemblyOptions *options;
  Vector(Label) all;   // By address and rank.
  uint64_t *addresses; // Theirs, for searching.
  LabelList *by_section;
  Vector(SortEntry) slots; // The dynamic relocations by address; each value points to one.
  bool is_relocatable;
} Labels;

Labels read_labels(const Dump *dump, const DisassemblyOptions *options);
void free_labels(Labels *labels);

// How many digits an address has.
static inline unsigned address_digits(const Labels *labels) {
  return labels->dump || labels->options->dialect.code_size == 8 ? 16 : 8;
}

// The labels of the section with that index.
static inline LabelList labels_of(const Labels *labels, uint32_t section) {
  return labels->dump ? labels->by_section[section] : (LabelList){0};
}

// The position in `list` of the best label at or before `address`; 0 if all come after it.
uint32_t find_in_list(LabelList list, uint64_t address);

// The code being listed.
typedef struct {
  const char *name;
  uint32_t index;
  uint64_t address;
  Text bytes;
  uint64_t file_offset;
  bool stops_at_labels; // No instruction reaches past the next one.
  bool is_all_zeros;
} CodeSection;

// Appends `<name+0x10>`, by `label` or, if that is null, by the section.
void put_label(Buffer *out, const Label *label, const CodeSection *section, uint64_t address);

// Appends what -F adds after the name of an address.
void put_file_offset(Buffer *out, const CodeSection *section, uint64_t address);

// Appends an address that an instruction in `section` refers to, with its name.
void put_reference(Buffer *out, const Labels *labels, const CodeSection *section, uint64_t address);
