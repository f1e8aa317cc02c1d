// The attributes that hold addresses: ranges of code, locations, and lists of either.
//
// DWARF 5 starts each item of a list with its kind and has offsets as LEB128. DWARF 4 has pairs of
// addresses, of which two kinds are special.
#include "cc1/debug/writer.h"

static void put_point_text(Buffer *text, const FunctionRecord *function, CodePoint point) {
  buffer_commit(
      text, write_code_point(buffer_reserve(text, LONGEST_CODE_POINT), function->number, point));
}

void put_point(Section *section, const FunctionRecord *function, CodePoint point) {
  put_point_text(add_hole(section, 8), function, point);
}

// The range starts at a label itself.
void put_length(Section *section, const FunctionRecord *function, CodeRange range, unsigned size) {
  Buffer *text = add_hole(section, size);
  put_point_text(text, function, range.end);
  put_char(text, '-');
  put_point_text(text, function, range.start);
}

// ---- Lists ----

static void start_list(Writer *writer, Section *list, int attribute) {
  add_attribute(writer, attribute, DW_FORM_sec_offset);
  Buffer *texts[] = {add_hole(&writer->info, 4), add_hole(list, HOLE_FOR_LABEL)};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    put_string(texts[i], ".LDL");
    put_unsigned(texts[i], writer->list_count);
  }
  put_char(texts[1], ':');
  writer->list_count++;
  if (writer->is_all_in_text)
    return;
  if (is_dwarf_5())
    put_fixed(list, list == &writer->ranges ? DW_RLE_base_address : DW_LLE_base_address, 1);
  else
    put_fixed(list, UINT64_MAX, 8);
  put_point(list, writer->function, 0);
}

static void put_offset(const Writer *writer, Section *list, CodePoint point) {
  Buffer *text = add_hole(list, is_dwarf_5() ? HOLE_FOR_ULEB128 : 8);
  put_point_text(text, writer->function, point);
  put_char(text, '-');
  if (writer->is_all_in_text)
    put_string(text, ".Ltext_start");
  else
    put_point_text(text, writer->function, 0);
}

static void put_range(const Writer *writer, Section *list, CodeRange range) {
  _Static_assert((int)DW_RLE_offset_pair == (int)DW_LLE_offset_pair, "");
  if (is_dwarf_5())
    put_fixed(list, DW_RLE_offset_pair, 1);
  put_offset(writer, list, range.start);
  put_offset(writer, list, range.end);
}

void end_list(Section *list) {
  put_repeated(&list->bytes, 0, is_dwarf_5() ? 1 : 16);
}

void add_code_ranges(Writer *writer, const ScopeRecord *scope) {
  CodeRange first = scope->ranges.items[0];
  if (scope->ranges.count == 1) {
    add_attribute(writer, DW_AT_low_pc, DW_FORM_addr);
    put_point(&writer->info, writer->function, first.start);
    add_attribute(writer, DW_AT_high_pc, DW_FORM_data4);
    put_length(&writer->info, writer->function, first, 4);
    return;
  }
  start_list(writer, &writer->ranges, DW_AT_ranges);
  vector_each (range, &scope->ranges)
    put_range(writer, &writer->ranges, *range);
  end_list(&writer->ranges);
}

// ---- Locations ----

// Naming a symbol that the optimiser has dropped would break the link.
static bool is_in_assembly(const Global *global) {
  return global->is_referenced || global->is_emitted ||
         (global->is_needed && global->is_defined && !global->is_inline_only);
}

static bool can_write(Expression expression) {
  return expression.symbol ? is_in_assembly(expression.symbol) : expression.bytes.length;
}

static size_t length_of(Expression expression) {
  return (expression.symbol ? 9 : 0) + expression.bytes.length;
}

static Buffer *put_symbol(Section *section, const Global *global, unsigned size) {
  Buffer *text = add_hole(section, size);
  bool looks_like_immediate = global->name.bytes[0] == '$';
  put_string(text, looks_like_immediate ? "(" : "");
  put_text(text, global->name);
  put_string(text, looks_like_immediate ? ")" : "");
  return text;
}

static void put_expression(Section *section, Expression expression) {
  if (expression.symbol) {
    put_fixed(section, DW_OP_addr, 1);
    put_symbol(section, expression.symbol, 8);
  }
  put_text(&section->bytes, expression.bytes);
}

void add_expression(Writer *writer, int attribute, Expression expression) {
  if (!can_write(expression))
    return;
  add_attribute(writer, attribute, DW_FORM_exprloc);
  put_uleb128(&writer->info.bytes, length_of(expression));
  put_expression(&writer->info, expression);
}

void add_symbol_location(Writer *writer, const Global *global) {
  if (!global->is_thread_local || !is_in_assembly(global)) {
    add_expression(writer, DW_AT_location, (Expression){.symbol = global});
    return;
  }
  add_attribute(writer, DW_AT_location, DW_FORM_exprloc);
  put_uleb128(&writer->info.bytes, 10);
  put_fixed(&writer->info, DW_OP_const8u, 1);
  put_string(put_symbol(&writer->info, global, 4), "@dtpoff");
  put_fixed(&writer->info, 0, 4);
  put_fixed(&writer->info, is_dwarf_5() ? DW_OP_form_tls_address : DW_OP_GNU_push_tls_address, 1);
}

static void add_location_list(Writer *writer, const VariableRecord *variable) {
  Section *list = &writer->locations;
  start_list(writer, list, DW_AT_location);
  vector_each (located, &variable->ranges) {
    if (!can_write(located->expression))
      continue;
    put_range(writer, list, located->range);
    if (is_dwarf_5())
      put_uleb128(&list->bytes, length_of(located->expression));
    else
      put_fixed(list, length_of(located->expression), 2);
    put_expression(list, located->expression);
  }
  end_list(list);
}

void add_location(Writer *writer, const VariableRecord *variable) {
  if (variable->source->global)
    add_symbol_location(writer, variable->source->global);
  else if (variable->ranges.count)
    add_location_list(writer, variable);
  else
    add_expression(writer, DW_AT_location, variable->home);
}
