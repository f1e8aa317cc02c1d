// The compilation unit as a whole: what goes in it, and the headers of its sections.
#include "cc1/debug/debug.h"
#include "cc1/debug/files.h"
#include "cc1/debug/writer.h"
#include "cc1/options.h"
#include "cc1/x86/print/printer.h"

enum { ADDRESS_SIZE = 8 };

static Vector(SourceFunction *) functions;

void keep_function(SourceFunction *function) {
  vector_push(&functions, function);
}

void print_debug_start(Buffer *out) {
  if (!code_options.debug_level)
    return;
  put_string(out, "\t.text\n.Ltext_start:\n");
  print_main_file(out);
}

// ---- The unit's code ----

typedef void RangePutter(Section *section, const FunctionRecord *function);

// A null function stands for all of .text.
static void put_start(Section *section, const FunctionRecord *function) {
  if (function)
    put_point(section, function, 0);
  else
    put_string(add_hole(section, ADDRESS_SIZE), ".Ltext_start");
}

static void put_size(Section *section, const FunctionRecord *function, unsigned size) {
  if (function)
    put_length(section, function, function->scope.ranges.items[0], size);
  else
    put_string(add_hole(section, size), ".Ltext_end-.Ltext_start");
}

static void put_address_range(Section *section, const FunctionRecord *function) {
  put_start(section, function);
  put_size(section, function, ADDRESS_SIZE);
}

static void put_list_item(Section *section, const FunctionRecord *function) {
  if (is_dwarf_5())
    put_fixed(section, DW_RLE_start_length, 1);
  put_start(section, function);
  if (is_dwarf_5())
    put_size(section, function, HOLE_FOR_ULEB128);
  else if (function)
    put_point(section, function, function->scope.ranges.items[0].end);
  else
    put_string(add_hole(section, ADDRESS_SIZE), ".Ltext_end");
}

static void put_unit_ranges(Section *section, RangePutter *put) {
  bool has_text = false;
  vector_each (function, &functions) {
    const FunctionRecord *record = (*function)->record;
    if (record && !(record->is_in_text && has_text))
      put(section, record->is_in_text ? NULL : record);
    has_text |= record && record->is_in_text;
  }
}

static void add_unit_ranges(Writer *writer) {
  bool has_code = false;
  writer->is_all_in_text = true;
  vector_each (function, &functions) {
    has_code |= (*function)->record != NULL;
    writer->is_all_in_text &= !(*function)->record || (*function)->record->is_in_text;
  }
  if (!has_code)
    return;
  add_attribute(writer, DW_AT_low_pc, DW_FORM_addr);
  if (writer->is_all_in_text) {
    put_start(&writer->info, NULL);
    add_attribute(writer, DW_AT_high_pc, DW_FORM_data4);
    put_size(&writer->info, NULL, 4);
    return;
  }
  put_fixed(&writer->info, 0, ADDRESS_SIZE);
  add_attribute(writer, DW_AT_ranges, DW_FORM_sec_offset);
  put_string(add_hole(&writer->info, 4), ".Lunit_ranges");
  put_string(add_hole(&writer->ranges, HOLE_FOR_LABEL), ".Lunit_ranges:");
  put_unit_ranges(&writer->ranges, put_list_item);
  end_list(&writer->ranges);
}

// ---- The unit's entries ----

static void write_unit_entry(Writer *writer) {
  Standard standard = language.dialect.standard;
  start_entry(writer, DW_TAG_compile_unit, true);
  add_string(writer, DW_AT_producer, TEXT("Baton C " BATON_VERSION));
  add_attribute(writer, DW_AT_language, DW_FORM_data1);
  put_fixed(&writer->info,
            standard < STANDARD_C99                    ? DW_LANG_C89
            : standard < STANDARD_C11 || !is_dwarf_5() ? DW_LANG_C99
                                                       : DW_LANG_C11,
            1);
  add_string(writer, DW_AT_name, text_of(debug_path(main_source_file()->name)));
  add_string(writer, DW_AT_comp_dir, text_of(compilation_directory()));
  add_unit_ranges(writer);
  add_attribute(writer, DW_AT_stmt_list, DW_FORM_sec_offset);
  put_string(add_hole(&writer->info, 4), ".Ldebug_line");
  end_entry(writer);
}

