// What the parts of the printer share.
#pragma once

#include "cc1/code_options.h"
#include "cc1/debug/debug.h"
#include "cc1/x86/print/print.h"

typedef struct {
  const MachineFunction *function;
  Buffer *out;
  Annotator *annotator;  // Null without -g and -fverbose-asm.
  IndexVector constants; // Those that the code refers to.
  uint32_t asm_count;
  uint32_t call_count; // Only with a landing pad.
} Printer;

// The write_ functions fill room that the caller has reserved: this much, and a global's name.
enum { LONGEST_INSTRUCTION = 256 };

// Copies a literal without its terminator.
#define WRITE(to, literal) ((char *)memcpy(to, literal, sizeof literal) + sizeof literal - 1)

// ---- operands.c ----

// A label is ".L", this letter, the function's number, "_" and its own number.
typedef enum {
  LABEL_BLOCK = 0,
  LABEL_ASM = 'A',
  LABEL_END = 'E',
  LABEL_CONSTANT = 'K',
  LABEL_IN_BLOCK = 'S',
  LABEL_TABLE = 'T',
  LABEL_UNWINDING = 'U',
} LabelKind;

char *write_label(const Printer *printer, char *to, LabelKind kind, uint32_t number);
void put_label(const Printer *printer, LabelKind kind, uint32_t number);
void define_label(const Printer *printer, LabelKind kind, uint32_t number);

char *write_global(char *to, Global *global, int64_t offset);
char *write_register(char *to, Register hard, unsigned size);
char *write_immediate(char *to, int64_t immediate);

// Intel syntax states the operand's size, unless it is 0.
char *write_address(Printer *printer, char *to, Address address, unsigned size);

static inline size_t room_for(const Place *place) {
  return LONGEST_INSTRUCTION + (place->kind >= PLACE_GLOBAL ? 2 * place->global->name.length : 0);
}

// ---- instructions.c and inline_asm.c ----

static inline void annotate(const Printer *printer, const Machine *machine) {
  if (printer->annotator)
    annotate_instruction(printer->annotator, machine);
}

void print_instruction(Printer *printer, const Machine *machine);
void print_asm(Printer *printer, const Machine *machine);

// ---- landing_pad.c, in the order of their calls ----

void start_landing_pad(Printer *printer);
void mark_end_of_call(Printer *printer);
void print_landing_pad(Printer *printer);
void print_call_table(Printer *printer);
void print_personality(Buffer *out);

// ---- symbols.c ----

void put_directive(Buffer *out, const char *directive, Text operand);
void put_alignment(Buffer *out, unsigned align_log2);

static inline bool has_own_section(const Global *global, bool is_separate) {
  return global->section.length || global->is_retained || is_separate;
}

// Switches to the global's own section if it has one, and otherwise to `usual`.
void put_section(Buffer *out, const Global *global, const char *usual, const char *flags,
                 bool is_separate);
void put_symbol_start(Buffer *out, const Global *global);

// ---- data.c ----

void put_quoted(Buffer *out, Text bytes);
void put_data(Buffer *out, const uint8_t *bytes, uint64_t length, unsigned element_size);
