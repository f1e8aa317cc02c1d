// Writes .eh_frame and .debug_frame: an entry (FDE) for each function, which points to a common
// entry (CIE) that holds what several functions share.
#include "as/frames.h"

#include "as/layout.h"
#include "as/values.h"
#include "common/base/names.h"
#include "common/dwarf/constants.h"

typedef struct {
  uint32_t offset, instructions_size;
} CommonEntry;

typedef struct {
  bool is_eh_frame;
  uint64_t base;         // The address of the first byte that is added.
  NameTable common_keys; // What each CIE says.
  Vector(CommonEntry) common_entries;
} Writer;

enum { CODE_POINTER_ENCODING = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };

static void emit_pointer(EncodedPointer pointer) {
  unsigned size = encoded_pointer_size(pointer.encoding) ?: 1;
  if ((pointer.encoding & 0x70) == DW_EH_PE_pcrel)
    add_fixup(current_place(), pointer.value, size)->is_relative = true;
  else
    add_fixup(current_place(), pointer.value, size);
  emit_number(0, size);
}

// Returns where the entry starts.
static size_t start_entry(void) {
  emit_number(0, 4);
  return current->bytes.length - 4;
}

static void finish_entry(const Writer *writer, size_t start, unsigned alignment) {
  put_repeated(&current->bytes, DW_CFA_nop, -(writer->base + current->bytes.length) % alignment);
  store32(current->bytes.bytes + start, current->bytes.length - start - 4);
  current->section->alignment = MAX(current->section->alignment, alignment);
}

static bool has_pointer(const Writer *writer, const Frame *frame, int which) {
  return writer->is_eh_frame && frame->pointers[which].encoding != DW_EH_PE_omit;
}

static void emit_common_entry(const Writer *writer, const Frame *frame) {
  bool has_personality = has_pointer(writer, frame, POINTER_TO_PERSONALITY);
  bool has_lsda = has_pointer(writer, frame, POINTER_TO_LSDA);
  EncodedPointer personality = frame->pointers[POINTER_TO_PERSONALITY];
  Buffer *out = &current->bytes;
  size_t start = start_entry();
  emit_number(writer->is_eh_frame ? 0 : DW_CIE_ID, 4);
  emit_byte(1); // The version.
  put_string(out, writer->is_eh_frame ? "z" : "");
  put_string(out, has_personality ? "P" : "");
  put_string(out, has_lsda ? "L" : "");
  put_string(out, writer->is_eh_frame ? "R" : "");
  put_string(out, frame->is_signal_frame ? "S" : "");
  emit_byte(0);
  put_uleb128(out, 1); // The code's alignment.
  put_sleb128(out, DATA_ALIGNMENT);
  emit_byte(frame->return_column);
  if (writer->is_eh_frame) {
    unsigned personality_size =
        has_personality ? 1 + encoded_pointer_size(personality.encoding) : 0;
    put_uleb128(out, personality_size + has_lsda + 1);
    if (has_personality) {
      emit_byte(personality.encoding);
      emit_pointer(personality);
    }
    if (has_lsda)
      emit_byte(frame->pointers[POINTER_TO_LSDA].encoding);
    emit_byte(CODE_POINTER_ENCODING);
  }
  put_bytes(out, frame->instructions.bytes, frame->initial_size);
  finish_entry(writer, start, writer->is_eh_frame ? 4 : 8);
}

