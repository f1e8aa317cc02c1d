// Sections, and the fragments and fixups that they are made of.
//
// Whatever has a known size goes straight into its subsection's bytes. Anything whose size depends
// on addresses (a jump, an alignment, some LEB128 numbers) ends the current fragment as its tail.
// Layout then only has to size the tails.
#pragma once

#include "as/source.h"

#include <elf.h>

typedef uint32_t SymbolId; // 0 is no symbol.

// plus - minus + addend. Whatever does not fit this shape hides behind a nameless symbol.
typedef struct {
  SymbolId plus, minus;
  int64_t addend;
} Value;

static inline bool is_constant(Value value) {
  return !(value.plus | value.minus);
}

// A point in a subsection.
typedef struct {
  uint32_t fragment;
  uint32_t offset; // In the subsection's bytes, which leave out the tails.
} Place;

typedef enum {
  TAIL_NONE,
  TAIL_FILL,       // `tail_size` bytes of the pattern.
  TAIL_SHORT_JUMP, // The displacement of the jump whose opcode is the last fixed byte.
  TAIL_LONG_JUMP,
  TAIL_LINKED_JUMP, // Long, and left to a relocation.
  TAIL_ALIGN,       // Up to a multiple of `value.addend`.
  TAIL_SPACE,       // `value` copies of the pattern.
  TAIL_ORIGIN,      // Up to the address `value`.
  TAIL_ULEB128,
  TAIL_SLEB128,
} TailKind;

static inline bool is_jump(TailKind kind) {
  return kind >= TAIL_SHORT_JUMP && kind <= TAIL_LINKED_JUMP;
}

// Whether the tail's size follows from its address, or from an expression.
static inline bool has_computed_size(TailKind kind) {
  return kind >= TAIL_ALIGN;
}

static inline bool is_sized_by_expression(TailKind kind) {
  return kind >= TAIL_SPACE;
}

static inline bool is_leb128(TailKind kind) {
  return kind >= TAIL_ULEB128;
}

typedef struct Subsection Subsection;
typedef struct Section Section;

typedef struct {
  // Added to a Place's offset, this gives its address. Until layout, addresses are comparable only
  // within a run: a stretch of fragments whose tails have known sizes.
  uint64_t shift;
  uint64_t tail_size;
  Value value;
  uint32_t end;  // The offset at which the fixed bytes stop and the tail stands.
  uint32_t next; // In the section; 0 after the last.
  union {
    uint32_t run;
    uint32_t region; // In layout: how many alignments and origins come before it.
  };
  uint32_t section;
  SourceLine where;
  uint32_t pattern;      // With no `pattern_size`, the longest instruction to use, or 0.
  uint16_t most_padding; // Of an alignment; 0 for no limit.
  TailKind kind : 4;
  uint8_t pattern_size : 4; // 0 asks for no-operation instructions.
  uint8_t code_size : 4;    // Of those, or of a jump: 2, 4 or 8.
  bool is_through_plt : 1;
} Fragment;

typedef struct {
  Value value;
  Place place;
  SourceLine where;
  uint8_t size;
  uint8_t type; // A relocation that was asked for by name, or R_X86_64_NONE.
  bool is_relative : 1, is_signed : 1;
} Fixup;

typedef Vector(Fixup) FixupVector;
typedef Vector(Elf64_Rela) RelocationVector;
typedef struct LineRow LineRow;
typedef struct Frame Frame;

struct Subsection {
  Buffer bytes;
  uint32_t fragment; // The one being filled.
  uint32_t first_fragment;
  uint32_t fragment_start; // The offset at which `fragment` starts.
  size_t block_end;        // See gnu_blocks.h.
  Section *section;
  Subsection *next; // In order of number.
  int64_t number;
  FixupVector fixups;
  Vector(LineRow) lines;
  Value last_view; // Of the last of `lines`.
  Frame *frame;    // Between .cfi_startproc and .cfi_endproc.
};

// What tells one section from another.
typedef struct {
  Text name, group, linked_to;
  int64_t unique; // One more than the number after `unique`, or 0.
  bool is_retained;
} SectionKey;

struct Section {
  SectionKey key;
  uint32_t number; // In `sections`.
  uint32_t type;
  uint64_t flags, alignment, entry_size;
  bool is_comdat, has_lines;
  bool is_absolute; // Entered by .struct: its labels are numbers, and it is never written.
  SymbolId symbol;
  Subsection *subsections;
  void *subsection_tree; // The same, for tsearch, once there are several.

  bool depends_on_layout; // It has a tail whose size is an expression.
  bool is_settled_code;   // Its labels have their final addresses.
  uint64_t size;
  char *contents;
  RelocationVector relocations; // With SymbolIds, until the symbols are numbered.
  uint32_t header_index;
};

typedef Vector(Section *) SectionVector;
typedef Vector(Fragment) FragmentVector;

extern SectionVector sections;
extern FragmentVector fragments; // The first is the absolute address 0.
extern Subsection *current;

enum { SHF_LARGE = 0x10000000 };

// Creates .text, .data and .bss, and enters the first.
void start_sections(void);

Section *find_section(SectionKey key);
Section *create_section(SectionKey key, uint32_t type, uint64_t flags);
Subsection *subsection_of(Section *section, int64_t number);

// Makes current a section that `as` itself fills, creating it if the source did not.
Section *enter_own_section(const char *name, uint32_t type, uint64_t flags);

bool section_is_empty(const Section *section);

static inline Place current_place(void) {
  return (Place){current->fragment, (uint32_t)current->bytes.length};
}

static inline uint64_t address_of(Place place) {
  return fragments.items[place.fragment].shift + place.offset;
}

static inline Section *section_of_fragment(uint32_t fragment) {
  return sections.items[fragments.items[fragment].section];
}

// Ends the current fragment. The caller fills in the rest of the tail at once.
Fragment *add_tail(TailKind kind, Value value);

static inline void emit_byte(uint8_t byte) {
  put_char(&current->bytes, (char)byte);
}

// The low `size` bytes, which are at most 8.
static inline void emit_number(uint64_t number, unsigned size) {
  store64(buffer_reserve(&current->bytes, 8), number);
  current->bytes.length += size;
}

// `count` copies of the low `pattern_size` bytes of `pattern`.
void emit_fill(uint64_t count, uint32_t pattern, unsigned pattern_size);

// A `pattern_size` of 0 pads with no-operation instructions for `code_size`.
void emit_alignment(uint64_t alignment, uint32_t pattern, unsigned pattern_size,
                    uint64_t most_padding, unsigned code_size);

// Has the `size` bytes at `place` filled in once addresses are known.
static inline Fixup *add_fixup(Place place, Value value, unsigned size) {
  *vector_extend(&current->fixups) = (Fixup){value, place, source_line, .size = size};
  return &vector_last(&current->fixups);
}

// A number now, or room and a fixup.
void emit_value(Value value, unsigned size);