static void mark_inlined(const ScopeRecord *scope) {
  for (; scope; scope = scope->next) {
    if (scope->inlined)
      scope->inlined->is_inlined = true;
    mark_inlined(scope->first_child);
  }
}

static void mention_types(Writer *writer, const TypeVector *types) {
  vector_each (type, types)
    type_id(writer, *type);
}

static void write_if_variable(Global *global, void *writer) {
  write_global_variable(writer, global);
}

// Returns whether there was anything to describe.
static bool write_entries(Writer *writer) {
  write_unit_entry(writer);
  size_t start = writer->info.bytes.length;
  visit_globals(write_if_variable, writer);
  vector_each (function, &functions)
    if ((*function)->record)
      mark_inlined(&(*function)->record->scope);
  vector_each (function, &functions)
    if ((*function)->is_inlined)
      write_abstract_function(writer, *function);
  vector_each (function, &functions)
    if ((*function)->record)
      write_function(writer, *function);
  mention_types(writer, &mentioned_types);
  vector_each (function, &functions)
    if ((*function)->record || (*function)->is_inlined)
      mention_types(writer, &(*function)->mentioned_types);
  write_pending_types(writer);
  end_children(writer);
  return writer->info.bytes.length > start + 1;
}

// ---- Sections ----

static void start_info(Section *info) {
  put_fixed(info, 0, 4); // The length.
  put_fixed(info, code_options.dwarf_version, 2);
  if (is_dwarf_5()) {
    put_fixed(info, DW_UT_compile, 1);
    put_fixed(info, ADDRESS_SIZE, 1);
  }
  put_string(add_hole(info, 4), ".Ldebug_abbrev");
  if (!is_dwarf_5())
    put_fixed(info, ADDRESS_SIZE, 1);
}

static void print_with_length(Section *section, const char *name, Buffer *out) {
  store32(section->bytes.bytes, section->bytes.length - 4);
  print_section(section, name, out);
}

static void print_address_ranges(Buffer *out) {
  Section ranges = {0};
  put_fixed(&ranges, 0, 4);
  put_fixed(&ranges, 2, 2); // The version.
  put_string(add_hole(&ranges, 4), ".Ldebug_info");
  put_fixed(&ranges, ADDRESS_SIZE, 6); // Then no segments, and padding.
  put_unit_ranges(&ranges, put_address_range);
  put_repeated(&ranges.bytes, 0, (size_t)2 * ADDRESS_SIZE);
  print_with_length(&ranges, "debug_aranges", out);
}

// DWARF 5 gives the lists a header, here with no table of offsets.
static void print_lists(const Section *lists, const char *name, Buffer *out) {
  if (!lists->holes.count)
    return;
  if (is_dwarf_5())
    put_format(out,
               "\t.section\t.%s,\"\",@progbits\n\t.long\t.L%s_end-.-4\n"
               "\t.value\t5\n\t.byte\t%d, 0\n\t.long\t0\n",
               name, name, ADDRESS_SIZE);
  print_section(lists, name, out);
  put_format(out, ".L%s_end:\n", name);
}

void print_debug_info(Buffer *out) {
  Writer writer = {out};
  put_string(out, "\t.text\n.Ltext_end:\n");
  start_info(&writer.info);
  if (!write_entries(&writer))
    return;
  put_fixed(&writer.abbreviations, 0, 1);

  print_strings(&writer);
  print_section(&writer.abbreviations, "debug_abbrev", out);
  print_lists(&writer.ranges, is_dwarf_5() ? "debug_rnglists" : "debug_ranges", out);
  print_lists(&writer.locations, is_dwarf_5() ? "debug_loclists" : "debug_loc", out);
  print_with_length(&writer.info, "debug_info", out);
  print_address_ranges(out);
  print_section(&(Section){0}, "debug_line", out); // The assembler fills it.
}
