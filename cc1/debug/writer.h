// What the files that write DWARF at the end of the unit share.
#pragma once

#include "cc1/code_options.h"
#include "cc1/debug/records.h"
#include "cc1/debug/section.h"
#include "common/base/names.h"
#include "common/dwarf/constants.h"

// Names a type entry that may not have been written yet. 0 is void.
typedef uint32_t TypeId;

typedef struct {
  uint32_t offset; // In .debug_info.
  TypeId type;
} TypeReference;

typedef struct {
  const Declaration *length;
  uint32_t entry;
} LengthEntry;

typedef struct {
  int tag;
  const Type *type;
  TypeId base;
  uint32_t length_entry; // Of an array whose length is variable.
  TypeId id;
} PendingType;

typedef struct {
  Buffer *out;
  Section info, abbreviations, ranges, locations;

  // The entry being written.
  uint32_t entry_start;
  Buffer shape; // Its abbreviation, without the code.

  NameTable shapes, strings;
  IndexVector string_offsets;

  Buffer type_key;
  NameTable type_keys;
  IndexVector type_offsets; // By TypeId.
  Vector(PendingType) pending_types;
  Vector(TypeReference) type_references;
  Vector(LengthEntry) lengths; // The variables of this function that hold arrays' lengths.

  const FunctionRecord *function;
  bool is_all_in_text; // Then the start of .text is the base of every list.
  uint32_t list_count;
} Writer;

static inline bool is_dwarf_5(void) {
  return code_options.dwarf_version >= 5;
}

// ---- attributes.c ----

// Returns the entry's offset. Its attributes follow, then end_entry, and then any children.
uint32_t start_entry(Writer *writer, int tag, bool has_children);
void end_entry(Writer *writer);
void end_children(Writer *writer);

// The caller puts the value in `info`.
void add_attribute(Writer *writer, int attribute, int form);

void add_flag(Writer *writer, int attribute, bool is_set);
void add_number(Writer *writer, int attribute, uint64_t value);
void add_string(Writer *writer, int attribute, Text string);
void add_reference(Writer *writer, int attribute, uint32_t entry);

// These add nothing for a null name, for void and for no position.
void add_name(Writer *writer, const Name *name);
void add_own_name(Writer *writer, const Name *name); // One that other objects seldom repeat.
void add_type(Writer *writer, TypeId type);
void add_position(Writer *writer, Position position);
void add_call_position(Writer *writer, Position position);

void print_strings(const Writer *writer);

// ---- lists.c: addresses in the current function ----

void add_code_ranges(Writer *writer, const ScopeRecord *scope);
void add_location(Writer *writer, const VariableRecord *variable);
void add_expression(Writer *writer, int attribute, Expression expression);
void add_symbol_location(Writer *writer, const Global *global);

// A field of 4 or 8 bytes with the address of a point, or with the length of a range.
void put_point(Section *section, const FunctionRecord *function, CodePoint point);
void put_length(Section *section, const FunctionRecord *function, CodeRange range, unsigned size);

void end_list(Section *list);

// ---- types.c ----

TypeId type_id(Writer *writer, Type *type);
void write_parameter_end(Writer *writer, const Type *function);
void write_pending_types(Writer *writer);

// ---- entries.c ----

void write_function(Writer *writer, SourceFunction *function);
void write_abstract_function(Writer *writer, SourceFunction *function);
void write_global_variable(Writer *writer, const Global *global);
