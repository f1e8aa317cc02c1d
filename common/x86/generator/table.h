// The instruction table in memory, between reading the .table files and printing C.
#pragma once

#include "common/base/buffer.h"
#include "common/x86/instructions.h"

// A form, with its names and operands not yet numbered.
typedef struct {
  Form form;
  const char *name, *att_name;
  OperandType operands[MOST_OPERANDS];
  bool has_intel_suffix; // Intel syntax also spells it with w, d or q.
} TableForm;

typedef struct {
  const char *name;
  Register reg;
} TableRegister;

typedef struct {
  Vector(TableForm) forms;
  Vector(TableRegister) registers;
} Table;

// A row whose families have been replaced by one word each.
typedef struct {
  const char *mnemonic;
  StringVector operands;
  StringVector words; // Of the encoding and notes, after those that the family words bring.
  unsigned number;    // The sum of the family words' numbers.
} Row;

// What the widths in an operand's notation stand for, in one form. All are in bytes.
typedef struct {
  unsigned operand_size, vector_size, element_size, address_size;
  bool is_mmx, is_scalar;
} Widths;

_Noreturn void reject_row(const char *format, ...) PRINTF_LIKE(1);
void read_table_file(Table *table, const char *path);
void add_forms_of_row(Table *table, const Row *row);
OperandType parse_operand_type(const char *notation, const Widths *widths);

// The letter that stands for an operand's width (v, y, z or a), or 0 if it has none.
char operand_width_letter(const char *notation);

// These append the C source of the arrays that instructions.h declares.
void print_name_indexes(Buffer *out, const Table *table);
void print_decode_index(Buffer *out, const Table *table);

// The offset of `name` in instruction_names, to which it is added if it is new.
unsigned name_offset(const char *name);
