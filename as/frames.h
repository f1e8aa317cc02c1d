// Call frame information: the .cfi_ directives, and the unwind tables that they make.
#pragma once

#include "as/sections.h"

typedef enum {
  CFI_DEF_CFA,
  CFI_DEF_CFA_REGISTER,
  CFI_DEF_CFA_OFFSET,
  CFI_ADJUST_CFA_OFFSET,
  CFI_OFFSET,
  CFI_REL_OFFSET,
  CFI_VAL_OFFSET,
  CFI_REGISTER,
  CFI_RESTORE,
  CFI_UNDEFINED,
  CFI_SAME_VALUE,
  CFI_REMEMBER_STATE,
  CFI_RESTORE_STATE,
  CFI_RETURN_COLUMN,
  CFI_SIGNAL_FRAME,
  CFI_WINDOW_SAVE,
  CFI_ESCAPE,
  CFI_VAL_ENCODED_ADDR,
  CFI_LABEL,
} FrameDirective;

enum { POINTER_TO_PERSONALITY, POINTER_TO_LSDA };

// Offsets of saved registers are stored divided by this.
enum { DATA_ALIGNMENT = -8 };

// A pointer, with its DW_EH_PE_ encoding.
typedef struct {
  Value value;
  uint8_t encoding;
} EncodedPointer;

// Something that goes among a frame's instructions, and that cannot be written until layout.
typedef struct {
  enum { EVENT_ADVANCE, EVENT_POINTER, EVENT_LABEL } kind : 8;
  uint8_t encoding; // Of a pointer.
  uint32_t offset;  // In the instructions.
  union {
    Place place; // To advance to.
    Value value;
  };
} FrameEvent;

// The sections that .cfi_sections chooses among.
enum { IN_EH_FRAME = 1, IN_DEBUG_FRAME = 2 };

// One function's rules.
struct Frame {
  Place start, end, last_advance;
  Buffer instructions;
  Vector(FrameEvent) events;
  // The instructions before the first advance, which frames can share in a CIE.
  uint32_t initial_size;
  bool is_past_initial, is_signal_frame;
  uint8_t sections;
  uint32_t return_column;
  EncodedPointer pointers[2];
  int64_t cfa_offset;
  Vector(int64_t) remembered_offsets;
  SourceLine where;
};

typedef struct {
  Vector(Frame *) frames;
  unsigned sections; // As in GNU as, one that a frame has gone into takes every later frame too.
} FrameTable;

extern FrameTable frame_table;

// The bytes that a pointer of that encoding takes; 0 if the encoding is not one that is supported.
unsigned encoded_pointer_size(uint8_t encoding);

void directive_cfi_startproc(int unused);
void directive_cfi_endproc(int unused);
void directive_cfi_sections(int unused);
void directive_cfi_pointer(int which);
void directive_cfi(int directive);
void check_frames_closed(void);

// Adds .eh_frame and .debug_frame. The code must have been laid out.
void write_frames(void);
