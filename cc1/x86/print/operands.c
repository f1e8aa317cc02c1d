// Writes registers, labels and addresses.
#include "cc1/x86/print/printer.h"

char *write_label(const Printer *printer, char *to, LabelKind kind, uint32_t number) {
  to = WRITE(to, ".L");
  *to = (char)kind;
  to = write_unsigned(to + (kind != LABEL_BLOCK), printer->function->ir->global->number);
  *to++ = '_';
  return write_unsigned(to, number);
}

void put_label(const Printer *printer, LabelKind kind, uint32_t number) {
  buffer_commit(
      printer->out,
      write_label(printer, buffer_reserve(printer->out, LONGEST_INSTRUCTION), kind, number));
}

void define_label(const Printer *printer, LabelKind kind, uint32_t number) {
  put_label(printer, kind, number);
  put_string(printer->out, ":\n");
}

static char *write_addend(char *to, int64_t offset) {
  *to = '+';
  return offset ? write_signed(to + (offset > 0), offset) : to;
}

// Also marks it as referenced, so that its definition gets written.
char *write_global(char *to, Global *global, int64_t offset) {
  Global *marked = global->original ? global->original : global;
  if (!marked->is_referenced)
    marked->is_referenced = true;
  bool looks_like_immediate = global->name.bytes[0] == '$';
  *to = '(';
  to = mempcpy(to + looks_like_immediate, global->name.bytes, global->name.length);
  *to = ')';
  return write_addend(to + looks_like_immediate, offset);
}

char *write_register(char *to, Register hard, unsigned size) {
  static const char names[][16][5] = {{"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b",
                                       "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
                                      {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w",
                                       "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
                                      {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi",
                                       "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d",
                                       "r15d"},
                                      {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8",
                                       "r9", "r10", "r11", "r12", "r13", "r14", "r15"}};
  *to = '%';
  to += !code_options.intel_syntax;
  if (hard >= ST0)
    return hard == ST0 ? WRITE(to, "st") : WRITE(to, "st(1)");
  if (hard >= XMM0) {
    *to = size <= 16 ? 'x' : size == 32 ? 'y' : 'z';
    return write_unsigned(WRITE(to + 1, "mm"), hard - XMM0);
  }
  const char *name = names[floor_log2(MIN(size, 8))][hard - RAX];
  memcpy(to, name, 4);
  return to + 2 + (name[2] != 0) + (name[3] != 0);
}

char *write_immediate(char *to, int64_t immediate) {
  *to = '$';
  return write_signed(to + !code_options.intel_syntax, immediate);
}

// Turns a place in the frame into a register and an offset.
static int64_t locate_in_frame(const Frame *frame, Address *address) {
  switch (address->place.kind) {
  case PLACE_SLOT:
    address->base = frame->slot_base;
    return frame->slot_offsets[address->place.number];
  case PLACE_INCOMING:
    address->base = frame->incoming_base;
    return frame->incoming_offset;
  default:
    address->base = RSP;
    return address->place.kind == PLACE_ALLOCATED
               ? (int64_t)align_up(frame->outgoing_size, STACK_ALIGNMENT)
               : 0;
  }
}

static char *write_symbol(Printer *printer, char *to, const Place *place) {
  static const char *const specifiers[] = {[PLACE_GLOBAL] = "",
                                           [PLACE_GOT] = "@GOTPCREL",
                                           [PLACE_TLS_OFFSET] = "@tpoff",
                                           [PLACE_TLS_DIRECT] = "@tpoff",
                                           [PLACE_TLS_GOT] = "@gottpoff"};
  if (place->kind == PLACE_CONSTANT)
    scratch_push(&printer->constants, place->number);
  if (place->kind >= PLACE_GLOBAL)
    to = stpcpy(write_global(to, place->global, 0), specifiers[place->kind]);
  else
    to = write_label(printer, to, place->kind == PLACE_CONSTANT ? LABEL_CONSTANT : LABEL_TABLE,
                     place->number);
  return write_addend(to, place->offset);
}

static char *write_att_registers(char *to, const Address *address) {
  *to++ = '(';
  if (address->base)
    to = write_register(to, address->base, 8);
  if (address->index) {
    to = write_register(WRITE(to, ","), address->index, 8);
    if (address->place.scale_log2)
      to = write_unsigned(WRITE(to, ","), 1 << address->place.scale_log2);
  }
  return WRITE(to, ")");
}

static char *write_intel_registers(char *to, const Address *address, int64_t offset) {
  *to++ = '[';
  to = address->base ? write_register(to, address->base, 8) : WRITE(to, "0");
  if (address->index) {
    to = write_register(WRITE(to, "+"), address->index, 8);
    if (address->place.scale_log2)
      to = write_unsigned(WRITE(to, "*"), 1 << address->place.scale_log2);
  }
  return WRITE(write_addend(to, offset), "]");
}

static char *write_operand_size(char *to, unsigned size) {
  static const char *const names[] = {"BYTE",    "WORD",    "DWORD",  "QWORD",
                                      "XMMWORD", "YMMWORD", "ZMMWORD"};
  return size ? WRITE(stpcpy(to, size == X87_STORED_SIZE ? "TBYTE" : names[floor_log2(size)]),
                      " PTR ")
              : to;
}

char *write_address(Printer *printer, char *to, Address address, unsigned size) {
  bool is_intel = code_options.intel_syntax;
  PlaceKind kind = address.place.kind;
  int64_t offset = address.place.offset;
  if (kind >= PLACE_SLOT && kind <= PLACE_ALLOCATED)
    offset += locate_in_frame(&printer->function->frame, &address);
  bool has_registers = address.base || address.index, has_symbol = kind >= PLACE_CONSTANT;
  bool is_segmented = kind == PLACE_THREAD || kind == PLACE_PROCESSOR || kind == PLACE_TLS_DIRECT;
  if (is_intel)
    to = write_operand_size(to, size);
  if (is_segmented)
    to = stpcpy(is_intel ? to : WRITE(to, "%"), kind == PLACE_PROCESSOR ? "gs:" : "fs:");
  else if (is_intel && !has_registers && !has_symbol)
    to = WRITE(to, "ds:");

  if (has_symbol)
    to = write_symbol(printer, to, &address.place);
  else if (is_intel ? !has_registers : offset || !address.base)
    to = write_signed(to, offset);

  if (has_registers)
    return is_intel ? write_intel_registers(to, &address, has_symbol ? 0 : offset)
                    : write_att_registers(to, &address);
  if (has_symbol && !is_segmented)
    return is_intel ? WRITE(to, "[rip]") : WRITE(to, "(%rip)");
  return to;
}