// Finds the newest CIE whose instructions the frame's start with, or writes one.
static const CommonEntry *common_entry_for(Writer *writer, const Frame *frame) {
  static Buffer key;
  const EncodedPointer *personality = &frame->pointers[POINTER_TO_PERSONALITY];
  key.length = 0;
  if (writer->is_eh_frame) {
    put_bytes(&key, &personality->value, sizeof personality->value);
    put_char(&key, (char)personality->encoding);
    put_char(&key, (char)frame->pointers[POINTER_TO_LSDA].encoding);
  }
  put_uleb128(&key, frame->return_column * 2l + frame->is_signal_frame);
  size_t shortest = key.length;
  put_short_text(&key, (Text){frame->instructions.bytes, frame->initial_size});
  // Each prefix's hash follows from the one before it.
  uint32_t hash = hash_text((Text){key.bytes, shortest});
  int64_t newest = -1;
  for (size_t length = shortest; length <= key.length; length++) {
    hash = length > shortest ? hash_mix(hash + (length << 32), key.bytes[length - 1]) : hash;
    uint32_t number = name_table_find_hashed(&writer->common_keys, (Text){key.bytes, length}, hash);
    newest = number == NO_NAME ? newest : MAX(newest, number);
  }
  if (newest >= 0)
    return &writer->common_entries.items[newest];
  name_table_intern_hashed(&writer->common_keys, buffer_text(&key), hash);
  key = (Buffer){0}; // The table keeps it.
  vector_push(&writer->common_entries, (CommonEntry){current->bytes.length, frame->initial_size});
  emit_common_entry(writer, frame);
  return &vector_last(&writer->common_entries);
}

static void emit_advance(uint64_t distance) {
  enum { LONGEST_SHORT_ADVANCE = 0x3f };
  if (distance > UINT16_MAX)
    emit_number(DW_CFA_advance_loc4 | distance << 8, 5);
  else if (distance > UINT8_MAX)
    emit_number(DW_CFA_advance_loc2 | distance << 8, 3);
  else if (distance > LONGEST_SHORT_ADVANCE)
    emit_number(DW_CFA_advance_loc1 | distance << 8, 2);
  else if (distance)
    emit_byte(DW_CFA_advance_loc | distance);
}

static void emit_instructions(const Frame *frame, size_t written) {
  uint64_t address = address_of(frame->start);
  vector_each (event, &frame->events) {
    put_short_text(&current->bytes,
                   (Text){frame->instructions.bytes + written, event->offset - written});
    written = event->offset;
    if (event->kind == EVENT_ADVANCE) {
      emit_advance(address_of(event->place) - address);
      address = address_of(event->place);
    } else if (event->kind == EVENT_POINTER) {
      emit_pointer((EncodedPointer){event->value, event->encoding});
    } else {
      place_label(event->value.plus);
    }
  }
  put_short_text(&current->bytes,
                 (Text){frame->instructions.bytes + written, frame->instructions.length - written});
}

static void emit_frame(Writer *writer, const Frame *frame, bool is_last) {
  const CommonEntry *common = common_entry_for(writer, frame);
  size_t start = start_entry();
  Value code = {.plus = label_at(frame->start)};
  uint64_t size = address_of(frame->end) - address_of(frame->start);
  if (writer->is_eh_frame) {
    EncodedPointer lsda = frame->pointers[POINTER_TO_LSDA];
    bool has_lsda = has_pointer(writer, frame, POINTER_TO_LSDA);
    emit_number(current->bytes.length - common->offset, 4);
    emit_pointer((EncodedPointer){code, CODE_POINTER_ENCODING});
    emit_number(size, 4);
    emit_byte(has_lsda ? encoded_pointer_size(lsda.encoding) : 0);
    if (has_lsda)
      emit_pointer(lsda);
  } else {
    emit_value((Value){.plus = label_at((Place){current->fragment, common->offset})}, 4);
    emit_value(code, 8);
    emit_number(size, 8);
  }
  emit_instructions(frame, common->instructions_size);
  finish_entry(writer, start, writer->is_eh_frame && !is_last ? 4 : 8);
}

static void write_table(const char *name, bool is_eh_frame) {
  Section *section = enter_own_section(name, SHT_PROGBITS, is_eh_frame ? SHF_ALLOC : 0);
  Writer writer = {is_eh_frame, .base = fragments.items[current->fragment].shift};
  vector_each (frame, &frame_table.frames)
    if ((*frame)->sections & (is_eh_frame ? IN_EH_FRAME : IN_DEBUG_FRAME))
      emit_frame(&writer, *frame, frame == &vector_last(&frame_table.frames));
  lay_out_section(section);
}

void write_frames(void) {
  if (frame_table.sections & IN_EH_FRAME)
    write_table(".eh_frame", true);
  if (frame_table.sections & IN_DEBUG_FRAME)
    write_table(".debug_frame", false);
}
