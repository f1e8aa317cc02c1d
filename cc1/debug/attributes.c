// Writes entries of .debug_info an attribute at a time, and makes their abbreviations as it goes.
#include "cc1/debug/files.h"
#include "cc1/debug/writer.h"
#include "cc1/x86/print/printer.h"

// A longer string goes in .debug_str, where the linker keeps one copy for all the objects. That
// costs an offset and a relocation at each use.
enum { LONGEST_INLINE_STRING = 7 };

// Nearly all numbers here take one byte or two.
static inline void put_small_uleb128(Buffer *buffer, uint64_t value) {
  if (UNLIKELY(value >= 1 << 14)) {
    put_uleb128(buffer, value);
    return;
  }
  bool is_long = value >= 0x80;
  char *to = buffer_reserve(buffer, 2);
  store16(to, (value & 0x7f) | is_long << 7 | value >> 7 << 8);
  buffer_commit(buffer, to + 1 + is_long);
}

uint32_t start_entry(Writer *writer, int tag, bool has_children) {
  writer->entry_start = writer->info.bytes.length;
  put_fixed(&writer->info, 0, 1); // Room for the abbreviation's code, which is seldom longer.
  writer->shape.length = 0;
  put_small_uleb128(&writer->shape, tag);
  put_char(&writer->shape, has_children ? DW_CHILDREN_yes : DW_CHILDREN_no);
  return writer->entry_start;
}

static uint32_t abbreviation_code(Writer *writer) {
  Text shape = buffer_text(&writer->shape);
  uint32_t count = writer->shapes.names.count, number = name_table_intern(&writer->shapes, shape);
  if (number == count) {
    writer->shapes.names.items[number].bytes = text_to_string(shape);
    put_uleb128(&writer->abbreviations.bytes, number + 1);
    put_text(&writer->abbreviations.bytes, shape);
    put_fixed(&writer->abbreviations, 0, 2);
  }
  return number + 1;
}

static void widen_code(Writer *writer) {
  Section *info = &writer->info;
  uint32_t start = writer->entry_start;
  put_fixed(info, 0, 1);
  memmove(info->bytes.bytes + start + 1, info->bytes.bytes + start, info->bytes.length - start - 1);
  for (uint32_t i = info->holes.count; i-- && info->holes.items[i].offset > start;)
    info->holes.items[i].offset++;
  TypeReference *references = writer->type_references.items;
  for (uint32_t i = writer->type_references.count; i-- && references[i].offset > start;)
    references[i].offset++;
}

// The attributes and forms that cc1 uses combine in far fewer ways than two bytes can number.
void end_entry(Writer *writer) {
  uint32_t code = abbreviation_code(writer);
  if (code >= 0x80) {
    widen_code(writer);
    writer->info.bytes.bytes[writer->entry_start + 1] = (char)(code >> 7);
    code |= 0x80;
  }
  writer->info.bytes.bytes[writer->entry_start] = (char)code;
}

void end_children(Writer *writer) {
  put_fixed(&writer->info, 0, 1);
}

void add_attribute(Writer *writer, int attribute, int form) {
  put_small_uleb128(&writer->shape, attribute);
  put_char(&writer->shape, (char)form);
}

void add_flag(Writer *writer, int attribute, bool is_set) {
  if (is_set)
    add_attribute(writer, attribute, DW_FORM_flag_present);
}

void add_number(Writer *writer, int attribute, uint64_t value) {
  add_attribute(writer, attribute, DW_FORM_udata);
  put_small_uleb128(&writer->info.bytes, value);
}

static void add_inline_string(Writer *writer, int attribute, Text string) {
  add_attribute(writer, attribute, DW_FORM_string);
  put_text(&writer->info.bytes, string);
  put_fixed(&writer->info, 0, 1);
}

void add_string(Writer *writer, int attribute, Text string) {
  if (string.length <= LONGEST_INLINE_STRING) {
    add_inline_string(writer, attribute, string);
    return;
  }
  IndexVector *offsets = &writer->string_offsets; // One more than the strings: the last is the end.
  if (!offsets->count)
    vector_push(offsets, 0);
  uint32_t number = name_table_intern(&writer->strings, string);
  if (number + 1 == offsets->count)
    vector_push(offsets, vector_last(offsets) + string.length + 1);
  add_attribute(writer, attribute, DW_FORM_strp);
  Buffer *expression = add_hole(&writer->info, 4);
  put_string(expression, ".debug_str+");
  put_unsigned(expression, offsets->items[number]);
}

void add_reference(Writer *writer, int attribute, uint32_t entry) {
  add_attribute(writer, attribute, DW_FORM_ref4);
  put_fixed(&writer->info, entry, 4);
}

void add_name(Writer *writer, const Name *name) {
  if (name)
    add_string(writer, DW_AT_name, name->text);
}

void add_own_name(Writer *writer, const Name *name) {
  if (name)
    add_inline_string(writer, DW_AT_name, name->text);
}

void add_type(Writer *writer, TypeId type) {
  if (!type)
    return;
  vector_push(&writer->type_references, (TypeReference){writer->info.bytes.length, type});
  add_reference(writer, DW_AT_type, 0);
}

void add_position(Writer *writer, Position position) {
  if (!position)
    return;
  Location where = locate(position);
  add_number(writer, DW_AT_decl_file, number_file(where.file, writer->out));
  add_number(writer, DW_AT_decl_line, where.line);
}

void add_call_position(Writer *writer, Position position) {
  Location where = locate(position);
  add_number(writer, DW_AT_call_file, number_file(where.file, writer->out));
  add_number(writer, DW_AT_call_line, where.line);
  add_number(writer, DW_AT_call_column, where.column);
}

void print_strings(const Writer *writer) {
  put_string(writer->out, "\t.section\t.debug_str,\"MS\",@progbits,1\n");
  vector_each (string, &writer->strings.names) {
    put_string(writer->out, "\t.string\t");
    put_quoted(writer->out, *string);
    put_char(writer->out, '\n');
  }
}
