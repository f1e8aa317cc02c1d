// The .cfi_ directives, which record each function's rules for unwinding as DWARF instructions.
#include "as/diagnostics.h"
#include "as/expression.h"
#include "as/frames.h"
#include "as/scan.h"
#include "as/x86/syntax.h"
#include "common/dwarf/constants.h"

FrameTable frame_table;

static unsigned chosen_sections = IN_EH_FRAME;

enum { COLUMN_RSP = 7, COLUMN_RETURN = 16, LAST_SHORT_COLUMN = 0x3f };

static uint32_t column_of(Register reg) {
  static const uint8_t general[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
  static const uint8_t first_columns[REGISTER_CLASS_COUNT] = {[CLASS_POINTER] = COLUMN_RETURN,
                                                              [CLASS_XMM] = 17,
                                                              [CLASS_X87] = 33,
                                                              [CLASS_MMX] = 41,
                                                              [CLASS_SEGMENT] = 50,
                                                              [CLASS_MASK] = 118};
  enum { COLUMN_XMM16 = 67 };
  if (reg.class == CLASS_GPR64)
    return general[reg.number];
  if (reg.class == CLASS_XMM && reg.number >= 16)
    return COLUMN_XMM16 + reg.number - 16;
  if (!first_columns[reg.class] || (reg.class == CLASS_POINTER && reg.number != POINTER_RIP))
    reject("bad register expression");
  return first_columns[reg.class] + reg.number;
}

// A register's name, with or without %, or its DWARF number.
static uint32_t parse_column(void) {
  enum { COLUMN_FLAGS = 49 };
  bool has_prefix = accept('%');
  if (is_name_start(*cursor)) {
    if (accept_word("rflags"))
      return COLUMN_FLAGS;
    const char *start = cursor;
    char storage[LONGEST_KEYWORD];
    Text name = scan_word();
    Register reg = find_register(lower_case_word(name, storage));
    if (!reg.class)
      reg = register_alias(name);
    if (reg.class == CLASS_X87 && peek() == '(')
      reg.number = parse_absolute() & 7;
    if (reg.class || has_prefix)
      return column_of(reg);
    cursor = start;
  }
  int64_t column = parse_absolute();
  if (column < 0 || column > UINT32_MAX)
    reject("bad register expression");
  return column;
}

static Frame *open_frame(void) {
  if (!current->frame)
    reject("CFI instruction used without previous .cfi_startproc");
  return current->frame;
}

static void end_initial_instructions(Frame *frame) {
  if (!frame->is_past_initial)
    frame->initial_size = frame->instructions.length;
  frame->is_past_initial = true;
}

static void add_event(Frame *frame, FrameEvent event) {
  end_initial_instructions(frame);
  event.offset = frame->instructions.length;
  vector_push(&frame->events, event);
}

static void put_operation(Frame *frame, uint8_t operation, uint64_t operand) {
  put_char(&frame->instructions, (char)operation);
  put_uleb128(&frame->instructions, operand);
}

static void put_factored_offset(Frame *frame, int64_t offset, bool is_signed) {
  if (offset % DATA_ALIGNMENT)
    reject("register save offset not a multiple of %d", -DATA_ALIGNMENT);
  if (is_signed)
    put_sleb128(&frame->instructions, offset / DATA_ALIGNMENT);
  else
    put_uleb128(&frame->instructions, offset / DATA_ALIGNMENT);
}

static void put_frame_offset(Frame *frame, int64_t offset) {
  frame->cfa_offset = offset;
  if (offset < 0)
    put_sleb128(&frame->instructions, offset / DATA_ALIGNMENT);
  else
    put_uleb128(&frame->instructions, offset);
}

static void define_frame(Frame *frame, uint32_t column, int64_t offset) {
  put_operation(frame, offset < 0 ? DW_CFA_def_cfa_sf : DW_CFA_def_cfa, column);
  put_frame_offset(frame, offset);
}

static void define_frame_offset(Frame *frame, int64_t offset) {
  put_char(&frame->instructions, offset < 0 ? DW_CFA_def_cfa_offset_sf : DW_CFA_def_cfa_offset);
  put_frame_offset(frame, offset);
}

static void save_register(Frame *frame, uint32_t column, int64_t offset) {
  if (offset > 0)
    put_operation(frame, DW_CFA_offset_extended_sf, column);
  else if (column > LAST_SHORT_COLUMN)
    put_operation(frame, DW_CFA_offset_extended, column);
  else
    put_char(&frame->instructions, (char)(DW_CFA_offset + column));
  put_factored_offset(frame, offset, offset > 0);
}

static void obey_column_and_number(Frame *frame, FrameDirective directive) {
  uint32_t column = parse_column();
  expect(',');
  int64_t number = directive == CFI_REGISTER ? parse_column() : parse_absolute();
  if (directive == CFI_DEF_CFA) {
    define_frame(frame, column, number);
  } else if (directive == CFI_REGISTER) {
    put_operation(frame, DW_CFA_register, column);
    put_uleb128(&frame->instructions, number);
  } else if (directive == CFI_VAL_OFFSET) {
    put_operation(frame, number > 0 ? DW_CFA_val_offset_sf : DW_CFA_val_offset, column);
    put_factored_offset(frame, number, number > 0);
  } else {
    uint64_t base = directive == CFI_REL_OFFSET ? frame->cfa_offset : 0;
    save_register(frame, column, (int64_t)(number - base));
  }
}

static void obey_columns(Frame *frame, uint8_t operation) {
  do {
    uint32_t column = parse_column();
    if (operation == DW_CFA_restore_extended && column <= LAST_SHORT_COLUMN)
      put_char(&frame->instructions, (char)(DW_CFA_restore + column));
    else
      put_operation(frame, operation, column);
  } while (accept(','));
}

unsigned encoded_pointer_size(uint8_t encoding) {
  static const uint8_t sizes[8] = {
      [DW_EH_PE_absptr] = 8, [DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8};
  bool has_known_base = (encoding & 0x70) == 0 || (encoding & 0x70) == DW_EH_PE_pcrel;
  return has_known_base ? sizes[encoding & 7] : 0;
}

static EncodedPointer parse_pointer(void) {
  int64_t encoding = parse_absolute();
  if (encoding == DW_EH_PE_omit)
    return (EncodedPointer){.encoding = DW_EH_PE_omit};
  if (encoding != (uint8_t)encoding || !encoded_pointer_size(encoding))
    reject("invalid or unsupported pointer encoding");
  expect(',');
  return (EncodedPointer){parse_expression(), encoding};
}

static void obey_encoded_address(Frame *frame) {
  uint32_t column = parse_column();
  expect(',');
  EncodedPointer pointer = parse_pointer();
  bool is_plain = pointer.encoding == DW_EH_PE_absptr;
  end_initial_instructions(frame);
  put_operation(frame, DW_CFA_val_expression, column);
  put_char(&frame->instructions, (char)(encoded_pointer_size(pointer.encoding) + 2 - is_plain));
  put_char(&frame->instructions, (char)(is_plain ? DW_OP_addr : DW_OP_GNU_encoded_addr));
  if (!is_plain)
    put_char(&frame->instructions, (char)pointer.encoding);
  add_event(frame, (FrameEvent){EVENT_POINTER, pointer.encoding, .value = pointer.value});
}

static void obey_escape(Frame *frame) {
  enum { ONE_BYTE = 1 }; // No pointer has this encoding.
  end_initial_instructions(frame);
  do {
    Value value = parse_expression();
    if (is_constant(value))
      put_char(&frame->instructions, (char)value.addend);
    else
      add_event(frame, (FrameEvent){EVENT_POINTER, ONE_BYTE, .value = value});
  } while (accept(','));
}

static void obey_state(Frame *frame, bool remembers) {
  if (remembers) {
    end_initial_instructions(frame);
    vector_push(&frame->remembered_offsets, frame->cfa_offset);
  } else if (frame->remembered_offsets.count) {
    frame->cfa_offset = vector_pop(&frame->remembered_offsets);
  } else {
    reject("CFI state restore without previous remember");
  }
  put_char(&frame->instructions, remembers ? DW_CFA_remember_state : DW_CFA_restore_state);
}

void directive_cfi(int directive) {
  Frame *frame = open_frame();
  Place here = current_place();
  if (here.fragment != frame->last_advance.fragment || here.offset != frame->last_advance.offset)
    add_event(frame, (FrameEvent){EVENT_ADVANCE, .place = frame->last_advance = here});
  switch ((FrameDirective)directive) {
  case CFI_DEF_CFA:
  case CFI_OFFSET:
  case CFI_REL_OFFSET:
  case CFI_VAL_OFFSET:
  case CFI_REGISTER:
    obey_column_and_number(frame, directive);
    break;
  case CFI_DEF_CFA_REGISTER:
    put_operation(frame, DW_CFA_def_cfa_register, parse_column());
    break;
  case CFI_DEF_CFA_OFFSET:
    define_frame_offset(frame, parse_absolute());
    break;
  case CFI_ADJUST_CFA_OFFSET:
    define_frame_offset(frame, (int64_t)((uint64_t)frame->cfa_offset + parse_absolute()));
    break;
  case CFI_RESTORE:
    obey_columns(frame, DW_CFA_restore_extended);
    break;
  case CFI_UNDEFINED:
    obey_columns(frame, DW_CFA_undefined);
    break;
  case CFI_SAME_VALUE:
    obey_columns(frame, DW_CFA_same_value);
    break;
  case CFI_REMEMBER_STATE:
  case CFI_RESTORE_STATE:
    obey_state(frame, directive == CFI_REMEMBER_STATE);
    break;
  case CFI_RETURN_COLUMN:
    frame->return_column = parse_column();
    if (frame->return_column > UINT8_MAX)
      reject("return column number %u overflows in CIE version 1", frame->return_column);
    break;
  case CFI_SIGNAL_FRAME:
    frame->is_signal_frame = true;
    break;
  case CFI_WINDOW_SAVE:
    put_char(&frame->instructions, DW_CFA_GNU_window_save);
    break;
  case CFI_ESCAPE:
    obey_escape(frame);
    break;
  case CFI_VAL_ENCODED_ADDR:
    obey_encoded_address(frame);
    break;
  case CFI_LABEL:
    add_event(frame, (FrameEvent){EVENT_LABEL, .value.plus = symbol_to_define(parse_name())});
    break;
  }
}

void directive_cfi_pointer(int which) {
  open_frame()->pointers[which] = parse_pointer();
}

void directive_cfi_startproc(int unused) {
  (void)unused;
  if (current->frame)
    reject("previous CFI entry not closed (missing .cfi_endproc)");
  Frame *frame = current->frame = NEW(Frame);
  vector_push(&frame_table.frames, frame);
  buffer_reserve(&frame->instructions, 1); // Even a frame with none has a place for them.
  frame->start = frame->last_advance = current_place();
  frame->where = source_line;
  frame->sections = frame_table.sections |= chosen_sections;
  frame->return_column = COLUMN_RETURN;
  frame->pointers[POINTER_TO_PERSONALITY].encoding = DW_EH_PE_omit;
  frame->pointers[POINTER_TO_LSDA].encoding = DW_EH_PE_omit;
  if (accept_word("simple"))
    return;
  // A call has just pushed the return address.
  define_frame(frame, COLUMN_RSP, 8);
  save_register(frame, COLUMN_RETURN, -8);
}

void directive_cfi_endproc(int unused) {
  (void)unused;
  if (!current->frame)
    reject(".cfi_endproc without corresponding .cfi_startproc");
  end_initial_instructions(current->frame);
  current->frame->end = current_place();
  current->frame = NULL;
}

void directive_cfi_sections(int unused) {
  (void)unused;
  chosen_sections = 0;
  do {
    if (accept_word(".eh_frame"))
      chosen_sections |= IN_EH_FRAME;
    else if (accept_word(".debug_frame"))
      chosen_sections |= IN_DEBUG_FRAME;
    else if (!at_statement_end())
      reject("only .eh_frame and .debug_frame are supported");
  } while (accept(','));
}

void check_frames_closed(void) {
  vector_each (frame, &frame_table.frames) {
    if ((*frame)->end.fragment)
      continue;
    error_at((*frame)->where, "open CFI at the end of file; missing .cfi_endproc directive");
    stop_if_source_errors();
  }
}
